package config

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestDeepNestingIsAProblemOfTheModule(t *testing.T) {
	deep := func(unit string) string { return strings.Repeat(unit, 2000) }
	for name, content := range map[string]string{
		"for.tf": "a = {for a in b : a => " + deep("!\n"), "if.tf": `a = "` + deep("%{if a}"),
		"a.tf.json": deep(`["]",`), "string.tf.json": `{"locals": {"a": "${` + deep(`\u005b`) + `"}}`,
	} {
		if problems := NewLoader(t.Context(), nil).Resolver(files{name: content}.tree()).Module(".", false).Problems; !strings.Contains(problems[0].Reason, "levels of nesting") {
			t.Errorf("%s: got %+v", name, problems)
		}
	}
}

// FuzzOutline holds the outline to its promise of never showing too little.
func FuzzOutline(f *testing.F) {
	f.Add(native)
	for _, source := range []string{`"./a" # x`, `("./a")`, `"./\u0061"`, "<<E\n./a\nE", `"./a" != "" ? "./b" : ""`, `"./${"a"}"`} {
		f.Add("module m {\nsource /**/ = " + source + "\n}\nmodule\"n\"{\n\tsource=" + source + "\na = (file #\n(1))\n}")
	}
	for _, backend := range []string{`backend"s3"{}`, "backend local {}", "cloud{}", "/**/cloud/**/{}", "\tstate_store \"a\" {}"} {
		f.Add("terraform {\r\n" + backend + "\r\n}")
	}
	f.Fuzz(func(t *testing.T, content string) {
		var outline Outline
		outline.Add("a.tf", []byte(content))
		m := NewLoader(context.Background(), nil).Resolver(files{"a.tf": content}.tree()).Module(".", false)
		if m.Backend && !outline.HasBackend {
			t.Errorf("the backend is not in %+v", outline)
		}
		for _, call := range m.Calls() {
			if IsLocalSource(call.SourceText) && !outline.Unsure && !slices.Contains(outline.Sources, call.SourceText) {
				t.Errorf("%q is not in %+v", call.SourceText, outline)
			}
		}
		if slices.ContainsFunc(m.FileCalls, func(call *hclsyntax.FunctionCallExpr) bool { return call.Name == "file" }) && !outline.ReadsFiles {
			t.Errorf("a call of file is not in %+v", outline)
		}
	})
}
