package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/internal/testing/testenv"
)

var types = flag.String("types", "null_resource random_id random_password random_shuffle",
	"the resource types to plan, whose providers must be in TF_PLUGIN_DIR")

var large = flag.Bool("large", false, "also plan with the aws and google providers")

func needMirror(t *testing.T) string {
	testenv.Need(t, "terraform")
	mirror := os.Getenv("TF_PLUGIN_DIR")
	if mirror == "" && os.Getenv("CI") != "true" {
		t.Skip("needs TF_PLUGIN_DIR")
	}
	return mirror
}

func TestTableAgreesWithRealPlans(t *testing.T) {
	mirror := needMirror(t)
	byProvider := map[string][]string{}
	for name := range strings.FieldsSeq(*types) {
		provider, _, _ := strings.Cut(name, "_")
		byProvider[provider] = append(byProvider[provider], name)
	}
	for provider, names := range byProvider {
		seen := observe(t, mirror, provider, names)
		for _, name := range names {
			block := schema.Builtin().Lookup(schema.Managed, name)
			if len(seen[name]) == 0 {
				t.Errorf("%s does not plan", name)
			}
			for path, unknown := range seen[name] {
				if attribute := block.Attributes[path]; attribute != nil && attribute.AfterApply != unknown {
					t.Errorf("%s.%s: unknown is %t in the plan, and not so in the table", name, path, unknown)
				}
			}
		}
	}
}

func TestAttributesDerivedFromArgumentsAreKnownInRealPlans(t *testing.T) {
	if !*large {
		t.Skip("needs -large")
	}
	for provider, resources := range map[string]map[string]string{
		"aws": {
			"aws_acm_certificate":       "domain_name = \"example.com\"\nvalidation_method = \"DNS\"",
			"aws_lightsail_certificate": "domain_name = \"example.com\"\nname = \"example\"",
		},
		"google": {"google_service_account": `account_id = "example"`},
	} {
		w, err := newWorkspace(t.Context(), os.Getenv("TF_PLUGIN_DIR"), provider)
		if err != nil {
			t.Fatal(err)
		}
		defer w.close()
		var lines []line
		for name, arguments := range resources {
			lines = append(lines, line{text: fmt.Sprintf("resource %q \"a\" {\n%s\n}", name, arguments)})
		}
		result, err := w.plan(t.Context(), map[string][]line{"main.tf": lines})
		if err != nil || len(result.changes) != len(resources) {
			t.Fatal(result.faults, err)
		}
		for name := range resources {
			unknown := result.changes[name+".a"].AfterUnknown.(map[string]any)
			for path, attribute := range schema.Builtin().Lookup(schema.Managed, name).Attributes {
				if attribute.AfterApply && unknown[path] != true {
					t.Errorf("%s.%s is known in the plan", name, path)
				}
			}
		}
	}
}

func observe(t *testing.T, mirror, provider string, names []string) map[string]schema.Observed {
	w, err := newWorkspace(t.Context(), mirror, provider)
	if err != nil {
		t.Fatal(err)
	}
	defer w.close()
	declared, err := w.schema(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	maps.DeleteFunc(declared.ResourceSchemas, func(name string, _ *tfjson.Schema) bool { return !slices.Contains(names, name) })
	seen, err := w.measure(t.Context(), declared.ResourceSchemas)
	if err != nil {
		t.Fatal(err)
	}
	return seen
}
