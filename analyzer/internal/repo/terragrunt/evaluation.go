package terragrunt

import (
	"errors"
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/lang/value"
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

// evaluation is the repository as one run of one unit reads it.
type evaluation struct {
	*Repository
	unitDir string
	run     Run
	budget  *budget.Budget

	read, listed, dependencies map[string]bool
	// namesFiles has the environment variables that keep a file or a source from being known, with their defaults.
	namesFiles map[string]*value.Value
	// files has those that are not included, by name and folder, and results what read_terragrunt_config gave.
	files   map[[2]string]*file
	results map[string]*value.Value

	failures map[Failure]finding.Skip
}

func (r *Repository) evaluate(unitDir string, run Run) *evaluation {
	return &evaluation{
		Repository: r, unitDir: unitDir, run: run, budget: r.configs.Budgets.Unit(),
		read: map[string]bool{}, listed: map[string]bool{}, dependencies: map[string]bool{}, namesFiles: map[string]*value.Value{},
		files: map[[2]string]*file{}, results: map[string]*value.Value{},
	}
}

// note records that the result rests on a file, and returns its name in the tree.
func (e *evaluation) note(name string) string {
	name = e.inTree(name)
	e.read[name] = true
	return name
}

var errEncrypted = errors.New("the file is encrypted")

// ReadFile implements funcs.Files.
func (e *evaluation) ReadFile(name string) ([]byte, error) {
	content, err := e.content(e.note(name))
	if config.IsEncrypted(content) {
		return nil, errEncrypted
	}
	return content, err
}

// Files implements funcs.Files.
func (e *evaluation) Files(dir string) ([]string, error) {
	original := e.inTree(dir)
	e.listed[original] = true
	files, start := e.find(original)
	return files.Files(start)
}

func (e *evaluation) exists(name string) bool { return e.holds(e.note(name)) }

// fileName returns the name in the tree of a path that is written in dir.
func (e *evaluation) fileName(dir string, written *value.Value) (name string, ok bool) {
	if text, known := asString(written); known {
		return locate(dir, text)
	}
	e.needs(written)
	return "", false
}

// needs records the environment variables that keep a name from being known.
func (e *evaluation) needs(name *value.Value) {
	for _, outside := range name.OutsideValues() {
		if outside.Unknown.Outside == value.Environment {
			e.namesFiles[outside.OutsideName()] = append(slices.Clip(outside.Unknown.Operands), value.Nil)[0]
		}
	}
}

// open returns a file for which get_terragrunt_dir is dir. child is the file that
// includes it, if any. For one that is missing there is no problem either.
func (e *evaluation) open(name, dir string, child *file) (*file, *finding.Skip) {
	key := [2]string{name, dir}
	if known := e.files[key]; known != nil && child == nil {
		return known, nil
	}
	original := e.note(name)
	parsed := e.parse(original)
	if parsed.body == nil {
		return nil, parsed.problem
	}
	f := &file{evaluation: e, name: original, ownDir: path.Dir(name), dir: dir, body: parsed.body, child: child}
	if child == nil {
		e.files[key] = f
	}
	return f, nil
}
