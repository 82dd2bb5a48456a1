package terragrunt_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2/hclparse"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/terragrunt"
	"tfsteady/internal/testing/testenv"
)

func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	testenv.Need(t, program)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stderr = dir, t.Output()
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "CHECKPOINT_DISABLE=1"}
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return output
}

func onDisk(top string, stackDirs ...string) *terragrunt.Repository {
	stacks := terragrunt.Stacks{}
	for _, dir := range stackDirs {
		stacks[dir] = nil
	}
	return terragrunt.Open(tree.New(os.DirFS(top)), config.NewLoader(context.Background(), nil), stacks)
}

type rendering struct {
	Inputs   map[string]any
	Generate map[string]struct{ Path, Contents string }
}

func TestInputsAgreeWithTerragrunt(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(top, os.DirFS("testdata/estate")); err != nil {
		t.Fatal(err)
	}
	run(t, top, "git", "init", "--quiet")
	for name, opaque := range map[string][]string{
		"shallow": nil, "deep": nil, "several": nil, "unmerged": nil, "opaque": {"folder", "user"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := path.Join("live/prod", name)
			var want rendering
			if err := json.Unmarshal(run(t, filepath.Join(top, dir), "terragrunt", "render", "--json"), &want); err != nil {
				t.Fatal(err)
			}
			unit := onDisk(top).Load(dir, terragrunt.Run{})
			if unit.Problem != nil || unit.Open {
				t.Fatalf("got %+v", unit)
			}
			compare(t, unit, want, opaque)
		})
	}
}

func TestStacksAgreeWithTerragrunt(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(top, os.DirFS("testdata/stacks")); err != nil {
		t.Fatal(err)
	}
	run(t, top, "git", "init", "--quiet")
	run(t, filepath.Join(top, "live"), "terragrunt", "stack", "generate")
	var generated []string
	err := fs.WalkDir(os.DirFS(top), "live", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == terragrunt.FileName {
			generated = append(generated, path.Dir(name))
		}
		return err
	})
	ours := onDisk("testdata/stacks", "live", "catalog/stacks/service")
	if slices.Sort(generated); err != nil || len(generated) != 4 || !slices.Equal(ours.UnitDirs(), generated) {
		t.Fatalf("got %v, want %v, %v", ours.UnitDirs(), generated, err)
	}
	for _, dir := range generated {
		var want rendering
		if err := json.Unmarshal(run(t, filepath.Join(top, dir), "terragrunt", "render", "--json"), &want); err != nil {
			t.Fatal(err)
		}
		compare(t, ours.Load(dir, terragrunt.Run{}), want, nil)
	}
}

func compare(t *testing.T, unit *terragrunt.Unit, want rendering, opaque []string) {
	for name := range want.Inputs {
		if _, ok := unit.Inputs[name]; !ok {
			t.Errorf("%s is missing; want %v", name, want.Inputs[name])
		}
	}
	for name, in := range unit.Inputs {
		if in.Value.IsKnown() == slices.Contains(opaque, name) {
			t.Errorf("%s is %#v", name, in.Value)
		} else if in.Value.IsKnown() && !reflect.DeepEqual(asJSON(t, in.Value.Cty()), want.Inputs[name]) {
			t.Errorf("%s is %v; want %v", name, asJSON(t, in.Value.Cty()), want.Inputs[name])
		}
	}
	for _, file := range want.Generate {
		if !slices.ContainsFunc(unit.Generated, func(g terragrunt.Generated) bool {
			return g.Name == file.Path && string(g.Content()) == file.Contents
		}) {
			t.Errorf("generated %+v; want %+v", unit.Generated, file)
		}
	}
}

func TestTerraformReceivesWhatWePredict(t *testing.T) {
	top := t.TempDir()
	if err := os.CopyFS(top, os.DirFS("testdata/passed")); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(top, "unit")
	run(t, dir, "terragrunt", "apply", "-auto-approve")
	var want map[string]any
	if err := json.Unmarshal(run(t, dir, "terragrunt", "output", "-json", "all"), &want); err != nil {
		t.Fatal(err)
	}

	unit := onDisk(top).Load("unit", terragrunt.Run{})
	types := map[string]cty.Type{"text": cty.String, "parsed": cty.List(cty.String), "anything": cty.DynamicPseudoType}
	values := map[string]cty.Value{}
	for name, in := range unit.Inputs {
		values[name] = in.Received(types[name]).Cty()
	}
	for _, name := range unit.VarFiles {
		file, _ := hclparse.NewParser().ParseHCLFile(filepath.Join(top, name))
		attributes, _ := file.Body.JustAttributes()
		for name, attribute := range attributes {
			values[name], _ = attribute.Expr.Value(nil)
		}
	}
	for name, in := range unit.Vars {
		values[name] = in.Received(types[name]).Cty()
	}
	if got := asJSON(t, cty.ObjectVal(values)); !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}
}

func asJSON(t *testing.T, v cty.Value) (decoded any) {
	text, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	if err = errors.Join(err, json.Unmarshal(text, &decoded)); err != nil {
		t.Fatal(err)
	}
	return decoded
}
