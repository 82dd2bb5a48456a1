package terragrunt

import (
	"fmt"
	"iter"
	"path"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// file is one Terragrunt file. Each of its parts is evaluated when it is first needed.
type file struct {
	*evaluation
	// name is the file in the tree, and ownDir the folder that Terragrunt finds it in.
	name, ownDir string
	// dir is get_terragrunt_dir: for an included file, its child's folder.
	dir   string
	body  *hclsyntax.Body
	child *file
	// stack is the file that holds this one as an autoinclude block, and gives it its names.
	stack *file

	context      *eval.Context
	locals       map[string]*value.Value
	localEntries map[string]entries
	stackValues  *entries
	parents      *[]include
	patch        *include
	config       *configuration
	// resolving has the dependencies whose blocks are being read.
	resolving map[string]bool
}

func blocks(body *hclsyntax.Body, kind string) iter.Seq[*hclsyntax.Block] {
	return func(yield func(*hclsyntax.Block) bool) {
		for _, block := range body.Blocks {
			if block.Type == kind && !yield(block) {
				return
			}
		}
	}
}

func label(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return ""
	}
	return block.Labels[0]
}

// value is opaque in each part that fails: Terragrunt runs with more than the repository holds.
func (f *file) value(expr hclsyntax.Expression) *value.Value {
	if f.context == nil {
		f.context = &eval.Context{
			Engine: engine.NewestTerraform, Files: f.evaluation, WorkDir: f.ownDir, Budget: f.budget, Memo: f.memo, Functions: f.call,
		}
	}
	return f.withoutErrors((&eval.Evaluator{Context: f.context, Scope: f}).Value(expr), expr.Range())
}

// failedName names the outside value that stands for an error. Its arguments are the code and the error.
const failedName = "terragrunt"

func (f *file) withoutErrors(v *value.Value, at hcl.Range) *value.Value {
	if !v.MayWait() {
		return v
	}
	if f.budget.Spend(len(v.Items)); v.Kind == value.Unknown && v.Unknown.Why == value.Failed {
		f.noteFailed(v)
		source, _ := f.content(at.Filename) // it was parsed
		written := value.StringOf(string(at.SliceBytes(source)))
		note := fmt.Sprintf("line %d of %s, which fails on the repository's files alone", v.Chain()[0].Range().Start.Line, path.Base(v.Chain()[0].Range().Filename))
		return value.Outside(value.Call, failedName, cty.DynamicPseudoType, note, at, written, v)
	} else if v.Kind == value.Unknown {
		return v.Changed(v.Type(), func(info *value.UnknownInfo) { info.Why, info.Holds = value.Opaque, nil })
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = f.withoutErrors(item, at)
	}
	return v.WithItems(items)
}

// argument is null where the body does not set it.
func (f *file) argument(body *hclsyntax.Body, name string) *value.Value {
	if attribute, ok := body.Attributes[name]; ok {
		return f.value(attribute.Expr)
	}
	return value.Nil
}

// Reference implements eval.Scope.
func (f *file) Reference(traversal hcl.Traversal) (*value.Value, int) {
	root, name := traversal.RootName(), syntax.StepName(traversal, 1)
	switch {
	case root == "dependency":
		return f.dependency(traversal)
	case root == "feature" && name != "":
		return f.feature(name, traversal.SourceRange()), 2
	case f.stack != nil:
		return f.stack.Reference(traversal)
	case root == "local" && name != "":
		return f.local(name), 2
	case root == "local":
		return f.allLocals(), 1
	case root == "include":
		return f.exposed(traversal)
	case root == "values":
		if in, ok := f.values().items[name]; ok {
			return in.Value, 2
		}
		return f.values().object(), 1
	case (root == "unit" || root == "stack") && name != "":
		return f.sibling(root, name), 2
	}
	return opaque(root, traversal.SourceRange()), 1
}

func (f *file) localExpr(name string) hclsyntax.Expression {
	for block := range blocks(f.body, "locals") {
		if attribute := block.Body.Attributes[name]; attribute != nil {
			return attribute.Expr
		}
	}
	return nil
}

// local is nil for one that is not declared.
func (f *file) local(name string) *value.Value {
	if known, ok := f.locals[name]; ok {
		return known
	}
	expr := f.localExpr(name)
	if expr == nil {
		return nil
	}
	put(&f.locals, name, opaque("local."+name, expr.Range())) // what a cycle sees
	f.locals[name] = f.value(expr)
	return f.locals[name]
}

func (f *file) allLocals() *value.Value {
	all := map[string]*value.Value{}
	for block := range blocks(f.body, "locals") {
		for _, attribute := range block.Body.Attributes {
			all[attribute.Name] = f.local(attribute.Name)
		}
	}
	return value.ObjectOf(all)
}

// feature is a flag at its default, as in a run without --feature.
func (f *file) feature(name string, at hcl.Range) *value.Value {
	key := "feature " + name
	if f.locals[key] == nil {
		put(&f.locals, key, opaque("feature."+name, at)) // also what a cycle sees
		if _, fallback := f.mergedArgument("feature", name, "default"); fallback.Kind != value.Null {
			f.locals[key] = value.ObjectOf(map[string]*value.Value{"value": fallback})
		}
	}
	return f.locals[key]
}

func put[K comparable, V any](m *map[K]V, key K, v V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = v
}

// opaque is a name or a function's result that only a run of Terragrunt can tell.
func opaque(name string, at hcl.Range, arguments ...*value.Value) *value.Value {
	return value.Outside(value.Call, name, cty.DynamicPseudoType, name+", which only a run of Terragrunt can tell", at, arguments...)
}

// derived is what an operation makes of an unknown value, or of one with unknown parts.
func derived(op string, ty cty.Type, at hcl.Range, from *value.Value, others ...*value.Value) *value.Value {
	return value.UnknownOf(ty, value.Derive(from.Worst(), op, value.Span(at), append([]*value.Value{from}, others...)...))
}

// asString is false for what is unknown, null or no primitive.
func asString(v *value.Value) (string, bool) {
	return v.AsText(), v.Kind.IsPrimitive()
}

func isTrue(v *value.Value) bool { return v.AsText() == "true" }

// has says whether the list surely has the word.
func has(list *value.Value, word string) bool {
	for _, item := range list.Items {
		if list.Kind.IsSequence() && item.AsText() == word {
			return true
		}
	}
	return false
}
