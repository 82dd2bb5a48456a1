package terragrunt

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
)

// missingFile is the content of a file that a run has, and we do not.
func missingFile(name string, at hcl.Range, arguments ...*value.Value) *value.Value {
	return value.Outside(value.File, name, cty.DynamicPseudoType, name+", which is not in the repository or is encrypted", at, arguments...)
}

// isUnreadFile reports whether only missing or encrypted files keep a value from being known.
func isUnreadFile(v *value.Value) bool {
	outside := v.OutsideValues()
	return len(outside) > 0 && !slices.ContainsFunc(outside, func(v *value.Value) bool { return v.Unknown.Outside != value.File })
}

func (f *file) decrypt(call eval.Call) *value.Value {
	name, ok := f.fileName(f.dir, call.Args[0])
	if !ok {
		return unnamed(call)
	}
	return missingFile(f.note(name), call.Range)
}

// decode sees the keys and lengths in a file of sops, which encrypts only its leaves.
// It also undoes the JSON of values that are not wholly known.
func (f *file) decode(call eval.Call) *value.Value {
	text := call.Args[0]
	if text.Kind != value.Unknown {
		return nil
	} else if text.Unknown.Op == encodedOp {
		return text.Unknown.Operands[0]
	} else if text.Unknown.Outside != value.File {
		return nil
	}
	content, _ := f.ReadFile(text.OutsideName()) // without it, nothing is seen
	if !bytes.Contains(content, []byte(sopsPrefix)) {
		return nil
	}
	decoded := call.Builtin(value.StringOf(strings.TrimPrefix(string(content), "\ufeff")))
	if decoded.Get("sops") == nil {
		return text
	}
	plain := entriesOf(withoutCiphers(decoded, text.OutsideName(), call.Range), call.Range)
	delete(plain.items, "sops")
	return plain.object()
}

const sopsPrefix = "ENC["

func withoutCiphers(v *value.Value, name string, at hcl.Range) *value.Value {
	if strings.HasPrefix(v.Text, sopsPrefix) {
		return missingFile(name, at, v)
	} else if len(v.Items) == 0 {
		return v
	}
	items := make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		items[i] = withoutCiphers(item, name, at)
	}
	return v.WithItems(items)
}
