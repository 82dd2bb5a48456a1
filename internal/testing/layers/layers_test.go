package layers

import (
	"os/exec"
	"strings"
	"testing"
)

// layers lists folders from the bottom up. A package belongs to the longest
// folder that holds it, and imports only from its own layer and earlier ones.
var layers = []string{
	"internal/english",
	"internal/sourceaddr",
	"analyzer/finding",
	"analyzer/internal/base",
	"analyzer/internal/lang",
	"analyzer/internal/model",
	"analyzer/internal/repo",
	"analyzer/internal/analysis",
	"analyzer/internal/analysis/rules",
	"analyzer/internal/fix",
	"analyzer/internal/driver",
	"analyzer",
	"internal/testing/testenv",
	"analyzer/internal/testing",
	"docs/rules",
	"templates",
	"internal/run",
	"internal/github",
	"internal/run/modules",
	"internal/run/callers",
	"internal/cli",
	"internal/service/database",
	"internal/service/index",
	"internal/service/metrics",
	"internal/service/queue",
	"internal/service/setup",
	"webhook",
	"checks",
	"internal/service",
	"cmd",
	"internal/testing",
}

func layerOf(pkg string) int {
	found := -1
	for i, folder := range layers {
		if strings.HasPrefix(pkg+"/", "tfsteady/"+folder+"/") && (found < 0 || len(folder) > len(layers[found])) {
			found = i
		}
	}
	return found
}

func TestImportsRunOneWay(t *testing.T) {
	listed, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "tfsteady/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		pkg, imports, _ := strings.Cut(line, " ")
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
			continue
		}
		for imported := range strings.FieldsSeq(imports) {
			if layerOf(imported) > layerOf(pkg) {
				t.Errorf("%s imports %s, which is in a later layer", pkg, imported)
			}
		}
	}
}
