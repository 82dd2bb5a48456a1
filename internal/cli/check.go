package cli

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/overlay"
	"tfsteady/internal/run/rewrite"
)

// fixingTime is the limit on one analysis with --fix, which proves every fix of a whole tree.
const fixingTime = 30 * time.Minute

func (p Program) check(ctx context.Context, args []string) (int, error) {
	var request request
	flags := flag.NewFlagSet("check", flag.ContinueOnError)
	fix := flags.Bool("fix", false, "")
	failOn := flags.String("fail-on", "", "")
	var callers []string
	flags.Func("caller", "", func(folder string) error { callers = append(callers, folder); return nil })
	if err := request.parse(flags, args, "text", "json", "sarif", "github", "markdown"); err != nil {
		return exitTrouble, err
	}
	if err := choose("level", *failOn, "failure", "warning", "notice", "never"); err != nil {
		return exitTrouble, err
	}
	if len(callers) > 0 && request.base == "" {
		return exitTrouble, usageError{errors.New("--caller needs --base, which says what the callers have applied")}
	}
	session, err := p.open(ctx, request)
	if err != nil {
		return exitTrouble, err
	}
	defer session.root.Close()
	if err := session.openCallers(ctx, request, callers); err != nil {
		return exitTrouble, err
	}

	if *fix {
		session.options.AllFixes, session.child.Limits.Time = true, fixingTime
	}
	report, err := session.analyze(ctx, nil)
	if err == nil && *fix {
		report, err = p.fix(ctx, session, report)
	}
	if err != nil {
		return exitTrouble, err
	}
	report.FailOn = cmp.Or(finding.Level(*failOn), report.FailOn, finding.Failure)
	return status(report, report.FailOn), session.output.Findings(p.Stdout, session.viewpoint.report(report))
}

// fix rewrites the files, says what it did, and returns what is left.
func (p Program) fix(ctx context.Context, session *session, report *finding.Report) (*finding.Report, error) {
	result, err := rewrite.Fix(session.root, report, func(patch overlay.Patch) (*finding.Report, error) {
		return session.analyze(ctx, patch)
	})
	if err != nil {
		return nil, err
	}
	for _, f := range result.Fixed {
		fmt.Fprintln(p.Stderr, printable(fmt.Sprintf("fixed[%s] %s: %s", f.Rule, f.Address, f.Fix.Summary)))
	}
	for _, file := range result.Files {
		fmt.Fprintln(p.Stderr, "wrote", printable(session.place.viewpoint("json").path(file)))
	}
	return result.Report, nil
}

func status(report *finding.Report, threshold finding.Level) int {
	if report.Fails(threshold) {
		return exitFindings
	}
	if slices.ContainsFunc(report.Skipped, func(s finding.Skip) bool { return s.Internal && s.Unchecked }) {
		return exitTrouble
	}
	return exitPass
}
