package value

import "regexp"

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
	switch gap := v.Gap.Defining(); {
	case gap.Op == "template":
		return gap.Operands
	case gap.Op == "format" && len(gap.Operands) > 0 && gap.Operands[0].Kind == String:
		return formatParts(gap.Operands[0], gap.Operands[1:])
	case gap.Op == "join" && len(gap.Operands) == 2 && len(gap.Operands[1].Items) > 0 && gap.Operands[1].Kind != Set:
		var parts []*Value
		for _, item := range gap.Operands[1].Items {
			parts = append(parts, gap.Operands[0], item)
		}
		return parts[1:]
	}
	return nil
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
