package layout

import (
	"fmt"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/settings"
)

func affected(t testing.TB, before, after files, options Options) ([]Change, []finding.Skip) {
	base, head := before.tree(), after.tree()
	changed, err := tree.Diff(base, head)
	if err != nil {
		t.Fatal(err)
	}
	set, _ := settings.Load(base, head, nil, nil)
	return Affected(base, head, changed, config.NewLoader(t.Context(), nil), set, options)
}

const namedBackend = "terraform {\nbackend \"s3\" { key = \"dns\" }\n}\n"

var estate = files{
	"app/main.tf": backend + variables("a") + calls("../modules/outer"), "app/env/prod.tfvars": sets("a"), "app/README.md": "",
	"dns/main.tf": namedBackend, "dns/shared.tf": "-> ../shared/variables.txt", "shared/variables.txt": variables("zone"),
	"dns/terraform.tfvars": "-> ../shared/values.txt", "shared/values.txt": sets("zone"),
	"users/main.tf": backend + `locals { users = yamldecode(file("../data/users.yaml")) }`, "data/users.yaml": "[]",
	"web/main.tf": backend + `locals { page = templatefile("${path.module}/page.tpl", {}) }`, "web/page.tpl": "",
	"modules/outer/main.tf": calls("../inner"), "modules/inner/main.tf": "", "modules/unit/main.tf": calls("../leaf"), "modules/leaf/main.tf": "",
	"live/root.hcl":            "",
	"live/prod/terragrunt.hcl": "include { path = find_in_parent_folders(\"root.hcl\") }\nterraform { source = \"../../modules//unit\" }",
	"templates/a.tf":           "{",
	"broken/main.tf":           "{", ".tool-versions": "nodejs 20",
}

func TestAffected(t *testing.T) {
	const edit = "# edited\n"
	for name, test := range map[string]struct {
		edits files
		want  []string
	}{
		"prose":                   {files{"app/README.md": edit, ".tool-versions": "nodejs 22"}, nil},
		"a module two calls down": {files{"modules/inner/new.tf": edit}, []string{"app"}},
		"a deleted module":        {files{"modules/inner/main.tf": deleted}, []string{"app"}},
		"a var file":              {files{"app/env/prod.tfvars": "a = 2"}, []string{"app"}},
		"a deleted var file":      {files{"app/env/prod.tfvars": deleted}, []string{"app"}},
		"linked code":             {files{"shared/variables.txt": edit}, []string{"dns"}},
		"linked values":           {files{"shared/values.txt": edit}, []string{"dns"}},
		"data":                    {files{"data/users.yaml": "[a]"}, []string{"users may-read"}},
		"a template":              {files{"web/page.tpl": edit}, []string{"web may-read"}},
		"a version":               {files{"dns/.terraform-version": "1.5.7"}, []string{"dns"}},
		"settings":                {files{".tfsteady.hcl": `root "web" { engine = "opentofu" }`}, []string{"web"}},
		"a Terragrunt include":    {files{"live/root.hcl": edit}, []string{"live/prod"}},
		"a unit's module":         {files{"modules/leaf/main.tf": edit}, []string{"live/prod"}},
		"a broken include":        {files{"live/root.hcl": "{"}, []string{"skip live/root.hcl:1 blocking"}},
		"a new root":              {files{"new/main.tf": edit}, []string{"new new"}},
		"still broken":            {files{"broken/x.tf": edit, "templates/b.tf": edit}, []string{"skip broken/main.tf:1 unchecked", "skip templates/a.tf:1 unchecked"}},
		"a mended root": {files{"templates/a.tf": "{",
			"broken/main.tf": edit}, []string{"broken base-broken"}},
		"a broken module":            {files{"modules/inner/main.tf": "{"}, []string{"app", "skip modules/inner/main.tf:1 blocking"}},
		"a module that loses a call": {files{"modules/outer/main.tf": edit, "modules/inner/main.tf": edit}, []string{"app", "modules/inner"}},
		"a moved root": {
			files{"dns/main.tf": deleted, "dns/shared.tf": deleted, "net/dns/main.tf": namedBackend, "web/main.tf": deleted, "www/main.tf": backend},
			[]string{"net/dns", "www new", "skip web:0"},
		},
		"a removed unit": {files{"live/prod/terragrunt.hcl": deleted}, []string{"skip live/prod:0"}},
	} {
		t.Run(name, func(t *testing.T) {
			changes, skips := affected(t, estate, estate.with(test.edits), Options{})
			var got []string
			for _, c := range changes {
				got = append(got, marked(c.Head.Dir, map[string]bool{"may-read": c.MayRead, "base-broken": c.BaseBroken, "new": c.Base == nil && !c.BaseBroken}))
			}
			expect(t, append(got, describeSkips(skips)...), test.want...)
		})
	}
}

