package terragrunt

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Generated is a file that a generate block writes.
type Generated struct {
	// Name is relative to the module's folder.
	Name string
	// Overwrite is set where it takes the place of the module's file of that name.
	Overwrite bool
	// Range is where the contents are written.
	Range hcl.Range

	// Cause names what first keeps the file from being known, if anything does.
	Cause string

	// text has a placeholder for each part that is unknown.
	text string
	// contents is shared with other units, most of which generate the same.
	contents *memo.Map[[2]string, []byte]
}

// placeholder begins what stands in text for an unknown part. It reads as a name,
// in a string or outside one, and holds checkout so that one search finds both.
const placeholder = "unknown" + checkout

// IsExact reports whether all of the file is known.
func (g Generated) IsExact() bool { return !strings.Contains(g.text, checkout) }

var setupFile = regexp.MustCompile(`^([\w.-]*[_.-])?(backend|providers?|state|versions?)([_.-][\w-]+)*\.(tf|tofu)$`)

// IsSetup reports whether the file is named as one that only sets up providers and the backend.
func (g Generated) IsSetup() bool { return setupFile.MatchString(g.Name) }

// Sources returns the local sources that the file's calls may have.
func (g Generated) Sources() []string {
	var outline config.Outline
	outline.Add(g.Name, []byte(g.text))
	return outline.Sources
}

// Same reports whether two files are surely the same, wherever they are written.
func (g Generated) Same(other Generated) bool { return g.Name == other.Name && g.text == other.text }

// generate has the arguments of a generate block.
type generate entries

func (f *file) generateBlocks() map[string]generate {
	found := map[string]generate{}
	if attribute, ok := f.body.Attributes["generate"]; ok {
		for name, block := range f.entries(attribute.Expr).items {
			found[name] = generate(entriesOf(block.Value, block.Range))
		}
	}
	for block := range blocks(f.body, "generate") {
		items := map[string]Input{}
		for name, attribute := range block.Body.Attributes {
			items[name] = Input{f.value(attribute.Expr), attribute.Expr.Range()}
		}
		found[label(block)] = generate{items: items}
	}
	return found
}

// withPlaceholders returns a text with the parts of it that are known.
func withPlaceholders(v *value.Value, depth int) string {
	const deepest = 8 // a template may hold another one twice
	switch {
	case v.Kind != value.Unknown:
		return v.AsText()
	case depth < deepest && v.Unknown.Op == "" && v.Unknown.Cause != nil:
		return withPlaceholders(v.Unknown.Cause, depth+1)
	case depth < deepest && v.Unknown.Outside == value.Call && v.OutsideName() == failedName:
		if failed := v.Unknown.Operands[1]; failed.Unknown.Op == "template" {
			return withPlaceholders(failed, depth+1)
		}
	case depth < deepest && v.Unknown.Op == "template":
		var text strings.Builder
		for _, part := range v.Unknown.Operands {
			text.WriteString(withPlaceholders(part, depth+1))
		}
		return text.String()
	}
	return placeholderFor(v)
}

func generateValue(all map[string]generate) *value.Value {
	byName := map[string]*value.Value{}
	for name, block := range all {
		byName[name] = entries(block).object()
	}
	return value.ObjectOf(byName)
}

func (g generate) text(name string) (string, bool) {
	if in, ok := g.items[name]; ok {
		return asString(in.Value)
	}
	return "", g.rest == nil
}

var terraformFile = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$`)

func (u *Unit) addGenerated(all map[string]generate, r *Repository) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		block := all[key]
		name, named := block.text("path")
		disable, decided := block.text("disable")
		u.Open = u.Open || !named
		if disable == "true" || !terraformFile.MatchString(name) {
			continue
		}
		ifExists, _ := block.text("if_exists")
		contents, given := block.items["contents"]
		file := Generated{Name: path.Clean(name), Overwrite: ifExists != "skip", Range: contents.Range, text: placeholder, contents: r.generated}
		if given && decided {
			file.text, file.Cause = withPlaceholders(contents.Value, 0), dependence(contents.Value)
		} else if given {
			off := cmp.Or(block.items["disable"].Value, block.rest)
			file.text, file.Cause = placeholderFor(off, contents.Value), dependence(off)
		}
		if u.Source.Dir != "" {
			file.text = withLocalCalls(file.text, u.Source.Dir)
		}
		u.Generated = append(u.Generated, file)
	}
	slices.SortStableFunc(u.Generated, func(a, b Generated) int { return cmp.Compare(a.Name, b.Name) })
}

// absoluteCall matches the start of a module block, up to a source that is a known path from the top of the checkout.
var absoluteCall = regexp.MustCompile(`(\bmodule\s+"?[\w-]+"?\s*\{[^{}]*?\bsource\s*=\s*)"(/` + checkout + `[^"$%\\]*)"`)

