package value

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Truth is an answer that may be open.
type Truth uint8

// The answers.
const (
	No Truth = iota
	Maybe
	Yes
)

// TruthOf converts a bool.
func TruthOf(b bool) Truth {
	if b {
		return Yes
	}
	return No
}

// Equal is Terraform's ==. With refined it uses what is known about values
// that come after apply, as Terraform does from 1.6.
func Equal(a, b *Value, refined bool) Truth {
	switch {
	case a.Kind == Unknown && b.Kind == Unknown:
		return Maybe
	case a.Kind == Unknown:
		return couldBe(a, b, refined)
	case b.Kind == Unknown:
		return couldBe(b, a, refined)
	case a.Kind == Null || b.Kind == Null:
		return TruthOf(a.Kind == b.Kind)
	case a.Kind == Instance || b.Kind == Instance:
		return equalToInstance(a, b)
	case a.Kind != b.Kind && (a.Marks|b.Marks)&Loose != 0 && len(a.Items) == len(b.Items):
		return Maybe
	case a.Kind != b.Kind:
		return No
	case a.Kind == Number && (a.fraction != nil || b.fraction != nil):
		return TruthOf(a.AsText() == b.AsText())
	case a.Kind.IsPrimitive():
		return TruthOf(a.True == b.True && a.Int == b.Int && a.Text == b.Text)
	case a.Kind == Set && (!a.IsKnown() || !b.IsKnown()):
		return Maybe
	case len(a.Items) != len(b.Items) || !slices.Equal(a.Keys, b.Keys):
		return No
	case len(a.Items) == 0:
		return equalEmpty(a, b)
	}
	result := Yes
	for i := range a.Items {
		if result = min(result, Equal(a.Items[i], b.Items[i], refined)); result == No {
			break
		}
	}
	return result
}

func equalEmpty(a, b *Value) Truth {
	if sameType(a, b) {
		return Yes
	}
	// An element type that we failed to work out must not decide.
	if a.ty.HasDynamicTypes() || b.ty.HasDynamicTypes() {
		return Maybe
	}
	return No
}

func equalToInstance(a, b *Value) Truth {
	if a.Kind != Instance {
		a, b = b, a
	}
	if b.Kind == Instance || b.Kind == Object && len(b.Items) > 0 {
		return Maybe
	}
	names, complete := a.Fields.Names()
	return TruthOf(b.Kind == Object && complete && len(names) == 0)
}

// isSettled reports whether Terraform knows a value, and no search is still to choose it.
func isSettled(unknown *Value) bool { return unknown.Is(Opaque) && unknown.Unknown.FreeInput == nil }

func couldBe(unknown, known *Value, refined bool) Truth {
	info := unknown.Unknown
	refined = refined || info.Why != AfterApply
	shape := KindOf(unknown.ty)
	switch {
	case info.Why == Failed:
		return Maybe
	case known.Kind == Null && info.NotNull && refined && (unknown.IsOurs() || shape != Unknown):
		return No
	case known.Kind == Null, shape == Unknown, known.Kind == Instance, (unknown.Marks|known.Marks)&Loose != 0:
		return Maybe
	case shape != known.Kind:
		return No
	case !refined, shape == Bool:
		return Maybe
	case unknown.ty == cty.String:
		if !strings.HasPrefix(known.Text, info.Prefix) || known.Text == "" && info.Min >= 1 || isSettled(unknown) && !unknown.couldSpell(known.Text) {
			return No
		}
		return Maybe
	}
	low, high := unknown.Bounds()
	if least, most := known.Bounds(); most < low || least > high {
		return No
	}
	return Maybe
}
