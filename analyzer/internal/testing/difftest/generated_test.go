package difftest

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer"
	"tfsteady/analyzer/internal/testing/difftest/generate"
	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

var (
	binaries  = flag.String("engines", "terraform,tofu", "the binaries to compare with, by name or path")
	changes   = flag.Int("changes", 20, "the number of changes for each engine")
	first     = flag.Uint64("seed", 0, "the first seed")
	editKinds = flag.String("edits", "", "take only the changes with an edit whose name matches this regular expression")
	cache     = flag.String("cache", "", "a folder that keeps the engines' answers between runs")
	keep      = flag.String("keep", "", "a folder to write disagreements to, as cases")
	topics    = flag.String("only", "", "keep only the disagreements whose text matches this regular expression")
	perTopic  = flag.Int("shrink", 1, "the number of disagreements to shrink for each kind and topic")
)

// open skips without the engine, except in CI.
func open(t *testing.T, binary string) (*oracle.Engine, Judge) {
	t.Helper()
	engine, err := oracle.Open(t.Context(), binary, os.Getenv("TF_PLUGIN_DIR"), cmp.Or(*cache, t.TempDir()))
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skipf("needs %s on PATH and providers in TF_PLUGIN_DIR: %v", binary, err)
	}
	return engine, Judge{Oracle: engine, Engine: engine.Name, Version: engine.Version, Analyze: analyzer.Analyze}
}

func dialect(engine *oracle.Engine) generate.Dialect {
	since := func(v string) bool {
		return version.Must(version.NewVersion(engine.Version)).GreaterThanOrEqual(version.Must(version.NewVersion(v)))
	}
	if engine.Name == "opentofu" {
		return generate.Dialect{Removed: since("1.10.0"), Enabled: since("1.11.0")}
	}
	return generate.Dialect{Removed: since("1.7.0")}
}

func TestGenerated(t *testing.T) {
	for binary := range strings.SplitSeq(*binaries, ",") {
		t.Run(filepath.Base(binary), func(t *testing.T) {
			engine, judge := open(t, binary)
			run := run{t, engine, judge, map[string]int{}}
			total := Tally{}
			for seed := *first; total[Changes] < *changes; {
				outcomes := run.draw(seed, min(*changes-total[Changes], seedsAtOnce))
				run.compare(outcomes)
				for _, o := range outcomes {
					total.Add(run.report(o))
					seed = o.seed + 1
				}
				if total[Discarded] > total[Changes]+5*generate.SeedsPerBase {
					t.Fatal("most bases do not apply")
				}
			}
			t.Logf("%s %s\n%s", engine.Name, engine.Version, total)
			checkShares(t, total)
		})
	}
}

type run struct {
	*testing.T
	engine *oracle.Engine
	judge  Judge
	shrunk map[string]int
}

// seedsAtOnce is how many are compared before any is reported.
const seedsAtOnce = 100

type outcome struct {
	seed      uint64
	generated generate.Change
	Result
	err error
}

// draw returns the first changes from a seed on that have a wanted edit.
func (r run) draw(from uint64, n int) (drawn []*outcome) {
	wanted := regexp.MustCompile(*editKinds)
	for seed := from; len(drawn) < n; seed++ {
		if generated := generate.New(seed, dialect(r.engine)); slices.ContainsFunc(generated.Edits, wanted.MatchString) {
			drawn = append(drawn, &outcome{seed: seed, generated: generated})
		} else if len(drawn) == 0 && seed > from+2000 {
			r.Fatalf("no edit matches %q", *editKinds)
		}
	}
	return drawn
}

// compare takes the changes of one base in turn, so that it is applied once, and the bases side by side.
func (r run) compare(outcomes []*outcome) {
	byBase := map[uint64][]*outcome{}
	for _, o := range outcomes {
		byBase[o.seed/generate.SeedsPerBase] = append(byBase[o.seed/generate.SeedsPerBase], o)
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, own := range byBase {
		group.Go(func() error {
			for _, o := range own {
				o.Result, o.err = r.judge.Compare(r.Context(), changeOf(o.generated))
			}
			return nil
		})
	}
	_ = group.Wait() // each outcome has its own error
}

func changeOf(g generate.Change) Change { return Change{g.Base, g.Head, g.Outside, g.OtherInputs} }

func (r run) report(o *outcome) Tally {
	if errors.Is(o.err, ErrBase) {
		r.Logf("seed %d: %v", o.seed, o.err)
		return Tally{Discarded: 1}
	} else if o.err != nil {
		r.Fatalf("seed %d: %v", o.seed, o.err)
	}
	if o.Tally[TooSlow] > 0 {
		r.Logf("seed %d is among the %s", o.seed, TooSlow)
	}
	for _, d := range o.Disagreements {
		r.Logf("seed %d %q: %s", o.seed, o.generated.Edits, d)
		if !d.Kind.Tolerated() {
			r.Fail()
		}
		if wanted := *keep != "" || !d.Kind.Tolerated(); wanted && regexp.MustCompile(*topics).MatchString(d.String()) {
			r.shrink(o.seed, changeOf(o.generated), d)
		}
	}
	return o.Tally
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// shrink writes the smallest form of a disagreement to the -keep folder, or else to the log.
func (r run) shrink(seed uint64, change Change, d Disagreement) {
	topic := notInName.ReplaceAllString(strings.ToLower(string(d.Kind)+" "+d.Topic), "-")
	if r.shrunk[topic]++; r.shrunk[topic] <= *perTopic {
		change = r.judge.Shrink(r.Context(), change, d)
	} else if *keep == "" {
		return
	}
	small, _, err := r.judge.Record(r.Context(), r.engine, change)
	if err != nil {
		r.Fatal(err)
	}
	if *keep == "" {
		r.Logf("shrunk: %q\nbase: %v\nhead: %v", small.Was, small.Base, small.Head)
		return
	}
	dir := filepath.Join(*keep, fmt.Sprintf("%s-%s-%d", topic, r.engine.Name, seed))
	if err := small.Write(dir); err != nil {
		r.Fatal(err)
	}
	r.Logf("kept in %s", dir)
}

// checkShares holds a run to the shares that it is long enough to measure.
func checkShares(t *testing.T, total Tally) {
	t.Helper()
	if total[Changes] < 300 || *editKinds != "" {
		return
	}
	for _, floor := range []struct {
		part, whole Measure
		percent     float64
	}{{ErrorsFound, Errors, 99}, {ActionsPredicted, Actions, 95}, {DisplacedFixed, DisplacedListed, 80}, {Failing, Changes, 25}, {Disturbing, Changes, 25}} {
		if share := total.Share(floor.part, floor.whole); share < floor.percent {
			t.Errorf("%s: %.1f%%, want at least %.0f%%", floor.part, share, floor.percent)
		}
	}
	if total[Changes] < 2000 {
		return
	}
	if total[Fixed] < 500 {
		t.Errorf("%d changes get a fix, want at least 500", total[Fixed])
	}
	for _, rule := range ShownRules {
		if n := total[Measure(rule)]; n < 50 {
			t.Errorf("%s occurs in %d changes, want at least 50", rule, n)
		}
	}
}
