package isolate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/overlay"
)

func TestMain(m *testing.M) {
	runIfChild(misbehave)
	os.Exit(m.Run())
}

var hoard [][]byte

func descend(n int) int {
	if n < 0 {
		return 0
	}
	return descend(n+1) + 1
}

// misbehave stands in for the analyzer, and does what options.Engine says. What it has to say is its error.
// With "after N " in front, it is the analyzer until that has sent so many updates.
func misbehave(ctx context.Context, base, head fs.FS, options analyzer.Options, send func([]byte) error) error {
	say := func(v ...any) error { return errors.New(strings.TrimSpace(fmt.Sprintln(v...))) }
	var updates int
	var then string
	if n, _ := fmt.Sscanf(options.Engine, "after %d %s", &updates, &then); n == 2 {
		options.Engine = ""
		return analyzer.Stream(ctx, base, head, options, func(update []byte) error {
			if updates--; updates < 0 {
				return misbehave(ctx, base, head, analyzer.Options{Engine: then}, send)
			}
			return send(update)
		})
	}
	switch options.Engine {
	case "spin":
		for n := 0; ; n++ {
			hoard = nil
		}
	case "recurse":
		return say(descend(0))
	case "grow":
		for {
			hoard = append(hoard, []byte(strings.Repeat("x", 1<<20)))
		}
	case "leap":
		return say(len(strings.Repeat("x", 24<<30)))
	case "panic":
		panic("password = hunter2")
	case "empty":
		return fmt.Errorf("in head: %w", analyzer.ErrNoTerraform)
	case "environment":
		return say(os.Getenv("TFSTEADY_PRIVATE_KEY") == "", base == nil, options.Changed != nil, options.Modules == nil)
	case "conform":
		_, missing := fs.ReadFile(head, "missing.tf")
		target, _ := fs.ReadLink(head, "link.tf")
		return say(fstest.TestFS(head, "main.tf", "a/b.tf"), errors.Is(missing, fs.ErrNotExist), target)
	case "read":
		content, err := fs.ReadFile(head, options.Version)
		return say(string(content), err != nil)
	case "module":
		_, refusal := options.Modules.Module(ctx, "other", "")
		module, _ := options.Modules.Module(ctx, "known", "1.0.0")
		content, _ := fs.ReadFile(module.Package, module.Dir+"/b.tf")
		return say(refusal, module.ID, module.Pinned, string(content))
	}
	return analyzer.Stream(ctx, base, head, options, send)
}

var sample = fstest.MapFS{
	"main.tf": {Data: []byte("main")},
	"a/b.tf":  {Data: []byte("b")},
	"link.tf": {Data: []byte("main.tf"), Mode: fs.ModeSymlink},
}

func said(t *testing.T, head fs.FS, options analyzer.Options, limits Limits) string {
	t.Helper()
	report, err := Child{Limits: limits}.Analyze(t.Context(), nil, head, options)
	if _, isSaid := errors.AsType[WireError](err); !isSaid {
		t.Fatalf("got %+v, %v", report, err)
	}
	return err.Error()
}

func TestLimitsGiveABlockingSkip(t *testing.T) {
	for behaviour, c := range map[string]struct {
		limits Limits
		want   string
	}{
		"spin":    {Limits{Time: 200 * time.Millisecond}, "time limit of 0.2 seconds"},
		"recurse": {Limits{Stack: 8 << 20}, "stack limit of 8 MiB"},
		"grow":    {Limits{Memory: 64 << 20}, "memory limit of 64 MiB"},
		"leap":    {Limits{Memory: 64 << 20}, "memory limit of 64 MiB"},
	} {
		t.Run(behaviour, func(t *testing.T) {
			report, err := Child{Limits: c.limits}.Analyze(t.Context(), nil, sample, analyzer.Options{Engine: behaviour})
			if err != nil {
				t.Fatalf("%#v", err)
			}
			if !report.Fails(report.FailOn) || !strings.Contains(report.Skipped[0].Reason, c.want) {
				t.Errorf("got %+v, want a blocking skip with %q", report, c.want)
			}
		})
	}
}

func TestAdvisoryCheckStaysSoPastALimit(t *testing.T) {
	advisory := fstest.MapFS{".tfsteady.hcl": {Data: []byte(`fail_on = "never"`)}}
	child := Child{Limits: Limits{Stack: 8 << 20}, Background: true}
	for base, want := range map[*fstest.MapFS]finding.Level{&advisory: finding.Never, &sample: finding.Failure} {
		report, err := child.Analyze(t.Context(), base, advisory, analyzer.Options{Engine: "after 1 recurse"})
		if err != nil || report.FailOn != want || len(report.Skipped) != 1 {
			t.Errorf("got %+v, %v, want %s", report, err, want)
		}
	}
}

func TestCrashIsAnErrorThatQuotesNoCode(t *testing.T) {
	_, err := Child{}.Analyze(t.Context(), nil, sample, analyzer.Options{Engine: "panic"})
	crash, ok := errors.AsType[*CrashError](err)
	if !ok || strings.Contains(err.Error(), "hunter2") || !strings.Contains(crash.Trace, "hunter2") {
		t.Errorf("got %#v", err)
	}
}

func TestSentinelSurvives(t *testing.T) {
	_, err := Child{}.Analyze(t.Context(), nil, sample, analyzer.Options{Engine: "empty"})
	if !errors.Is(err, analyzer.ErrNoTerraform) || err.Error() != "in head: no Terraform files found" {
		t.Errorf("got %v", err)
	}
}

