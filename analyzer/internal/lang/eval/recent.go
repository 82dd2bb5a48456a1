package eval

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfsteady/analyzer/internal/lang/value"
)

const (
	mostRecent       = 10_000
	longestSignature = 512
)

// apply calls a function. A search makes the same small calls in state after
// state, and a call through cty costs as much as fifty other steps.
func (c *Context) apply(name string, fn function.Function, args []*value.Value) (cty.Value, error) {
	signature, small := appendSignature(append(make([]byte, 0, longestSignature), name...), args)
	if result, found := c.recent[string(signature)]; small && found {
		return result, nil
	}
	converted := make([]cty.Value, len(args))
	for i, arg := range args {
		converted[i] = arg.Cty()
	}
	result, err := fn.Call(converted)
	if small && err == nil {
		if c.recent == nil || len(c.recent) >= mostRecent {
			c.recent = map[string]cty.Value{}
		}
		c.recent[string(signature)] = result
	}
	return result, err
}

// appendSignature writes all that cty sees of the values, if they are primitives or lists of them.
func appendSignature(signature []byte, values []*value.Value) (_ []byte, small bool) {
	for _, v := range values {
		signature = append(signature, 0, byte(v.Kind), byte(v.Shape()))
		text := v.AsText()
		switch {
		case v.Kind.IsPrimitive():
		case v.Kind == value.Unknown && (v.Type() == cty.DynamicPseudoType || v.Type().IsPrimitiveType()):
			text = strconv.FormatBool(v.Unknown.NotNull) + strconv.FormatBool(v.Type().IsPrimitiveType()) + v.Unknown.Prefix
		case v.Kind.IsSequence() && len(v.Items) > 0:
			if signature, small = appendSignature(signature, v.Items); !small {
				return nil, false
			}
			text = strconv.Itoa(len(v.Items))
		default:
			return nil, false
		}
		if len(signature)+len(text) > longestSignature {
			return nil, false
		}
		signature = append(append(strconv.AppendInt(signature, int64(len(text)), 10), ':'), text...)
	}
	return signature, true
}
