package awsdiff

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
)

var seed = flag.Uint64("record", 0, "record this seed with Terraform and moto, and judge only that")

// tally counts instances, but for changes, which counts edits.
type tally struct{ changes, changed, predicted, unsure, wrong, falseReplacements int }

// TestActions wants no false replacement, and 95% of the changed instances predicted.
func TestActions(t *testing.T) {
	files, _ := filepath.Glob("testdata/seed-*.json.gz")
	if *seed != 0 {
		files = []string{fmt.Sprintf("testdata/seed-%d.json.gz", *seed)}
		save(t, files[0], record(t, *seed))
	}
	for _, prior := range []string{"base", "state"} {
		t.Run("over the "+prior, func(t *testing.T) {
			var total tally
			for _, file := range files {
				r, options := load(t, file), analyzer.Options{ListInstances: true}
				base := treeOf(r.Base)
				if prior == "state" {
					base, options.State = nil, &analyzer.File{Name: "state.json", Content: r.State}
				}
				for _, round := range r.Rounds {
					total.judge(t, round, predict(t, base, treeOf(withEdits(r.Base, round.Edits)), options))
				}
			}
			t.Logf("%+v", total)
			if total.changed == 0 || prior == "base" && total.predicted*100 < total.changed*95 {
				t.Errorf("%d of %d changed instances are predicted", total.predicted, total.changed)
			}
		})
	}
}

// predict returns the action of each instance that may change, in Terraform's words.
func predict(t *testing.T, base, head fs.FS, options analyzer.Options) map[string]string {
	report, err := analyzer.Analyze(t.Context(), base, head, options)
	if err != nil || len(report.Plans) != 1 {
		t.Fatalf("got %+v, %v", report, err)
	}
	plan, actions := report.Plans[0], map[string]string{}
	for action, addresses := range map[string][]string{"create": plan.Added, "update": plan.Updated, "delete": plan.Destroyed, "unsure": plan.Unsure} {
		for _, address := range addresses {
			actions[address] = action
		}
	}
	for _, replaced := range plan.Replaced {
		actions[replaced.Address] = "replace"
	}
	return actions
}

func (n *tally) judge(t *testing.T, r round, predicted map[string]string) {
	planned, all := map[string]string{}, maps.Clone(predicted)
	for _, change := range r.Changes {
		planned[change.Address], all[change.Address] = change.Action, ""
	}
	n.changes += len(r.Edits)
	for _, address := range slices.Sorted(maps.Keys(all)) {
		e, isJudged := r.Edits[fileOf(address)]
		if !isJudged {
			continue
		}
		want, got := cmp.Or(planned[address], "no-op"), cmp.Or(predicted[address], "no-op")
		if want != "no-op" {
			n.changed++
		}
		report := t.Logf
		switch got {
		case want:
			n.predicted++
			continue
		case "unsure":
			n.unsure++
		case "replace":
			n.falseReplacements, report = n.falseReplacements+1, t.Errorf
		default:
			n.wrong++
		}
		report("%s is %s, predicted %s, from «%s» to «%s»", address, want, got, e.Old, e.New)
	}
}

func treeOf(files map[string]string) fs.FS {
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return tree
}

func save(t *testing.T, file string, r *recording) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(w).Encode(r), w.Close(), os.WriteFile(file, packed.Bytes(), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, file string) (r *recording) {
	packed, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		err = json.NewDecoder(unpacked).Decode(&r)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}
