package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"tfsteady/analyzer/internal/lang/syntax"
)

// Mode is the kind of block that declares a resource.
type Mode uint8

// The modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
)

type key struct {
	mode         Mode
	resourceType string
}

// Table has the schemas of resource types. It is safe for concurrent use.
type Table struct {
	added map[key]func() *Block
	// providers has the provider of each added type.
	providers map[string]string
}

// Builtin returns the table of the embedded providers.
func Builtin() *Table { return &Table{} }

// Lookup returns nil for a type that the table lacks.
func (t *Table) Lookup(mode Mode, resourceType string) *Block {
	k := key{mode, resourceType}
	if _, ok := t.providers[resourceType]; !ok {
		return builtin.block(k)
	}
	if block, ok := t.added[k]; ok {
		return block()
	}
	return nil
}

// Serves says whether what Lookup gives for a type belongs to the provider
// with that source address. An empty source is the one that the type implies.
func (t *Table) Serves(resourceType, providerSource string) bool {
	prefix, _, _ := strings.Cut(resourceType, "_")
	if providerSource == "" {
		providerSource = prefix
	}
	if provider, ok := t.providers[resourceType]; ok {
		return provider == providerName(providerSource)
	}
	return slices.Contains(embeddedProviders, prefix) && providerName(providerSource) == "hashicorp/"+prefix
}

var embeddedProviders = []string{
	"aws", "azuread", "azurerm", "github", "google", "helm", "kubernetes", "local", "null", "random", "terraform", "tls",
}

// providerName gives every address of one provider the same name. The host is
// dropped, as mirrors and OpenTofu serve the same providers under others.
func providerName(source string) string {
	parts := strings.Split(strings.ToLower("hashicorp/"+source), "/")
	namespace, name := parts[len(parts)-2], parts[len(parts)-1]
	if slices.Contains([]string{"opentofu", "builtin", "terraform-providers", "-"}, namespace) ||
		namespace == "integrations" && name == "github" {
		namespace = "hashicorp"
	}
	if name == "google-beta" {
		name = "google"
	}
	return namespace + "/" + name
}

// With returns t and the providers in an output of `terraform providers
// schema -json`, whose types take the place of t's.
func (t *Table) With(providersSchemaJSON []byte) (*Table, error) {
	schemas, err := parse(providersSchemaJSON)
	if err != nil {
		return nil, fmt.Errorf("not the output of `terraform providers schema -json`: %w", err)
	}
	next := &Table{added: map[key]func() *Block{}, providers: map[string]string{}}
	maps.Copy(next.added, t.added)
	maps.Copy(next.providers, t.providers)
	for _, source := range slices.Sorted(maps.Keys(schemas.Schemas)) {
		next.add(source, schemas.Schemas[source])
	}
	return next, nil
}

func parse(content []byte) (*tfjson.ProviderSchemas, error) {
	content, err := syntax.DecodeText(content)
	if err != nil {
		return nil, err
	}
	var schemas tfjson.ProviderSchemas
	if err := json.Unmarshal(content, &schemas); err != nil {
		return nil, err
	}
	if len(schemas.Schemas) == 0 {
		return nil, errors.New("it has no providers")
	}
	return &schemas, nil
}

func (t *Table) add(source string, provider *tfjson.ProviderSchema) {
	for k, declared := range declarations(provider) {
		if t.providers[k.resourceType] != providerName(source) {
			for _, mode := range []Mode{Managed, Data, Ephemeral} {
				delete(t.added, key{mode, k.resourceType})
			}
		}
		t.providers[k.resourceType] = providerName(source)
		t.added[k] = sync.OnceValue(func() *Block {
			seen := Observed{}
			if k.mode == Managed && Builtin().Serves(k.resourceType, source) {
				seen.recall("", builtin.block(k))
			}
			return convertResource(k, declared, seen)
		})
	}
}
