package settings

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	goversion "github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
)

// maxAlternatives bounds the "{a,b}" groups in a pattern, as each multiplies the work of a match.
const maxAlternatives = 4

// parser carries on after a mistake, so that one run names them all.
type parser struct {
	settings *Settings
	skips    []finding.Skip
	// dir is where patterns start.
	dir string
}

func parse(file File, dir string) (*Settings, []finding.Skip) {
	body, problem := syntax.Parse(file.Name, file.Content)
	if problem != nil {
		return Default(), []finding.Skip{*problem}
	}
	p := parser{settings: Default(), dir: dir}
	blocks := p.check(body, []string{"fail_on", "fail_on_incomplete", "exclude", "share_with", "published_as"}, []string{"rule", "root"})
	p.settings.Dir = dir
	if level := p.choice(body, "fail_on", "failure", "warning", "notice", "never"); level != "" {
		p.settings.FailOn = finding.Level(level)
	}
	p.settings.FailOnIncomplete = p.value(body, "fail_on_incomplete", cty.Bool, "true or false").RawEquals(cty.True)
	for _, text := range p.list(body, "exclude") {
		if pattern, ok := p.pattern(text, body.Attributes["exclude"].SrcRange); ok {
			p.settings.exclude = append(p.settings.exclude, pattern)
		}
	}
	p.sharing(body)
	for _, block := range blocks {
		if block.Type == "rule" {
			p.rule(block)
		} else {
			p.root(block)
		}
	}
	slices.SortStableFunc(p.skips, func(a, b finding.Skip) int { return a.Line - b.Line })
	return p.settings, p.skips
}

func (p *parser) rule(block *hclsyntax.Block) {
	rule := block.Labels[0]
	if rule == finding.ForcedReplacement {
		p.check(block.Body, []string{"enabled", "level", "types"}, nil)
		p.dataTypes(block.Body)
	} else {
		p.check(block.Body, []string{"enabled", "level"}, nil)
	}
	if !slices.Contains(finding.Rules(), rule) {
		p.fail(block.DefRange(), "%s", unknown("rule", rule, finding.Rules()))
		return
	}
	if enabled := p.value(block.Body, "enabled", cty.Bool, "true or false"); !enabled.IsNull() {
		p.settings.disabled = slices.DeleteFunc(p.settings.disabled, func(id string) bool { return id == rule })
		if enabled.False() {
			p.settings.disabled = append(p.settings.disabled, rule)
		}
	}
	if level := p.choice(block.Body, "level", "failure", "warning", "notice"); level != "" {
		p.settings.levels[rule] = finding.Level(level)
	}
}

var typePattern = regexp.MustCompile(`^[\w-]+\*?$|^\*$`)

func (p *parser) dataTypes(body *hclsyntax.Body) {
	for _, pattern := range p.list(body, "types") {
		if typePattern.MatchString(pattern) {
			p.settings.DataTypes = append(p.settings.DataTypes, pattern)
		} else {
			p.fail(body.Attributes["types"].SrcRange, "%q is neither a resource type nor the start of one followed by \"*\"", pattern)
		}
	}
}

func (p *parser) root(block *hclsyntax.Block) {
	environments := p.check(block.Body, []string{"engine", "version", "env", "inputs"}, []string{"environment"})
	root := Root{Engine: p.choice(block.Body, "engine", "terraform", "opentofu"), Version: p.text(block.Body, "version"), Supplied: p.supplied(block.Body)}
	if _, err := goversion.NewVersion(root.Version); err != nil && root.Version != "" {
		p.fail(block.Body.Attributes["version"].SrcRange, "version must be one version, such as \"1.11.5\", and not %q", root.Version)
		root.Version = ""
	}
	for _, nested := range environments {
		name, at := nested.Labels[0], nested.DefRange()
		p.check(nested.Body, []string{"var_files", "workspace", "env", "inputs"}, nil)
		if slices.ContainsFunc(root.Environments, func(e Environment) bool { return e.Name == name }) {
			p.fail(at, "the environment %q is declared twice", name)
			continue
		}
		root.Environments = append(root.Environments, Environment{
			Name: name, VarFiles: p.list(nested.Body, "var_files"), Workspace: p.text(nested.Body, "workspace"),
			Supplied: p.supplied(nested.Body), File: at.Filename, Line: at.Start.Line,
		})
	}
	if pattern, ok := p.pattern(block.Labels[0], block.DefRange()); ok {
		p.settings.roots = append(p.settings.roots, rootBlock{pattern, root})
	}
}

