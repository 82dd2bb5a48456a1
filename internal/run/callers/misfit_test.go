package callers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/testing/testenv"
)

var (
	plainCall = call("m", "v1", `["a", "b"]`)
	reading   = func(expr string) string { return plainCall + "output \"all\" {\n  value = " + expr + "\n}\n" }
	noOutput  = edited(`"queues"`, `"all"`)
	validated = func(test string) string {
		return edited("list(string)\n", "list(string)\n"+condition("validation", test))
	}
	guarded = func(test string) string {
		return edited("index]\n", "index]\n  lifecycle {\n"+condition("precondition", test)+"  }\n")
	}
	// titles has the variable under another name, which the callers do not set yet.
	titles = strings.NewReplacer("names", "titles", "(string)", "(string)\n  default = []").Replace
)

func condition(kind, test string) string {
	return "  " + kind + " {\n    condition     = " + test + "\n    error_message = \"No.\"\n  }\n"
}

const optionalNote = "variable \"note\" {\n  default = \"\"\n}\n"

// misfits are changes to the variables and outputs of the module counted, or of a base.
var misfits = map[string]struct{ base, head, root, want string }{
	"a variable is renamed":           {head: titles(counted), root: plainCall, want: "broken-call main.tf:1"},
	"the last lines are deleted":      {base: counted + optionalNote, head: counted, root: strings.Replace(plainCall, "}", "  note = 1\n}", 1), want: "broken-call main.tf:12"},
	"a variable that is not set goes": {base: counted + optionalNote, head: counted, root: plainCall},
	"a new variable is required":      {head: counted + "variable \"region\" {}\n", root: plainCall, want: "broken-call main.tf:13"},
	"also of a call that is off":      {head: counted + "variable \"region\" {}\n", root: strings.Replace(plainCall, "}", "  count = 0\n}", 1), want: "broken-call main.tf:13"},
	"a new variable has a default":    {head: counted + optionalNote, root: plainCall},
	"a default is taken away":         {base: counted + optionalNote, head: counted + "variable \"note\" {\n}\n", root: plainCall, want: "broken-call main.tf:14"},
	"a type refuses the value":        {head: edited("list(string)", "list(number)"), root: plainCall, want: "broken-call main.tf:2"},
	"a type converts the value":       {head: edited("list(string)", "list(any)"), root: plainCall},
	"null is forbidden": {
		base: counted + "variable \"note\" {\n}\n", head: counted + "variable \"note\" {\n  nullable = false\n}\n",
		root: strings.Replace(plainCall, "}", "  note = null\n}", 1), want: "broken-call main.tf:14",
	},
	"a validation fails": {head: validated("length(var.names) == 1"), root: plainCall, want: "broken-call main.tf:4"},
	"a default fails it": {
		base: counted + optionalNote, root: plainCall, want: "broken-call main.tf:16",
		head: counted + strings.Replace(optionalNote, "}", condition("validation", `var.note != ""`)+"}", 1),
	},
	"a call that is off passes a constant": {head: edited("list(string)", "list(number)"), root: strings.Replace(plainCall, "}", "  count = 0\n}", 1), want: "broken-call main.tf:2"},
	"a precondition fails":                 {head: guarded("length(var.names) == 1"), root: plainCall, want: "broken-call main.tf:10"},
	"a precondition holds":                 {head: guarded("length(var.names) == 2"), root: plainCall},
	"it holds for no instance":             {head: guarded("length(var.names) == 1"), root: call("m", "v1", "[]")},
	"that of an output fails": {
		head: edited("queue\n}", "queue\n"+condition("precondition", "length(var.names) == 1")+"}"), root: plainCall, want: "broken-call main.tf:13",
	},
	"a validation holds":             {head: validated("length(var.names) == 2"), root: plainCall},
	"an output is renamed":           {head: noOutput, root: reading("module.m.queues"), want: "broken-call main.tf:10"},
	"it is read by index":            {head: noOutput, root: reading(`module.m["queues"]`), want: "key-mismatch main.tf:10"},
	"it is read through a local":     {head: noOutput, root: reading("local.m.queues") + "locals {\n  m = module.m\n}\n", want: "broken-call main.tf:10"},
	"it is read from each call":      {head: noOutput, root: strings.Replace(reading("module.m[*].queues"), "}", "  count = 2\n}", 1), want: "broken-call main.tf:10"},
	"a block that is off reads it":   {head: noOutput, root: plainCall + "resource \"terraform_data\" \"off\" {\n  count = 0\n  input = module.m.queues\n}\n", want: "broken-call main.tf:10"},
	"it is read in a try":            {head: noOutput, root: reading("try(module.m.queues, [])")},
	"an output that nobody reads":    {head: noOutput, root: plainCall},
	"the block is keyed anew too":    {head: titles(keyed), root: plainCall, want: "address-change main.tf:7, broken-call main.tf:1"},
	"the block is renamed too":       {head: titles(renamed), root: plainCall, want: "address-change main.tf:7, broken-call main.tf:1"},
	"and a moved block leads there":  {head: titles(renamed) + move{"terraform_data.queue", "terraform_data.inbox"}.String(), root: plainCall, want: "broken-call main.tf:1"},
	"the block is removed":           {head: "variable \"titles\" {}\n", root: plainCall, want: "broken-call main.tf:1"},
	"another object takes its place": {head: "variable \"titles\" {}\nresource \"terraform_data\" \"other\" {\n  triggers_replace = \"z\"\n}\n", root: plainCall, want: "broken-call main.tf:1"},
}

