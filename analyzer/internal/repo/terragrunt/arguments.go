package terragrunt

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfsteady/analyzer/internal/lang/value"
)

// arguments is an extra_arguments block.
type arguments struct {
	name string
	file *file
	body *hclsyntax.Body
}

// list gives an argument's elements. An unknown list is one unknown element.
func (a arguments) list(name string) []*value.Value {
	v := a.file.argument(a.body, name)
	if v.Kind == value.Unknown {
		return []*value.Value{v}
	}
	return v.Items
}

func (e *evaluation) addArguments(unit *Unit, all []arguments) {
	for _, block := range all {
		commands := block.file.argument(block.body, "commands")
		if !has(commands, "plan") {
			if !commands.IsKnown() {
				unit.obscure(commands)
			}
			continue
		}
		if env, ok := block.body.Attributes["env_vars"]; ok {
			e.addEnvironment(unit, block.file.entries(env.Expr))
		}
		e.addFlags(unit, block)
		for _, name := range block.list("required_var_files") {
			e.addVarFile(unit, name, true)
		}
		for _, name := range block.list("optional_var_files") {
			e.addVarFile(unit, name, false)
		}
	}
}

// obscure is for an argument that we cannot read, which may override any before it.
func (u *Unit) obscure(argument *value.Value) {
	if argument.IsKnown() {
		argument = opaque("an argument of plan", startOf(u.File), argument)
	}
	if u.Open = true; !isUnreadFile(argument) {
		u.VarFiles = nil
		spoil(u.Inputs, argument)
		spoil(u.Vars, argument)
	}
}

func (e *evaluation) addEnvironment(unit *Unit, env entries) {
	if env.rest != nil {
		unit.obscure(env.rest)
	}
	for key, in := range e.passed(env) {
		if name, ok := strings.CutPrefix(key, "TF_VAR_"); ok {
			unit.Inputs[name] = in
		}
	}
	for _, key := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_plan"} {
		if in, ok := env.items[key]; ok {
			if flags, known := asString(in.Value); !known || strings.Contains(flags, "-var") {
				unit.obscure(in.Value)
			}
		}
	}
}

func (e *evaluation) addFlags(unit *Unit, block arguments) {
	words := block.list("arguments")
	for i := 0; i < len(words); i++ {
		start, whole := knownStart(words[i])
		flag, rest, attached := strings.Cut(start, "=")
		flag = "-" + strings.TrimLeft(flag, "-")
		if !attached && !whole {
			unit.obscure(words[i])
			continue
		}
		if !attached && i+1 < len(words) && (flag == "-var" || flag == "-var-file") {
			i++
			rest, whole = knownStart(words[i])
		}
		switch {
		case flag == "-var":
			e.addVar(unit, rest, words[i], block.body.Attributes["arguments"].Expr.Range())
		case flag == "-var-file" && whole:
			e.addVarFile(unit, value.StringOf(rest), true)
		case flag == "-var-file":
			e.addVarFile(unit, words[i], true)
		}
	}
}

// knownStart gives as much of a string as is known, and whether that is all of it.
func knownStart(v *value.Value) (start string, whole bool) {
	if v.Kind == value.Unknown {
		return v.Unknown.Prefix, false
	}
	return asString(v)
}

// addVar takes the known start of an assignment, and the word that holds it.
func (e *evaluation) addVar(unit *Unit, assignment string, word *value.Value, at hcl.Range) {
	switch name, text, named := strings.Cut(assignment, "="); {
	case !named:
		unit.obscure(word)
	case word.IsKnown():
		unit.Vars[name] = Input{e.portable(value.StringOf(text), at, true), at}
	default:
		unit.Vars[name] = Input{derived("-var", word.Type(), at, word), at}
	}
}

// addVarFile looks where Terraform runs: in the module's files with the unit's over them.
func (e *evaluation) addVarFile(unit *Unit, written *value.Value, required bool) {
	name, named := e.fileName(unit.Dir, written)
	if named && !e.exists(name) && required && unit.Source.Dir != "" {
		name, named = e.fileName(unit.Source.Dir, written)
	}
	switch {
	case named && e.exists(name):
		unit.VarFiles = append(unit.VarFiles, e.inTree(name))
		if len(unit.Vars) > 0 {
			for overridden := range e.varFile(e.inTree(name)).values {
				delete(unit.Vars, overridden)
			}
		}
	case !written.IsKnown():
		unit.obscure(written)
	case !named || required:
		unit.obscure(missingFile(written.Text, startOf(unit.File)))
	}
}
