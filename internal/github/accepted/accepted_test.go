package accepted

import (
	"testing"
	"time"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/service/database"
)

func TestAcceptanceCoversNoMoreThanWasSeen(t *testing.T) {
	db, err := database.OpenSQLite(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	store := Store{db.DB}
	by := func(repository int64, pull int, f finding.Finding) string {
		set, err := store.Of(t.Context(), repository, pull)
		if err != nil {
			t.Fatal(err)
		}
		return set.By(f)
	}
	seen := finding.Finding{
		Rule: finding.AddressChange, Level: finding.Warning, Fingerprint: "f",
		Instances: []string{"a.b[0]", "a.b[1]"}, Environments: []finding.Environment{{Root: ".", Name: "dev"}},
	}
	for _, login := range []string{"ann", "bo"} {
		if err := store.Add(t.Context(), 1, 2, login, []finding.Finding{seen}); err != nil {
			t.Fatal(err)
		}
	}

	for name, c := range map[string]struct {
		change func(*finding.Finding)
		want   string
	}{
		"moved lines":         {func(f *finding.Finding) { f.Line = 40 }, "bo"},
		"fewer instances":     {func(f *finding.Finding) { f.Instances = f.Instances[1:] }, "bo"},
		"another instance":    {func(f *finding.Finding) { f.Instances = []string{"a.b[2]"} }, ""},
		"another environment": {func(f *finding.Finding) { f.Environments = []finding.Environment{{Root: ".", Name: "prod"}} }, ""},
		"a higher level":      {func(f *finding.Finding) { f.Level = finding.Failure }, ""},
		"another finding":     {func(f *finding.Finding) { f.Fingerprint = "g" }, ""},
		"a plan error":        {func(f *finding.Finding) { f.Rule = finding.MissingIndex }, ""},
	} {
		f := seen
		if c.change(&f); by(1, 2, f) != c.want {
			t.Errorf("%s: accepted by %q, want %q", name, by(1, 2, f), c.want)
		}
	}
	if by(1, 3, seen) != "" || by(4, 2, seen) != "" {
		t.Error("another pull request is covered")
	}

	for _, c := range []struct {
		age  time.Duration
		want string
	}{{retention - time.Hour, "bo"}, {retention + time.Hour, ""}} {
		if err := store.Prune(t.Context(), time.Now().Add(c.age)); err != nil || by(1, 2, seen) != c.want {
			t.Errorf("after %s: accepted by %q, %v", c.age, by(1, 2, seen), err)
		}
	}
}
