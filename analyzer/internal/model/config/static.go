package config

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

// Static evaluates what is settled before any plan: literals, locals and
// variables, through functions. Anything else is unknown. It is not safe
// for concurrent use.
type Static struct {
	Module  *Module
	Budgets budget.Discovery
	// Input returns the value that a variable is given, or nil for none.
	// Where Input is nil, every variable is unknown.
	Input func(name string) *value.Value
	// WorkDir, where set, is the folder that plan runs in. It lets files be read.
	WorkDir string

	context *eval.Context
	values  map[*Block]*value.Value
	depth   int
}

const (
	// maxStaticDepth bounds a chain of locals, and maxStaticSize the strings and items of one result.
	maxStaticDepth = 100
	maxStaticSize  = 1 << 16
)

// Unsettled stands for any value that only a plan can tell.
var Unsettled = value.Leaf(cty.DynamicPseudoType, value.Doubtful, "unsettled", "a value that only a plan can tell", hcl.Range{})

// Value is unknown where the expression is not settled.
func (s *Static) Value(expr hclsyntax.Expression) cty.Value {
	v := s.evaluate(expr)
	if size := v.Size(); int64(size.Parts)+int64(size.Bytes) > maxStaticSize {
		return cty.DynamicVal
	}
	return v.Cty()
}

// Text returns the string that an argument settles to, or "". The argument may be nil.
func (s *Static) Text(attribute *Attribute) string {
	if attribute == nil {
		return ""
	}
	return stringOf(s.Value(attribute.Expr))
}

// Called returns the scope of a module that s calls.
func (s *Static) Called(call *Block, module *Module) *Static {
	return &Static{Module: module, Budgets: s.Budgets, WorkDir: s.WorkDir, context: s.context, Input: func(name string) *value.Value {
		if argument := call.Body.Attribute(name); argument != nil {
			return s.evaluate(argument.Expr)
		}
		return nil
	}}
}

func (s *Static) evaluate(expr hclsyntax.Expression) *value.Value {
	if s.context == nil {
		s.context = &eval.Context{
			Engine: engine.NewestTerraform, Files: noFiles{}, WorkDir: s.WorkDir, Memo: &eval.Memo{},
			Budget: s.Budgets.Source(),
		}
		if s.readsFiles() {
			s.context.Files = s.Module.Tree
		}
	}
	result := Unsettled
	budget.Guard(func() { result = (&eval.Evaluator{Context: s.context, Scope: s}).Value(expr) })
	return result
}

func (s *Static) readsFiles() bool { return s.WorkDir != "" && s.Module.Prefix == "" }

// Reference implements eval.Scope.
func (s *Static) Reference(traversal hcl.Traversal) (*value.Value, int) {
	switch address := traversal.RootName() + "." + syntax.StepName(traversal, 1); {
	case address == "path.module" && s.readsFiles():
		return value.StringOf(RelativePath(s.WorkDir, s.Module.Dir)), 2
	case address == "path.root" && s.readsFiles():
		return value.StringOf("."), 2
	case s.Module.ByAddress[address] != nil && s.depth < maxStaticDepth:
		return s.named(s.Module.ByAddress[address]), 2
	}
	return Unsettled, len(traversal)
}

func (s *Static) named(block *Block) *value.Value {
	if s.values[block] == nil {
		if s.values == nil {
			s.values = map[*Block]*value.Value{}
		}
		s.values[block] = Unsettled // what a cycle sees
		s.depth++
		if block.Kind == Local {
			s.values[block] = s.evaluate(block.Value.Expr)
		} else if block.Kind == Variable && s.Input != nil {
			s.values[block] = block.Input.accept(s.Input(block.Name))
		}
		s.depth--
	}
	return s.values[block]
}

func (i *Input) accept(given *value.Value) *value.Value {
	if given == nil || given.Kind == value.Null && !i.Nullable {
		if i.Default == cty.NilVal {
			return Unsettled
		}
		given = value.Constant(i.Default)
	}
	if converted := value.TargetOf(i.Type, i.Defaults).Convert(given); converted != nil {
		return converted
	}
	return Unsettled
}

// noFiles makes every file function unknown.
type noFiles struct{}

func (noFiles) ReadFile(string) ([]byte, error) { return nil, errors.ErrUnsupported }
func (noFiles) Files(string) ([]string, error)  { return nil, errors.ErrUnsupported }
