package layout

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
)

// files makes a link of each content that starts with "-> ".
type files map[string]string

func (f files) tree() *tree.Tree {
	all := fstest.MapFS{}
	for name, content := range f {
		all[name] = &fstest.MapFile{Data: []byte(content)}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			all[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return tree.New(all)
}

const deleted = "deleted"

func (f files) with(edits files) files {
	edited := maps.Clone(f)
	maps.Copy(edited, edits)
	maps.DeleteFunc(edited, func(_, content string) bool { return content == deleted })
	return edited
}

func (f files) discover(options Options) ([]*Root, []finding.Skip) {
	t := f.tree()
	set, _ := settings.Load(nil, t, nil, nil)
	return Discover(t, config.NewLoader(context.Background(), nil), set, options)
}

const backend = "terraform {\nbackend \"s3\" {}\n}\n"

func calls(sources ...string) string {
	var code strings.Builder
	for i, source := range sources {
		fmt.Fprintf(&code, "module \"m%d\" { source = %q }\n", i, source)
	}
	return code.String()
}

func variables(names ...string) string {
	return "variable \"" + strings.Join(names, "\" {}\nvariable \"") + "\" {}\n"
}

func sets(names ...string) string { return strings.Join(names, " = 1\n") + " = 1\n" }

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
	}
}

// marked appends the names of the flags that are set.
func marked(text string, flags map[string]bool) string {
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		if flags[name] {
			text += " " + name
		}
	}
	return text
}

func describe(roots []*Root, skips []finding.Skip) []string {
	var lines []string
	for _, root := range roots {
		lines = append(lines, marked(root.Dir, map[string]bool{"backend": root.Backend, "example": root.Example, "library": root.Library}))
	}
	return append(lines, describeSkips(skips)...)
}

func describeSkips(skips []finding.Skip) []string {
	var lines []string
	for _, skip := range skips {
		lines = append(lines, marked(fmt.Sprintf("skip %s:%d", skip.File, skip.Line), map[string]bool{"blocking": skip.Blocking, "unchecked": skip.Unchecked}))
	}
	return lines
}

func TestRoots(t *testing.T) {
	for name, test := range map[string]struct {
		files files
		want  []string
	}{
		"a library with examples": {
			files{
				"main.tf": calls("./modules/inner"), "modules/inner/main.tf": "", "modules/extra/main.tf": "", "wrappers/main.tf": calls("../"),
				"examples/a/main.tf": `provider "aws" {}` + "\n" + calls("../..", "../../modules/extra", "../../modules/inner"),
			},
			[]string{". library", "examples/a example", "modules/extra library", "wrappers example library"},
		},
		"a backend makes a root": {
			files{"a/main.tf": backend + calls("../b", "../c"), "b/main.tf": backend, "c/main.tf": "", "d/main.tf": "", "d/terraform.tfvars": ""},
			[]string{"a backend", "b backend", "d"},
		},
		"a stage named test": {
			files{"live/test/main.tf": backend, "examples/test/main.tf": backend, "test/fixture/main.tf": ""},
			[]string{"examples/test backend example", "live/test backend", "test/fixture example library"},
		},
		"hidden folders": {
			files{"a/main.tf": calls("../.m"), ".m/main.tf": calls("../b"), "b/main.tf": "", "a/.terraform/modules/x/main.tf": "{", ".github/main.tf": "{"},
			[]string{"a library"},
		},
		"hidden folders that are deployed": {
			files{
				".identity/main.tf": backend + calls("./roles"), ".identity/roles/main.tf": "", "app/.infra/live/terragrunt.hcl": "", "app/.infra/live/main.tf": "",
			},
			[]string{".identity backend", "app/.infra/live backend"},
		},
		"hidden copies of what is deployed": {
			files{
				"a/main.tf": backend, "a/.terragrunt-cache/x/main.tf": backend, "a/.terraform/modules/x/main.tf": backend, ".history/a/main_1.tf": backend,
				".old/a/main.tf": backend, ".editor/branch/a/main.tf": backend, ".editor/branch/.git": "", "a/.staging/network.tf": "{",
			},
			[]string{"a backend"},
		},
		"a call in a comment": {
			files{"a/main.tf": "# module \"m\" { source = \"../b\" }", "b/main.tf": ""},
			[]string{"a library", "b library"},
		},
		"calls through a link, a local and JSON": {
			files{
				"a/main.tf": calls("../link") + "locals { s = \"../c\" }\nmodule \"c\" { source = local.s }", "link": "-> b",
				"a/x.tf.json": `{"module": {"d": {"source": "../d"}}}`, "b/main.tf": "", "c/main.tf": "", "d/main.tf": "",
			},
			[]string{"a library"},
		},
		"the rest goes on after a syntax error": {
			files{"a/main.tf": calls("../b"), "a/x.tf": "\n{", "b/main.tf": calls("../c"), "c/main.tf": "{", "{{name}}/main.tf": "{"},
			[]string{"b library", "skip a/x.tf:2 blocking", "skip c/main.tf:1 blocking", "skip {{name}}/main.tf:1"},
		},
		"a cycle that nothing enters": {
			files{"a/main.tf": calls("../b"), "b/main.tf": calls("../a")},
			[]string{"a library", "b library", "skip a/main.tf:1 blocking", "skip b/main.tf:1 blocking"},
		},
		"settings": {
			files{
				".tfsteady.hcl": "exclude = [\"old\", \"vendor\"]\nroot \"d\" {}", "old/main.tf": calls("../b"), "old/x/main.tf": "{", "b/main.tf": "",
				"a/main.tf": calls("../vendor", "../d"), "vendor/main.tf": calls("../c"), "c/main.tf": "", "d/main.tf": "",
			},
			[]string{"a library", "b library", "d library"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, threads := range []int{1, 4} {
				expect(t, describe(test.files.discover(Options{Threads: threads})), test.want...)
			}
		})
	}
}

