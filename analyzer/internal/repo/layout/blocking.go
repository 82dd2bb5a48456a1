package layout

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/model/config"
)

// This file decides what code that cannot be read does to the verdict. Such code
// has no parts to compare, so what counts is whether the change touches its files.

// inertFolders hold files that are copied elsewhere, or fed to a test, before anybody plans them.
var inertFolders = strings.Fields("template templates skeleton skeletons scaffold scaffolds boilerplate .boilerplate snippets " +
	"docs doc testdata fixtures __fixtures__ backup backups")

func isInert(dir string) bool {
	return slices.ContainsFunc(segments(dir), func(name string) bool { return slices.Contains(inertFolders, name) })
}

// placeholder matches what is replaced in a file before plan: by Jinja, Go
// templates, ERB, envsubst, Azure DevOps and Octopus.
var placeholder = regexp.MustCompile(`\{\{[^{}\n]+\}\}|\{%.*%\}|<%.*%>|\$\{[A-Z][A-Z0-9_]*\}|#\{[\w.]+\}|\b__[A-Za-z][\w.-]*__\b`)

// isTemplate does not let a placeholder in some string excuse a syntax error on another line.
func isTemplate(source []byte, problem finding.Skip) bool {
	lines := bytes.Split(source, []byte("\n"))
	return problem.Line > 0 && problem.Line <= len(lines) && placeholder.Match(lines[problem.Line-1])
}

// mayNeverBePlanned tells a mistake in a root's own folder that may be a template or a fixture.
func (s *revision) mayNeverBePlanned(dir string, skip finding.Skip) bool {
	if path.Dir(skip.File) != dir || s.settings.Root(dir).Declared || skip.PastLimit {
		return false
	}
	source, _ := s.tree.ReadFile(skip.File) // the skip names what cannot be read
	return isInert(config.RelativePath(s.dir(), dir)) || skip.Syntax && isTemplate(source, skip)
}

// weigh returns a root's skips as they count where there is no base.
func (s *revision) weigh(dir string, skips []finding.Skip) []finding.Skip {
	for i, skip := range skips {
		skips[i].Blocking, skips[i].Unchecked = skip.Blocking && !s.mayNeverBePlanned(dir, skip), false
	}
	return skips
}

// weigh returns the skips of a root that the change reaches, as they count for the
// change. What it breaks blocks. What it edits, and base could not read either, is unchecked.
func (r *reach) weigh(dir string, root *Root, skips []finding.Skip) []finding.Skip {
	if !slices.ContainsFunc(skips, func(skip finding.Skip) bool { return skip.Blocking || skip.Unchecked }) {
		return skips
	}
	existed := holds(r.before.moduleDirs, dir) || r.before.isUnit(dir)
	var old []finding.Skip
	if existed {
		_, old = r.before.root(dir)
		old = slices.DeleteFunc(old, func(skip finding.Skip) bool { return !skip.Blocking })
	}
	for i, skip := range skips {
		if !skip.Blocking && !skip.Unchecked {
			continue
		}
		excused := r.wasBroken(skip, old) || !existed && r.after.mayNeverBePlanned(dir, skip)
		skips[i].Blocking = skip.Blocking && (skip.PastLimit || !excused)
		skips[i].Unchecked = !skips[i].Blocking && r.touches(dir, root, skip)
	}
	return skips
}

// touches reports whether the change touches what a skip of a root is about. A unit's file
// also says how its state is kept, and a stack's has other units, so there the results count.
func (r *reach) touches(dir string, root *Root, skip finding.Skip) bool {
	u := r.after.unit(dir)
	if u == nil || path.Ext(skip.File) != ".hcl" {
		return r.touchesCodeAt(skip.File) || root == nil && r.touchesRoot(dir)
	}
	was := r.before.unit(dir)
	if was == nil {
		return true
	}
	for _, one := range u.runs {
		if len(u.runs) > 1 && skip.Unit == dir && skip.Environment == one.environment.Name {
			return r.touchesRun(was, one) || r.code[one.FilesDir]
		}
		for _, file := range one.Generated {
			if file.Range.Filename == skip.File && file.Range.Start.Line == skip.Line {
				return !slices.ContainsFunc(was.runs, func(old run) bool { return slices.ContainsFunc(old.Generated, file.Same) })
			}
		}
	}
	return (root == nil || r.paths.Has(skip.File)) && r.touchesRoot(dir)
}

