package value_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfsteady/analyzer/internal/lang/value"
)

func parsed(t *testing.T, code string) hclsyntax.Expression {
	t.Helper()
	expr, diagnostics := hclsyntax.ParseExpression([]byte(code), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		t.Fatal(code, diagnostics)
	}
	return expr
}

// native may name late, a string that is unknown, and untyped, which is unknown and of any type.
func native(t *testing.T, code string) cty.Value {
	t.Helper()
	v, diagnostics := parsed(t, code).Value(&hcl.EvalContext{Variables: map[string]cty.Value{"late": cty.UnknownVal(cty.String), "untyped": cty.DynamicVal}})
	if diagnostics.HasErrors() {
		t.Fatal(code, diagnostics)
	}
	return v
}

func literal(t *testing.T, code string) *value.Value {
	return value.FromCty(native(t, code), value.Unbounded(value.AfterApply))
}

func TestConversionsAgreeWithCty(t *testing.T) {
	values := []string{`null`, `true`, `1.5`, `"1"`, `"a"`, `[]`, `["b", "a", "b"]`, `[1, "a"]`, `[[1], "a"]`, `{}`, `{ a = 1, b = "x" }`, `{ a = [1] }`, `[{ a = 1 }, { a = "x" }]`}
	types := []string{`any`, `bool`, `number`, `string`, `list(string)`, `list(any)`, `set(string)`, `map(any)`, `map(number)`, `tuple([string, string])`, `object({ a = string })`, `list(object({ a = string, b = optional(bool) }))`}
	for _, constraint := range types {
		ty, _ := typeexpr.TypeConstraint(parsed(t, constraint))
		for _, code := range values {
			want, err := convert.Convert(native(t, code), ty)
			got := value.Convert(literal(t, code), ty)
			if (got == nil) != (err != nil) || got != nil && !got.Cty().RawEquals(want) {
				t.Errorf("%s as %s: got %+v, want %#v, %v", code, constraint, got, want, err)
			}
		}
	}
}

func TestOptionalAttributesGetTheirDefaults(t *testing.T) {
	ty, defaults, _ := typeexpr.TypeConstraintWithDefaults(parsed(t, `map(object({ a = optional(number, 1), b = optional(string) }))`))
	target := value.TargetOf(ty, defaults)
	filled := target.Convert(literal(t, `{ x = {}, y = { a = null, b = 2 } }`))
	if got, want := filled.Describe(), `{ x = { a = 1, b = null }, y = { a = 1, b = "2" } }`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got, want := target.Brief(filled).Describe(), `{ x = {}, y = { b = "2" } }`; got != want {
		t.Errorf("brief: got %s, want %s", got, want)
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want value.Truth
	}{
		{`1`, `1.0`, value.Yes}, {`1`, `"1"`, value.No}, {`null`, `null`, value.Yes}, {`[]`, `{}`, value.No},
		{`late`, `"a"`, value.Maybe}, {`late`, `null`, value.Maybe}, {`late`, `1`, value.No}, {`untyped`, `1`, value.Maybe},
		{`"p-${late}"`, `"q"`, value.No}, {`"p-${late}"`, `null`, value.No}, {`"p-${late}"`, `"p-a"`, value.Maybe},
		{`[late, 1]`, `["a", 1]`, value.Maybe}, {`[late, 1]`, `["a", 2]`, value.No}, {`{ a = 1 }`, `{ b = 1 }`, value.No},
	} {
		a, b := literal(t, c.a), literal(t, c.b)
		if value.Equal(a, b, true) != c.want || value.Equal(b, a, true) != c.want {
			t.Errorf("%s == %s: got %d, want %d", c.a, c.b, value.Equal(a, b, true), c.want)
		}
	}
}

func TestUnlike(t *testing.T) {
	for _, c := range []struct {
		taken, other string
		want         bool
	}{
		{`{}`, `[]`, true}, {`late`, `[]`, true}, {`1`, `"a"`, false}, {`null`, `[]`, false}, {`untyped`, `[]`, false},
		{`{ a = 1, b = true }`, `{}`, true}, {`{ a = 1, b = true, c = late }`, `{}`, false}, {`[late, []]`, `[]`, true},
		{`{ a = { x = [1], y = null }, b = { x = null, y = true } }`, `{}`, true}, {`{ a = { x = "1" }, b = { x = null } }`, `{}`, false},
		{`[untyped, []]`, `[]`, false},
	} {
		if got := value.Unlike(literal(t, c.taken), literal(t, c.other), 0, [2]bool{}); got != c.want {
			t.Errorf("%s and %s: got %t", c.taken, c.other, got)
		}
	}
}

func TestBoundsOfASetCountWhatMayBeEqual(t *testing.T) {
	for code, want := range map[string][2]float64{`["a", "a", "b"]`: {2, 2}, `[late]`: {1, 1}, `[late, "a", "a"]`: {1, 2}, `[]`: {0, 0}} {
		if low, high := value.Convert(literal(t, code), cty.Set(cty.String)).Bounds(); [2]float64{low, high} != want {
			t.Errorf("%s: got %v to %v", code, low, high)
		}
	}
}

func TestSizeCountsASharedPartEachTime(t *testing.T) {
	v := value.StringOf("ab")
	for range 10 {
		v = value.TupleOf([]*value.Value{v, v})
	}
	if got, want := v.Size(), (value.Size{Parts: 2047, Bytes: 2048}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDescribeShowsNoSecret(t *testing.T) {
	secret := value.StringOf("s").Marked(value.Sensitive)
	if got, want := value.TupleOf([]*value.Value{secret, literal(t, `late`)}).Describe(), `[(sensitive value), (known after apply)]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
