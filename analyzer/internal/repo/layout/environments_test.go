package layout

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"tfsteady/analyzer/internal/repo/settings"
)

func describeEnvironments(roots []*Root) []string {
	var lines []string
	for _, root := range roots {
		for _, e := range root.Environments {
			lines = append(lines, marked(fmt.Sprintf("%s %s %v", root.Dir, e.Name, e.VarFiles),
				map[string]bool{"guessed": e.Guessed, "open": e.Open, "in " + e.Workspace: e.Workspace != ""}))
		}
	}
	return lines
}

func describeValues(environment Environment) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(environment.Values)) {
		value, text := environment.Values[name], "unknown"
		if value.Value.IsKnown() {
			text = value.Value.Cty().GoString()
		}
		lines = append(lines, fmt.Sprintf("%s = %s %s:%d", name, text, value.Range.Filename, value.Range.Start.Line))
	}
	return lines
}

func TestEnvironments(t *testing.T) {
	root := backend + variables("a", "b", "c")
	optional := strings.ReplaceAll(variables("a", "b"), "{}", "{ default = 0 }")
	for name, test := range map[string]struct {
		files files
		want  []string
	}{
		"beside the root": {
			files{"main.tf": root, "dev.tfvars": sets("a"), "prod.tfvars": sets("b"), "prod.secrets.tfvars": sets("c"), "common.tfvars": sets("a")},
			[]string{". dev [common.tfvars dev.tfvars]", ". prod [common.tfvars prod.tfvars prod.secrets.tfvars]"},
		},
		"a test's file for a module with a longer name": {
			files{
				"modules/lb/main.tf": variables("a"), "modules/lb-global/main.tf": variables("a"), "app/main.tf": calls("../modules/lb-global"),
				"tests/lb_global/context.tfvars": sets("a"),
			},
			[]string{"app default []", "modules/lb default []"},
		},
		"beside declarations that the roots link to": {
			files{"vpc/main.tf": root, "variables/shared.tf": variables("a"), "variables/prod/common.tfvars": sets("a"), "variables/prod/vpc.tfvars": ""},
			[]string{"variables default []", "vpc prod [variables/prod/common.tfvars variables/prod/vpc.tfvars]"},
		},
		"named for customers": {
			files{"aws/main.tf": root, "gcp/main.tf": root, "aws/projects/nasa.tfvars": sets("a"), "aws/projects/leap.tfvars": sets("a"), "gcp/projects/uk.tfvars": sets("a")},
			[]string{"aws leap [aws/projects/leap.tfvars]", "aws nasa [aws/projects/nasa.tfvars]", "gcp uk [gcp/projects/uk.tfvars]"},
		},
		"a folder each, with backend settings": {
			files{
				"r/main.tf": root, "r/env/uat/terraform.tfvars": sets("a"), "r/env/uat/backend.tfvars": sets("resource_group_name", "key"),
				"r/env/prod/terraform.tfvars": sets("a"), "r/config/state.tfvars": sets("bucket", "key"),
			},
			[]string{"r prod [r/env/prod/terraform.tfvars]", "r uat [r/env/uat/terraform.tfvars]"},
		},
		"JSON, empty and linked": {
			files{"r/main.tf": root, "r/config/qa.tfvars.json": `{"a": 1}`, "r/config/dev.tfvars": "", "r/config/prod.tfvars": "-> ../../x/values", "x/values": sets("a")},
			[]string{"r dev [r/config/dev.tfvars]", "r prod [r/config/prod.tfvars]", "r qa [r/config/qa.tfvars.json]"},
		},
		"a separate tree that names the root": {
			files{
				"tf/deploy/vpc/main.tf": root, "tf/deploy/rds/main.tf": root,
				"tf/variables/prod/vpc.tfvars": sets("a"), "tf/variables/prod/rds.tfvars": sets("a"), "tf/variables/prod/common.tfvars": sets("b", "x", "y", "z"),
				"tf/variables/test/vpc.tfvars": sets("a"), "tf/variables/test/common.tfvars": sets("b", "c"),
			},
			[]string{
				"tf/deploy/rds prod [tf/variables/prod/common.tfvars tf/variables/prod/rds.tfvars]",
				"tf/deploy/rds test [tf/variables/test/common.tfvars] guessed",
				"tf/deploy/vpc prod [tf/variables/prod/common.tfvars tf/variables/prod/vpc.tfvars]",
				"tf/deploy/vpc test [tf/variables/test/common.tfvars tf/variables/test/vpc.tfvars]",
			},
		},
		"roots of one name": {
			files{"aws/net/main.tf": root, "gcp/net/main.tf": root, "vars/aws/net-prod.tfvars": sets("a")},
			[]string{"aws/net prod [vars/aws/net-prod.tfvars]", "gcp/net default []"},
		},
		"a separate tree that only one root fits": {
			files{"infra/main.tf": root, "dns/main.tf": backend + variables("zone"), "environments/prod/prod.tfvars": sets("a", "b")},
			[]string{"dns default []", "infra prod [environments/prod/prod.tfvars]"},
		},
		"a separate tree that several roots fit": {
			files{"c/one/main.tf": root, "c/two/main.tf": backend + variables("a"), "lib/main.tf": variables("a", "b"), "environments/prod/prod.tfvars": sets("a", "b", "c")},
			[]string{
				"c/one default []", "c/one prod [environments/prod/prod.tfvars] guessed",
				"c/two default []", "c/two prod [environments/prod/prod.tfvars] guessed", "lib default []",
			},
		},
		"several files for each environment": {
			files{
				"main.tf": root, "env/dev/net.tfvars": sets("a"), "env/dev/dns.tfvars": sets("b"), "env/global.tfvars": sets("c"),
				"env/prod/eu.tfvars": sets("a"), "env/prod/us.tfvars": sets("a"), "env/prod/tags.tfvars": sets("b"),
			},
			[]string{
				". dev [env/global.tfvars env/dev/dns.tfvars env/dev/net.tfvars]",
				". prod/eu [env/global.tfvars env/prod/tags.tfvars env/prod/eu.tfvars]", ". prod/us [env/global.tfvars env/prod/tags.tfvars env/prod/us.tfvars]",
			},
		},
		"alternatives that may be parts": {
			files{"main.tf": optional, "acme.tfvars": sets("a"), "globex.tfvars": sets("b")},
			[]string{". default []", ". acme [acme.tfvars] guessed", ". globex [globex.tfvars] guessed"},
		},
		"an alternative that stands apart": {
			files{"main.tf": optional, "acme.tfvars": sets("a"), "globex.tfvars": sets("a"), "initech.tfvars": sets("b")},
			[]string{". acme [acme.tfvars]", ". globex [globex.tfvars]", ". initech [initech.tfvars]"},
		},
		"parts that need each other": {
			files{"main.tf": root, "network.tfvars": sets("a"), "database.tfvars": sets("b")},
			[]string{". default [database.tfvars network.tfvars]"},
		},
		"samples, strangers and a called module's files": {
			files{"main.tf": root + calls("./m"), "example.tfvars": sets("a"), "docs/other.tfvars": sets("x"), "m/main.tf": variables("a"), "m/try.tfvars": sets("a")},
			[]string{". default []", ". example [example.tfvars] guessed"},
		},
		"named like a workspace": {
			files{"main.tf": root + `locals { on = terraform.workspace == "prod" }`, "prod.tfvars": sets("a"), "dev.tfvars": sets("a")},
			[]string{". dev [dev.tfvars]", ". prod [prod.tfvars] in prod"},
		},
		"files that cannot be read": {
			files{"main.tf": root, "dev.tfvars": "a = {% if x %}", "prod.tfvars": "\x00GITCRYPT\x00", "qa.tfvars": "b = \"{{ .Chart }}\"\na = ["},
			[]string{". dev [dev.tfvars] open", ". prod [prod.tfvars] open", ". qa [qa.tfvars] open", "skip dev.tfvars:1", "skip prod.tfvars:1", "skip qa.tfvars:2 blocking"},
		},
		"settings": {
			files{"r/main.tf": root, "r/dev.tfvars": sets("a"), "v/x": sets("a"), ".tfsteady.hcl": `root "*" {
			  environment "live" {
			    var_files = ["../v/x"]
			    workspace = "w"
			  }
			  environment "gone" { var_files = ["gone.tfvars"] }
			}`},
			[]string{"r live [v/x] in w", "skip .tfsteady.hcl:6"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			roots, skips := test.files.discover(Options{})
			expect(t, append(describeEnvironments(roots), describeSkips(skips)...), test.want...)
		})
	}
}