func TestCallThatMustBeEdited(t *testing.T) {
	for name, c := range misfits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			report := judge(t, change(tree(baseOr(c.base)), tree(c.head)), c.root)
			var got []string
			for _, f := range report.Findings {
				if len(f.Callers) > 0 {
					got = append(got, fmt.Sprintf("%s %s:%d", f.Rule, f.File, f.Line))
				}
			}
			// What the edited call will replace is not known, so nothing may be counted as replaced.
			if row := report.Callers[0]; strings.Join(got, ", ") != c.want || (row.NotChecked != "") != strings.Contains(c.want, finding.BrokenCall) || row.Replaced > 0 {
				t.Errorf("got %q, want %q; %+v", got, c.want, row)
			}
		})
	}
}

func baseOr(base string) string {
	if base == "" {
		return counted
	}
	return base
}

func TestTerraformStopsWhereACallMustBeEdited(t *testing.T) {
	testenv.Need(t, "terraform")
	for name, c := range misfits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			root := strings.Replace(c.root, "github.com/acme/queues?ref=v1", "./module", 1)
			if err := os.CopyFS(dir, tree(root, "module/main.tf", baseOr(c.base))); err != nil {
				t.Fatal(err)
			}
			terraform := func(args ...string) (string, error) {
				command := exec.CommandContext(t.Context(), "terraform", append(args, "-no-color")...)
				command.Dir, command.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
				output, err := command.CombinedOutput()
				return string(output), err
			}
			if output, err := terraform("get"); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			if err := os.WriteFile(filepath.Join(dir, "module/main.tf"), []byte(c.head), 0o600); err != nil {
				t.Fatal(err)
			}
			output, err := terraform("plan")
			if (err != nil) != (c.want != "") {
				t.Fatalf("%v\n%s", err, output)
			}
			for _, f := range judge(t, change(tree(baseOr(c.base)), tree(c.head)), c.root).Findings {
				if f.Rule != finding.BrokenCall {
					continue
				}
				_, summary, _ := strings.Cut(f.Message, `Terraform stops with "`)
				if summary, _, _ = strings.Cut(summary, `"`); !strings.Contains(output, "Error: "+summary+"\n") {
					t.Errorf("%s\nTerraform says:\n%s", f.Message, output)
				}
			}
		})
	}
}

func TestOneDeletionIsOneFinding(t *testing.T) {
	base := counted + optionalNote + strings.Replace(optionalNote, "note", "label", 1)
	root := strings.Replace(plainCall, "}", "  note = 1\n  label = 2\n}", 1)
	found := judge(t, change(tree(base), tree(counted)), root, root).Findings
	if len(found) != 1 || len(found[0].Callers) != 2 || !strings.Contains(found[0].Message, "var.note") || !strings.Contains(found[0].Message, "var.label") {
		t.Errorf("%+v", found)
	}
}

