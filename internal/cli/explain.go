package cli

import (
	"errors"
	"flag"
	"fmt"
	"text/tabwriter"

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
		list := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
		for _, id := range finding.Rules() {
			fmt.Fprintf(list, "%s\t%s\n", id, rules.Summary(id))
		}
		return list.Flush()
	}
	page, ok := rules.Page(ids[0])
	if !ok {
		return unknown("rule", ids[0], finding.Rules())
	}
	_, err = fmt.Fprint(p.Stdout, page)
	return err
}
