package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
)

func decodeLifecycle(block *Block, body *hclsyntax.Body) {
	block.Enabled = attributeOf(body, "enabled")
	block.Preconditions = conditions(body, "precondition")
	block.Postconditions = conditions(body, "postcondition")
	block.ReplaceTriggeredBy = references(attributeOf(body, "replace_triggered_by"))
	block.CreateBeforeDestroy = flag(body, "create_before_destroy", false)
	if flag(body, "prevent_destroy", false) {
		block.PreventDestroy = attributeOf(body, "prevent_destroy")
	}
	ignored := attributeOf(body, "ignore_changes")
	for _, item := range references(ignored) {
		path := ignoredPath(item)
		if _, isList := ignored.Expr.(*hclsyntax.TupleConsExpr); !isList && slices.Equal(path, []string{"all"}) {
			path = []string{"*"}
		}
		if len(path) > 0 {
			block.IgnoreChanges = append(block.IgnoreChanges, path)
		}
	}
}

func ignoredPath(item hclsyntax.Expression) []string {
	var path []string
	traversal := leadingTraversal(item)
	for n, step := range traversal {
		name := syntax.StepName(traversal, n)
		if index, isIndex := step.(hcl.TraverseIndex); isIndex {
			name = stringOf(index.Key)
		}
		path = append(path, name)
	}
	if len(path) == 0 { // an old spelling that is no reference, such as "*" or "tags.%"
		if name, _, _ := strings.Cut(constantString(&Attribute{Expr: item}), "."); name != "" {
			return []string{name}
		}
	}
	return path
}
