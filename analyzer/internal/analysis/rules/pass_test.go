package rules

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/analysis/rootplan"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

func passWith(t *testing.T, code string) *Pass {
	t.Helper()
	set, mistakes := settings.LoadFor(".", nil, nil, &settings.File{Name: settings.FileName, Content: []byte(code)}, nil)
	if len(mistakes) > 0 {
		t.Fatal(mistakes)
	}
	return NewPass(&rootplan.Plans{Subject: rootplan.Subject{Head: &layout.Root{Dir: "."}}}, set)
}

// giving returns a rule with one result, which asks for a level.
func giving(id string, highest, asked finding.Level) Rule {
	return Rule{ID: id, Level: highest, Run: func(*Pass) []*Result { return []*Result{{Finding: finding.Finding{Level: asked}}} }}
}

func levelOf(id string, level finding.Level) string {
	return fmt.Sprintf("rule %q { level = %q }\n", id, level)
}

func TestEveryListedRuleIsDefinedOnce(t *testing.T) {
	for i, rule := range All() {
		if rule.ID != finding.Rules()[i] || rule.Run == nil || rule.Level == "" {
			t.Errorf("%s is defined as %+v", finding.Rules()[i], rule)
		}
	}
	if len(defined) != len(finding.Rules()) {
		t.Errorf("%d rules are defined, and %d listed", len(defined), len(finding.Rules()))
	}
}

func TestLevels(t *testing.T) {
	const id, failure, warning, notice = finding.BadMove, finding.Failure, finding.Warning, finding.Notice
	for name, c := range map[string]struct {
		highest, asked finding.Level
		settings       string
		own, shown     finding.Level
		isAdvice       bool
	}{
		"the rule's":       {failure, "", "", failure, failure, false},
		"less sure":        {failure, warning, "", warning, warning, false},
		"never higher":     {warning, failure, "", warning, warning, false},
		"raised":           {warning, "", levelOf(id, failure), warning, failure, false},
		"lowered":          {failure, "", levelOf(id, notice), failure, notice, false},
		"advice":           {notice, "", "", notice, notice, true},
		"advice is raised": {notice, "", levelOf(id, failure), notice, failure, false},
		"another's level":  {notice, "", levelOf(finding.IndexShift, failure), notice, notice, true},
	} {
		p, rule := passWith(t, c.settings), giving(id, c.highest, c.asked)
		if got := p.apply(rule)[0]; got.Level != c.own || got.Shown != c.shown || p.IsAdvice(rule) != c.isAdvice {
			t.Errorf("%s: got %s, shown as %s, advice=%t", name, got.Level, got.Shown, p.IsAdvice(rule))
		}
	}
}

func TestRuleLeavesToEarlierOnesOnlyWhatTheyReportAsLoudly(t *testing.T) {
	const running = finding.ForcedReplacement
	for code, want := range map[string]string{
		"":                                "index-shift address-change",
		levelOf(running, finding.Failure): "index-shift",
		levelOf(running, finding.Warning) + levelOf(finding.IndexShift, finding.Notice): "address-change",
	} {
		p := passWith(t, code)
		for id, level := range map[string]finding.Level{finding.IndexShift: finding.Failure, finding.AddressChange: finding.Warning, finding.PlanContract: finding.Failure} {
			p.found[id] = p.apply(giving(id, level, ""))
		}
		p.running = running
		var got []string
		for _, result := range p.Earlier() {
			got = append(got, result.Rule)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("with %q: got %v, want %s", code, got, want)
		}
	}
}
