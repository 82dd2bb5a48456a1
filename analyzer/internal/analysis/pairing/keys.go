package pairing

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/address"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/plan"
	"tfsteady/internal/english"
)

// keying is how a block's for_each is written.
type keying struct {
	// code is the whole expression, and spelling its key expressions.
	code, spelling config.Digest
}

func (c *Change) keysOf(block *plan.Block) keying {
	known, found := c.keyings[block.Config]
	if !found {
		known = keying{code: keysCode(block), spelling: keyExpressions(block)}
		c.keyings[block.Config] = known
	}
	return known
}

func keysCode(block *plan.Block) config.Digest {
	if block.Config.ForEach == nil {
		return config.DigestOf()
	}
	return config.DigestOf(block.Config.ForEach.Expr)
}

// keyExpressions returns how the for expressions behind a block's for_each spell their keys.
func keyExpressions(block *plan.Block) config.Digest {
	var keys []hclsyntax.Expression
	visitForEach(block, func(node hclsyntax.Node) {
		if loop, ok := node.(*hclsyntax.ForExpr); ok && loop.KeyExpr != nil {
			keys = append(keys, loop.KeyExpr)
		}
	})
	return config.DigestOf(keys...)
}

// visitForEach visits the code of a block's for_each, and of the locals behind it.
func visitForEach(block *plan.Block, visit func(hclsyntax.Node)) {
	if block.Config.ForEach == nil {
		return
	}
	syntax.Visit(block.Config.ForEach.Expr, visit)
	for _, declared := range block.Closure(block.Config.ForEach.Expr) {
		if declared.Kind == config.Local {
			syntax.Visit(declared.Value.Expr, visit)
		}
	}
}

// indexing returns the collection and the key of an index or a call of element, or nils.
func indexing(node hclsyntax.Node) (collection, key hclsyntax.Expression) {
	switch node := node.(type) {
	case *hclsyntax.IndexExpr:
		return node.Collection, node.Key
	case *hclsyntax.FunctionCallExpr:
		if node.Name == "element" && len(node.Args) == 2 {
			return node.Args[0], node.Args[1]
		}
	}
	return nil, nil
}

// isRespelled reports whether one key is the other with other case or punctuation, or with words added.
func isRespelled(a, b address.Key) bool {
	x, y := english.Words(keyText(a)), english.Words(keyText(b))
	if len(x) > len(y) {
		x, y = y, x
	}
	for start := 0; len(x) > 0 && start+len(x) <= len(y); start++ {
		if slices.Equal(x, y[start:start+len(x)]) {
			return true
		}
	}
	return len(x) > 0 && squashed(keyText(a)) == squashed(keyText(b))
}

func squashed(key string) string { return strings.Join(english.Words(key), "") }

func withoutDigits(key string) string {
	return strings.Join(strings.FieldsFunc(key, unicode.IsDigit), "")
}
