// Package state reads what `terraform show -json` prints of a state or a saved plan.
package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/schema"
)

// State is what exists. In its values, what is sensitive has the mark
// funcs.Sensitive, and a tuple is an array of which neither the file nor a
// schema says more: it may be a list or a set.
type State struct {
	// Instances are by Address. A plan's are those from before it is applied,
	// with its moves made and its data sources read.
	Instances map[string]*Instance
	// Variables are a plan's, not yet converted to their types.
	Variables map[string]cty.Value
}

// Instance is one instance of a resource or data source.
type Instance struct {
	Address address.Address
	Mode    schema.Mode
	// Value is an object of the attributes.
	Value cty.Value
	// Tainted is set where the next plan replaces the instance.
	Tainted bool
}

// No error repeats a decoder's, which may quote a secret.
var (
	errNotShown = errors.New("not the output of `terraform show -json` for a state or a saved plan")
	errRawState = errors.New("this is a state file: give the output of `terraform show -json` for it")
	errFormat   = fmt.Errorf("%w, or in a format newer than 1.x", errNotShown)
)

// Read takes from schemas what JSON loses: which arrays are sets, and which objects are maps.
func Read(content []byte, schemas *schema.Table) (*State, error) {
	content, err := syntax.DecodeText(content)
	if err != nil {
		return nil, errNotShown
	}
	plan, err := decode(content)
	if err != nil {
		return nil, err
	}
	r := reader{schemas: schemas, types: map[*schema.Block]cty.Type{}, instances: map[string]*Instance{}}
	if prior := plan.PriorState; prior != nil && prior.Values != nil {
		if err := r.module(prior.Values.RootModule); err != nil {
			return nil, err
		}
	}
	return &State{Instances: r.instances, Variables: variables(plan)}, nil
}

// decode gives a state as a plan that has nothing else.
func decode(content []byte) (*tfjson.Plan, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(content, &fields); err != nil {
		if broken, ok := errors.AsType[*json.SyntaxError](err); ok {
			return nil, fmt.Errorf("%w: the JSON breaks at byte %d", errNotShown, broken.Offset)
		}
		return nil, errNotShown
	}
	plan := &tfjson.Plan{}
	switch {
	case fields["lineage"] != nil:
		return nil, errRawState
	case fields["planned_values"] != nil:
		plan.UseJSONNumber(true)
		if plan.UnmarshalJSON(content) != nil {
			return nil, errFormat
		}
		// The plan's decoder does not pass exact numbers on to its state.
		if content = fields["prior_state"]; content == nil {
			return plan, nil
		}
	case fields["format_version"] == nil || slices.ContainsFunc(slices.Collect(maps.Keys(fields)), foreign) && fields["values"] == nil:
		return nil, errNotShown
	}
	plan.PriorState = &tfjson.State{}
	plan.PriorState.UseJSONNumber(true)
	if plan.PriorState.UnmarshalJSON(content) != nil {
		return nil, errFormat
	}
	return plan, nil
}

// foreign keeps the output of another command from passing for an empty state.
func foreign(field string) bool {
	return field != "format_version" && field != "terraform_version" && field != "checks"
}

func variables(plan *tfjson.Plan) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, variable := range plan.Variables {
		var declared *tfjson.ConfigVariable
		if plan.Config != nil && plan.Config.RootModule != nil {
			declared = plan.Config.RootModule.Variables[name]
		}
		if variable != nil {
			values[name] = value(variable.Value, cty.DynamicPseudoType, declared == nil || declared.Sensitive)
		}
	}
	return values
}
