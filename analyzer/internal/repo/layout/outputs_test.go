package layout

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfsteady/internal/testing/testenv"
)

var dependents = files{
	"a/terragrunt.hcl": `inputs = { names = ["y", "x"] }`,
	"a/main.tf": `variable "names" { type = list(string) }
variable "size" { default = 2 }
resource "terraform_data" "r" { for_each = toset(var.names) }
output "sorted" { value = toset(var.names) }
output "sizes" { value = { for name, r in terraform_data.r : name => var.size } }
output "ids" { value = values(terraform_data.r)[*].id }
output "id_set" { value = toset(values(terraform_data.r)[*].id) }
output "nothing" { value = null }
output "secret" {
  value     = "s"
  sensitive = true
}`,
	"b/terragrunt.hcl": `dependency "a" { config_path = "../a" }
inputs = {
  sorted = dependency.a.outputs.sorted
  sizes  = dependency.a.outputs.sizes
  many   = length(dependency.a.outputs.ids)
  first  = dependency.a.outputs.ids[0]
  ids    = dependency.a.outputs.id_set
  secret = dependency.a.outputs.secret
}`,
	"b/main.tf": `variable "sorted" { type = any }
variable "sizes" { type = any }
variable "many" { type = any }
variable "first" { type = string }
variable "ids" { type = any }
variable "secret" { type = string }`,
}

func TestOutputsOfADependency(t *testing.T) {
	roots, _ := dependents.discover(Options{})
	expect(t, describeValues(roots[1].Environments[0]),
		"first = unknown b/terragrunt.hcl:6", "ids = unknown b/terragrunt.hcl:7", "many = cty.NumberIntVal(2) b/terragrunt.hcl:5",
		"secret = unknown b/terragrunt.hcl:8",
		`sizes = cty.ObjectVal(map[string]cty.Value{"x":cty.NumberIntVal(2), "y":cty.NumberIntVal(2)}) b/terragrunt.hcl:4`,
		`sorted = cty.TupleVal([]cty.Value{cty.StringVal("x"), cty.StringVal("y")}) b/terragrunt.hcl:3`)
}

func TestOnlyOtherOutputsReachADependent(t *testing.T) {
	for edit, want := range map[string]int{`inputs = { names = ["y", "x"], unused = 1 }`: 1, `inputs = { names = ["y"] }`: 2} {
		if changes, _ := affected(t, dependents, dependents.with(files{"a/terragrunt.hcl": edit}), Options{}); len(changes) != want {
			t.Errorf("%s reaches %d roots, want %d", edit, len(changes), want)
		}
	}
}

func TestOutputsAgreeWithTerragrunt(t *testing.T) {
	testenv.Need(t, "terragrunt")
	top := t.TempDir()
	for name, content := range dependents {
		if err := os.MkdirAll(filepath.Join(top, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(filepath.Join(top, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	terragrunt := func(dir string, args ...string) []byte {
		command := exec.CommandContext(t.Context(), "terragrunt", args...)
		command.Dir, command.Stderr = filepath.Join(top, dir), t.Output()
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "CHECKPOINT_DISABLE=1"}
		output, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return output
	}
	terragrunt("a", "apply", "-auto-approve")
	var rendered struct{ Inputs map[string]any }
	if err := json.Unmarshal(terragrunt("b", "render", "--json"), &rendered); err != nil {
		t.Fatal(err)
	}
	roots, _ := dependents.discover(Options{})
	for _, name := range []string{"sorted", "sizes", "many"} {
		var got any
		text, _ := ctyjson.SimpleJSONValue{Value: roots[1].Environments[0].Values[name].Value.Cty()}.MarshalJSON()
		if err := json.Unmarshal(text, &got); err != nil || !reflect.DeepEqual(got, rendered.Inputs[name]) {
			t.Errorf("%s is %s, want %v", name, text, rendered.Inputs[name])
		}
	}
}
