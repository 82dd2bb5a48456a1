package terragrunt

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfsteady/analyzer/internal/lang/funcs"
)

// functionTable has Terraform's functions, which read files from beside this
// one, and those of Terragrunt's that need nothing but the tree.
func (f *file) functionTable() map[string]function.Function {
	table := funcs.All(f.loader, path.Dir(f.name))
	for name, read := range table {
		if strings.HasPrefix(name, "file") || name == "templatefile" {
			table[name] = f.withAbsolutePaths(read)
		}
	}
	unitDir := f.loader.unitDir
	maps.Copy(table, map[string]function.Function{
		"abspath":                                      variadic(1, f.abspath),
		"find_in_parent_folders":                       variadic(0, f.findInParentFolders),
		"get_original_terragrunt_dir":                  constant(cty.StringVal(absolute(unitDir))),
		"get_parent_terragrunt_dir":                    f.includeFunc(absolute),
		"get_path_from_repo_root":                      constant(cty.StringVal(unitDir)),
		"get_path_to_repo_root":                        constant(cty.StringVal(relative(unitDir, "."))),
		"get_repo_root":                                constant(cty.StringVal(absolute("."))),
		"get_terraform_command":                        constant(cty.StringVal("plan")),
		"get_terraform_commands_that_need_vars":        commands("apply console destroy import plan push refresh"),
		"get_terraform_commands_that_need_input":       commands("apply import init plan refresh"),
		"get_terraform_commands_that_need_locking":     commands("apply destroy import plan refresh taint untaint"),
		"get_terraform_commands_that_need_parallelism": commands("apply plan destroy"),
		"get_terragrunt_dir":                           constant(cty.StringVal(absolute(f.dir))),
		"mark_as_read":                                 variadic(1, func(args []cty.Value) (cty.Value, error) { return args[0], nil }),
		"path_relative_from_include":                   f.includeFunc(func(parent string) string { return relative(f.dir, parent) }),
		"path_relative_to_include":                     f.includeFunc(func(parent string) string { return relative(parent, f.dir) }),
		"read_terragrunt_config":                       variadic(1, f.readConfig),
		"read_tfvars_file":                             variadic(1, f.readTfvars),
	})
	return table
}

// addOpaqueFunctions makes every other function unknown rather than an error,
// which try would swallow: get_env, run_cmd, and whatever is newer than we know.
func (f *file) addOpaqueFunctions(expr hclsyntax.Expression) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			if _, known := f.functions[call.Name]; !known {
				f.functions[call.Name] = constant(cty.DynamicVal)
			}
		}
		return nil
	})
}

// variadic is a function of at least so many arguments, each unmarked, whose first is known.
func variadic(least int, impl func(args []cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params:   slices.Repeat([]function.Parameter{{Name: "path", Type: cty.String}}, least),
		VarParam: &function.Parameter{Name: "args", Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if len(args) > 0 && !args[0].IsKnown() {
				return cty.DynamicVal, nil
			}
			return impl(args)
		},
	})
}

func constant(v cty.Value) function.Function {
	return variadic(0, func([]cty.Value) (cty.Value, error) { return v, nil })
}

func commands(names string) function.Function {
	var list []cty.Value
	for name := range strings.FieldsSeq(names) {
		list = append(list, cty.StringVal(name))
	}
	return constant(cty.ListVal(list))
}

func relative(from, to string) string {
	rel, _ := filepath.Rel(from, to) // both start at the tree's top
	return filepath.ToSlash(rel)
}

// withAbsolutePaths lets a file function take what the path functions give.
func (f *file) withAbsolutePaths(read function.Function) function.Function {
	dir := path.Dir(f.name)
	return variadic(1, func(args []cty.Value) (cty.Value, error) {
		name, ok := locate(dir, args[0].AsString())
		if !ok {
			return cty.DynamicVal, nil
		}
		return read.Call(slices.Concat([]cty.Value{cty.StringVal("./" + relative(dir, name))}, args[1:]))
	})
}

func (f *file) abspath(args []cty.Value) (cty.Value, error) {
	name, ok := locate(f.loader.unitDir, args[0].AsString())
	if !ok {
		return cty.UnknownVal(cty.String), nil
	}
	return cty.StringVal(absolute(name)), nil
}

// includeFunc is a function of the included file's folder. With several
// includes, the child names the one that it means.
func (f *file) includeFunc(of func(parentDir string) string) function.Function {
	return variadic(0, func(args []cty.Value) (cty.Value, error) {
		if f.child != nil || len(blocks(f.body, "include")) == 0 {
			return cty.StringVal(of(path.Dir(f.name))), nil
		}
		for _, in := range f.includes() {
			meant := len(f.includes()) == 1 || len(args) > 0 && args[0].RawEquals(cty.StringVal(in.name))
			if meant && in.file != nil {
				return cty.StringVal(of(path.Dir(in.file.name))), nil
			}
		}
		return cty.UnknownVal(cty.String), nil
	})
}

func (f *file) findInParentFolders(args []cty.Value) (cty.Value, error) {
	wanted := FileName
	if len(args) > 0 {
		if name, _ := asString(args[0]); name != "" {
			wanted = name
		}
	}
	for dir := f.dir; dir != "."; {
		dir = path.Dir(dir)
		if name, ok := locate(dir, "./"+wanted); ok && f.loader.exists(name) {
			return cty.StringVal(absolute(name)), nil
		}
	}
	if path.Clean(wanted) == ".git" {
		return cty.StringVal(absolute(".git")), nil // a commit's tree does not hold it
	}
	if len(args) > 1 {
		return args[1], nil
	}
	return cty.NilVal, errors.New("no parent folder has the file")
}

func (f *file) readConfig(args []cty.Value) (cty.Value, error) {
	name, ok := locate(f.dir, args[0].AsString())
	if !ok {
		return cty.DynamicVal, nil
	}
	if f.loader.tree.IsDir(name) {
		name = path.Join(name, FileName)
	}
	if v, ok := f.loader.configs[name]; ok {
		return v, nil
	}
	other, err := f.loader.open(name, path.Dir(name), nil)
	switch {
	case errors.Is(err, fs.ErrNotExist) && len(args) > 1:
		return args[1], nil
	case errors.Is(err, fs.ErrNotExist):
		return cty.NilVal, err
	case err != nil:
		return cty.DynamicVal, nil
	}
	f.loader.configs[name] = cty.DynamicVal // what a cycle sees
	f.loader.configs[name] = other.asValue()
	return f.loader.configs[name], nil
}

// readTfvars gives the file's values as a string of JSON.
func (f *file) readTfvars(args []cty.Value) (cty.Value, error) {
	name, ok := locate(f.dir, args[0].AsString())
	if !ok {
		return cty.UnknownVal(cty.String), nil
	}
	values, err := f.loader.tfvars(name)
	if err != nil {
		return cty.NilVal, err
	}
	return stdlib.JSONEncode(cty.ObjectVal(values))
}
