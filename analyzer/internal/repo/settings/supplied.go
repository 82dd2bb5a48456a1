package settings

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/syntax"
)

// Supplied has the values that a run has and the repository does not hold.
type Supplied struct {
	// Env has environment variables, all strings, and Inputs has values of variables.
	Env, Inputs map[string]Value
}

// Value is one that the settings supply.
type Value struct {
	Value cty.Value
	Range hcl.Range
}

// With returns s with the values of top over its own.
func (s Supplied) With(top Supplied) Supplied {
	merge := func(under, top map[string]Value) map[string]Value {
		if len(under) == 0 {
			return top
		}
		merged := maps.Clone(under)
		maps.Copy(merged, top)
		return merged
	}
	return Supplied{merge(s.Env, top.Env), merge(s.Inputs, top.Inputs)}
}

// Environ returns the environment variables.
func (s Supplied) Environ() map[string]string {
	env := make(map[string]string, len(s.Env))
	for name, v := range s.Env {
		env[name] = v.Value.AsString()
	}
	return env
}

func (s Supplied) equal(other Supplied) bool {
	same := func(a, b Value) bool { return a.Value.RawEquals(b.Value) }
	return maps.EqualFunc(s.Env, other.Env, same) && maps.EqualFunc(s.Inputs, other.Inputs, same)
}

// namedAs returns the names that head supplies, each with the value in s if it has one.
func (s Supplied) namedAs(head Supplied) Supplied {
	pick := func(own, head map[string]Value) map[string]Value {
		picked := maps.Clone(head)
		for name := range head {
			if v, ok := own[name]; ok {
				picked[name] = v
			}
		}
		return picked
	}
	return Supplied{pick(s.Env, head.Env), pick(s.Inputs, head.Inputs)}
}

// HasInputs reports whether the settings give the root environments or values.
func (r Root) HasInputs() bool { return len(r.Environments)+len(r.Env)+len(r.Inputs) > 0 }

// suppliedAs returns a root of base that is supplied with what head's is. To start or stop
// naming a value changes nothing outside the repository; to give it another value does.
func (r Root) suppliedAs(head Root) Root {
	supplies := func(e Environment) bool { return len(e.Env)+len(e.Inputs) > 0 }
	r.Supplied = r.namedAs(head.Supplied)
	if (len(r.Environments) == 0 || len(head.Environments) == 0) && slices.ContainsFunc(slices.Concat(r.Environments, head.Environments), supplies) {
		r.Environments = head.Environments
		return r
	}
	for i, own := range r.Environments {
		if at := slices.IndexFunc(head.Environments, func(e Environment) bool { return e.Name == own.Name }); at >= 0 {
			r.Environments[i].Supplied = own.namedAs(head.Environments[at].Supplied)
		}
	}
	return r
}

func (p *parser) supplied(body *hclsyntax.Body) Supplied {
	return Supplied{
		Env:    p.entries(body, "env", cty.Map(cty.String), `a map of strings, such as { STAGE = "prod" }`),
		Inputs: p.entries(body, "inputs", cty.DynamicPseudoType, `a map of plain values, such as { zones = ["a", "b"] }`),
	}
}

func (p *parser) entries(body *hclsyntax.Body, name string, want cty.Type, described string) map[string]Value {
	all := p.value(body, name, want, described)
	if all.IsNull() {
		return nil
	}
	attribute := body.Attributes[name]
	pairs, notMap := hcl.ExprMap(attribute.Expr)
	if notMap.HasErrors() {
		p.fail(attribute.SrcRange, "%s must be %s", name, described)
		return nil
	}
	values, entries := all.AsValueMap(), map[string]Value{}
	for _, pair := range pairs {
		key, _ := syntax.Evaluate(pair.Key.(hclsyntax.Expression), nil) // it is part of the value above
		if key.Type() == cty.String && (want == cty.DynamicPseudoType || !values[key.AsString()].IsNull()) {
			entries[key.AsString()] = Value{values[key.AsString()], pair.Value.Range()}
		}
	}
	return entries
}