// touchesRun reports whether the change touches what a unit, which base has as was, hands to Terraform in one environment.
func (r *reach) touchesRun(was *unit, now run) bool {
	isSame := func(old run) bool { return old.environment.Name == now.environment.Name && old.Same(now.Unit) }
	return r.inputs[now.FilesDir] || r.hasAny(now.VarFiles) || now.Source.Dir != "" && r.modules[r.after.callee(".", now.Source.Dir)] ||
		r.hasAny(now.Read) && !slices.ContainsFunc(was.runs, isSame)
}

// wasBroken reports whether the change is not to blame for a problem, given those that the root had in base.
func (r *reach) wasBroken(problem finding.Skip, old []finding.Skip) bool {
	// A syntax error in a file that parsed is new, whatever else was wrong.
	breaksFile := problem.Syntax && r.paths.Has(problem.File) && r.before.tree.Exists(problem.File)
	return r.wasMoved(problem) || slices.ContainsFunc(old, func(was finding.Skip) bool {
		if isVarFile(problem.File) && !was.Syntax { // each value stands alone
			return was.File == problem.File && was.Reason == problem.Reason
		}
		if breaksFile || isVarFile(problem.File) {
			return was.File == problem.File && (was.Syntax || was.Reason == problem.Reason)
		}
		return path.Dir(was.File) == path.Dir(problem.File) && !isVarFile(was.File)
	})
}

// wasMoved reports whether base could not read the same file in a folder that is gone.
func (r *reach) wasMoved(problem finding.Skip) bool {
	content, _ := r.after.tree.ReadFile(problem.File)
	return slices.ContainsFunc(r.vanished, func(dir string) bool {
		name := path.Join(dir, path.Base(problem.File))
		was, err := r.before.tree.ReadFile(name)
		return err == nil && bytes.Equal(was, content) && config.IsFileName(path.Base(name)) &&
			slices.ContainsFunc(r.before.module(dir).Problems, func(skip finding.Skip) bool { return skip.File == name })
	})
}

// touchesCodeAt reports whether the change touches a file, or the module that it belongs to.
func (r *reach) touchesCodeAt(file string) bool {
	return r.paths.Has(file) || config.IsFileName(path.Base(file)) && r.code[path.Dir(file)]
}

// touchesRoot reports whether the change touches a root's own code or inputs.
func (r *reach) touchesRoot(dir string) bool {
	if u := r.after.unit(dir); u != nil {
		was := r.before.unit(dir)
		if was == nil || r.code[u.runs[0].FilesDir] || slices.ContainsFunc(u.runs, func(now run) bool { return r.touchesRun(was, now) }) {
			return true
		}
	}
	return r.code[dir] || r.inputs[dir] || r.affectsInputs(dir)
}

// tidy sorts skips and makes one of each. A mistake in an excluded file or in a
// project template is still named, and changes no verdict.
func (s *revision) tidy(skips []finding.Skip) []finding.Skip {
	slices.SortStableFunc(skips, func(a, b finding.Skip) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Reason, b.Reason))
	})
	var distinct []finding.Skip
	for _, skip := range skips {
		if n := len(distinct) - 1; n >= 0 && distinct[n].File == skip.File && distinct[n].Line == skip.Line && distinct[n].Reason == skip.Reason {
			skip.Blocking, skip.Unchecked = skip.Blocking || distinct[n].Blocking, skip.Unchecked || distinct[n].Unchecked
			distinct = distinct[:n]
		}
		counts := !s.settings.Excludes(skip.File) && !isTemplatePath(skip.File)
		skip.Blocking, skip.Unchecked = skip.Blocking && counts, skip.Unchecked && counts && !skip.Blocking
		distinct = append(distinct, skip)
	}
	return distinct
}