func TestLaterFilesWin(t *testing.T) {
	assign := func(names ...string) string { return strings.Join(names, " = true\n") + " = true\n" }
	repository := files{
		"main.tf": variables("a", "b", "c", "d", "e", "f"), "terraform.tfvars": assign("a", "b", "c", "d", "e", "undeclared"),
		"terraform.tfvars.json": `{"b": true, "c": true}`, "a.auto.tfvars": assign("c", "d"), "b.auto.tfvars.json": `{"d": true}`,
		"prod.tfvars": assign("e") + `f = "#{Token}#"`,
	}
	roots, _ := repository.discover(Options{})
	common := []string{"a = cty.True terraform.tfvars:1", "b = cty.True terraform.tfvars.json:1", "c = cty.True a.auto.tfvars:1", "d = cty.True b.auto.tfvars.json:1"}
	expect(t, describeValues(roots[0].Environments[0]), append(common, "e = cty.True prod.tfvars:1", "f = unknown prod.tfvars:2")...)

	roots, _ = repository.discover(Options{VarFiles: []settings.File{{Name: "/x.tfvars", Content: []byte(assign("f"))}}})
	expect(t, describeEnvironments(roots), ". default [/x.tfvars]")
	expect(t, describeValues(roots[0].Environments[0]), append(common, "e = cty.True terraform.tfvars:5", "f = cty.True /x.tfvars:1")...)
}
