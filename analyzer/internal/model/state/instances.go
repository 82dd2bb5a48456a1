package state

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/schema"
)

var errAddress = fmt.Errorf("%w: an address in it is not valid", errNotShown)

type reader struct {
	schemas   *schema.Table
	types     map[*schema.Block]cty.Type
	instances map[string]*Instance
}

func (r reader) module(module *tfjson.StateModule) error {
	if module == nil {
		return nil
	}
	steps, err := parseModule(module.Address)
	if err != nil {
		return err
	}
	for _, resource := range module.Resources {
		if resource == nil || resource.DeposedKey != "" {
			continue
		}
		instance, err := r.instance(steps, resource)
		if err != nil {
			return err
		}
		r.instances[instance.Address] = instance
	}
	for _, child := range module.ChildModules {
		if err := r.module(child); err != nil {
			return err
		}
	}
	return nil
}

func (r reader) instance(steps []Step, resource *tfjson.StateResource) (*Instance, error) {
	instance := &Instance{Module: steps, Type: resource.Type, Name: resource.Name, Tainted: resource.Tainted}
	if resource.Mode == tfjson.DataResourceMode {
		instance.Mode = schema.Data
	}
	switch resource.Index.(type) {
	case nil:
	case string, json.Number:
		instance.Key = value(resource.Index, cty.DynamicPseudoType, nil)
	default:
		return nil, errAddress
	}
	if !hclsyntax.ValidIdentifier(resource.Type) || !hclsyntax.ValidIdentifier(resource.Name) || !instance.Key.IsKnown() {
		return nil, errAddress
	}
	instance.Address = instance.spell()
	instance.Value = r.attributes(instance.Mode, resource)
	return instance, nil
}

// spell builds the address from its parts: Terraform 0.12 prints it without module and key.
func (i *Instance) spell() string {
	address := ""
	for _, step := range i.Module {
		address += "module." + step.Name + spellKey(step.Key) + "."
	}
	if i.Mode == schema.Data {
		address += "data."
	}
	return address + i.Type + "." + i.Name + spellKey(i.Key)
}

func spellKey(key cty.Value) string {
	if key.IsNull() {
		return ""
	}
	return "[" + string(hclwrite.TokensForValue(key).Bytes()) + "]"
}

func parseModule(address string) ([]Step, error) {
	if address == "" {
		return nil, nil
	}
	rest, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, errAddress
	}
	var steps []Step
	for len(rest) > 0 {
		if len(rest) < 2 || stepName(rest[0]) != "module" || stepName(rest[1]) == "" {
			return nil, errAddress
		}
		step := Step{Name: stepName(rest[1])}
		if rest = rest[2:]; len(rest) > 0 {
			if index, ok := rest[0].(hcl.TraverseIndex); ok {
				step.Key, rest = index.Key, rest[1:]
			}
		}
		steps = append(steps, step)
	}
	return steps, nil
}

func stepName(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return step.Name
	}
	return ""
}
