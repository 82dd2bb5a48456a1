package schema

import (
	"iter"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// Observed is what real plans showed of one resource type's computed
// attributes, by dotted path: true where every plan left it unknown.
type Observed map[string]bool

// recall takes the embedded table's verdicts for another release of the provider.
func (o Observed) recall(prefix string, block *Block) {
	if block == nil {
		return
	}
	for name, attribute := range block.Attributes {
		o[prefix+name] = attribute.AfterApply
	}
	for name, nested := range block.Blocks {
		o.recall(prefix+name+".", nested.Block)
	}
}

func declarations(provider *tfjson.ProviderSchema) iter.Seq2[key, *tfjson.SchemaBlock] {
	return func(yield func(key, *tfjson.SchemaBlock) bool) {
		if provider == nil {
			return
		}
		for mode, schemas := range []map[string]*tfjson.Schema{
			Managed: provider.ResourceSchemas, Data: provider.DataSourceSchemas, Ephemeral: provider.EphemeralResourceSchemas,
		} {
			for name, s := range schemas {
				if s != nil && s.Block != nil && !yield(key{Mode(mode), name}, s.Block) {
					return
				}
			}
		}
	}
}

func convertResource(k key, declared *tfjson.SchemaBlock, seen Observed) *Block {
	block := convertBlock(declared, "", func(path string, a *Attribute) bool {
		_, topLevel := declared.Attributes[path]
		if k.mode != Managed {
			// Terraform itself plans a deferred read, and asks no provider.
			return topLevel && a.Computed
		}
		if !a.Computed || a.Optional && path != "id" || slices.Contains(filledAtPlan, path) ||
			slices.Contains(derivedAtPlan, k.resourceType+"."+path) {
			return false
		}
		if unknown, measured := seen[path]; measured {
			return unknown
		}
		return topLevel && !HoldsObjects(a.Type)
	})
	if id, output := block.Attributes["id"], block.Attributes["output"]; k == (key{Managed, "terraform_data"}) && id != nil && output != nil {
		id.NotNull = true
		output.AfterApply = true // though null where there is no input
	}
	return block
}

// filledAtPlan are names that providers commonly work out from their own settings.
var filledAtPlan = []string{
	"tags_all", "labels_all", "region", "terraform_labels", "effective_labels", "effective_annotations",
}

// derivedAtPlan are worked out from arguments for which the generator's made-up values will not do.
var derivedAtPlan = []string{
	"aws_acm_certificate.domain_validation_options",
	"aws_lightsail_certificate.domain_validation_options",
	"google_endpoints_service.config_id",
	"google_service_account.email",
	"google_service_account.member",
}

// HoldsObjects reports whether a type is, or is a collection of, anything but a primitive.
func HoldsObjects(ty cty.Type) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return !ty.IsPrimitiveType()
}

var nestings = map[tfjson.SchemaNestingMode]Nesting{
	tfjson.SchemaNestingModeList: List, tfjson.SchemaNestingModeSet: Set, tfjson.SchemaNestingModeMap: Map,
}

func convertBlock(declared *tfjson.SchemaBlock, prefix string, afterApply func(string, *Attribute) bool) *Block {
	block := &Block{Attributes: map[string]*Attribute{}, Blocks: map[string]*Nested{}}
	for name, a := range declared.Attributes {
		if a == nil {
			continue
		}
		attribute := &Attribute{Type: attributeType(a), Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive}
		attribute.AfterApply = afterApply(prefix+name, attribute)
		block.Attributes[name] = attribute
	}
	for name, nested := range declared.NestedBlocks {
		if nested != nil && nested.Block != nil {
			block.Blocks[name] = &Nested{nestings[nested.NestingMode], convertBlock(nested.Block, prefix+name+".", afterApply)}
		}
	}
	return block
}

// attributeType is dynamic for nested attributes that can be set: the provider
// fills in the parts left out, so a conversion would invent nulls.
func attributeType(a *tfjson.SchemaAttribute) cty.Type {
	if a == nil || a.AttributeNestedType == nil && a.AttributeType == cty.NilType {
		return cty.DynamicPseudoType
	}
	if a.AttributeNestedType == nil {
		return a.AttributeType
	}
	if a.Optional || a.Required {
		return cty.DynamicPseudoType
	}
	parts := map[string]cty.Type{}
	for name, part := range a.AttributeNestedType.Attributes {
		parts[name] = attributeType(part)
	}
	switch object := cty.Object(parts); nestings[a.AttributeNestedType.NestingMode] {
	case List:
		return cty.List(object)
	case Set:
		return cty.Set(object)
	case Map:
		return cty.Map(object)
	default:
		return object
	}
}
