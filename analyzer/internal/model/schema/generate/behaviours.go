package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/schema/generate/learn"
	"tfsteady/analyzer/internal/model/schema/generate/plugin"
)

// quietAndQuick spares a provider its trace log, which takes longer than the plan, and most collections of garbage.
var quietAndQuick = []string{
	"TF_LOG=off", "TF_LOG_SDK=off", "TF_LOG_SDK_PROTO=off", "TF_LOG_SDK_MUX=off", "TF_LOG_SDK_FRAMEWORK=off",
	"TF_LOG_SDK_HELPER_SCHEMA=off", "TF_LOG_PROVIDER=off", "GOGC=600", "GOMEMLIMIT=3GiB", "GOMAXPROCS=1",
}

// notebook is a folder with a file for each type that was studied, so that a run can be taken up again.
type notebook string

func (n notebook) file(resourceType string) string {
	return filepath.Join(string(n), resourceType+".json")
}

func (n notebook) read() (map[string]*schema.Behaviour, error) {
	files, err := filepath.Glob(n.file("*"))
	byType := map[string]*schema.Behaviour{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		behaviour := &schema.Behaviour{}
		if err := json.Unmarshal(content, behaviour); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		byType[strings.TrimSuffix(filepath.Base(file), ".json")] = behaviour
	}
	return byType, err
}

// learnBehaviours studies the wanted types that the notebook lacks, and writes a table of all that it has.
func learnBehaviours(ctx context.Context, pluginDir string, providers []string, wanted *regexp.Regexp, notes notebook, output string) error {
	if err := os.MkdirAll(string(notes), 0o755); err != nil {
		return err
	}
	for _, name := range providers {
		if name == "terraform" {
			continue // it has no program, and the analyzer knows terraform_data
		}
		if err := learnProvider(ctx, pluginDir, name, wanted, notes); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	byType, err := notes.read()
	if err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := schema.WriteBehaviours(&archive, byType); err != nil {
		return err
	}
	return os.WriteFile(output, archive.Bytes(), 0o644)
}

func learnProvider(ctx context.Context, pluginDir, name string, wanted *regexp.Regexp, notes notebook) error {
	w, err := newWorkspace(ctx, pluginDir, name)
	if err != nil {
		return err
	}
	defer w.close()
	schemas, err := w.schema(ctx)
	if err != nil {
		return err
	}
	subject, stop, err := w.subject(schemas)
	if err != nil {
		return err
	}
	defer stop()
	types := slices.DeleteFunc(slices.Sorted(maps.Keys(schemas.ResourceSchemas)), func(t string) bool { return !wanted.MatchString(t) })
	for _, resourceType := range types {
		if _, err := os.Stat(notes.file(resourceType)); err == nil {
			continue
		}
		behaviour, err := subject.Behaviour(ctx, resourceType, schemas.ResourceSchemas[resourceType].Block)
		if err != nil {
			return err
		}
		content, err := json.Marshal(behaviour)
		if err != nil {
			return err
		}
		if err := os.WriteFile(notes.file(resourceType), content, 0o644); err != nil {
			return err
		}
	}
	byType, err := notes.read()
	if err == nil {
		reportShares(name, types, schemas, byType)
	}
	return err
}

// subject returns the workspace's provider, to be called with no Terraform in between.
func (w *workspace) subject(schemas *tfjson.ProviderSchema) (_ learn.Subject, stop func(), _ error) {
	// The path ends in NAME/VERSION/PLATFORM/PROGRAM.
	programs, err := filepath.Glob(filepath.Join(w.dir, ".terraform/providers/*/*", w.provider, "*/*/terraform-provider-*"))
	if err != nil || len(programs) == 0 {
		return learn.Subject{}, nil, fmt.Errorf("terraform init installed no program for %s", w.provider)
	}
	file, diagnostics := hclsyntax.ParseConfig([]byte(providerSettings[w.provider]), w.provider, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return learn.Subject{}, nil, diagnostics
	}
	settings, err := w.settings(file.Body.(*hclsyntax.Body))
	provider := &plugin.Provider{
		Program: programs[0], Dir: w.dir, Env: append(w.env(), quietAndQuick...),
		Config: learn.Complete(schemas.ConfigSchema.Block, settings),
	}
	return learn.Subject{
		Provider: provider, Version: filepath.Base(filepath.Dir(filepath.Dir(programs[0]))),
		Requests: w.requests.Load, Settings: providerSettings[w.provider],
		Unlearnt: func(resourceType, path, reason string) {
			log.Printf("not learnt: %s.%s: %q", resourceType, path, reason)
		},
	}, provider.Stop, err
}

func (w *workspace) settings(body *hclsyntax.Body) (map[string]any, error) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"var": cty.ObjectVal(map[string]cty.Value{"cloud": cty.StringVal(w.cloud.URL)})}}
	values := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		value, diagnostics := attribute.Expr.Value(scope)
		if diagnostics.HasErrors() {
			return nil, diagnostics
		}
		values[name] = value
	}
	for _, block := range body.Blocks {
		values[block.Type] = cty.EmptyObjectVal
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: cty.ObjectVal(values)}.MarshalJSON()
	if err != nil {
		return nil, err
	}
	var settings map[string]any
	return settings, json.Unmarshal(encoded, &settings)
}

func reportShares(name string, types []string, schemas *tfjson.ProviderSchema, byType map[string]*schema.Behaviour) {
	counts, total := map[schema.Effect]int{}, 0
	for _, resourceType := range types {
		for _, path := range learn.Attributes(schemas.ResourceSchemas[resourceType].Block) {
			total++
			if a := byType[resourceType].Argument(path); a != nil {
				counts[a.Change]++
			}
		}
	}
	never := counts[schema.InPlace] + counts[schema.NoChange]
	fmt.Printf("%s: %d types, %d attributes: %d force replacement, %d never do, %d depend on values, %d not learnt\n",
		name, len(types), total, counts[schema.Replaces], never, counts[schema.Depends], total-never-counts[schema.Replaces]-counts[schema.Depends])
}
