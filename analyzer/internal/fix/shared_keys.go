package fix

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/model/config"
)

// keysFrom says where the keys of a for_each come from, through locals, blocks and filters: the
// collection, and how each loop on the way respells them. Where two are equal, so is the key of an item.
func (s source) keysFrom(e expr) string {
	var spellings string
	for range 4 * mostAliases {
		e = s.resolved(e)
		loop, isLoop := e.(*hclsyntax.ForExpr)
		if block := s.declared(e); block != nil && block.ForEach != nil {
			e = block.ForEach.Expr
		} else if call := callOf(e, "toset", "tolist", "tomap", "keys", "sort", "distinct"); call != nil {
			e = call.Args[0]
		} else if g := s.conditionalOf(e); g != nil {
			e = g.size
		} else if isLoop {
			e, spellings = loop.CollExpr, spellings+s.respelling(loop)
		} else {
			break
		}
	}
	return s.spelling(e) + spellings
}

// respelling returns what a loop makes its keys of, without the names of its variables, or "" where it only passes them on.
func (s source) respelling(loop *hclsyntax.ForExpr) string {
	key := bare(cmp.Or(loop.KeyExpr, loop.ValExpr))
	if text := s.text(key); text == loop.KeyVar || text == loop.ValVar {
		return ""
	}
	var changes []Change
	for _, name := range hclsyntax.Variables(key) {
		if at := slices.Index([]string{loop.KeyVar, loop.ValVar}, name.RootName()); at >= 0 {
			changes = append(changes, s.replace(name[0].SourceRange(), "$"+strconv.Itoa(at)))
		}
	}
	changes, _ = ordered(changes) // names never overlap
	at := key.Range()
	return " " + strings.Join(strings.Fields(string(splice(s.Sources[at.Filename], at.Start.Byte, at.End.Byte, changes))), "")
}

// sharesKeys reports whether the for_each of the site's block and a target's are made from one collection.
func (d *draft) sharesKeys(target *config.Block) bool {
	return d.keysFrom(d.block.ForEach.Expr) == d.keysFrom(target.ForEach.Expr)
}

// isLeftOut reports whether a key comes from the collection that a target is made from, so that only the target's own filter can drop it.
func (d *draft) isLeftOut(target *config.Block, key expr) bool {
	name := d.spelling(key)
	for _, outer := range slices.Backward(d.path) {
		if loop, ok := outer.(*hclsyntax.ForExpr); ok && (name == loop.KeyVar || name == loop.ValVar) {
			return d.keysFrom(loop.CollExpr) == d.keysFrom(target.ForEach.Expr)
		}
	}
	return (name == "each.key" || name == "each.value") && d.block.ForEach != nil && d.sharesKeys(target)
}
