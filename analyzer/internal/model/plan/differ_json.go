package plan

import (
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
)

// differAs compares two values of an argument, and two JSON documents by what they mean. The argument may be nil.
func (c *comparison) differAs(argument *schema.Argument, before, after *value.Value, ty cty.Type) difference {
	written := c.differ(before, after, reading{ty: ty})
	if written == same || afterApplyIn(after) != nil {
		return written
	}
	was, is := documentIn(before), documentIn(after)
	if was == nil || is == nil {
		return written
	}
	r := reading{ty: cty.DynamicPseudoType, rule: asDocument}
	if was.Get("Statement") != nil && is.Get("Statement") != nil {
		r.rule = asPolicy
	}
	switch meant := c.differ(was, is, r); {
	case argument != nil && argument.JSON, meant >= seemingly:
		return meant
	case r.rule == asPolicy:
		return perhaps
	}
	return min(written, seemingly)
}

func (c *comparison) differPolicyLists(before, after *value.Value, r reading) difference {
	itemsOf := func(v *value.Value) []*value.Value {
		if v.Kind.IsSequence() {
			return v.Items
		}
		return []*value.Value{v}
	}
	found := c.differSets(itemsOf(before), itemsOf(after), r)
	for _, side := range []*value.Value{before, after} {
		if side.Kind == value.Unknown && side.Type() != cty.String {
			found = min(found, perhaps) // it may be the whole list
		}
	}
	return found
}

// documentIn returns the object or array that a text is the JSON of, or nil.
func documentIn(v *value.Value) *value.Value {
	v = reading{ty: cty.String}.plain(v)
	switch {
	case v.Kind == value.String:
		return parseDocument(v.Text)
	case v.Kind != value.Unknown:
		return nil
	case v.Unknown.Op == "jsonencode" && len(v.Unknown.Operands) == 1:
		return v.Unknown.Operands[0]
	}
	source, _ := v.Unknown.Source.(*Instance)
	if source == nil || len(v.Unknown.Operands) > 0 || v.Unknown.Op != "json" && v.Unknown.Op != "minified_json" {
		return nil
	}
	return source.policyDocument()
}

func parseDocument(text string) *value.Value {
	var document any
	if start := strings.TrimSpace(text); start == "" || start[0] != '{' && start[0] != '[' || json.Unmarshal([]byte(text), &document) != nil {
		return nil
	}
	return value.FromJSON(document, func(text string) string { return text })
}

// policyDocument returns what an aws_iam_policy_document renders, or nil. It is
// the usual way to write a policy, and the provider asks no cloud for it.
func (i *Instance) policyDocument() *value.Value {
	if declared := i.Block.Config; declared.Kind != config.Data || declared.Type != "aws_iam_policy_document" {
		return nil
	}
	document := map[string]*value.Value{"Version": value.StringOf("2012-10-17")}
	arguments := i.Arguments()
	for n, name := range arguments.Keys {
		switch given := arguments.Items[n]; {
		case name == "version":
			document["Version"] = given
		case name == "policy_id":
			document["Id"] = given
		case name == "statement" && given.Kind == value.Tuple:
			statements := make([]*value.Value, len(given.Items))
			for n, written := range given.Items {
				if statements[n] = policyStatement(written); statements[n] == nil {
					return nil
				}
			}
			document["Statement"] = value.TupleOf(statements)
		case !isZero(given):
			return nil
		}
	}
	return value.ObjectOf(document)
}

var policyKeys = map[string]string{
	"sid": "Sid", "effect": "Effect", "actions": "Action", "not_actions": "NotAction", "resources": "Resource",
	"not_resources": "NotResource", "principals": "Principal", "not_principals": "NotPrincipal", "condition": "Condition",
}

func policyStatement(written *value.Value) *value.Value {
	statement := map[string]*value.Value{"Effect": value.StringOf("Allow")}
	for n, name := range written.Keys {
		given := written.Items[n]
		switch name {
		case "principals", "not_principals":
			if given = policyGroups(given, "identifiers", "type"); given != nil && given.Get("*") != nil {
				given = value.StringOf("*")
			}
		case "condition":
			given = policyGroups(given, "values", "test", "variable")
		}
		if given == nil || policyKeys[name] == "" {
			return nil
		}
		statement[policyKeys[name]] = withPolicyVariables(given)
	}
	return value.ObjectOf(statement)
}

// policyGroups gathers a list from each block, under the values of its keys. It returns nil where we cannot.
func policyGroups(blocks *value.Value, list string, keys ...string) *value.Value {
	if blocks.Kind != value.Tuple {
		return nil
	}
	if len(keys) == 0 {
		var items []*value.Value
		for _, block := range blocks.Items {
			given := orNull(block.Get(list))
			if !given.Kind.IsSequence() && len(blocks.Items) == 1 {
				return given
			} else if !given.Kind.IsSequence() {
				return nil
			}
			items = append(items, given.Items...)
		}
		return value.TupleOf(items)
	}
	byKey := map[string][]*value.Value{}
	for _, block := range blocks.Items {
		key := orNull(block.Get(keys[0]))
		if key.Kind != value.String {
			return nil
		}
		byKey[key.Text] = append(byKey[key.Text], block)
	}
	groups := map[string]*value.Value{}
	for key, members := range byKey {
		if groups[key] = policyGroups(value.TupleOf(members), list, keys[1:]...); groups[key] == nil {
			return nil
		}
	}
	return value.ObjectOf(groups)
}

// withPolicyVariables turns the data source's &{name} into the ${name} of AWS.
func withPolicyVariables(v *value.Value) *value.Value {
	if strings.Contains(v.Text, "&{") {
		return value.StringOf(strings.ReplaceAll(v.Text, "&{", "${"))
	} else if len(v.Items) == 0 {
		return v
	}
	items := make([]*value.Value, len(v.Items))
	for n, item := range v.Items {
		items[n] = withPolicyVariables(item)
	}
	return v.WithItems(items)
}