func TestFilesReadIndirectly(t *testing.T) {
	for code, edited := range map[string]string{
		`templatefile("${path.module}/outer.tpl", {})`: "r/inner.txt", `file(var.name)`: "x.bin",
		`fileset("../stacks", "*/main.tf")`: "stacks/a/main.tf", `provider::terraform::decode_tfvars(file("../x.tfvars"))`: "x.tfvars",
	} {
		before := files{"r/main.tf": "locals { a = " + code + " }", "r/outer.tpl": `${file("inner.txt")}`}
		if changes, _ := affected(t, before, before.with(files{edited: "# new"}), Options{}); len(changes) == 0 || !changes[0].MayRead {
			t.Errorf("%s does not see %s", code, edited)
		}
	}
}

func TestBaseReadsItsOwnVarFile(t *testing.T) {
	before := files{"main.tf": variables("a"), "values": "a = 1"}
	changes, _ := affected(t, before, before.with(files{"values": "a = 2"}), Options{VarFiles: []settings.File{{Name: "values", Content: []byte("a = 2")}}})
	expect(t, describeValues(changes[0].Base.Environments[0]), "a = cty.NumberIntVal(1) values:1")
	expect(t, describeValues(changes[0].Head.Environments[0]), "a = cty.NumberIntVal(2) values:1")
}

func TestEnvironmentKeepsItsBaseWhenRenamed(t *testing.T) {
	before := files{"main.tf": variables("a"), "prod.tfvars": sets("a")}
	changes, _ := affected(t, before, before.with(files{".tfsteady.hcl": "root \".\" {\nenvironment \"live\" { var_files = [\"prod.tfvars\"] }\n}"}), Options{})
	expect(t, describeEnvironments([]*Root{changes[0].Base, changes[0].Head}), ". live [prod.tfvars]", ". live [prod.tfvars]")
}

func TestReload(t *testing.T) {
	roots, _ := estate.discover(Options{})
	app := roots[0]
	edited, skips := app.Reload(app.Node.Module.Tree.With(map[string][]byte{
		"modules/inner/moved.tf": []byte("locals { added = 1 }"), "app/env/prod.tfvars": []byte("a = 2"),
	}))
	if skips != nil || edited.Node.Nodes()[2].Module.ByAddress["local.added"] == nil || edited.Node.Module.Blocks[0] != app.Node.Module.Blocks[0] {
		t.Errorf("got %+v, %v", edited, skips)
	}
	expect(t, describeValues(edited.Environments[0]), "a = cty.NumberIntVal(2) app/env/prod.tfvars:1")
	for _, name := range []string{"app/main.tf", "modules/inner/main.tf"} {
		if _, skips := app.Reload(app.Node.Module.Tree.With(map[string][]byte{name: []byte("{")})); len(skips) != 1 || !skips[0].Blocking {
			t.Errorf("%s: got %v", name, skips)
		}
	}
}

// BenchmarkLayout sets discovery beside its floor, which is to parse every file once.
func BenchmarkLayout(b *testing.B) {
	var resources strings.Builder
	for i := range 40 {
		fmt.Fprintf(&resources, "resource \"a\" \"r%d\" {\n  count = terraform.workspace == \"prod\" ? 1 : 0\n  name  = \"${var.a}-%d\"\n}\n", i, i)
	}
	repository := files{"m/main.tf": resources.String()}
	for i := range 100 {
		repository[fmt.Sprintf("r%d/main.tf", i)] = backend + variables("a") + calls("../m") + resources.String()
	}
	b.Run("floor", func(b *testing.B) {
		for b.Loop() {
			for name, content := range repository {
				syntax.Parse(name, []byte(content))
			}
		}
	})
	b.Run("whole tree", func(b *testing.B) {
		for b.Loop() {
			repository.discover(Options{Threads: 1})
		}
	})
	b.Run("one root changed", func(b *testing.B) {
		for b.Loop() {
			affected(b, repository, repository.with(files{"r1/new.tf": ""}), Options{Threads: 1})
		}
	})
}
