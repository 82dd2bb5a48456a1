// Command generate rebuilds the embedded tables of what providers do, by asking the real
// ones: which computed attributes a plan already knows, or with -behaviours what
// an edit does to an instance. See docs/schemas.md.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/sync/errgroup"

	"tfsteady/analyzer/internal/model/schema"
)

// providersAtOnce is bounded by memory: a plan with a large provider takes about a gigabyte.
const providersAtOnce = 4

func main() {
	pluginDir := flag.String("plugin-dir", os.Getenv("TF_PLUGIN_DIR"), "a provider mirror, as for terraform init")
	output := flag.String("o", "analyzer/internal/model/schema", "the folder to write the table to")
	notes := flag.String("behaviours", "", "learn what edits do, and keep the answers in this `folder`; types that it has are not asked again")
	providers := flag.String("providers", strings.Join(slices.Sorted(maps.Keys(providerSettings)), ","), "with -behaviours, the providers to ask")
	types := flag.String("types", "", "with -behaviours, a regular expression for the types to ask about")
	flag.Parse()
	log.SetFlags(0)
	archive := filepath.Join(*output, "builtin.zip")
	wanted, err := regexp.Compile(*types)
	switch ctx := context.Background(); {
	case err != nil:
	case *pluginDir == "":
		err = errors.New("-plugin-dir is required")
	case *notes != "":
		err = learnBehaviours(ctx, *pluginDir, strings.Split(*providers, ","), wanted, notebook(*notes), archive)
	default:
		err = generate(ctx, *pluginDir, archive)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context, pluginDir, output string) error {
	all := &tfjson.ProviderSchemas{Schemas: map[string]*tfjson.ProviderSchema{}}
	observed := map[string]schema.Observed{}
	var mu sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(providersAtOnce)
	for _, name := range slices.Sorted(maps.Keys(providerSettings)) {
		group.Go(func() error {
			provider, seen, err := study(ctx, pluginDir, name)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			mu.Lock()
			defer mu.Unlock()
			all.Schemas[name] = provider
			maps.Copy(observed, seen)
			report(name, provider, seen)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var archive bytes.Buffer
	if err := schema.WriteSchemas(&archive, all, observed); err != nil {
		return err
	}
	return os.WriteFile(output, archive.Bytes(), 0o644)
}

func study(ctx context.Context, pluginDir, name string) (*tfjson.ProviderSchema, map[string]schema.Observed, error) {
	w, err := newWorkspace(ctx, pluginDir, name)
	if err != nil {
		return nil, nil, err
	}
	defer w.close()
	provider, err := w.schema(ctx)
	if err != nil {
		return nil, nil, err
	}
	seen, err := w.measure(ctx, provider.ResourceSchemas)
	return provider, seen, err
}

// report prints the attributes that a schema alone would have got wrong.
func report(name string, provider *tfjson.ProviderSchema, seen map[string]schema.Observed) {
	var known []string
	measured := 0
	for resourceType, attributes := range seen {
		for path, unknown := range attributes {
			measured++
			if !unknown {
				known = append(known, resourceType+"."+path)
			}
		}
	}
	slices.Sort(known)
	for _, attribute := range known {
		fmt.Println("known at plan:", attribute)
	}
	fmt.Printf("%s: planned %d of %d resource types; %d of %d attributes are known at plan\n",
		name, len(seen), len(provider.ResourceSchemas), len(known), measured)
}
