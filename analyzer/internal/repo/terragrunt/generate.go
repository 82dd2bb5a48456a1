package terragrunt

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// generate has the arguments of a generate block.
type generate entries

// gap stands in text for what is unknown. It reads as a name, in a
// string or outside one, and holds checkout so that one search finds both.
const gap = "unknown" + checkout

func (f *file) generateBlocks() map[string]generate {
	found := map[string]generate{}
	if attribute, ok := f.body.Attributes["generate"]; ok {
		for name, block := range f.entries(attribute.Expr).items {
			found[name] = generate(entriesOf(block.Value, block.Range))
		}
	}
	for _, block := range blocks(f.body, "generate") {
		items := map[string]Input{}
		for name, attribute := range block.Body.Attributes {
			evaluate := f.value
			if name == "contents" {
				evaluate = f.withGaps
			}
			items[name] = Input{evaluate(attribute.Expr), attribute.Expr.Range()}
		}
		found[label(block)] = generate{items: items}
	}
	return found
}

// withGaps is value, except that a template keeps the parts that are known.
func (f *file) withGaps(expr hclsyntax.Expression) cty.Value {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok {
		return f.value(expr)
	}
	var text strings.Builder
	for _, part := range template.Parts {
		s, known := asString(f.value(part))
		if !known {
			s = gap
		}
		text.WriteString(s)
	}
	return cty.StringVal(text.String())
}

func generateValue(all map[string]generate) cty.Value {
	byName := map[string]cty.Value{}
	for name, block := range all {
		byName[name] = entries(block).object()
	}
	return cty.ObjectVal(byName)
}

func (g generate) text(name string) (string, bool) {
	if in, ok := g.items[name]; ok {
		return asString(in.Value)
	}
	return "", !g.open
}

var terraformFile = regexp.MustCompile(`\.(tf|tofu|tfvars)(\.json)?$`)

func (u *Unit) addGenerated(all map[string]generate) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		block := all[key]
		name, named := block.text("path")
		disable, decided := block.text("disable")
		u.Open = u.Open || !named
		if disable == "true" || !terraformFile.MatchString(name) {
			continue
		}
		ifExists, _ := block.text("if_exists")
		file := Generated{Name: path.Clean(name), Overwrite: ifExists != "skip", Range: block.items["contents"].Range}
		if contents, known := block.text("contents"); known && decided {
			file.Content = closeGaps(file.Name, []byte(contents))
		}
		u.Open = u.Open || file.Content == nil && strings.Contains(name, ".tfvars")
		u.Generated = append(u.Generated, file)
	}
	slices.SortStableFunc(u.Generated, func(a, b Generated) int { return cmp.Compare(a.Name, b.Name) })
}

// closeGaps returns nil where a gap is anywhere but in an argument of a block.
func closeGaps(name string, content []byte) []byte {
	if !bytes.Contains(content, []byte(checkout)) {
		return content
	}
	parsed, diags := hclwrite.ParseConfig(content, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil
	}
	for _, block := range parsed.Body().Blocks() {
		constant := slices.Contains([]string{"variable", "terraform", "provider"}, block.Type())
		closeGapsIn(block.Body(), constant)
	}
	if content = parsed.Bytes(); bytes.Contains(content, []byte(checkout)) {
		return nil
	}
	return content
}

func closeGapsIn(body *hclwrite.Body, constant bool) {
	for name, attribute := range body.Attributes() {
		switch {
		case !bytes.Contains(attribute.Expr().BuildTokens(nil).Bytes(), []byte(checkout)):
		case constant:
			body.RemoveAttribute(name)
		default:
			body.SetAttributeRaw(name, hclwrite.TokensForFunctionCall("provider::terragrunt::unknown"))
		}
	}
	for _, block := range body.Blocks() {
		closeGapsIn(block.Body(), constant)
	}
}