func TestCancellingIsNoLimit(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if report, err := (Child{}).Analyze(ctx, nil, sample, analyzer.Options{Engine: "spin"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestChildSeesOptionsAndNoEnvironment(t *testing.T) {
	t.Setenv("TFSTEADY_PRIVATE_KEY", "secret")
	if got := said(t, sample, analyzer.Options{Engine: "environment", Changed: []string{}}, Limits{}); got != "true true true true" {
		t.Errorf("got %s", got)
	}
}

func TestServedTreeIsAFileSystem(t *testing.T) {
	if got := said(t, sample, analyzer.Options{Engine: "conform"}, Limits{}); got != "<nil> true main.tf" {
		t.Errorf("got %s", got)
	}
}

func TestWalkedFolderIsAFileSystem(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"a.tf": {}, "m/a.tf": {Data: []byte("m")}, "m/n/a.tf": {Data: []byte("n")}, "m/z.tf": {}}); err != nil {
		t.Fatal(err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	files := walked(root).(*walkedFolder)
	if err := fstest.TestFS(files, "a.tf", "m/a.tf", "m/n/a.tf", "m/z.tf"); err != nil {
		t.Error(err)
	}
	for _, folder := range files.open[1:] {
		if err := folder.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestLocalFolderKeepsItsBounds(t *testing.T) {
	outer := t.TempDir()
	inner := filepath.Join(outer, "inner")
	if err := errors.Join(
		os.CopyFS(inner, sample),
		os.WriteFile(filepath.Join(outer, "secret"), []byte("secret"), 0o600),
		os.Symlink("../secret", filepath.Join(inner, "out.tf")),
	); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"link.tf": "main false", "new.tf": "new false", "out.tf": "true", "../secret": "true"} {
		if got := said(t, Folder{inner, overlay.Patch{"new.tf": {Content: []byte("new")}}}, analyzer.Options{Engine: "read", Version: name}, Limits{}); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

type slowModules struct{ delay time.Duration }

func (m slowModules) Module(_ context.Context, source, version string) (analyzer.RemoteModule, error) {
	if source != "known" {
		return analyzer.RemoteModule{}, errors.New("not here")
	}
	time.Sleep(m.delay)
	return analyzer.RemoteModule{Package: sample, Dir: "a", ID: version, Pinned: true}, nil
}

func TestModulesAreServedOffTheClock(t *testing.T) {
	options := analyzer.Options{Engine: "module", Modules: slowModules{2500 * time.Millisecond}}
	if got := said(t, sample, options, Limits{Time: 2 * time.Second}); got != "not here 1.0.0 true b" {
		t.Errorf("got %q", got)
	}
}

func TestChildGivesTheReportOfTheAnalyzer(t *testing.T) {
	head := fstest.MapFS{"main.tf": {Data: []byte(`variable "n" { default = 0 }
resource "terraform_data" "a" { count = var.n == 4611686018427387905 ? 0 : 1 }
output "id" { value = terraform_data.a[0].id }
output "all" { value = terraform_data.a[0].output } # caf` + "\xe9\n")}}
	want, err := analyzer.Analyze(t.Context(), nil, head, analyzer.Options{})
	if err != nil || len(want.Findings) != 2 || want.Findings[1].Fix == nil || want.Findings[0].Inputs["n"] != json.Number("4611686018427387905") {
		t.Fatalf("got %+v, %v", want, err)
	}
	var progress []int
	profile := filepath.Join(t.TempDir(), "cpu.prof")
	got, err := Child{CPUProfile: profile}.Analyze(t.Context(), nil, head, analyzer.Options{
		Progress: func(done, total int) { progress = append(progress, done, total) },
	})
	if err != nil || !reflect.DeepEqual(got, want) || !reflect.DeepEqual(progress, []int{1, 1}) {
		t.Errorf("got %+v, %v and progress %v, want %+v", got, err, progress, want)
	}
	if info, err := os.Stat(profile); err != nil || info.Size() == 0 {
		t.Errorf("no profile: %v", err)
	}
}

func TestDeathKeepsWhatWasFound(t *testing.T) {
	broken := &fstest.MapFile{Data: []byte(`resource "terraform_data" "a" { for_each = ["x"] }`)}
	head := fstest.MapFS{"a/main.tf": broken, "b/main.tf": broken}
	// The updates are the settings, the list of roots, each root twice, the limits of the tree, and the fixes.
	for behaviour, want := range map[string]string{
		"after 2 recurse": "0 findings; a blocks; b blocks",
		"after 3 recurse": "1 findings;  is noted; a is noted; b blocks",
		"after 4 grow":    "2 findings;  is noted; a is noted; b is noted",
		"after 7 recurse": "2 findings;  is noted",
		"after 3 panic":   "1 findings;  is noted; a is unchecked; b is unchecked; crashed",
	} {
		var crashed string
		child := Child{Limits: Limits{Stack: 8 << 20, Memory: 128 << 20}, OnCrash: func(*CrashError) { crashed = "; crashed" }}
		report, err := child.Analyze(t.Context(), nil, head, analyzer.Options{Engine: behaviour, Threads: 1})
		if err != nil {
			t.Fatal(behaviour, err)
		}
		got := fmt.Sprint(len(report.Findings), " findings")
		for _, skip := range report.Skipped {
			switch got += "; " + skip.File; {
			case skip.Blocking:
				got += " blocks"
			case skip.Unchecked:
				got += " is unchecked"
			default:
				got += " is noted"
			}
		}
		if got+crashed != want {
			t.Errorf("%s: got %q, want %q", behaviour, got+crashed, want)
		}
	}
}
