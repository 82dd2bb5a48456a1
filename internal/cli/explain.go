package cli

import (
	"errors"
	"flag"
	"fmt"

	"tfsteady/analyzer/finding"
	"tfsteady/docs/rules"
)

func (p Program) explain(args []string) error {
	ids, err := parseFlags(flag.NewFlagSet("explain", flag.ContinueOnError), args)
	switch {
	case err != nil:
		return err
	case len(ids) > 1:
		return usageError{errors.New("explain takes one rule")}
	case len(ids) == 0:
		for _, id := range finding.Rules() {
			fmt.Fprintf(p.Stdout, "%-16s %s\n", id, rules.Summary(id))
		}
		return nil
	}
	page, ok := rules.Page(ids[0])
	if !ok {
		return unknown("rule", ids[0], finding.Rules())
	}
	_, err = fmt.Fprint(p.Stdout, page)
	return err
}
