package generate

import (
	"maps"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestChangesAreRepeatableAndParse(t *testing.T) {
	dialect, seen := Dialect{Removed: true, Enabled: true}, map[string]bool{}
	for seed := range uint64(600) {
		change := New(seed, dialect)
		if !reflect.DeepEqual(change, New(seed, dialect)) {
			t.Fatalf("seed %d gives two changes", seed)
		}
		if !maps.Equal(change.Base, New(seed-seed%SeedsPerBase, dialect).Base) {
			t.Errorf("seed %d does not share its base", seed)
		}
		for name, text := range change.Head {
			if _, diags := hclsyntax.ParseConfig([]byte(text), name, hcl.InitialPos); strings.HasPrefix(path.Ext(name), ".tf") && diags.HasErrors() {
				t.Errorf("seed %d: %v", seed, diags)
			}
		}
		for _, edit := range change.Edits {
			kind, pattern, _ := strings.Cut(edit, ": ")
			seen[kind], seen[pattern] = true, true
		}
	}
	if delete(seen, ""); len(seen) != len(edits)+len(patterns()) {
		t.Errorf("only these edits occur: %v", seen)
	}
}

func TestTheCallersOfAReleaseGiveOnlyItsInputs(t *testing.T) {
	for seed := range uint64(50) {
		release := NewRelease(seed, Dialect{}, 3)
		if len(release.Callers) != 3 || release.Outside != nil || release.Head["terraform.tfvars"] != "" {
			t.Fatalf("seed %d: %+v", seed, release)
		}
		for _, caller := range release.Callers {
			file, diags := hclsyntax.ParseConfig([]byte(caller["main.tf"]), "main.tf", hcl.InitialPos)
			if diags.HasErrors() {
				t.Fatalf("seed %d: %v", seed, diags)
			}
			for name := range file.Body.(*hclsyntax.Body).Blocks[0].Body.Attributes {
				if name != "source" && !strings.Contains(release.Base["variables.tf"], `variable "`+name+`"`) {
					t.Errorf("seed %d: the module has no input %s", seed, name)
				}
			}
		}
	}
}
