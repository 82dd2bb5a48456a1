package config

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/syntax"
)

// Values is a tfvars file.
type Values struct {
	// Name is the Filename of the ranges, and Source the bytes that they index.
	Name   string
	Source []byte
	// Assignments are in source order.
	Assignments []Assignment
	// Problem is set, and Assignments empty, where the file cannot be read or
	// parsed. It quotes no value, as any of them may be sensitive.
	Problem *finding.Skip
}

// Assignment is one variable's value in a tfvars file.
type Assignment struct {
	*Attribute
	Value cty.Value
	// Problem is set, and Value unknown, where what is written is no value.
	// Terraform minds that only for a variable which is declared.
	Problem *finding.Skip
}

// Values reads a tfvars file in the tree.
func (l *Loader) Values(t *tree.Tree, name string) *Values {
	resolved, content, err := read(t, name)
	if err != nil {
		return &Values{Name: name, Problem: new(unreadable(name, err))}
	}
	isJSON := strings.HasSuffix(name, ".json")
	key := fileKey{fmt.Sprint(resolved, "\x00", isJSON), sha256.Sum256(content)}
	return l.values.Get(key, func() *Values { return parseValues(resolved, content, isJSON) })
}

// IsAutoLoaded reports whether plan loads a var file of this base name by itself.
func IsAutoLoaded(name string) bool {
	name = strings.TrimSuffix(name, ".json")
	return name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")
}

// IsEncrypted reports whether git-crypt or Ansible Vault has encrypted a whole file.
func IsEncrypted(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\x00GITCRYPT")) || bytes.HasPrefix(content, []byte("$ANSIBLE_VAULT"))
}

type parsedBody struct {
	body    *hclsyntax.Body
	problem *finding.Skip
}

// Body is syntax.Parse for a file that is no part of a module, once for each content.
func (l *Loader) Body(name string, content []byte) (*hclsyntax.Body, *finding.Skip) {
	parsed := l.bodies.Get(fileKey{name, sha256.Sum256(content)}, func() (parsed parsedBody) {
		parsed.body, parsed.problem = syntax.Parse(name, content)
		return parsed
	})
	return parsed.body, parsed.problem
}

// ParseValues reads a tfvars file from elsewhere. Its name decides its syntax.
func ParseValues(name string, content []byte) *Values {
	return parseValues(name, content, strings.HasSuffix(name, ".json"))
}

func parseValues(name string, content []byte, isJSON bool) *Values {
	values := &Values{Name: name, Source: content}
	parse := syntax.Parse
	if isJSON {
		parse = parseJSONValues
	}
	body, problem := parse(name, content)
	if problem == nil {
		values.Assignments, problem = assignments(body)
	} else if summary, _, ok := strings.Cut(problem.Reason, ". "); ok {
		problem.Reason = summary // the parser's details quote the source
	}
	values.Problem = problem
	return values
}

func assignments(body *hclsyntax.Body) ([]Assignment, *finding.Skip) {
	if len(body.Blocks) > 0 {
		block := body.Blocks[0]
		return nil, new(syntaxErrorAt(block.DefRange(), "%q needs \"=\" before its value", block.Type))
	}
	var all []Assignment
	for _, attribute := range InOrder(body.Attributes) {
		value, diagnostics := syntax.Evaluate(attribute.Expr, nil)
		var problem *finding.Skip
		if diagnostics.HasErrors() {
			value, problem = cty.DynamicVal, new(problemAt(attribute.SrcRange, "the value of %q is not valid: %s", attribute.Name, diagnostics[0].Summary))
		}
		all = append(all, Assignment{newAttribute(attribute), value, problem})
	}
	return all, nil
}

func parseJSONValues(name string, content []byte) (*hclsyntax.Body, *finding.Skip) {
	top, problem := parseJSONValue(name, content)
	if problem != nil {
		return nil, problem
	}
	reader := jsonReader{content: content}
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}}
	for _, property := range reader.properties(top) {
		key, at := jsonString(property.Key), property.Key.Range()
		if key == "//" {
			continue
		}
		if body.Attributes[key] != nil {
			reader.fail(syntaxErrorAt(at, "%q is set twice", key))
		}
		body.Attributes[key] = &hclsyntax.Attribute{
			Name: key, NameRange: at, SrcRange: hcl.RangeBetween(at, property.Value.Range()),
			Expr: reader.expression(property.Value, asLiteral),
		}
	}
	return body, reader.problem
}
