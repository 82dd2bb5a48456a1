package cli

import (
	"context"
	"flag"

	"tfsteady/analyzer/finding"
)

func (p Program) instances(ctx context.Context, args []string) (int, error) {
	var request request
	if err := request.parse(flag.NewFlagSet("instances", flag.ContinueOnError), args, "text", "json"); err != nil {
		return exitTrouble, err
	}
	session, err := p.open(ctx, request)
	if err != nil {
		return exitTrouble, err
	}
	defer session.root.Close()

	session.options.ListInstances = true
	report, err := session.analyze(ctx, nil)
	if err != nil {
		return exitTrouble, err
	}
	return status(report, finding.Failure), session.output.Instances(p.Stdout, session.viewpoint.report(report))
}