// check reports what does not belong in a body, and returns the blocks that do.
func (p *parser) check(body *hclsyntax.Body, arguments, blockTypes []string) []*hclsyntax.Block {
	valid := slices.Concat(arguments, blockTypes)
	for _, attribute := range config.InOrder(body.Attributes) {
		if name := attribute.Name; slices.Contains(blockTypes, name) {
			p.fail(attribute.NameRange, "%s is a block: write %s \"NAME\" { ... }", name, name)
		} else if !slices.Contains(arguments, name) {
			p.fail(attribute.NameRange, "%s", unknown("setting", name, valid))
		}
	}
	var blocks []*hclsyntax.Block
	for _, block := range body.Blocks {
		switch {
		case slices.Contains(arguments, block.Type):
			p.fail(block.TypeRange, "%s is an argument: write %s = ...", block.Type, block.Type)
		case !slices.Contains(blockTypes, block.Type):
			p.fail(block.TypeRange, "%s", unknown("setting", block.Type, valid))
		case len(block.Labels) != 1:
			p.fail(block.TypeRange, "%s takes one name: write %s \"NAME\" { ... }", block.Type, block.Type)
		default:
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// value is null for an argument that is missing or wrong.
func (p *parser) value(body *hclsyntax.Body, name string, want cty.Type, described string) cty.Value {
	attribute := body.Attributes[name]
	if attribute == nil {
		return cty.NullVal(want)
	}
	value, diagnostics := syntax.Evaluate(attribute.Expr, nil)
	value, err := convert.Convert(value, want)
	if diagnostics.HasErrors() || err != nil || !value.IsWhollyKnown() {
		p.fail(attribute.SrcRange, "%s must be %s", name, described)
		return cty.NullVal(want)
	}
	return value
}

func (p *parser) text(body *hclsyntax.Body, name string) string {
	if value := p.value(body, name, cty.String, "a string in quotes"); !value.IsNull() {
		return value.AsString()
	}
	return ""
}

func (p *parser) list(body *hclsyntax.Body, name string) []string {
	value := p.value(body, name, cty.List(cty.String), "a list of strings")
	if value.IsNull() {
		return nil
	}
	var texts []string
	for _, item := range value.AsValueSlice() {
		if !item.IsNull() {
			texts = append(texts, item.AsString())
		}
	}
	return texts
}

func (p *parser) choice(body *hclsyntax.Body, name string, valid ...string) string {
	text := p.text(body, name)
	if text != "" && !slices.Contains(valid, text) {
		p.fail(body.Attributes[name].SrcRange, "%s", unknown("value of "+name, text, valid))
		return ""
	}
	return text
}

func (p *parser) pattern(text string, at hcl.Range) (string, bool) {
	pattern := path.Clean(strings.TrimLeft(text, "/"))
	switch {
	case text == "" || !doublestar.ValidatePattern(pattern):
		p.fail(at, "%q is not a valid pattern", text)
	case strings.Count(pattern, "{") > maxAlternatives:
		p.fail(at, "%q is past the limit of %d groups in braces", text, maxAlternatives)
		p.skips[len(p.skips)-1].PastLimit = true
	default:
		return path.Join(literal.Replace(p.dir), pattern), true
	}
	return "", false
}

func (p *parser) fail(at hcl.Range, format string, args ...any) {
	p.skips = append(p.skips, finding.Skip{File: at.Filename, Line: at.Start.Line, Reason: fmt.Sprintf(format, args...), Blocking: true})
}
