package oracle

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestReadEvents(t *testing.T) {
	const failure = `{"type":"diagnostic","diagnostic":{"severity":"error","summary":"Invalid index","snippet":{"code":"  a = b[0]"},"range":{"filename":"main.tf","start":{"line":3}}}}`
	change := func(action, address, more string) string {
		return fmt.Sprintf(`{"type":"planned_change","change":{"action":%q,"resource":{"addr":%q,"resource":%[2]q}%s}}`, action, address, more)
	}
	for name, c := range map[string]struct {
		lines []string
		want  Answer
	}{
		"text and warnings":          {[]string{"Warning: overrides", strings.Replace(failure, "error", "warning", 1)}, Answer{}},
		"an error for each instance": {[]string{failure, failure}, Answer{Errors: []Error{{"main.tf", 3, "Invalid index", "a = b[0]"}}}},
		"a data source":              {[]string{change("read", "data.a.b", "")}, Answer{}},
		"changes, by address": {
			[]string{change("update", "a.c", `,"importing":{}`), change("move", "a.b", `,"previous_resource":{"addr":"a.a"}`)},
			Answer{Changes: []Change{{"move", "a.b", "a.a", false}, {"update", "a.c", "a.c", true}}},
		},
	} {
		if got, err := ReadEvents(strings.Join(c.lines, "\n")); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if _, err := ReadEvents(failure[:40]); err == nil {
		t.Error("output that is cut short passes")
	}
}

func TestObjectsCompareBetweenApplies(t *testing.T) {
	// child returns an object whose parent has this id and name.
	child := func(id, parent, note string) Object {
		answer := Answer{State: fmt.Appendf(nil, `{"resources": [{"module": "module.m", "mode": "managed", "type": "null_resource", "name": "a", "instances": [
			{"index_key": 0, "attributes": {"id": %q, "triggers": {"name": %q}}},
			{"index_key": "k", "attributes": {"id": "other", "triggers": {"name": "child", "parent": %[1]q, "note": %[3]q}}}]}]}`, id, parent, note)}
		if err := answer.readState(); err != nil {
			t.Fatal(err)
		}
		return answer.Objects[1]
	}
	first := child("11111111111", "a", "")
	if want := `module.m.null_resource.a["k"]`; first.Address != want {
		t.Errorf("got %s, want %s", first.Address, want)
	}
	for name, c := range map[string]struct {
		Object
		sameIdentity, sameContent bool
	}{
		"another random id": {child("22222222222", "a", ""), true, true},
		"another argument":  {child("11111111111", "a", "edited"), true, false},
		"another parent":    {child("11111111111", "b", ""), false, false},
	} {
		if (c.Identity == first.Identity) != c.sameIdentity || (c.Content == first.Content) != c.sameContent {
			t.Errorf("%s: got %v beside %v", name, c.Object, first)
		}
	}
}

func TestARecordingAnswersOnlyWhatItWasAsked(t *testing.T) {
	asked := Question{Command: Plan, Files: map[string]string{"main.tf": ""}}
	key, _ := asked.key()
	recording := Recording{Answers: map[string]Answer{"plan " + key: {Outputs: "recorded"}}}
	if answer, err := recording.Ask(t.Context(), asked); err != nil || answer.Outputs != "recorded" {
		t.Errorf("got %+v, %v", answer, err)
	}
	asked.Inputs = map[string]any{"on": true}
	if _, err := recording.Ask(t.Context(), asked); !errors.Is(err, ErrNotRecorded) {
		t.Errorf("other inputs give %v", err)
	}
}

func TestModulesAreInstalledAsInitWould(t *testing.T) {
	call := func(name, source string) string { return fmt.Sprintf("module %q {\n  source = %q\n}\n", name, source) }
	const remote = "acme/net/aws"
	files := WithModule(map[string]string{"main.tf": call("app", "./app"), "app/main.tf": call("net", remote)}, remote, map[string]string{"main.tf": call("part", "./part")})
	want := []moduleRecord{{Dir: "."}, {"app", "./app", "app"}, {"app.net", remote, ModuleDir(remote)}, {"app.net.part", "./part", ModuleDir(remote) + "/part"}}
	if got := installed(files, moduleRecord{Dir: "."}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWriteFilesStaysInItsFolder(t *testing.T) {
	if err := WriteFiles(t.TempDir(), map[string]string{"../main.tf": ""}); err == nil {
		t.Error("a file above the folder is written")
	}
}