func TestEngines(t *testing.T) {
	required := func(constraint string) string {
		return fmt.Sprintf("terraform { required_version = %q }\n", constraint)
	}
	const tofuLock, terraformLock = `provider "registry.opentofu.org/a/b" {}`, `provider "registry.terraform.io/a/b" {}`
	for _, test := range []struct {
		files   files
		options Options
		want    string
	}{
		{files{}, Options{}, "Terraform 1.15 from 1.15"},
		{files{"r/v.tf": required(">= 0.13.1")}, Options{}, "Terraform 1.15 from 0.13"},
		{files{"r/v.tf": required("~> 1.5.7")}, Options{}, "Terraform 1.5 from 1.5"},
		{files{"r/v.tf": required("> 1.2.9, < 1.10"), "m/v.tf": required(">= 1.3")}, Options{}, "Terraform 1.9 from 1.3"},
		{files{"r/v.tf": required(">= 1.20")}, Options{}, "Terraform 1.20 from 1.20"},
		{files{"r/v.tf": required("nonsense")}, Options{}, "Terraform 1.15 from 1.15"},
		{files{"r/v.tf": required(">= 1.0"), ".terraform-version": "\ufeff1.7.5\r\n"}, Options{}, "Terraform 1.7 from 1.7"},
		{files{"r/v.tf": required(">= 1.9"), ".terraform-version": "1.7.5"}, Options{}, "Terraform 1.15 from 1.9"},
		{files{"r/v.tf": required(">= 1.4"), ".terraform-version": "min-required"}, Options{}, "Terraform 1.4 from 1.4"},
		{files{".terraform-version": `latest:^1\.6\.`}, Options{}, "Terraform 1.6 from 1.6"},
		{files{".terraform-version": "latest"}, Options{}, "Terraform 1.15 from 1.15"},
		{files{".terraform-version": "1.7.5", "r/.tool-versions": "nodejs 20\nopentofu 1.9.1 # ours"}, Options{}, "OpenTofu 1.9 from 1.9"},
		{files{".opentofu-version": "1.8.0", "r/.terraform-version": "1.7.5"}, Options{}, "Terraform 1.7 from 1.7"},
		{files{".tool-versions": "terraform 1.5.7\nopentofu 1.9.1", "r/.terraform.lock.hcl": terraformLock}, Options{}, "Terraform 1.5 from 1.5"},
		{files{"r/.terraform.lock.hcl": tofuLock, "r/v.tf": required(">= 1.0")}, Options{}, "OpenTofu 1.11 from 1.6"},
		{files{"m/x.tofu": ""}, Options{}, "OpenTofu 1.11 from 1.11"},
		{files{"m/x.tofu": "", ".terraform-version": "1.7.5"}, Options{}, "Terraform 1.7 from 1.7"},
		{files{"r/main.tf": deleted, "r/main.tofu": "", ".terraform-version": "1.7.5"}, Options{}, "OpenTofu 1.11 from 1.11"},
		{files{"m/x.tf": "resource a b {\nlifecycle { enabled = true }\n}"}, Options{}, "OpenTofu 1.11 from 1.11"},
		{files{".tfsteady.hcl": "root \"*\" {\nengine = \"opentofu\"\nversion = \"1.10.2\"\n}"}, Options{}, "OpenTofu 1.10 from 1.10"},
		{files{".opentofu-version": "1.8.0", "r/v.tf": required(">= 1.9")}, Options{Engine: "terraform", Version: "1.3.0"}, "Terraform 1.3 from 1.3"},
	} {
		roots, _ := files{"r/main.tf": calls("../m"), "m/main.tf": ""}.with(test.files).discover(test.options)
		root := roots[len(roots)-1]
		if got := fmt.Sprintf("%v from %d.%d", root.Engine, root.Oldest.Major, root.Oldest.Minor); got != test.want || root.Dir != "r" {
			t.Errorf("%q: got %s for %s, want %s", test.files, got, root.Dir, test.want)
		}
	}
}

