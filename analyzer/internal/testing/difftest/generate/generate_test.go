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
	for seed := range uint64(300) {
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
			seen[edit] = true
		}
	}
	if len(seen) != len(edits) {
		t.Errorf("only these edits occur: %v", seen)
	}
}
