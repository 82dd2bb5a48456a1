package layout

import (
	"strings"
	"testing"
)

func TestOnlyWhatTheChangeBreaksBlocks(t *testing.T) {
	const provider, resource = "provider \"aws\" {}\n", "resource \"a\" \"b\" {}\n"
	before := files{
		"app/main.tf": backend + variables("a") + calls("../shared", "../old"), "app/terraform.tfvars": "a = 1\ngone = { kind = number }\n",
		"app/prod.tfvars": "a = 1", "app/sealed.tfvars": "$ANSIBLE_VAULT;1.1\n00",
		"shared/main.tf": "", "old/main.tf": "{", "broken/main.tf": "{", "broken/calls.tf": calls("../shared"),
		"live/a/terragrunt.hcl":      "terraform { source = \"../../unit\" }\ngenerate \"p\" {\npath = \"p.tf\"\ncontents = file(\"../snip/on.tf\")\n}",
		"live/remote/terragrunt.hcl": "terraform { source = \"git::https://example.com/m.git\" }",
		"live/snip/on.tf":            provider, "live/snip/off.tf": provider, "unit/main.tf": resource,
	}
	old, sealed := "skip old/main.tf:1", "skip app/sealed.tfvars:1"
	for name, test := range map[string]struct {
		edits files
		want  []string
	}{
		"beside an undeclared value": {files{"app/terraform.tfvars": "a = 2\ngone = { kind = number }\n"}, []string{sealed, old}},
		"a declared value":           {files{"app/prod.tfvars": "a = number"}, []string{"skip app/prod.tfvars:1 blocking", sealed, old}},
		"declaring the old value":    {files{"app/new.tf": variables("gone")}, []string{sealed, "skip app/terraform.tfvars:2 blocking", old}},
		"an encrypted file":          {files{"app/sealed.tfvars": "$ANSIBLE_VAULT;1.1\n01"}, []string{sealed + " unchecked", old}},
		"hidden and backup files":    {files{"app/.#main.tf": "{", "app/main.tf~": "{", "app/._prod.tfvars": "{", "app/prod.bak.tfvars": "{"}, []string{"skip app/prod.bak.tfvars:1", sealed, old}},
		"a module that was broken":   {files{"old/main.tf": "\n{"}, []string{sealed, "skip old/main.tf:2 unchecked"}},
		"a new call of it":           {files{"shared/main.tf": "", "new/main.tf": calls("../old")}, []string{old + " blocking"}},
		"a root that was broken":     {files{"broken/new.tf": resource}, []string{"skip broken/main.tf:1 unchecked"}},
		"another file in it":         {files{"broken/calls.tf": "{"}, []string{"skip broken/calls.tf:1 blocking", "skip broken/main.tf:1 unchecked"}},
		"moving it":                  {files{"broken/main.tf": deleted, "broken/calls.tf": deleted, "moved/main.tf": "{"}, []string{"skip moved/main.tf:1 unchecked"}},
		"snippets":                   {files{"live/snip/off.tf": "#\n" + provider}, nil},
		"a root that lends a file":   {files{"live/snip/main.tf": resource, "live/snip/off.tf": "{"}, []string{"skip live/snip/off.tf:1 blocking"}},
		"a new template":             {files{"gen/main.tf": "a = {{ .Name }}"}, []string{"skip gen/main.tf:1 unchecked"}},
		"a new fixture":              {files{"lint/testdata/bad/main.tf": "{"}, []string{"skip lint/testdata/bad/main.tf:1 unchecked"}},
		"a fixture past a limit":     {files{"lint/testdata/deep/main.tf": "a = " + strings.Repeat("[", 100_000)}, []string{"skip lint/testdata/deep/main.tf:1 blocking"}},
		"a placeholder in a root":    {files{"unit/main.tf": "a = {{ .Name }}"}, []string{"skip unit/main.tf:1 blocking"}},
		"a unit with no module":      {files{"live/remote/terragrunt.hcl": before["live/remote/terragrunt.hcl"] + "\ninputs = { a = 1 }"}, []string{"skip live/remote/terragrunt.hcl:1 unchecked"}},
	} {
		t.Run(name, func(t *testing.T) {
			_, skips := affected(t, before, before.with(test.edits), Options{})
			expect(t, describeSkips(skips), test.want...)
		})
	}
}
