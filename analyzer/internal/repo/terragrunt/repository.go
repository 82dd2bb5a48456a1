package terragrunt

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/value"
	"tfsteady/analyzer/internal/model/config"
)

// Repository is a tree as it is once its stacks are generated. It is safe for concurrent use.
type Repository struct {
	tree    *tree.Tree
	configs *config.Loader
	memo    *eval.Memo
	stacks  Stacks
	// components has the units and stacks that stacks generate, by folder, and
	// sources the folders that they are copies of.
	components map[string]*component
	sources    map[string]bool
	// members has the folder of each, by its stack's folder and its name.
	members map[[2]string]string
	// stackReads has the files that decide those.
	stackReads map[string]bool
	// packages has the other repositories that they come from, by their folder in packagesFolder.
	packages map[string]*remotePackage

	// generated has the Content of each generated file, by its name and text.
	generated *memo.Map[[2]string, []byte]
	bodies    memo.Map[string, parsed]
	varFiles  memo.Map[string, varFile]
}

// Stacks has, for each folder with a stack's file, the environment variables that are known there.
type Stacks map[string]map[string]string

// Open generates, in memory, the stacks that no other stack uses.
func Open(files *tree.Tree, configs *config.Loader, stacks Stacks) *Repository {
	r := &Repository{
		tree: files, configs: configs, memo: &eval.Memo{}, stacks: stacks, packages: map[string]*remotePackage{}, generated: new(memo.Map[[2]string, []byte]),
	}
	r.generateStacks()
	return r
}

// Over returns the repository of a tree in which files have been edited.
func (r *Repository) Over(edited *tree.Tree) *Repository {
	for name := range r.stackReads {
		before, _ := r.tree.ReadFile(name)
		if after, _ := edited.ReadFile(name); !slices.Equal(before, after) {
			return Open(edited, r.configs, r.stacks)
		}
	}
	return &Repository{
		tree: edited, configs: r.configs, memo: r.memo, stacks: r.stacks, components: r.components, sources: r.sources,
		members: r.members, stackReads: r.stackReads, packages: r.packages, generated: r.generated,
	}
}

// UnitDirs returns, sorted, the folders of the units that stacks generate, and of what they fail to.
func (r *Repository) UnitDirs() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r.components)), func(dir string) bool {
		return r.components[dir].isStack() && r.components[dir].problem == nil
	})
}

// IsSource reports whether a stack copies the unit in a folder. It is then not run where it lies.
func (r *Repository) IsSource(dir string) bool { return r.sources[dir] }

// StackOf returns the folder of the outermost stack that generates a unit, or "".
func (r *Repository) StackOf(dir string) (stack string) {
	for c := r.components[dir]; c != nil; c = r.components[c.stackDir] {
		stack = c.stackDir
	}
	return stack
}

// inTree returns the name in the tree of what may lie in a generated folder.
func (r *Repository) inTree(name string) string {
	for dir := name; len(r.components) > 0 && dir != "."; dir = path.Dir(dir) {
		if c := r.components[dir]; c != nil && c.source != "" {
			if original := path.Join(c.source, strings.TrimPrefix(name, dir)); r.holds(original) || !r.tree.Exists(name) {
				return original
			}
		}
	}
	return name
}

// parsed has neither a body nor a problem for a file that is missing.
type parsed struct {
	body    *hclsyntax.Body
	problem *finding.Skip
}

func (r *Repository) parse(name string) parsed {
	return r.bodies.Get(name, func() parsed {
		content, err := r.content(name)
		switch {
		case errors.Is(err, fs.ErrNotExist) || config.IsEncrypted(content):
			return parsed{}
		case err != nil:
			return parsed{problem: &finding.Skip{File: name, Line: 1, Reason: "cannot be read: " + err.Error(), Unchecked: true}}
		case path.Ext(name) == ".json":
			return parsed{problem: &finding.Skip{File: name, Line: 1, Reason: "a Terragrunt file in JSON is not analysed", Unchecked: true}}
		}
		body, problem := r.configs.Body(name, content)
		return parsed{body, problem}
	})
}

// varFile is a tfvars file: its values, and what read_tfvars_file makes of them. Both are nil where it cannot be read.
type varFile struct {
	values map[string]Input
	json   *value.Value
}

func (r *Repository) varFile(name string) varFile {
	return r.varFiles.Get(name, func() varFile {
		file := r.configs.Values(r.find(name))
		if file.Problem != nil {
			return varFile{}
		}
		values := entries{items: map[string]Input{}}
		for _, assignment := range file.Assignments {
			at := assignment.Expr.Range()
			v := missingFile(name, at, value.StringOf(assignment.Name))
			if assignment.Problem == nil {
				v = value.Constant(assignment.Value)
			}
			at.Filename = name
			values.items[assignment.Name] = Input{v, at}
		}
		return varFile{values.items, asJSON(values.object(), values.at)}
	})
}
