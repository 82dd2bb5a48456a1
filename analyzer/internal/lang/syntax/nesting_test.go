package syntax

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestDeepNestingIsRefused(t *testing.T) {
	for _, unit := range []string{
		"[", "(", "{a=", "!", "- ", "a ? b : ", `"${`, `["]",`, "[ # ]\n", "[ /* ] */", "[<<E\n]\nE\n,", "[*]", "1 + ", "f(", `["\"]",`, `["$${",`,
	} {
		_, problem := Parse("a.tf", []byte("\na = a"+strings.Repeat(unit, 2*maxNesting)))
		if problem == nil || problem.Reason != nestingReason || problem.Line < 2 || !problem.Blocking {
			t.Errorf("%q: got %+v", unit, problem)
		}
	}
	deep := func(unit string) string { return strings.Repeat(unit, 2*maxNesting) }
	if _, problem := ParseTemplate("a.tpl", []byte(`"`+deep("%{for a in b}"))); problem == nil || problem.Reason != nestingReason {
		t.Errorf("template: got %+v", problem)
	}
}

func TestLongFlatCodeIsAccepted(t *testing.T) {
	long := func(unit string) string { return strings.Repeat(unit, 2*maxNesting) }
	for _, value := range []string{
		"[" + long("-1, a ? b : c, x[*].id,") + "]", "{\n" + long("a-b : !c\n") + "}", `"` + long(`[({\"$${%%{`) + `"`,
		"<<-E\r\n" + long("[(\"\r\n") + "  E\r\n", "1 " + long("# [(\n") + long("/* { */"), `"` + long("%{if a}${b}%{else}%{endif}") + `"`,
		"{\n" + long("wait_for = -1\n") + "}", "{\nfor_each = 1\n" + long("a = b * 2\n") + "}",
	} {
		if _, problem := Parse("a.tf", []byte("a = "+value)); problem != nil {
			t.Errorf("%.30q: got %+v", value, problem)
		}
	}
}

// FuzzNesting repeats a piece of text. What the scanner lets through must parse on a small stack.
func FuzzNesting(f *testing.F) {
	f.Add("a = ", `["${`)
	f.Add("a = <<E\n", "%{if a}")
	defer debug.SetMaxStack(debug.SetMaxStack(32 << 20))
	f.Fuzz(func(t *testing.T, start, unit string) {
		if body, problem := Parse("a.tf", []byte(start+strings.Repeat(unit[:min(len(unit), 12)], 10*maxNesting))); (body == nil) == (problem == nil) {
			t.Errorf("got %v and %v", body, problem)
		}
	})
}
