package layout

import (
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/repo/terragrunt"
)

// folders is what the names in a tree show. Each list is sorted.
type folders struct {
	moduleDirs, tofuDirs, unitFileDirs, stackDirs, varFiles, links []string
	// hasCheckout is set where a folder is the top of a repository, or of another copy of this one.
	hasCheckout bool
}

// listFolders enters wanted even if it is hidden.
func listFolders(t *tree.Tree, wanted string) folders {
	var f folders
	if f.visit(t, "."); slices.ContainsFunc(segments(wanted), isHidden) {
		f.visit(t, wanted)
	}
	for _, names := range f.lists() {
		*names = slices.Compact(slices.Sorted(slices.Values(*names)))
	}
	return f
}

func (f *folders) lists() []*[]string {
	return []*[]string{&f.moduleDirs, &f.tofuDirs, &f.unitFileDirs, &f.stackDirs, &f.varFiles, &f.links}
}

// visit enters no link: what it leads to is found under its own name.
func (f *folders) visit(t *tree.Tree, dir string) {
	entries, _ := t.ReadDir(dir) // the tree keeps the fault or the limit
	isModule := false
	for _, entry := range entries {
		f.hasCheckout = f.hasCheckout || entry.Name == ".git"
		switch {
		case entry.Kind == tree.Folder && !isHidden(entry.Name):
			f.visit(t, path.Join(dir, entry.Name))
		case entry.Kind == tree.Folder:
			f.visitHidden(t, path.Join(dir, entry.Name))
		case config.IsFileName(entry.Name):
			isModule = true
			if config.IsTofuFileName(entry.Name) {
				f.tofuDirs = append(f.tofuDirs, dir)
			}
		case entry.Name == terragrunt.FileName || entry.Name == terragrunt.FileName+".json":
			f.unitFileDirs = append(f.unitFileDirs, dir)
		case entry.Name == terragrunt.StackFileName:
			f.stackDirs = append(f.stackDirs, dir)
		case isVarFile(entry.Name) && !isHidden(entry.Name):
			f.varFiles = append(f.varFiles, path.Join(dir, entry.Name))
		}
		if entry.Kind == tree.Link {
			f.links = append(f.links, path.Join(dir, entry.Name))
		}
	}
	if isModule {
		f.moduleDirs = append(f.moduleDirs, dir)
	}
}

// Hidden folders with these names, or these words in them, hold copies of code: those of a tool, or ones that are put aside.
var (
	toolFolders = strings.Fields("node_modules .git .terraform .terraform.d .terragrunt-stack .external_modules .infracost .venv .direnv")
	asideWords  = strings.Fields("cache history worktrees tmp temp build dist archive archived disabled deprecated trash")
)

// visitHidden lists a hidden folder only if something in it is deployed, as in .infra.
// Code there with no state of its own may be snippets that a script copies elsewhere.
func (f *folders) visitHidden(t *tree.Tree, dir string) {
	name := path.Base(dir)
	if slices.Contains(toolFolders, name) || hasWord(name, slices.Concat(asideWords, backupWords, sampleWords, inertFolders)) {
		return
	}
	var within folders
	within.visit(t, dir)
	isDeployed := func(dir string) bool { return mayHaveBackend(t, dir) }
	if len(within.unitFileDirs)+len(within.stackDirs) == 0 && !slices.ContainsFunc(within.moduleDirs, isDeployed) || within.hasCheckout {
		return
	}
	for i, names := range f.lists() {
		*names = append(*names, *within.lists()[i]...)
	}
}

func mayHaveBackend(t *tree.Tree, dir string) bool {
	var outline config.Outline
	entries, _ := t.ReadDir(dir) // it was listed before
	for _, entry := range entries {
		if entry.Kind != tree.Folder && config.IsFileName(entry.Name) {
			content, _ := t.ReadFile(path.Join(dir, entry.Name)) // the tree keeps the fault or the limit
			outline.Add(entry.Name, content)
		}
	}
	return outline.HasBackend
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

func isVarFile(name string) bool {
	return strings.HasSuffix(name, ".tfvars") || strings.HasSuffix(name, ".tfvars.json")
}

var exampleFolders = []string{"examples", "example", "_examples", "_example", "test", "tests", "wrappers"}

// IsExamplePath reports whether a file or folder belongs to an example or a test.
func IsExamplePath(dir string) bool {
	return slices.ContainsFunc(segments(dir), func(name string) bool { return slices.Contains(exampleFolders, name) })
}

func isTemplatePath(name string) bool {
	return strings.Contains(name, "{{")
}

func segments(name string) []string {
	if name == "." {
		return nil
	}
	return strings.Split(name, "/")
}

// upward yields dir and each folder above it.
func upward(dir string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}
