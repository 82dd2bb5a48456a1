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

// misbehave stands in for the analyzer, and does what options.Engine says.
func misbehave(ctx context.Context, base, head fs.FS, options analyzer.Options) (*finding.Report, error) {
	say := func(v ...any) (*finding.Report, error) {
		return &finding.Report{Loosened: []string{strings.TrimSpace(fmt.Sprintln(v...))}}, nil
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
		return nil, fmt.Errorf("in head: %w", analyzer.ErrNoTerraform)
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
		options.Progress(1, 2)
		_, refusal := options.Modules.Module(ctx, "other", "")
		module, _ := options.Modules.Module(ctx, "known", "1.0.0")
		content, _ := fs.ReadFile(module.Package, module.Dir+"/b.tf")
		return say(refusal, module.ID, module.Pinned, string(content))
	}
	return &finding.Report{Findings: []finding.Finding{{Inputs: map[string]any{"n": int64(1<<62 + 1)}}}}, nil
}

var sample = fstest.MapFS{
	"main.tf": {Data: []byte("main")},
	"a/b.tf":  {Data: []byte("b")},
	"link.tf": {Data: []byte("main.tf"), Mode: fs.ModeSymlink},
}

func said(t *testing.T, head fs.FS, options analyzer.Options, limits Limits) string {
	t.Helper()
	report, err := Child{Limits: limits}.Analyze(t.Context(), nil, head, options)
	if err != nil || len(report.Loosened) != 1 {
		t.Fatalf("got %+v, %v", report, err)
	}
	return report.Loosened[0]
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
		report, err := child.Analyze(t.Context(), base, advisory, analyzer.Options{Engine: "recurse"})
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

func TestModulesAndProgressAreServedOffTheClock(t *testing.T) {
	var progress []int
	options := analyzer.Options{
		Engine: "module", Modules: slowModules{2500 * time.Millisecond},
		Progress: func(done, total int) { progress = append(progress, done, total) },
	}
	if got := said(t, sample, options, Limits{Time: 2 * time.Second}); got != "not here 1.0.0 true b" || !reflect.DeepEqual(progress, []int{1, 2}) {
		t.Errorf("got %q and progress %v", got, progress)
	}
}

func TestProfileAndExactNumbers(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "cpu.prof")
	report, err := Child{CPUProfile: profile}.Analyze(t.Context(), nil, sample, analyzer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := report.Findings[0].Inputs["n"]; got != json.Number("4611686018427387905") {
		t.Errorf("the input came back as %v", got)
	}
	if info, err := os.Stat(profile); err != nil || info.Size() == 0 {
		t.Errorf("no profile: %v", err)
	}
}
