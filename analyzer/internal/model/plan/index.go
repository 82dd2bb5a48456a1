package plan

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	once "tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Index remembers what all plans of an analysis share. It is safe for concurrent use.
type Index struct {
	variables sync.Map // *config.Block to *Variable
	memo      eval.Memo
	valid     once.Map[aloneKey, bool]
}

// Variable is a variable's declaration as values.
type Variable struct {
	Type *value.Target
	// Default is nil for a required variable. Unset stands for a value that nothing in the repository gives.
	Default, Unset *value.Value

	defaultDigest value.Digest
}

// Variable returns what a variable accepts.
func (x *Index) Variable(block *config.Block) *Variable {
	if known, found := x.variables.Load(block); found {
		return known.(*Variable)
	}
	v := &Variable{Type: value.TargetOf(block.Input.Type, block.Input.Defaults)}
	if block.Input.Default != cty.NilVal {
		if v.Default = v.Type.Convert(value.Constant(block.Input.Default)); v.Default == nil {
			v.Default = eval.Rejected(block.Header, "a default that does not fit its type", "the default of "+block.Address+" does not fit its type")
		}
	}
	if v.Default != nil && !block.Input.Nullable {
		v.defaultDigest = value.NewDigester(nil).Of(v.Default)
	}
	v.Unset = value.Outside(value.Variable, block.Name, v.Type.Type, block.Address+", which no file sets", block.Header)
	v.Unset.Unknown.NotNull = true
	v.Type.Adjust(v.Unset.Unknown)
	known, _ := x.variables.LoadOrStore(block, v)
	return known.(*Variable)
}
