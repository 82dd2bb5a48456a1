package layout

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
)

// mayBeShown reports whether a file function in the root can meet a changed
// file, going by how the name that it is given must end.
func (r *reach) mayBeShown(root *Root) bool {
	for _, node := range root.Node.Nodes() {
		for _, call := range node.Module.FileCalls {
			ending := nameEnding(call, node.Module)
			if r.folderLinks || slices.ContainsFunc(r.names, func(name string) bool { return strings.HasSuffix(name, ending) }) {
				return true
			}
		}
	}
	return false
}

func (s *revision) isFolderLink(name string) bool {
	return holds(s.links, name) && s.tree.IsDir(name)
}

// nameEnding returns how the base name of every file that a call reads ends. It may be "".
func nameEnding(call *hclsyntax.FunctionCallExpr, module *config.Module) string {
	name := syntax.FunctionName(call.Name)
	if len(call.Args) == 0 || name == "templatestring" || name == "templatefile" && mayReadOthers(call.Args[0], module) {
		return ""
	}
	text := trailingText(call.Args[0])
	if name == "fileset" {
		text = trailingText(call.Args[len(call.Args)-1])
	}
	return strings.TrimLeft(text[strings.LastIndexAny(text, `/\*?]}`)+1:], ".")
}

func trailingText(expr hclsyntax.Expression) string {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && len(template.Parts) > 0 {
		if literal, ok := template.Parts[len(template.Parts)-1].(*hclsyntax.LiteralValueExpr); ok {
			text, _ := asString(literal.Val)
			return text
		}
	}
	return ""
}

// mayReadOthers is false only for a template below path.module that is seen to call no file function.
func mayReadOthers(name hclsyntax.Expression, module *config.Module) bool {
	template, ok := name.(*hclsyntax.TemplateExpr)
	if !ok || len(template.Parts) != 2 {
		return true
	}
	start, ok := template.Parts[0].(*hclsyntax.ScopeTraversalExpr)
	if !ok || start.Traversal.RootName() != "path" || syntax.StepName(start.Traversal, 1) != "module" {
		return true
	}
	content, err := module.Tree.ReadFile(module.Dir + trailingText(template))
	var outline config.Outline
	outline.Add("", content)
	return err != nil || outline.ReadsFiles
}
