package funcs

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"go.yaml.in/yaml/v3"
)

// ErrTooLarge is wrapped by the error of a call that Terraform would accept
// and whose result is past maxElements or MostBytes.
var ErrTooLarge = errors.New("result is too large to analyse")

// The limits on what one call may build from smaller arguments.
const (
	maxElements = 100_000
	// maxDecoded is for the items of a document, which may be a large file.
	maxDecoded = 500_000
	// MostBytes bounds a string.
	MostBytes = 16 << 20
)

// Sizes are floats so that products of them cannot overflow.
func checkElements(n float64) error {
	if n > maxElements {
		return fmt.Errorf("%w: more than %d elements", ErrTooLarge, maxElements)
	}
	return nil
}

func checkBytes(n float64) error {
	if n > MostBytes {
		return fmt.Errorf("%w: more than %d MiB", ErrTooLarge, MostBytes>>20)
	}
	return nil
}

// limited is f, called only with arguments that pass check. The arguments
// that check sees may be unknown, null or marked.
func limited(f function.Function, check func(args []cty.Value) error) function.Function {
	transparent := func(p function.Parameter) function.Parameter {
		p.AllowUnknown, p.AllowDynamicType, p.AllowMarked = true, true, true
		return p
	}
	spec := &function.Spec{
		Type: function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if err := check(args); err != nil {
				return cty.NilVal, err
			}
			return f.Call(args)
		},
	}
	for _, p := range f.Params() {
		spec.Params = append(spec.Params, transparent(p))
	}
	if p := f.VarParam(); p != nil {
		spec.VarParam = new(transparent(*p))
	}
	return function.New(spec)
}

// plain strips v's own marks, and says whether it is known and not null.
func plain(v cty.Value) (cty.Value, bool) {
	v, _ = v.Unmark()
	return v, v.IsKnown() && !v.IsNull()
}

// knownString is v's text, or "" where it has none.
func knownString(v cty.Value) string {
	if v, ok := plain(v); ok && v.Type() == cty.String {
		return v.AsString()
	}
	return ""
}

// knownLength is the number of v's elements, or 1 where it has no such number.
func knownLength(v cty.Value) float64 {
	if v, ok := plain(v); ok && v.CanIterateElements() {
		return float64(v.LengthInt())
	}
	return 1
}

// checkAliases counts a YAML document's nodes as they are once its aliases are expanded.
func checkAliases(args []cty.Value) error {
	source := knownString(args[0])
	if !strings.Contains(source, "&") || !strings.Contains(source, "*") {
		return nil
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(source), &document) != nil {
		return nil // yamldecode says why
	}
	sizes := map[*yaml.Node]float64{}
	return checkElements(expandedSize(&document, sizes) - float64(len(sizes)))
}

func expandedSize(node *yaml.Node, sizes map[*yaml.Node]float64) float64 {
	if _, counted := sizes[node]; !counted {
		sizes[node] = 1
		if node.Alias != nil {
			sizes[node] = expandedSize(node.Alias, sizes)
		}
		for _, child := range node.Content {
			size := expandedSize(child, sizes)
			sizes[node] += size
		}
	}
	return sizes[node]
}

func checkIndent(args []cty.Value) error {
	spaces, ok := plain(args[0])
	if !ok {
		return nil
	}
	width, _ := spaces.AsBigFloat().Float64()
	return checkBytes(width * float64(1+strings.Count(knownString(args[1]), "\n")))
}

func checkJoin(args []cty.Value) error {
	items := 0.0
	for _, list := range args[1:] {
		items += knownLength(list)
	}
	return checkBytes(items * float64(len(knownString(args[0]))))
}

// checkSplit counts a separator, or with none the characters.
func checkSplit(args []cty.Value) error {
	return checkElements(float64(strings.Count(knownString(args[1]), knownString(args[0]))))
}

func checkMatches(args []cty.Value) error {
	text := knownString(args[1])
	if (1+strings.Count(knownString(args[0]), "("))*len(text) < maxElements {
		return nil
	}
	pattern, err := regexp.Compile(knownString(args[0]))
	if err != nil {
		return nil // the function says why
	}
	groups := 1 + pattern.NumSubexp()
	if groups*len(text) < maxElements {
		return nil
	}
	return checkElements(float64(groups * len(pattern.FindAllStringIndex(text, maxElements/groups+1))))
}

func checkDocument(args []cty.Value) error { return CheckDocument(knownString(args[0])) }

// CheckDocument refuses JSON, YAML or CSV with too many items. It counts what ends or opens one.
func CheckDocument(source string) error {
	items := 0
	for _, sign := range []string{",", "[", "{"} {
		items += strings.Count(source, sign)
	}
	if max(items, strings.Count(source, "\n")) > maxDecoded {
		return fmt.Errorf("%w: more than %d items in a document", ErrTooLarge, maxDecoded)
	}
	return nil
}

func checkYAML(args []cty.Value) error {
	if err := checkDocument(args); err != nil {
		return err
	}
	return checkAliases(args)
}

func checkFormat(args []cty.Value) error { return checkBytes(formatSize(args, 1)) }

func checkFormatList(args []cty.Value) error {
	lines := 1.0
	for _, arg := range args[1:] {
		lines = max(lines, knownLength(arg))
	}
	return checkBytes(formatSize(args, lines))
}

var formatVerb = regexp.MustCompile(`%%|%[-+# 0]*(\d*)(?:\.(\d*))?(?:\[(\d+)\])?`)

// formatSize estimates the length of so many formatted lines, from the widths
// that the format asks for and the arguments that it repeats.
func formatSize(args []cty.Value, lines float64) float64 {
	sizes := make([]float64, len(args))
	for i, arg := range args {
		if sizes[i] = textSize(arg); knownLength(arg) != lines || arg.Type().IsMapType() || arg.Type().IsObjectType() {
			sizes[i] *= lines
		}
	}
	size, next := sizes[0], 1
	for rest := knownString(args[0]); size <= MostBytes; {
		verb := formatVerb.FindStringSubmatch(rest)
		if verb == nil {
			break
		}
		if _, rest, _ = strings.Cut(rest, verb[0]); verb[0] == "%%" {
			continue
		}
		width, _ := strconv.ParseFloat(verb[1], 64)
		precision, _ := strconv.ParseFloat(verb[2], 64)
		if chosen, _ := strconv.Atoi(verb[3]); chosen > 0 {
			next = chosen
		}
		if size += lines * (width + precision); next < len(args) {
			size += sizes[next]
		}
		next++
	}
	return size
}

// textSize is about the length of a value written out.
func textSize(v cty.Value) float64 {
	size := 1 + float64(len(knownString(v)))
	if v, ok := plain(v); ok && v.CanIterateElements() {
		for key, item := range v.Elements() {
			if size += textSize(item); !v.Type().IsSetType() {
				size += float64(len(knownString(key)))
			}
		}
	}
	return size
}
