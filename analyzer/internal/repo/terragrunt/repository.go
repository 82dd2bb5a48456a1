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
	stacks  []string
	// components has the units and stacks that stacks generate, by folder, and
	// sources the folders that they are copies of.
	components map[string]*component
	sources    map[string]bool
	// members has the folder of each, by its stack's folder and its name.
	members map[[2]string]string
	// stackReads has the files that decide those.
	stackReads map[string]bool

	bodies   memo.Map[string, parsed]
	varFiles memo.Map[string, varFile]
}

// Open generates, in memory, the stacks in these folders that no other stack uses.
func Open(files *tree.Tree, configs *config.Loader, stackDirs []string) *Repository {
	r := &Repository{tree: files, configs: configs, memo: &eval.Memo{}, stacks: stackDirs}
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
		members: r.members, stackReads: r.stackReads,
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

// inTree returns the name in the tree of what may lie in a generated folder.
func (r *Repository) inTree(name string) string {
	for dir := name; len(r.components) > 0 && dir != "."; dir = path.Dir(dir) {
		if c := r.components[dir]; c != nil && c.source != "" {
			if original := path.Join(c.source, strings.TrimPrefix(name, dir)); r.tree.Exists(original) || !r.tree.Exists(name) {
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
		content, err := r.tree.ReadFile(name)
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
		file := r.configs.Values(r.tree, name)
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
			values.items[assignment.Name] = Input{v, at}
		}
		return varFile{values.items, asJSON(values.object(), values.at)}
	})
}
