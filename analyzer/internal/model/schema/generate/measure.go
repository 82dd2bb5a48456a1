package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"tfsteady/analyzer/internal/model/schema"
)

const (
	// maxFailures is how many plans may reject a probe before it is given up.
	maxFailures = 4
	// batchSize bounds the work that a crash of the provider wastes.
	batchSize = 500
)

type measurement struct {
	workspace *workspace
	seen      map[string]schema.Observed
	failures  map[*probe]int
}

// measure leaves out of its result a type of which no probe plans.
func (w *workspace) measure(ctx context.Context, types map[string]*tfjson.Schema) (map[string]schema.Observed, error) {
	var probes []*probe
	for _, name := range slices.Sorted(maps.Keys(types)) {
		probes = append(probes, newProbe(name, types[name].Block, false))
		if computesWithin(types[name].Block, 1+maxDepth) {
			probes = append(probes, newProbe(name, types[name].Block, true))
		}
	}
	m := measurement{w, map[string]schema.Observed{}, map[*probe]int{}}
	return m.seen, m.settle(ctx, probes)
}

// settle plans until each probe is observed or given up. One invalid probe
// keeps all from being planned, so the valid ones wait while others are repaired.
func (m measurement) settle(ctx context.Context, probes []*probe) error {
	var waiting []*probe
	for len(probes) > 0 {
		batch := probes[:min(batchSize, len(probes))]
		again, valid, progress, err := m.round(ctx, batch)
		if err == nil && !progress {
			again, valid, err = nil, nil, m.bisect(ctx, batch)
		}
		if err != nil {
			return err
		}
		if probes, waiting = slices.Concat(probes[len(batch):], again), append(waiting, valid...); len(probes) == 0 {
			probes, waiting = waiting, nil
		}
	}
	return nil
}

// bisect gives up on the one probe that stalls the provider, and settles the others.
func (m measurement) bisect(ctx context.Context, probes []*probe) error {
	half := len(probes) / 2
	if half == 0 {
		return nil
	}
	return errors.Join(m.settle(ctx, probes[:half]), m.settle(ctx, probes[half:]))
}

func (m measurement) round(ctx context.Context, probes []*probe) (again, valid []*probe, progress bool, err error) {
	// Terraform scans a whole file for each error in it, so each probe has its own.
	files := map[string][]line{}
	for _, p := range probes {
		files[p.address()+".tf"] = p.appendLines(nil, p.root)
	}
	result, err := m.workspace.plan(ctx, files)
	if err != nil {
		return nil, nil, false, err
	}
	verdicts, err := judge(result, files)
	for _, p := range probes {
		switch verdict, change := verdicts[p], result.changes[p.address()]; {
		case verdict == interrupted:
			again = append(again, p)
		case verdict != accepted:
			progress = true
			if m.failures[p]++; verdict == repaired && m.failures[p] < maxFailures {
				again = append(again, p)
			}
		case change != nil:
			progress = true
			m.observe(p, change)
		default:
			valid = append(valid, p)
		}
	}
	log.Printf("%s: of %d probes, %d planned, %d wait, %d try again", m.workspace.provider, len(probes), len(result.changes), len(valid), len(again))
	return again, valid, progress, err
}

// verdict is what became of a probe in one plan. Of several, the greatest holds.
type verdict int

const (
	accepted verdict = iota
	interrupted
	rejected
	repaired
)

func verdictOf(mended bool) verdict {
	if mended {
		return repaired
	}
	return rejected
}

// judge repairs the probes that a plan's errors point at.
func judge(result outcome, files map[string][]line) (map[*probe]verdict, error) {
	verdicts, touched := map[*probe]verdict{}, map[*argument]bool{}
	var inFlight []*probe
	for _, fault := range result.faults {
		if fault.Range == nil {
			continue
		}
		message := fault.Summary + " " + fault.Detail
		if files[fault.Range.Filename] == nil {
			return nil, fmt.Errorf("configuring the provider: %s", message)
		}
		at := files[fault.Range.Filename][fault.Range.Start.Line-1]
		verdicts[at.probe] = max(verdicts[at.probe], interrupted)
		switch {
		case fault.Summary == "Plugin did not respond":
			inFlight = append(inFlight, at.probe)
		case fault.Summary == "Request cancelled" || fault.Summary == "Plugin error":
		case at.argument.schema != nil || !touched[at.argument]:
			touched[at.argument] = true
			verdicts[at.probe] = max(verdicts[at.probe], verdictOf(at.probe.repair(at.argument, message)))
		}
	}
	for _, p := range suspects(inFlight, result.trace) {
		verdicts[p] = verdictOf(p.root.blur())
	}
	return verdicts, nil
}

// suspects are the probes whose service the stack of a crash names, else all that were under way.
func suspects(inFlight []*probe, trace string) []*probe {
	named := slices.DeleteFunc(slices.Clone(inFlight), func(p *probe) bool {
		service := strings.Split(p.resourceType, "_")[1]
		return !strings.Contains(trace, "/"+service)
	})
	if len(named) == 0 {
		return inFlight
	}
	return named
}

func (m measurement) observe(p *probe, change *tfjson.Change) {
	if m.seen[p.resourceType] == nil {
		m.seen[p.resourceType] = schema.Observed{}
	}
	observeBlock(m.seen[p.resourceType], "", p.root.schema, change.AfterUnknown)
}

// observeBlock reads a plan's after_unknown, which has an object for each instance of a block.
func observeBlock(seen schema.Observed, prefix string, block *tfjson.SchemaBlock, unknown any) {
	switch unknown := unknown.(type) {
	case []any:
		for _, instance := range unknown {
			observeBlock(seen, prefix, block, instance)
		}
	case map[string]any:
		for name, attribute := range block.Attributes {
			if path := prefix + name; attribute.Computed && (!attribute.Optional || path == "id") {
				always, before := seen[path]
				seen[path] = unknown[name] == true && (always || !before)
			}
		}
		for name, nested := range block.NestedBlocks {
			observeBlock(seen, prefix+name+".", nested.Block, unknown[name])
		}
	}
}
