package learn

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

const diskSchema = `{
	"attributes": {
		"id": {"type": "string", "computed": true},
		"revision": {"type": "string", "computed": true},
		"name": {"type": "string", "required": true},
		"note": {"type": "string", "optional": true},
		"size": {"type": "number", "required": true},
		"tier": {"type": "string", "required": true},
		"zone": {"type": "string", "optional": true, "computed": true},
		"mode": {"type": "string", "optional": true, "computed": true},
		"key": {"type": "string", "optional": true},
		"encrypted": {"type": "bool", "optional": true},
		"anything": {"type": "dynamic", "optional": true}
	},
	"block_types": {"mount": {"nesting_mode": "list", "block": {"attributes": {"device": {"type": "string", "required": true}}}}}
}`

// disks is a provider whose behaviour the test knows. Every call fails with err, if that is set.
type disks struct{ err error }

func (d disks) Validate(_ context.Context, _ string, config any) ([]plugin.Fault, error) {
	if at(config, plugin.Path{"tier"}) == nonsense {
		return []plugin.Fault{{Text: `expected one of ["hot" "cold"], got ` + nonsense}}, d.err
	}
	return nil, d.err
}

func (d disks) Plan(_ context.Context, _ string, prior, proposed, config any) (plugin.Planned, error) {
	before, _ := prior.(map[string]any)
	state := maps.Clone(proposed.(map[string]any))
	if state["key"] != nil && state["encrypted"] != true {
		return plugin.Planned{Faults: []plugin.Fault{{Text: "key needs encrypted"}}}, d.err
	}
	if at(config, plugin.Path{"mode"}) == nil {
		state["mode"] = "plain"
	}
	for _, name := range []string{"id", "revision", "zone"} {
		if state[name] == nil || name == "revision" && state["note"] != before["note"] {
			state[name] = unknown
		}
	}
	replaces := []plugin.Path{{"name"}, {"zone"}, {"key"}, {"mount", 0, "device"}}
	was, _ := before["size"].(int64)
	if is, _ := state["size"].(int64); is < was {
		replaces = append(replaces, plugin.Path{"size"})
	}
	if before["tier"] == "cold" {
		replaces = append(replaces, plugin.Path{"tier"})
	}
	return plugin.Planned{State: state, RequiresReplace: replaces}, d.err
}

func blockOf(t *testing.T) (block *tfjson.SchemaBlock) {
	t.Helper()
	if err := json.Unmarshal([]byte(diskSchema), &block); err != nil {
		t.Fatal(err)
	}
	return block
}

func studied(t *testing.T, provider Provider) (_ *schema.Behaviour, unlearnt []string, _ error) {
	t.Helper()
	behaviour, err := Subject{
		Provider: provider, Version: "1.2.3", Requests: func() int64 { return 0 },
		Unlearnt: func(_, path, _ string) { unlearnt = append(unlearnt, path) },
	}.Behaviour(t.Context(), "disk", blockOf(t))
	return behaviour, unlearnt, err
}

func TestWhatIsLearntOfEachArgument(t *testing.T) {
	const none, inPlace, replaces, depends = schema.NoChange, schema.InPlace, schema.Replaces, schema.Depends
	behaviour, unlearnt, err := studied(t, disks{})
	if err != nil || behaviour.Version != "1.2.3" || !slices.Equal(unlearnt, []string{"anything"}) {
		t.Fatalf("got %+v and %v, with nothing learnt of %v", behaviour, err, unlearnt)
	}
	for path, want := range map[string]schema.Argument{
		"name":         {Change: replaces, ToUnknown: replaces},
		"note":         {Change: inPlace, Set: inPlace, Unset: inPlace, ToUnknown: inPlace, Unsettles: []string{"revision"}},
		"size":         {Change: depends, Grow: inPlace, Shrink: replaces, ToUnknown: replaces},
		"tier":         {Change: depends, Pairs: map[string]schema.Effect{"hot>cold": inPlace, "cold>hot": replaces}, ToUnknown: inPlace},
		"zone":         {Change: replaces, Set: depends, Unset: none, ToUnknown: replaces, Chosen: true},
		"mode":         {Change: inPlace, Set: inPlace, Unset: inPlace, ToUnknown: inPlace, Default: new("plain")},
		"key":          {Change: replaces, Set: replaces, Unset: replaces, ToUnknown: replaces},
		"mount":        {Change: inPlace, Set: replaces, Unset: replaces},
		"mount.device": {Change: replaces, ToUnknown: replaces},
	} {
		if got := behaviour.Argument(path); !reflect.DeepEqual(got, &want) {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

func TestAFailingProviderTeachesNothing(t *testing.T) {
	refused := errors.New("refused")
	for fault, want := range map[error]error{plugin.ErrLost: nil, refused: refused} {
		if behaviour, _, err := studied(t, disks{fault}); len(behaviour.Arguments) > 0 || !errors.Is(err, want) {
			t.Errorf("%v: got %v and %v", fault, behaviour.Arguments, err)
		}
	}
}

func TestCompleteFillsInTheSchema(t *testing.T) {
	config := Complete(blockOf(t), map[string]any{"name": "a", "mount": map[string]any{"device": "b"}}).(map[string]any)
	if note, has := config["note"]; !has || note != nil || config["name"] != "a" || at(config, plugin.Path{"mount", 0, "device"}) != "b" {
		t.Errorf("got %v", config)
	}
}
