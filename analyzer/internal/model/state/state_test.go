package state_test

import (
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/encoding/unicode"

	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/state"
	"tfsteady/internal/testing/testenv"
)

func read(t *testing.T, content string) *state.State {
	t.Helper()
	s, err := state.Read([]byte(content), schema.Builtin())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// applied returns a function that runs the program in an applied copy of testdata/root.
func applied(t *testing.T, program string) func(args ...string) string {
	testenv.Need(t, program)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/root")); err != nil {
		t.Fatal(err)
	}
	run := func(args ...string) string {
		command := exec.CommandContext(t.Context(), program, args...)
		command.Dir, command.Env, command.Stderr = dir, []string{"HOME=" + dir, "CHECKPOINT_DISABLE=1"}, t.Output()
		output, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(output)
	}
	run("init")
	run("apply", "-auto-approve")
	return run
}

func TestRealStatesAndPlans(t *testing.T) {
	for _, program := range []string{"terraform", "tofu"} {
		t.Run(program, func(t *testing.T) {
			run := applied(t, program)
			addresses := slices.Sorted(strings.SplitSeq(strings.TrimSpace(run("state", "list")), "\n"))
			checkInstances(t, read(t, run("show", "-json")), addresses)

			run("plan", "-out=saved", "-var=names=x", "-target=terraform_data.single")
			plan := read(t, run("show", "-json", "saved"))
			checkInstances(t, plan, addresses)
			if v := plan.Variables; !v["password"].HasMark(funcs.Sensitive) || !v["names"].RawEquals(cty.StringVal("x")) {
				t.Errorf("the variables are %#v", v)
			}
		})
	}
}

func checkInstances(t *testing.T, s *state.State, addresses []string) {
	if got := slices.Sorted(maps.Keys(s.Instances)); !slices.Equal(got, addresses) {
		t.Fatalf("\n got %q\nwant %q", got, addresses)
	}
	counted := s.Instances[`module.child["a"].terraform_data.counted[1]`]
	if at := counted.Address; at[0] != (address.Step{Name: "module.child", Key: address.Name("a")}) || at.Last().Key != address.Index(1) {
		t.Errorf("got %#v", counted)
	}
	want := cty.ObjectVal(map[string]cty.Value{
		"open": cty.MustParseNumberVal("12345678901234567890123"), "secret": cty.StringVal("hunter2").Mark(funcs.Sensitive),
	})
	if got := s.Instances["terraform_data.single"].Value.GetAttr("input"); !got.RawEquals(want) {
		t.Errorf("the input is %#v", got)
	}
	data := s.Instances["data.terraform_remote_state.other"]
	if data.Mode != schema.Data || data.Value.GetAttr("outputs").GetAttr("zones").LengthInt() != 2 {
		t.Errorf("got %#v", data)
	}
}

const cloudState = `{"format_version": "0.1", "values": {"root_module": {"child_modules": [{"address": "module.app", "resources": [
  {"address": "aws_instance.web", "mode": "managed", "type": "aws_instance", "name": "web", "index": 0, "tainted": true,
   "provider_name": "aws", "values": {"vpc_security_group_ids": ["b", "a"], "tags": {}, "since_removed": ["a"]}},
  {"mode": "managed", "type": "aws_instance", "name": "old", "deposed_key": "0001"},
  {"mode": "managed", "type": "aws_instance", "name": "fork", "provider_name": "acme/aws", "values": {"vpc_security_group_ids": ["a"]}},
  {"mode": "managed", "type": "aws_db_instance", "name": "db", "provider_name": "aws", "values": {"password": "hunter2"}},
  {"mode": "managed", "type": "aws_mq_broker", "name": "mq", "provider_name": "aws", "values": {"user": [{"password": "hunter2"}]}}
]}]}}}`

func TestSchemasRestoreWhatJSONLoses(t *testing.T) {
	asPowerShellSavesIt, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cloudState)
	for _, content := range []string{cloudState, "\ufeff" + cloudState, asPowerShellSavesIt} {
		all := read(t, content).Instances
		web := all["module.app.aws_instance.web[0]"]
		for name, ok := range map[string]bool{
			"set":              web.Value.GetAttr("vpc_security_group_ids").Type().IsSetType(),
			"map":              web.Value.GetAttr("tags").Type().IsMapType(),
			"undeclared":       web.Value.GetAttr("since_removed").Type().IsTupleType(),
			"tainted":          web.Tainted,
			"deposed":          all["module.app.aws_instance.old"] == nil,
			"another provider": all["module.app.aws_instance.fork"].Value.GetAttr("vpc_security_group_ids").Type().IsTupleType(),
			"secret":           all["module.app.aws_db_instance.db"].Value.GetAttr("password").HasMark(funcs.Sensitive),
			"nested secret":    all["module.app.aws_mq_broker.mq"].Value.GetAttr("user").HasMark(funcs.Sensitive),
		} {
			if !ok {
				t.Error(name, "is wrong")
			}
		}
	}
}

func TestEmptyState(t *testing.T) {
	if s := read(t, `{"format_version":"1.0"}`); len(s.Instances) != 0 {
		t.Errorf("got %v", s.Instances)
	}
}

func TestErrorsNameTheCauseAndQuoteNothing(t *testing.T) {
	const resources = `{"format_version": "1.0", "values": {"root_module": {"resources": `
	for content, want := range map[string]string{
		`hunter2`:                              "breaks at byte 1",
		`"hunter2"`:                            "not the output",
		`null`:                                 "not the output",
		`{"version": 4, "lineage": "hunter2"}`: "this is a state file",
		`{"format_version": "hunter2"}`:        "newer than 1.x",
		`{"format_version": "1.0", "provider_schemas": {}}`:                            "not the output",
		resources + `"hunter2"}}}`:                                                     "not the output",
		resources + `[{"type": "a", "name": "b", "index": ["hunter2"]}]}}}`:            "address",
		`{"format_version": "1.0", "values": {"root_module": {"address": "hunter2"}}}`: "address",
	} {
		_, err := state.Read([]byte(content), schema.Builtin())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %s", content, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(cloudState)
	f.Add(`{"format_version": "1.2", "planned_values": {}, "variables": {"a": {"value": [1, null]}, "b": null}}`)
	f.Fuzz(func(t *testing.T, content string) {
		if s, err := state.Read([]byte(content), schema.Builtin()); err == nil {
			for name, instance := range s.Instances {
				if name != instance.Address.String() || !instance.Value.Type().IsObjectType() {
					t.Errorf("%s is %#v", name, instance)
				}
			}
		}
	})
}
