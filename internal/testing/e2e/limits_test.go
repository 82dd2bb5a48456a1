package e2e

import (
	"strings"
	"testing"

	"tfsteady/internal/testing/fakegithub"
)

func keyedBy(expression string) fakegithub.Files {
	return optional.With(fakegithub.Files{
		"extra.tf": "resource \"terraform_data\" \"extra\" {\n  count = length(" + expression + ")\n}\n",
	})
}

// Each of these would crash or hang an evaluator that had no limits.
func TestCodePastALimitFailsAndOthersCarryOn(t *testing.T) {
	a := startApp(t, "TFSTEADY_TIME_LIMIT=15s", "TFSTEADY_MEMORY_LIMIT_MB=512")
	const product = "setproduct(range(1000), range(1000), range(1000))"
	repo := a.Repo("acme/infra", optional)
	pulls := map[string]*fakegithub.Pull{}
	for name, files := range map[string]fakegithub.Files{
		"nesting":           keyedBy(strings.Repeat("[", 100_000)),
		"a product":         keyedBy(product),
		"an untaken branch": keyedBy("true ? [] : " + product),
		"a long list":       keyedBy(`distinct(flatten([for a in range(200) : [for b in range(1000) : "${a}-${b}"]]))`),
		"a long loop":       keyedBy("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : c if c < 0]]]"),
	} {
		pulls[name] = repo.Pull(files)
		a.post(pulls[name].Event("opened"))
	}
	ordinary := a.Repo("acme/other", optional).Pull(broken)
	a.send(ordinary.Event("opened"))

	a.reviewedOnce(ordinary)
	for name, pull := range pulls {
		if runs := pull.Runs(); len(runs) != 1 || runs[0].Conclusion != "failure" || !strings.Contains(runs[0].Summary, "limit") {
			t.Errorf("%s: %+v", name, runs)
		}
	}
}