func TestLossThatNoFindingNamesIsListed(t *testing.T) {
	removed := judge(t, change(tree(counted), tree("variable \"names\" {}\n")), plainCall)
	if losses := removed.Callers[0].OtherLosses; len(removed.Findings) > 0 || len(losses) != 2 || losses[1].Address != "module.m.terraform_data.queue[1]" {
		t.Errorf("%+v", removed)
	}
	if row := judge(t, change(tree(counted), tree(titles(keyed))), plainCall).Callers[0]; row.Destroyed != 2 || len(row.OtherLosses) > 0 {
		t.Errorf("%+v", row)
	}
}

func TestBlockMovesIntoAModuleThatLooksAValueUp(t *testing.T) {
	const member = "resource \"google_project_iam_member\" \"agent\" {\n  project = \"host\"\n  role    = \"roles/viewer\"\n  member  = \"serviceAccount:${%s.number}@example.com\"\n}\n"
	const project = "variable \"names\" {}\nresource \"google_project\" \"main\" {\n  project_id = var.names[0]\n}\n"
	inner := "data \"google_project\" \"main\" {}\n" + fmt.Sprintf(member, "data.google_project.main")
	for inner, want := range map[string]string{inner: "warning address-change access/main.tf:2 a@v1", strings.Replace(inner, "viewer", "owner", 1): ""} {
		head := tree(project+"module \"access\" {\n  source = \"./access\"\n}\n", "access/main.tf", inner)
		if got := describe(judge(t, change(tree(project+fmt.Sprintf(member, "google_project.main")), head), plainCall)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDatabaseIsFoldedIntoAnotherBlock(t *testing.T) {
	const database = "resource \"aws_db_instance\" %q {\n  count = %d\n  identifier = %q\n  storage_encrypted = %t\n}\n"
	const names = "variable \"names\" {}\n"
	base := tree(names + fmt.Sprintf(database, "this", 0, "wages", false) + fmt.Sprintf(database, "mssql", 1, "wages", false))
	found := judge(t, change(base, tree(names+fmt.Sprintf(database, "this", 1, "wages", true))), plainCall).Findings
	if len(found) != 1 || len(found[0].Callers) != 1 || found[0].Fix != nil || !strings.Contains(found[0].Message, "the change to storage_encrypted forces") {
		t.Errorf("%+v", found)
	}
	if got := describe(judge(t, change(base, tree(names+fmt.Sprintf(database, "this", 1, "other", true))), plainCall)); got != "" {
		t.Errorf("another database gives %s", got)
	}
}

func TestRemovalIsListedAndIsNoFinding(t *testing.T) {
	const bucket = "resource \"aws_s3_bucket\" \"logs\" {\n  count = var.logs ? 1 : 0\n}\n"
	const inputs = "variable \"names\" {}\nvariable \"logs\" {\n  default = true\n}\n"
	const forgotten = "removed {\n  from = aws_s3_bucket.logs\n  lifecycle {\n    destroy = false\n  }\n}\n"
	for head, want := range map[string]int{bucket + strings.Replace(inputs, "true", "false", 1): 1, inputs: 1, inputs + forgotten: 0} {
		report := judge(t, change(tree(bucket+inputs), tree(head)), plainCall)
		if row := report.Callers[0]; len(report.Findings) > 0 || row.Destroyed != want || len(row.OtherLosses) != want {
			t.Errorf("got %q and %+v, want %d destroyed, for\n%s", describe(report), row, want, head)
		}
	}
}

func TestFolderThatIsGoneBreaksItsCallers(t *testing.T) {
	root := strings.Replace(call("m", "main", `["a"]`), "?ref", "//sub?ref", 1)
	for _, head := range [][]string{{"moved/main.tf", counted}, {"sub/README.md", "Retired.\n"}} {
		report := judge(t, change(tree(counted, "sub/main.tf", counted), tree(counted, head...)), root)
		if got := describe(report); got != "failure broken-call sub/main.tf:1 a@main" {
			t.Errorf("got %q", got)
		}
	}
}

func TestWhatCannotBeCountedIsUnsure(t *testing.T) {
	undecided := "data \"aws_availability_zones\" \"all\" {}\n" + call("m", "v1", "data.aws_availability_zones.all.names")
	for name, c := range map[string]struct {
		head, root string
		want       int
	}{
		"a block with undecided keys is removed": {"variable \"names\" {}\n", undecided, 1},
		"or stays":                               {counted + optionalNote, undecided, 0},
		"the keys wait for the call's edit":      {titles(counted), plainCall, 2},
	} {
		if row := judge(t, change(tree(counted), tree(c.head)), c.root).Callers[0]; row.Unsure != c.want || len(row.OtherLosses) != c.want {
			t.Errorf("%s: %+v", name, row)
		}
	}
}

func TestValueThatTheModulePassesOnNoLongerFits(t *testing.T) {
	const outer = "variable \"names\" {}\nmodule \"inner\" {\n  source = \"./inner\"\n  names  = var.names\n}\n"
	for inner, want := range map[string]string{
		edited("list(string)", "list(number)"): "warning broken-call inner/main.tf:2 a@v1",
		edited("list(string)", "list(any)"):    "",
		validated("length(var.names) == 1"):    "warning broken-call inner/main.tf:4 a@v1",
		validated("length(var.names) == 2"):    "",
	} {
		for _, head := range []string{outer, outer + optionalNote} {
			if got := describe(judge(t, change(tree(outer, "inner/main.tf", counted), tree(head, "inner/main.tf", inner)), plainCall)); got != want {
				t.Errorf("got %q, want %q, for\n%s%s", got, want, head, inner)
			}
		}
	}
}

func TestFileThatIsNotCommittedBreaksNoCall(t *testing.T) {
	for _, head := range []string{validated("fileexists(var.names[0])"), guarded("fileexists(var.names[0])")} {
		if got := describe(judge(t, change(tree(counted), tree(head)), plainCall)); got != "" {
			t.Errorf("got %q for\n%s", got, head)
		}
	}
}

func TestOldVariableMayTakeThePlaceOfOneThatIsGone(t *testing.T) {
	const names, titles = "variable \"names\" {\n  default = []\n}\n", "variable \"titles\" {\n  default = []\n}\n"
	const create = "variable \"create\" {\n  type    = bool\n  default = true\n}\n"
	buckets := func(name, keys string) string {
		return fmt.Sprintf("resource \"aws_s3_bucket\" %q {\n  for_each = toset(%s)\n  bucket   = each.key\n}\n", name, keys)
	}
	for name, c := range map[string]struct {
		base, head string
		destroyed  int
	}{
		"it was read beside it": {buckets("logs", "concat(var.names, var.titles)"), buckets("logs", "var.titles"), 0},
		"through a local": {
			"locals {\n  all = coalescelist(var.names, var.titles)\n}\n" + buckets("logs", "local.all"), buckets("logs", "var.titles"), 0,
		},
		"it is read in its place":    {buckets("logs", "var.names") + buckets("more", "var.titles"), buckets("logs", "var.titles") + buckets("more", "var.titles"), 0},
		"it has a block of its own":  {buckets("logs", "var.names") + buckets("more", "var.titles"), buckets("more", "var.titles"), 2},
		"a switch is not for a list": {buckets("logs", "var.create ? var.names : []"), buckets("logs", `var.create ? ["a"] : []`), 1},
	} {
		report := judge(t, change(tree(names+titles+create+c.base), tree(titles+create+c.head)), plainCall)
		if row := report.Callers[0]; row.Destroyed != c.destroyed {
			t.Errorf("%s: %s; %+v", name, describe(report), row)
		}
	}
}

func TestWhatEveryPlanReplacesIsNoLossOfTheUpgrade(t *testing.T) {
	const module = "variable \"names\" {}\nresource \"terraform_data\" \"run\" {\n  triggers_replace = %s\n  input = %d\n}\n" +
		"resource \"terraform_data\" \"after\" {\n  triggers_replace = terraform_data.run.id\n}\n"
	for triggers, want := range map[[2]string]int{{"timestamp()", "timestamp()"}: 0, {"1", "timestamp()"}: 2, {"1", "2"}: 2} {
		report := judge(t, change(tree(fmt.Sprintf(module, triggers[0], 1)), tree(fmt.Sprintf(module, triggers[1], 2))), plainCall)
		if row := report.Callers[0]; row.Replaced != want || len(row.OtherLosses) != want {
			t.Errorf("%s: %+v", triggers, row)
		}
	}
}