func TestOptionsCheck(t *testing.T) {
	for _, options := range []Options{{Engine: "tofu"}, {Version: "new"}, {VarFiles: []settings.File{{Name: "a.tfvars", Content: []byte("{")}}}} {
		if options.Check() == nil {
			t.Errorf("%+v is accepted", options)
		}
	}
	if err := (Options{Engine: "opentofu", Version: "1.9"}).Check(); err != nil {
		t.Error(err)
	}
}

func TestTerragrunt(t *testing.T) {
	unit := func(source, rest string) string {
		return fmt.Sprintf("include { path = find_in_parent_folders() }\nterraform { source = %q }\n%s", source, rest)
	}
	roots, skips := files{
		"live/terragrunt.hcl": `
inputs = { a = "parent", b = "parent", c = "parent", undeclared = 1 }
generate "variables" {
  path      = "generated.tf"
  if_exists = "overwrite"
  contents  = "variable \"c\" {}"
}`,
		"live/prod/terragrunt.hcl":   unit("../../modules//app", `inputs = { a = "unit", list = [1], secret = get_env("S") }`),
		"live/prod/terraform.tfvars": `b = "file"`, "live/prod/extra.tf": "locals { extra = 1 }",
		"live/remote/terragrunt.hcl": unit("git::https://example.com/m.git?ref=v1", ""), "live/broken/terragrunt.hcl": "\n{",
		"modules/app/main.tf": backend + variables("a", "b", "secret") + `variable "list" { type = list(number) }` + "\n" + calls("../lib"),
		"modules/lib/main.tf": "", "modules/unused/main.tf": "",
	}.discover(Options{})
	expect(t, describe(roots, skips),
		"live/prod backend", "modules/unused library", "skip live/broken/terragrunt.hcl:2 blocking", "skip live/remote/terragrunt.hcl:2")
	expect(t, describeValues(roots[0].Environments[0]),
		`a = cty.StringVal("unit") live/prod/terragrunt.hcl:3`, `b = cty.StringVal("file") live/prod/terraform.tfvars:1`,
		`c = cty.StringVal("parent") live/terragrunt.hcl:2`, "list = cty.TupleVal([]cty.Value{cty.NumberIntVal(1)}) live/prod/terragrunt.hcl:3",
		"secret = unknown live/prod/terragrunt.hcl:3")
	module := roots[0].Node.Module
	generated := roots[0].Generated[module.ByAddress["var.c"].Range.Filename]
	expect(t, []string{module.Dir, module.ByAddress["local.extra"].Range.Filename, generated.Filename}, "modules/app", "live/prod/extra.tf", "live/terragrunt.hcl")
}

func FuzzDiscover(f *testing.F) {
	f.Add(workspaceIdioms, "r/env/prod.tfvars", "a = 1", "latest:^1.5")
	f.Fuzz(func(t *testing.T, code, name, values, version string) {
		repository := files{"r/main.tf": code, "r/v.tf": variables("a"), ".terraform-version": version, "r/env/dev.tfvars": "a = 2"}
		if fs.ValidPath(name) && isVarFile(name) && !strings.Contains(name, "tf/") && !strings.Contains(name, "tfvars/") {
			repository[name] = values
		}
		roots, skips := repository.discover(Options{})
		if len(roots)+len(skips) == 0 || len(roots) > 0 && len(roots[0].Environments) == 0 {
			t.Errorf("got %v, %v", roots, skips)
		}
	})
}
