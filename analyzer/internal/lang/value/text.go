package value

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// mostTextParts bounds the parts of a text, as templates can share theirs.
const mostTextParts = 64

var plainVerb = regexp.MustCompile(`%[sv]|%`)

// TextParts returns the known texts and the unknown values that a text is made
// of, in order, through templates, format and join: "p-${key}" is "p-" and key.
func (v *Value) TextParts() []*Value {
	var parts []*Value
	pending := []*Value{v}
	for visited := 0; len(pending) > 0; visited++ {
		next, last := pending[0], len(parts)-1
		inner := next.templateParts()
		switch pending = pending[1:]; {
		case visited > mostTextParts:
			return []*Value{v}
		case inner != nil:
			pending = append(inner[:len(inner):len(inner)], pending...)
		case !next.Kind.IsPrimitive():
			parts = append(parts, next)
		case last >= 0 && parts[last].Kind == String:
			parts[last] = StringOf(parts[last].Text + next.AsText()).Marked(parts[last].Marks | next.Marks)
		case next.AsText() != "":
			parts = append(parts, StringOf(next.AsText()).Marked(next.Marks|v.Marks&Secret))
		}
	}
	return parts
}

// templateParts returns what an unknown text joins, or nil.
func (v *Value) templateParts() []*Value {
	if v.Kind != Unknown {
		return nil
	}
	switch info := v.Unknown.Defining(); {
	case info.Op == "template":
		return info.Operands
	case info.Op == "format" && len(info.Operands) > 0 && info.Operands[0].Kind == String:
		return formatParts(info.Operands[0], info.Operands[1:])
	case info.Op == "join" && len(info.Operands) == 2 && len(itemsInOrder(info.Operands[1])) > 0:
		var parts []*Value
		for _, item := range itemsInOrder(info.Operands[1]) {
			parts = append(parts, info.Operands[0], item)
		}
		return parts[1:]
	}
	return nil
}

// itemsInOrder returns a list's items, also through a compact of which we can tell what it drops, or nil.
func itemsInOrder(list *Value) []*Value {
	if list.Kind == Set {
		return nil
	} else if list.Kind != Unknown {
		return list.Items
	}
	info := list.Unknown.Defining()
	if info.Op != "compact" || len(info.Operands) != 1 || !list.Is(Opaque) {
		return nil
	}
	items := itemsInOrder(info.Operands[0])
	if slices.ContainsFunc(items, func(item *Value) bool { return item.Kind == Unknown && !item.HasText() }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(items), func(item *Value) bool { return item.Kind == Null || item.Kind == String && item.Text == "" })
}

func formatParts(format *Value, arguments []*Value) []*Value {
	verbs := plainVerb.FindAllString(format.Text, -1)
	if len(verbs) != len(arguments) {
		return nil
	}
	var parts []*Value
	for i, text := range plainVerb.Split(format.Text, -1) {
		if parts = append(parts, StringOf(text).Marked(format.Marks)); i == len(verbs) {
			break
		} else if verbs[i] == "%" {
			return nil
		}
		parts = append(parts, arguments[i])
	}
	return parts
}

// neverEmpty are the functions that give text whatever they are given, and keepText those that do for any text but "".
var (
	neverEmpty = []string{"md5", "sha1", "sha256", "sha512", "base64sha256", "base64sha512", "jsonencode", "yamlencode"}
	keepText   = []string{"lower", "upper", "title", "base64encode", "urlencode"}
)

// HasText reports whether v is surely a string other than "".
func (v *Value) HasText() bool {
	if v.Kind != Unknown {
		return v.Text != ""
	}
	return v.Shape() == String && v.Unknown.NotNull && slices.ContainsFunc(v.TextParts(), func(part *Value) bool {
		for part.Kind == Unknown && slices.Contains(keepText, part.Unknown.Defining().Op) && len(part.Unknown.Defining().Operands) == 1 {
			part = part.Unknown.Defining().Operands[0]
		}
		if part.Kind != Unknown {
			return part.Text != ""
		}
		return part.Shape() == String && part.Unknown.Min >= 1 || part.Unknown.Prefix != "" || slices.Contains(neverEmpty, part.Unknown.Defining().Op)
	})
}

// couldSpell reports whether a string that Terraform knows, and we do not, could be this text.
func (v *Value) couldSpell(text string) bool {
	parts := v.TextParts()
	if len(parts) == 0 {
		return text == ""
	}
	switch op := v.Unknown.Defining().Op; {
	case text == "":
		return !v.HasText()
	case op == "upper":
		return !strings.ContainsFunc(text, func(r rune) bool { return 'a' <= r && r <= 'z' })
	case op == "lower":
		return !strings.ContainsFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	}
	// Outside ASCII, normalisation can join a character to the one before it.
	isWide := func(r rune) bool { return r > unicode.MaxASCII }
	if end := parts[len(parts)-1].Text; strings.ContainsFunc(text, isWide) {
		return strings.ContainsFunc(end, isWide) || strings.HasSuffix(text, end)
	}
	return fitsParts(text, parts)
}

// IsNoneOf reports whether v is a string that we do not know, and that is surely none of these texts.
func (v *Value) IsNoneOf(texts []string) bool {
	return v.IsOurs() && v.Shape() == String && v.Unknown.FreeInput == nil && !slices.ContainsFunc(texts, v.couldSpell)
}

// fitsParts reports whether a text has the known parts in their order, and digits where the first or last part is an index.
func fitsParts(text string, parts []*Value) bool {
	first, last := parts[0], parts[len(parts)-1]
	if !strings.HasPrefix(text, first.Text) || !strings.HasSuffix(text, last.Text) ||
		first.isIndex() && !first.mayStart(text) || last.isIndex() && !unicode.IsDigit(rune(text[len(text)-1])) {
		return false
	}
	for _, part := range parts {
		if part.isUUID() {
			at := uuid.FindStringIndex(text)
			if at == nil {
				return false
			}
			text = text[at[1]:]
		}
		var found bool
		if _, text, found = strings.Cut(text, part.Text); !found {
			return false
		}
	}
	return true
}

// isIndex reports whether v is the unknown position of an item in a list, as a number or as its text.
func (v *Value) isIndex() bool {
	if v.Kind != Unknown || v.Marks&Position == 0 {
		return false
	}
	info := v.Unknown.Defining()
	return info.Op == "index" || info.Op == "count.index" || info.Op == "any key"
}

// mayStart reports whether a text could start with an index. One that follows some known items is no less than their number.
func (v *Value) mayStart(text string) bool {
	n, err := strconv.ParseFloat(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))], 64)
	info := v.Unknown.Defining()
	return err == nil && (info.Op != "index" || info.Operands[0].Kind != Number || n >= info.Operands[0].Float())
}

var uuid = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func (v *Value) isUUID() bool { return v.Is(Opaque) && v.Unknown.Defining().IsUUID }

// NeverStartsWith reports whether a text that Terraform knows, and we do not, surely has another start.
func (v *Value) NeverStartsWith(prefix string) bool {
	if !isSettled(v) || prefix == "" || prefix[0] > unicode.MaxASCII || len(v.TextParts()) == 0 {
		return false
	}
	first := v.TextParts()[0]
	return first.isUUID() && !strings.Contains("0123456789abcdef", prefix[:1]) || first.Text != "" && first.Text[0] != prefix[0]
}

// AreApart reports whether two values that Terraform knows surely differ.
func AreApart(a, b *Value) bool {
	return Equal(a, b, true) == No || a.isUUID() && b.isUUID() && a.Unknown.Defining().Source != b.Unknown.Defining().Source
}
