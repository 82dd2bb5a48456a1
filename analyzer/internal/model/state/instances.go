package state

import (
	"encoding/json"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/model/address"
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
	path, err := parseModule(module.Address)
	if err != nil {
		return err
	}
	for _, resource := range module.Resources {
		if resource == nil || resource.DeposedKey != "" {
			continue
		}
		instance, err := r.instance(path, resource)
		if err != nil {
			return err
		}
		r.instances[instance.Address.String()] = instance
	}
	for _, child := range module.ChildModules {
		if err := r.module(child); err != nil {
			return err
		}
	}
	return nil
}

// instance builds the address from its parts: Terraform 0.12 prints it without module and key.
func (r reader) instance(module address.Address, resource *tfjson.StateResource) (*Instance, error) {
	mode, name, key := schema.Managed, resource.Type+"."+resource.Name, address.Key{}
	if resource.Mode == tfjson.DataResourceMode {
		mode, name = schema.Data, "data."+name
	}
	switch resource.Index.(type) {
	case string, json.Number:
		if given := value(resource.Index, cty.DynamicPseudoType, nil); given.IsKnown() {
			key = address.KeyOf(given)
		}
	}
	if !hclsyntax.ValidIdentifier(resource.Type) || !hclsyntax.ValidIdentifier(resource.Name) || resource.Index != nil && key.Kind == address.NoKey {
		return nil, errAddress
	}
	return &Instance{Address: module.Child(name, key), Mode: mode, Value: r.attributes(mode, resource), Tainted: resource.Tainted}, nil
}

func parseModule(text string) (address.Address, error) {
	if text == "" {
		return nil, nil
	}
	traversal, diagnostics := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return nil, errAddress
	}
	path, err := address.FromTraversal(traversal)
	if err != nil || !path.Last().IsModule() {
		return nil, errAddress
	}
	return path, nil
}
