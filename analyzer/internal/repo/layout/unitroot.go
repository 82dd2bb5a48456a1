package layout

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// This file makes a root of a Terragrunt unit: its module, with its files and its inputs.

func (s *revision) unitRoot(u *unit) (*Root, []finding.Skip) {
	runs := slices.Clone(u.runs)
	for i, run := range runs {
		if len(run.Dependencies) > 0 {
			runs[i] = s.reload(run, s.withOutputs(u, run, run.Env))
		}
	}
	root, skips := s.rootOfRuns(runs)
	return root, append(skips, u.skips...)
}

// reload evaluates a run again where more is known. A source that was guessed stays.
func (s *revision) reload(r run, around terragrunt.Run) run {
	again := s.terragrunt().Load(r.Dir, around)
	if again.Source.Problem != "" && r.Source.Guessed {
		again.Source = r.Source
	}
	return run{again, r.environment}
}

func (s *revision) rootOfRuns(all []run) (*Root, []finding.Skip) {
	runs, skips := plannable(all)
	if len(runs) == 0 {
		return nil, skips
	}
	first := runs[0]
	root := &Root{Dir: first.Dir, Backend: true, Generated: map[string]hcl.Range{}, Source: first.Source.Range}
	root.failures = map[terragrunt.Failure]finding.Skip{}
	root.HasUnplanned = slices.ContainsFunc(all, func(r run) bool {
		return r.Source.Dir == first.Source.Dir && !r.Skip && !slices.ContainsFunc(runs, r.is)
	})
	for _, run := range runs {
		if !run.isGuessed() {
			maps.Copy(root.failures, run.Failures)
		}
		environment, problems := s.unitEnvironment(run)
		root.Environments, skips = append(root.Environments, environment), slices.Concat(skips, run.Unread, problems)
	}
	generated := generatedForAll(runs)
	for _, file := range generated {
		if config.IsFileName(file.Name) && !file.IsExact() && !file.IsSetup() && file.Content() == nil {
			skips = append(skips, finding.Skip{File: file.Range.Filename, Line: file.Range.Start.Line, Unchecked: true,
				Reason: "the generated " + file.Name + " is not analysed: what it declares depends on " + cmp.Or(file.Cause, "the environment")})
		}
	}
	problems, err := s.link(root, s.unitEntry(first, generated, root.Generated))
	if err == nil && len(root.Node.Module.Problems) > 0 && len(root.Generated) > 0 {
		problems, err = s.linkWithoutGenerated(root, first)
	}
	if err != nil {
		return nil, append(skips, first.skip(all, err.Error()))
	}
	module := root.Node.Module
	if len(module.Problems) > 0 && root.Node.Remote {
		return nil, append(skips, first.skip(all, module.Problems[0].File+": "+module.Problems[0].Reason))
	}
	if skips = append(skips, problems...); len(module.Problems) > 0 {
		return nil, skips
	}
	for i, run := range runs {
		root.Environments[i].receive(module, run.Vars, run.Inputs)
	}
	return root, append(skips, s.finish(root)...)
}

// newFailures names the errors in a unit's Terragrunt files that the change brings.
func (c Change) newFailures() (skips []finding.Skip) {
	for failure, skip := range c.Head.failures {
		if !c.BaseBroken && (c.Base == nil || c.Base.failures[failure].File == "") {
			skips = append(skips, skip)
		}
	}
	return skips
}

// linkWithoutGenerated is for a module with a problem, as what we made of a generate block may be what is wrong.
func (s *revision) linkWithoutGenerated(root *Root, r run) ([]finding.Skip, error) {
	problem, places := root.Node.Module.Problems[0], root.Generated
	root.Generated = nil
	problems, err := s.link(root, s.unitEntry(r, nil, nil))
	if err != nil || len(root.Node.Module.Problems) > 0 {
		return problems, err
	}
	at := cmp.Or(places[problem.File], r.Source.Range)
	return append(problems, finding.Skip{File: at.Filename, Line: at.Start.Line, Unchecked: true,
		Reason: "the files that generate writes are left out, as the module cannot be read with them: " + problem.Reason}), nil
}

func (r run) is(other run) bool { return r.Unit == other.Unit }

// skip names the run's environment where the unit has several.
func (r run) skip(all []run, reason string) finding.Skip {
	skip := finding.Skip{File: r.Source.Range.Filename, Line: r.Source.Range.Start.Line, Unit: r.Dir, Unchecked: !r.Skip}
	subject := terragrunt.Name(r.Dir)
	if len(all) > 1 {
		skip.Environment, subject = r.environment.Name, fmt.Sprintf("the environment %q of %s", r.environment.Name, subject)
	}
	skip.Reason = subject + " is not analysed: " + reason
	return skip
}

