package analyzer

import (
	"context"
	"fmt"
	"io/fs"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/driver/stream"
)

// Stream is [Analyze] for a process that may be stopped at any time. It hands its
// results to send as they come, from one goroutine at a time. They are for a
// [Collector] of the same version, and have no other meaning.
func Stream(ctx context.Context, base, head fs.FS, options Options, send func(update []byte) error) error {
	_, err := run(ctx, base, head, options, func(update stream.Update) error {
		encoded, err := update.Encode()
		if err != nil {
			return fmt.Errorf("encode a result: %w", err)
		}
		return send(encoded)
	})
	return err
}

// Collector makes a report of what [Stream] has sent. It is for one goroutine at a time.
type Collector struct{ updates stream.Collector }

// NewCollector returns one that calls the Progress and Activity of options.
func NewCollector(options Options) *Collector {
	return &Collector{stream.Collector{Progress: options.Progress, Activity: options.Activity}}
}

// Add takes the next update.
func (c *Collector) Add(update []byte) error {
	decoded, err := stream.Decode(update)
	if err != nil {
		return fmt.Errorf("read a result of the analyzer: %w", err)
	}
	c.updates.Add(decoded)
	return nil
}

// Report returns the report of an analysis that ran to its end.
func (c *Collector) Report() *finding.Report { return c.updates.Report(nil) }

// PastLimit returns what was found before a limit ended the analysis. Each root
// that was not reached is a blocking skip with that reason.
func (c *Collector) PastLimit(reason string) *finding.Report {
	return c.updates.Report(&stream.Cut{Reason: reason})
}

// Crashed is PastLimit for a bug, which leaves the report incomplete. It returns nil if no root was reached.
func (c *Collector) Crashed(reason string) *finding.Report {
	if !c.updates.HasResults() {
		return nil
	}
	return c.updates.Report(&stream.Cut{Reason: reason, Internal: true})
}
