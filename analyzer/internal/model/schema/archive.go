package schema

import (
	_ "embed"
	"fmt"
	"io"
	"strings"
	"sync"

	tfjson "github.com/hashicorp/terraform-json"

	"tfsteady/analyzer/internal/base/tree/memo"
)

//go:embed builtin.zip
var builtinZip string

var builtin = newArchive(builtinZip)

// archive has the schemas and behaviours of types, and decodes each when it is first asked for.
type archive struct {
	shards     func() shards
	blocks     memo.Map[key, *Block]
	behaviours memo.Map[string, *Behaviour]
}

func newArchive(content string) *archive {
	return &archive{shards: sync.OnceValue(func() shards { return openShards(content) })}
}

// The names of lines begin with one of these. A type's data source follows its resource, which it is much like.
const schemaLine, behaviourLine = "schema/", "behaviour/"

func (k key) lineName() string { return fmt.Sprintf("%s%s.%d", schemaLine, k.resourceType, k.mode) }

func (a *archive) block(k key) *Block {
	return a.blocks.Get(k, func() *Block {
		if text := a.shards().text(k.lineName()); text != nil {
			return unpackBlock(string(text))
		}
		return nil
	})
}

func (a *archive) behaviour(resourceType string) *Behaviour {
	return a.behaviours.Get(resourceType, func() *Behaviour {
		if text := a.shards().text(behaviourLine + resourceType); text != nil {
			return must(unpackBehaviour(string(text), a.block(key{Managed, resourceType})))
		}
		return nil
	})
}

// all decodes the whole archive.
func (a *archive) all() (map[key]*Block, map[string]*Behaviour) {
	blocks, behaviours := map[key]*Block{}, map[string]*Behaviour{}
	packed := map[string]string{}
	for name, text := range a.shards().lines() {
		if resourceType, isBehaviour := strings.CutPrefix(name, behaviourLine); isBehaviour {
			packed[resourceType] = string(text)
			continue
		}
		resourceType, mode, _ := strings.Cut(strings.TrimPrefix(name, schemaLine), ".")
		blocks[key{Mode(mode[0] - '0'), resourceType}] = unpackBlock(string(text))
	}
	for resourceType, text := range packed {
		behaviours[resourceType] = must(unpackBehaviour(text, blocks[key{Managed, resourceType}]))
	}
	return blocks, behaviours
}

func writeArchive(w io.Writer, blocks map[key]*Block, behaviours map[string]*Behaviour) error {
	texts := map[string]string{}
	for k, block := range blocks {
		texts[k.lineName()] = packBlock(block)
	}
	for resourceType, behaviour := range behaviours {
		texts[behaviourLine+resourceType] = packBehaviour(behaviour, blocks[key{Managed, resourceType}])
	}
	return writeShards(w, texts)
}

// BehaviourOf returns what was learnt of a managed type of the provider with
// that source address, or nil. An empty source is the one that the type implies.
func BehaviourOf(resourceType, providerSource string) *Behaviour {
	if !Builtin().Serves(resourceType, providerSource) {
		return nil
	}
	return builtin.behaviour(resourceType)
}

// WriteSchemas writes the embedded archive with other schemas: those of these
// providers, and what plans showed of each resource type.
func WriteSchemas(w io.Writer, schemas *tfjson.ProviderSchemas, observed map[string]Observed) error {
	blocks := map[key]*Block{}
	for _, provider := range schemas.Schemas {
		for k, declared := range declarations(provider) {
			blocks[k] = convertResource(k, declared, observed[k.resourceType])
		}
	}
	_, behaviours := builtin.all()
	return writeArchive(w, blocks, behaviours)
}

// WriteBehaviours writes the embedded archive with other behaviours.
func WriteBehaviours(w io.Writer, byType map[string]*Behaviour) error {
	blocks, _ := builtin.all()
	return writeArchive(w, blocks, byType)
}
