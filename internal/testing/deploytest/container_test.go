package deploytest

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestComposeRunsAConfinedProcessOnAVolume(t *testing.T) {
	t.Setenv("TFSTEADY_ALLOWED_OWNERS", "acme")
	config := parse(t, run(t, top, "docker-compose", "--file", "deploy/compose.yaml", "config"))
	expect(t, at(config, "services.tfsteady"), map[string]string{
		"read_only":                           "true",
		"cap_drop":                            "[ALL]",
		"ports.0.host_ip":                     "127.0.0.1",
		"volumes.0.target":                    "/data",
		"environment.TFSTEADY_ALLOWED_OWNERS": "acme",
	})
}

func TestImageIsBuiltWithTheModulesGo(t *testing.T) {
	release := regexp.MustCompile(`(?m)^go (\d+\.\d+)`).FindStringSubmatch(read(t, top, "go.mod"))[1]
	if !strings.Contains(read(t, top, "Dockerfile"), " golang:"+release+" ") {
		t.Errorf("the Dockerfile should build on golang:%s", release)
	}
}

func TestBuildContextHoldsEveryPackageOfTheBinary(t *testing.T) {
	patterns := strings.Fields(read(t, top, ".dockerignore"))
	for pkg := range strings.FieldsSeq(run(t, top, "go", "list", "-deps", "./cmd/tfsteady")) {
		if path := strings.Split(pkg, "/"); path[0] == "tfsteady" && !slices.Contains(patterns, "!"+path[1]) {
			t.Errorf(".dockerignore leaves out %s", pkg)
		}
	}
}

func TestEveryVariableIsOneThatTheServiceHas(t *testing.T) {
	known := strings.Fields(run(t, top, binary(t), "serve", "--help"))
	for _, file := range []string{"Dockerfile", "deploy/compose.yaml", chart + "/templates/deployment.yaml", "docs/installing.md"} {
		for _, name := range regexp.MustCompile(`TFSTEADY_\w+`).FindAllString(read(t, top, file), -1) {
			if !slices.Contains(known, name) {
				t.Errorf("%s has %s", file, name)
			}
		}
	}
}