// withLocalCalls respells such sources as paths from the module's folder, so that they hold wherever the checkout is.
func withLocalCalls(text, moduleDir string) string {
	if !strings.Contains(text, `"/`+checkout) {
		return text
	}
	return absoluteCall.ReplaceAllStringFunc(text, func(call string) string {
		parts := absoluteCall.FindStringSubmatch(call)
		dir, inTree := locate(moduleDir, parts[2])
		if !inTree || strings.Contains(dir, checkout) {
			return call
		}
		return parts[1] + `"` + config.RelativePath(moduleDir, dir) + `"`
	})
}

// InCommon returns the files that both lists have, with a placeholder for each argument in which they differ.
func InCommon(a, b []Generated) (common []Generated) {
	for _, file := range a {
		at := slices.IndexFunc(b, func(other Generated) bool { return other.Name == file.Name })
		if at < 0 {
			continue
		}
		file.text = commonText(file.text, b[at].text)
		common = append(common, file)
	}
	return common
}

// commonText is only a placeholder where the texts differ in more than the values on their lines.
func commonText(a, b string) string {
	if a == b {
		return a
	}
	lines, others := strings.Split(a, "\n"), strings.Split(b, "\n")
	if len(lines) != len(others) {
		return placeholderOf(a + b)
	}
	for i, line := range lines {
		if line == others[i] {
			continue
		}
		name, _, assigns := strings.Cut(line, "=")
		if !assigns || !strings.HasPrefix(others[i], name+"=") {
			return placeholderOf(a + b)
		}
		lines[i] = name + "= " + placeholderOf(line+others[i])
	}
	return strings.Join(lines, "\n")
}

func placeholderFor(values ...*value.Value) string {
	return placeholderOf(fmt.Sprint(value.NewDigester(nil).Of(value.TupleOf(values))))
}

// placeholderOf returns a placeholder that is the same only for the same identity.
func placeholderOf(identity string) string {
	return fmt.Sprintf("%s_%08x", placeholder, checksum(identity))
}

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

// unknownBlocks matches an unknown part at the start of a line, such as an `if` around whole blocks.
var unknownBlocks = regexp.MustCompile(`(?m)^(` + placeholder + `_[0-9a-f]{8}[ \t]*)+\r?$`)

// Content is nil where the file cannot be worked out. An argument with an unknown part
// is left out or, if it may be any expression, opaque. Whole blocks that are unknown are left out.
func (g Generated) Content() []byte { return g.contents.Get([2]string{g.Name, g.text}, g.content) }

func (g Generated) content() []byte {
	content := []byte(g.text)
	if g.IsExact() {
		return content
	}
	if !strings.Contains(g.Name, ".tfvars") {
		content = unknownBlocks.ReplaceAll(content, nil)
	}
	if _, problem := syntax.Parse(g.Name, content); problem != nil || len(bytes.TrimSpace(content)) == 0 {
		return nil
	}
	parsed, _ := hclwrite.ParseConfig(content, g.Name, hcl.InitialPos) // it parsed above
	for name, attribute := range parsed.Body().Attributes() {
		if hasPlaceholder(attribute) { // a tfvars file says so with a placeholder of its own kind
			parsed.Body().SetAttributeValue(name, cty.StringVal(fmt.Sprintf("{{ %d }}", identityOf(attribute))))
		}
	}
	for _, block := range parsed.Body().Blocks() {
		hideArguments(block.Body(), slices.Contains([]string{"variable", "terraform", "provider"}, block.Type()))
	}
	if slices.ContainsFunc(parsed.BuildTokens(nil), func(token *hclwrite.Token) bool {
		return token.Type != hclsyntax.TokenComment && bytes.Contains(token.Bytes, []byte(checkout))
	}) {
		return nil
	}
	return parsed.Bytes()
}

// identityOf keeps different arguments from being taken for equal.
func identityOf(attribute *hclwrite.Attribute) uint32 {
	return checksum(string(bytes.TrimSpace(attribute.Expr().BuildTokens(nil).Bytes())))
}

func hasPlaceholder(attribute *hclwrite.Attribute) bool {
	return bytes.Contains(attribute.Expr().BuildTokens(nil).Bytes(), []byte(checkout))
}

func hideArguments(body *hclwrite.Body, constant bool) {
	for name, attribute := range body.Attributes() {
		switch {
		case !hasPlaceholder(attribute):
		case constant:
			body.RemoveAttribute(name)
		default:
			identity := hclwrite.TokensForValue(cty.NumberUIntVal(uint64(identityOf(attribute))))
			body.SetAttributeRaw(name, hclwrite.TokensForFunctionCall("provider::terragrunt::unknown", identity))
		}
	}
	for _, block := range body.Blocks() {
		hideArguments(block.Body(), constant)
	}
}
