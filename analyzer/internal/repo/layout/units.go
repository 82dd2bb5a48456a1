package layout

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// units are the Terragrunt units of a tree: the files that no other includes.
type units struct {
	byDir map[string]*unit
	// used has the folders that are the module of a unit which is analysed.
	used map[string]bool
	// read has the files that units read, and do not plan where they lie.
	read map[string]bool
}

// unit has either a Unit or the reason why there is none.
type unit struct {
	*terragrunt.Unit
	file    string
	problem finding.Skip
}

func (s *survey) loadUnits() *units {
	loaded := make([]*unit, len(s.unitDirs))
	s.inParallel(len(loaded), func(i int) { loaded[i] = s.loadUnit(s.unitDirs[i]) })
	found := &units{byDir: map[string]*unit{}, used: map[string]bool{}, read: map[string]bool{}}
	included, hasUnitBelow := map[string]bool{}, map[string]bool{}
	for i, u := range loaded {
		if u.Unit != nil {
			for _, name := range u.Includes {
				included[name] = true
			}
			for _, name := range u.Read {
				found.read[name] = true
			}
		}
		for dir := range upward(s.unitDirs[i]) {
			hasUnitBelow[dir] = hasUnitBelow[dir] || dir != s.unitDirs[i]
		}
	}
	for i, u := range loaded {
		dir := s.unitDirs[i]
		isParent := u.Unit != nil && u.Source.Dir == dir && !holds(s.moduleDirs, dir) && hasUnitBelow[dir]
		if included[u.file] || isParent {
			continue
		}
		found.byDir[dir] = u
		if u.Unit != nil && u.Source.Dir != "" && !u.Skip && !s.settings.Excludes(dir) && s.counts(dir, u.Source.Dir) && (!isExample(dir) || isExample(u.Source.Dir)) {
			found.used[s.callee(".", u.Source.Dir)] = true
		}
	}
	return found
}

func (s *survey) loadUnit(dir string) *unit {
	u := &unit{file: path.Join(dir, terragrunt.FileName)}
	if !s.tree.Exists(u.file) && s.tree.Exists(u.file+".json") {
		u.file += ".json"
	}
	var err error
	if u.Unit, err = terragrunt.Load(s.tree, u.file); err == nil {
		return u
	}
	u.problem = finding.Skip{File: u.file, Line: 1, Reason: "the Terragrunt unit " + dir + " is not analysed: " + err.Error(), Unchecked: true}
	if diagnostics, ok := errors.AsType[hcl.Diagnostics](err); ok {
		u.problem = *syntax.Problem(u.file, diagnostics)
	}
	return u
}

// judge reports whether a module is analysed through units.
func (u *units) judge(dir string) bool { return u.used[dir] }

// holdsSnippets tells a folder of code that units read for `generate`. Files that
// they do not read may be alternatives, unless they declare something to plan.
func (s *survey) holdsSnippets(dir string) bool {
	read := s.units().read
	entries, _ := s.tree.ReadDir(dir) // it was listed before
	if !slices.ContainsFunc(entries, func(e tree.Entry) bool { return config.IsFileName(e.Name) && read[path.Join(dir, e.Name)] }) {
		return false
	}
	module := s.module(dir)
	return module == nil || !slices.ContainsFunc(module.Blocks, func(b *config.Block) bool {
		return (b.Kind == config.Managed || b.Kind == config.Call) && !read[b.Header.Filename]
	})
}

func (u *units) sourceDirs() []string { return slices.Collect(maps.Keys(u.used)) }

