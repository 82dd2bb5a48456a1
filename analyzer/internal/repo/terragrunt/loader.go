package terragrunt

import (
	"errors"
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/model/config"
)

// checkout stands for the folder that the tree is checked out in, which we do
// not know. It is digits so that it shows through lower, upper and replace.
const checkout = "80917465302817"

// absolute is what Terragrunt's path functions give for a name in the tree.
func absolute(name string) string { return path.Join("/", checkout, name) }

// locate gives the name in the tree of a path as written in dir.
func locate(dir, written string) (string, bool) {
	if rest, ok := strings.CutPrefix(written, absolute(".")); ok && (rest == "" || rest[0] == '/') {
		return funcs.Resolve(".", "."+rest)
	}
	return funcs.Resolve(dir, written)
}

// loader is the tree as one unit reads it.
type loader struct {
	tree         *tree.Tree
	unitDir      string
	read, listed map[string]bool
	// configs has what read_terragrunt_config gave for each file.
	configs map[string]cty.Value
}

func newLoader(files *tree.Tree, unitDir string) *loader {
	return &loader{files, unitDir, map[string]bool{}, map[string]bool{}, map[string]cty.Value{}}
}

func (l *loader) ReadFile(name string) ([]byte, error) {
	l.read[name] = true
	return l.tree.ReadFile(name)
}

func (l *loader) Files(dir string) ([]string, error) {
	l.listed[dir] = true
	return l.tree.Files(dir)
}

func (l *loader) exists(name string) bool {
	l.read[name] = true
	return l.tree.Exists(name)
}

func (l *loader) tfvars(name string) (map[string]cty.Value, error) {
	content, err := l.ReadFile(name)
	if err != nil {
		return nil, err
	}
	parsed := config.ParseValues(name, content)
	if parsed.Problem != nil {
		return nil, errors.New(parsed.Problem.Reason)
	}
	values := make(map[string]cty.Value, len(parsed.Assignments))
	for _, assignment := range parsed.Assignments {
		values[assignment.Name] = assignment.Value
	}
	return values, nil
}

var errJSON = errors.New("a Terragrunt file in JSON is not analysed")

// open parses a file for which get_terragrunt_dir is dir. child is the file
// that includes it, if any.
func (l *loader) open(name, dir string, child *file) (*file, error) {
	content, err := l.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if path.Ext(name) == ".json" {
		return nil, errJSON
	}
	parsed, diags := hclsyntax.ParseConfig(content, name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return newFile(l, name, dir, parsed.Body.(*hclsyntax.Body), child), nil
}
