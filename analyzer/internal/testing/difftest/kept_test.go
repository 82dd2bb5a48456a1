package difftest

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tfsteady/analyzer"
)

var (
	keptDir = flag.String("cases", filepath.Join("testdata", "kept"), "the folder of cases to replay")
	record  = flag.Bool("record", false, "ask the engines again, and rewrite each case's answers")
)

func TestKept(t *testing.T) {
	entries, err := os.ReadDir(*keptDir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		t.Run(entry.Name(), func(t *testing.T) {
			dir := filepath.Join(*keptDir, entry.Name())
			c, err := ReadCase(dir)
			if err != nil {
				t.Fatal(err)
			}
			if *record {
				c = rerecord(t, c, dir)
			} else if c.Recording == nil {
				t.Fatal("the case has no answers: run with -record")
			}
			result, err := Judge{c.Recording, c.Engine, c.Version, analyzer.Analyze}.Compare(t.Context(), c.Change)
			if err != nil {
				t.Fatal(err)
			}
			for _, d := range result.Disagreements {
				// Some shifts have no safe fix, so a case wants one only if it was kept for that.
				if d.Kind != NoFix || strings.HasPrefix(entry.Name(), string(NoFix)) {
					t.Error(d)
				}
			}
			if n := result.Tally[Unrecorded]; n > 0 {
				t.Logf("%d %s: run with -record", n, Unrecorded)
			}
		})
	}
}

// rerecord uses the case's own engine and version, or the first for a new case.
// Old answers stay, so wrong inputs or a wrong fix are caught if they come back.
func rerecord(t *testing.T, old Case, dir string) Case {
	t.Helper()
	for binary := range strings.SplitSeq(*binaries, ",") {
		engine, judge := open(t, binary)
		if old.Recording != nil && (old.Engine != engine.Name || old.Version != engine.Version) {
			continue
		}
		c, _, err := judge.Record(t.Context(), engine, old.Change)
		if err != nil {
			t.Fatal(err)
		}
		if old.Recording != nil {
			maps.Copy(old.Answers, c.Answers)
			c = old
		}
		if err := c.Write(dir); err != nil {
			t.Fatal(err)
		}
		return c
	}
	t.Fatalf("%s %s is not among -engines", old.Engine, old.Version)
	return old
}
