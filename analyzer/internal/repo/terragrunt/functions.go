package terragrunt

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	goversion "github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"tfsteady/analyzer/internal/lang/eval"
	"tfsteady/analyzer/internal/lang/syntax"
	"tfsteady/analyzer/internal/lang/value"
)

var commandsThatNeed = map[string]string{
	"vars": "apply console destroy import plan push refresh", "input": "apply import init plan refresh",
	"locking": "apply destroy import plan refresh taint untaint", "parallelism": "apply plan destroy",
}

// call answers for Terragrunt's functions, and for those of Terraform's that differ in it.
// Any other, such as run_cmd, is opaque rather than an error, which try would swallow.
func (f *file) call(call eval.Call) *value.Value {
	if f.stack != nil {
		return f.stack.call(call)
	}
	if result := f.pathFunction(call); result != nil {
		return result
	}
	if len(call.Args) > 0 {
		if result := f.functionOfArgument(call); result != nil {
			return result
		}
	}
	if need, ok := strings.CutPrefix(call.Name, "get_terraform_commands_that_need_"); ok && commandsThatNeed[need] != "" {
		var names []*value.Value
		for name := range strings.FieldsSeq(commandsThatNeed[need]) {
			names = append(names, value.StringOf(name))
		}
		return value.ListOf(cty.String, names)
	}
	switch {
	case call.Name == "get_terraform_command":
		return value.StringOf("plan")
	case !call.IsBuiltin() || slices.Contains([]string{"timestamp", "uuid", "bcrypt"}, call.Name):
		return opaque(call.Name+"()", call.Range, call.Args...)
	}
	return nil
}

func (f *file) pathFunction(call eval.Call) *value.Value {
	switch call.Name {
	case "find_in_parent_folders":
		return f.findInParentFolders(call)
	case "get_original_terragrunt_dir":
		return value.StringOf(absolute(f.originalDir()))
	case "get_parent_terragrunt_dir":
		return f.ofInclude(call, absolute)
	case "get_path_from_repo_root":
		return value.StringOf(f.originalDir())
	case "get_path_to_repo_root":
		return value.StringOf(relative(f.originalDir(), "."))
	case "get_repo_root":
		return value.StringOf(absolute("."))
	case "get_terragrunt_dir":
		return value.StringOf(absolute(f.dir))
	case "path_relative_from_include":
		return f.ofInclude(call, func(parent string) string { return relative(f.dir, parent) })
	case "path_relative_to_include":
		return f.ofInclude(call, func(parent string) string { return relative(parent, f.dir) })
	}
	return nil
}

func (f *file) functionOfArgument(call eval.Call) *value.Value {
	switch call.Name {
	case "abspath":
		if text, known := asString(call.Args[0]); known {
			if name, ok := locate(f.originalDir(), text); ok {
				return value.StringOf(absolute(name))
			}
		}
	case "constraint_check":
		return checkConstraint(call)
	case "deep_merge":
		return deepMerge(call)
	case "get_env":
		return f.getEnv(call)
	case "jsondecode", "yamldecode":
		return f.decode(call)
	case "mark_as_read":
		return call.Args[0]
	case "read_terragrunt_config":
		return f.readConfig(call)
	case "read_tfvars_file":
		return f.readTfvars(call)
	case "sops_decrypt_file":
		return f.decrypt(call)
	}
	if syntax.IsFileFunction(call.Name) && call.Name != "templatestring" {
		return f.readFile(call)
	}
	return nil
}

// originalDir is where Terragrunt was started: in the unit, or for a stack's file beside it.
func (f *file) originalDir() string {
	if path.Base(f.name) == StackFileName {
		return f.dir
	}
	return f.unitDir
}

func relative(from, to string) string {
	rel, _ := filepath.Rel(from, to) // both start at the tree's top
	return filepath.ToSlash(rel)
}

// getEnv does not rely on a default: the variable is there to be set.
func (f *file) getEnv(call eval.Call) *value.Value {
	name, known := asString(call.Args[0])
	if !known {
		return opaque("get_env()", call.Range, call.Args...)
	}
	if given, isSet := f.run.Env[name]; isSet {
		return value.StringOf(given)
	}
	v := value.Outside(value.Environment, name, cty.String, "the environment variable "+name, call.Range, call.Args[1:]...)
	v.Unknown.NotNull = true
	return v
}

// checkConstraint is nil, and so opaque, for arguments that are not known or not valid.
func checkConstraint(call eval.Call) *value.Value {
	version, err := goversion.NewSemver(call.Args[0].Text)
	allowed, errAllowed := goversion.NewConstraint(call.Args[len(call.Args)-1].Text)
	if err != nil || errAllowed != nil {
		return nil
	}
	return value.BoolOf(allowed.Check(version))
}