// plannable returns the runs that share one module, and names the others.
func plannable(all []run) (runs []run, skips []finding.Skip) {
	for _, run := range all {
		switch {
		case run.Problem != nil:
			skips = append(skips, *run.Problem)
		case run.Skip:
			skips = append(skips, run.skip(all, "it is set to be skipped"))
		case run.Source.Problem != "":
			skips = append(skips, run.skip(all, run.Source.Problem))
		default:
			runs = append(runs, run)
		}
	}
	if len(runs) < 2 {
		return runs, skips
	}
	// What matters most is a module that the change can edit, and then production.
	weight := func(r run) int {
		return 2*min(len(r.Source.Dir), 1) + min(strings.Count(r.environment.Name, "prod"), 1)
	}
	chosen := slices.MaxFunc(runs, func(a, b run) int { return weight(a) - weight(b) })
	return slices.DeleteFunc(runs, func(r run) bool {
		differs := r.Source.Dir != chosen.Source.Dir || r.Source.Remote != chosen.Source.Remote || r.Source.Version != chosen.Source.Version
		if differs {
			skips = append(skips, r.skip(all, fmt.Sprintf("its source is not that of %q", chosen.environment.Name)))
		} else if differs = generatesOtherBlocks(r, chosen) || generatesOtherBlocks(chosen, r); differs {
			skips = append(skips, r.skip(all, fmt.Sprintf("it generates other blocks than %q", chosen.environment.Name)))
		}
		return differs
	}), skips
}

// generatesOtherBlocks reports whether a run has generated code that it cannot share with another.
func generatesOtherBlocks(r, other run) bool {
	return slices.ContainsFunc(r.Generated, func(file terragrunt.Generated) bool {
		common := terragrunt.InCommon([]terragrunt.Generated{file}, other.Generated)
		return config.IsFileName(file.Name) && !file.IsSetup() && file.Content() != nil && (len(common) == 0 || common[0].Content() == nil)
	})
}

// generatedForAll returns the generated files with only what holds in every run, as the runs share one module.
func generatedForAll(runs []run) []terragrunt.Generated {
	files := runs[0].Generated
	for _, other := range runs[1:] {
		files = terragrunt.InCommon(files, other.Generated)
	}
	return files
}

// unitEntry lays the unit's files over its module's. It notes in places where the generated ones are written.
func (s *revision) unitEntry(r run, generated []terragrunt.Generated, places map[string]hcl.Range) config.Entry {
	entry := config.Entry{Dir: r.Dir, Source: r.Source.Remote, Version: r.Source.Version, OpenTofu: r.OpenTofu, Extras: map[string]config.Extra{}}
	if r.Source.Dir != "" {
		entry.Source = config.RelativePath(r.Dir, r.Source.Dir)
	}
	entries, _ := s.tree.ReadDir(r.FilesDir) // it was listed before
	for _, own := range entries {
		if r.Source.Dir == r.FilesDir || own.Kind == tree.Folder || !config.IsFileName(own.Name) {
			continue
		}
		if name, err := s.tree.Resolve(path.Join(r.FilesDir, own.Name)); err == nil {
			content, _ := s.tree.ReadFile(name) // the tree keeps the fault or the limit
			entry.Extras[own.Name] = config.Extra{Name: name, Content: content, Replaces: true}
		}
	}
	for _, file := range generated {
		if _, taken := entry.Extras[file.Name]; path.Base(file.Name) != file.Name || !config.IsFileName(file.Name) || taken && !file.Overwrite {
			continue
		}
		if content := file.Content(); content != nil {
			// No file that is analysed has this name, as Terragrunt's cache is not. Units that generate the same share it, and its parse.
			name := path.Join(path.Dir(file.Range.Filename), ".terragrunt-cache", file.Name)
			entry.Extras[file.Name], places[name] = config.Extra{Name: name, Content: content, Replaces: file.Overwrite}, file.Range
		}
	}
	return entry
}

// unitEnvironment gives the values from files. Those from inputs need the module's types.
func (s *revision) unitEnvironment(r run) (Environment, []finding.Skip) {
	files := map[string]*config.Values{}
	for _, dir := range []string{r.Source.Dir, r.FilesDir} {
		if dir != "" {
			maps.Copy(files, s.autoLoaded(dir))
		}
	}
	environment := r.environment
	environment.Open = r.Open
	for _, file := range r.Generated {
		if !config.IsAutoLoaded(file.Name) || files[file.Name] != nil && !file.Overwrite {
			continue
		}
		content := file.Content()
		values := config.ParseValues(file.Name, content)
		environment.Open = environment.Open || content == nil || values.Problem != nil
		for _, assignment := range values.Assignments {
			assignment.Expr = &hclsyntax.LiteralValueExpr{Val: assignment.Value, SrcRange: file.Range}
		}
		files[file.Name] = &config.Values{Assignments: values.Assignments}
	}
	environment.VarFiles = slices.Concat(r.VarFiles, environment.VarFiles)
	skips := s.loadValues(&environment, files)
	environment.Guessed = environment.Guessed || r.Source.Guessed
	return environment, skips
}