func (s *survey) unitRoot(dir string, u *unit) (*Root, []finding.Skip) {
	if u.Unit == nil {
		return nil, []finding.Skip{u.problem}
	}
	skip := func(reason string) (*Root, []finding.Skip) {
		at := u.Source.Range
		return nil, []finding.Skip{{
			File: at.Filename, Line: at.Start.Line, Reason: "the Terragrunt unit " + dir + " is not analysed: " + reason, Unchecked: !u.Skip,
		}}
	}
	switch {
	case u.Skip:
		return skip("it is set to be skipped")
	case u.Source.Problem != "":
		return skip(u.Source.Problem)
	}
	environments, skips := s.unitEnvironments(u)
	root := &Root{Dir: dir, Backend: true, Environments: environments, Generated: map[string]hcl.Range{}}
	problems, err := s.link(root, s.unitEntry(u, root.Generated))
	if err == nil && len(root.Node.Module.Problems) > 0 && len(root.Generated) > 0 {
		// What we made of a generate block may be what is wrong.
		root.Generated = nil
		problems, err = s.link(root, s.unitEntry(u, nil))
	}
	if err != nil {
		return skip(err.Error())
	}
	module := root.Node.Module
	if len(module.Problems) > 0 && root.Node.Remote {
		return skip(module.Problems[0].File + ": " + module.Problems[0].Reason)
	}
	if skips = append(skips, problems...); len(module.Problems) > 0 {
		return nil, skips
	}
	for _, environment := range root.Environments {
		receiveInputs(environment, u.Unit, module)
	}
	return root, append(skips, s.finish(root)...)
}

// unitEntry lays the unit's files over its module's. It notes generated ones
// in generated, and leaves them out if that is nil.
func (s *survey) unitEntry(u *unit, generated map[string]hcl.Range) config.Entry {
	entry := config.Entry{Dir: u.Dir, Source: u.Source.Remote, Version: u.Source.Version, Extras: map[string]config.Extra{}}
	if u.Source.Dir != "" {
		entry.Source = config.RelativePath(u.Dir, u.Source.Dir)
	}
	entries, _ := s.tree.ReadDir(u.Dir) // it was listed before
	for _, own := range entries {
		if u.Source.Dir == u.Dir || own.Kind == tree.Folder || !config.IsFileName(own.Name) {
			continue
		}
		if name, err := s.tree.Resolve(path.Join(u.Dir, own.Name)); err == nil {
			content, _ := s.tree.ReadFile(name) // the tree keeps the fault or the limit
			entry.Extras[own.Name] = config.Extra{Name: name, Content: content, Replaces: true}
		}
	}
	for _, file := range u.Generated {
		_, taken := entry.Extras[file.Name]
		if generated == nil || file.Content == nil || path.Base(file.Name) != file.Name || !config.IsFileName(file.Name) || taken && !file.Overwrite {
			continue
		}
		name := generatedName(u, file)
		entry.Extras[file.Name], generated[name] = config.Extra{Name: name, Content: file.Content, Replaces: file.Overwrite}, file.Range
	}
	return entry
}

// generatedName cannot be that of a file which is analysed, as hidden folders are not.
func generatedName(u *unit, file terragrunt.Generated) string {
	return path.Join(u.Dir, ".terragrunt-cache", file.Name)
}

// unitEnvironments gives the values from files. Those from inputs need the module's types.
func (s *survey) unitEnvironments(u *unit) ([]Environment, []finding.Skip) {
	files := map[string]*config.Values{}
	for _, dir := range []string{u.Source.Dir, u.Dir} {
		if dir != "" {
			maps.Copy(files, s.autoLoaded(dir))
		}
	}
	open := u.Open
	for _, file := range u.Generated {
		if !isAutoLoaded(file.Name) || files[file.Name] != nil && !file.Overwrite {
			continue
		}
		values := config.ParseValues(file.Name, file.Content)
		open = open || file.Content == nil || values.Problem != nil
		for _, assignment := range values.Assignments {
			assignment.Expr = &hclsyntax.LiteralValueExpr{Val: assignment.Value, SrcRange: file.Range}
		}
		files[file.Name] = &config.Values{Assignments: values.Assignments}
	}
	environments, skips := s.environments(u.Dir, files, u.VarFiles...)
	for i := range environments {
		environments[i].Open = environments[i].Open || open
		environments[i].Guessed = environments[i].Guessed || u.Source.Guessed
	}
	return environments, skips
}

func receiveInputs(environment Environment, u *terragrunt.Unit, module *config.Module) {
	for _, block := range module.Blocks {
		if block.Kind != config.Variable {
			continue
		}
		input, given := u.Vars[block.Name]
		if _, inFile := environment.Values[block.Name]; !given && !inFile {
			input, given = u.Inputs[block.Name]
		}
		declared := cty.NilType
		if block.Input.Typed {
			declared = block.Input.Type
		}
		if given {
			environment.Values[block.Name] = Value{Value: input.Received(declared), Range: input.Range}
		}
	}
}