func deepMerge(call eval.Call) *value.Value {
	var merged entries
	for _, arg := range call.Args {
		merged = merged.blend(entriesOf(arg, call.Range))
	}
	return merged.object()
}

// unnamed is the result of reading a file whose name is unknown, or outside the tree.
func unnamed(call eval.Call) *value.Value {
	if name, known := asString(call.Args[0]); known {
		return missingFile(strings.ReplaceAll(name, absolute("."), "."), call.Range, call.Args[1:]...)
	} else if call.Args[0].Kind != value.Unknown {
		return call.Fail("a path is required")
	}
	return derived(call.Name, cty.DynamicPseudoType, call.Range, call.Args[0], call.Args[1:]...)
}

// missing is the result of needing a file that the tree lacks. Where the code has
// a fallback the file is optional. Otherwise it must be there when Terragrunt runs.
func missing(call eval.Call, name string) *value.Value {
	if call.HasFallback {
		return call.Fail("the file does not exist")
	}
	return missingFile(name, call.Range)
}

// readFile lets Terraform's file functions take what the path functions give.
func (f *file) readFile(call eval.Call) *value.Value {
	name, ok := f.fileName(f.ownDir, call.Args[0])
	if !ok {
		return unnamed(call)
	}
	if call.Name != "fileexists" && call.Name != "fileset" {
		if _, err := f.ReadFile(name); errors.Is(err, fs.ErrNotExist) {
			return missing(call, name)
		} else if err != nil {
			return missingFile(name, call.Range)
		}
	}
	return call.Builtin(slices.Concat([]*value.Value{value.StringOf("./" + relative(f.ownDir, name))}, call.Args[1:])...)
}

// ofInclude is a function of the included file's folder. With several
// includes, the child names the one that it means.
func (f *file) ofInclude(call eval.Call, of func(parentDir string) string) *value.Value {
	if f.child != nil || !slices.ContainsFunc(f.body.Blocks, isInclude) {
		return value.StringOf(of(f.ownDir))
	}
	for _, in := range f.includes() {
		meant := len(f.includes()) == 1 || len(call.Args) > 0 && call.Args[0].Text == in.name
		if meant && in.file != nil {
			return value.StringOf(of(in.file.ownDir))
		}
	}
	return opaque(call.Name+"()", call.Range, call.Args...)
}

func (f *file) findInParentFolders(call eval.Call) *value.Value {
	wanted := FileName
	if len(call.Args) > 0 && call.Args[0].Kind == value.Unknown {
		f.fileName(f.dir, call.Args[0])
		return unnamed(call)
	} else if len(call.Args) > 0 && call.Args[0].Text != "" {
		wanted = call.Args[0].Text
	}
	for dir := f.dir; dir != "."; {
		dir = path.Dir(dir)
		if name, ok := locate(dir, "./"+wanted); ok && f.exists(name) {
			return value.StringOf(absolute(name))
		}
	}
	switch {
	case path.Clean(wanted) == ".git":
		return value.StringOf(absolute(".git")) // a commit's tree does not hold it
	case len(call.Args) > 1:
		return call.Args[1]
	}
	return missing(call, path.Clean(wanted))
}

func (f *file) readConfig(call eval.Call) *value.Value {
	name, ok := f.fileName(f.dir, call.Args[0])
	if !ok {
		return unnamed(call)
	}
	if f.isDir(f.inTree(name)) {
		name = path.Join(name, FileName)
	}
	if v, ok := f.results[name]; ok {
		return v
	}
	other, problem := f.open(name, path.Dir(name), nil)
	switch {
	case other == nil && f.exists(name):
		f.noteUnparsed(problem)
		return missingFile(name, call.Range)
	case other == nil && len(call.Args) > 1:
		return call.Args[1]
	case other == nil:
		return missing(call, name)
	}
	f.results[name] = opaque(name, call.Range) // what a cycle sees
	f.results[name] = other.asValue()
	return f.results[name]
}

// readTfvars gives the file's values as a string of JSON.
func (f *file) readTfvars(call eval.Call) *value.Value {
	name, ok := f.fileName(f.dir, call.Args[0])
	switch {
	case !ok:
		return unnamed(call)
	case !f.exists(name):
		return missing(call, name)
	}
	if text := f.varFile(f.inTree(name)).json; text != nil {
		return text
	}
	f.noteUnparsed(f.configs.Values(f.find(f.inTree(name))).Problem)
	return missingFile(name, call.Range)
}

func startOf(name string) hcl.Range {
	return hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}
}
