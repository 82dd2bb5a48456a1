package terragrunt

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// arguments is an extra_arguments block.
type arguments struct {
	name string
	file *file
	body *hclsyntax.Body
}

// list gives an argument's elements. An unknown list is one unknown element.
func (a arguments) list(name string) []cty.Value {
	if attribute, ok := a.body.Attributes[name]; ok {
		if written, ok := attribute.Expr.(*hclsyntax.TupleConsExpr); ok {
			var items []cty.Value
			for _, item := range written.Exprs {
				items = append(items, a.file.withGaps(item))
			}
			return items
		}
	}
	switch v := a.file.argument(a.body, name); {
	case v.IsNull():
		return nil
	case isSequence(v):
		return v.AsValueSlice()
	}
	return []cty.Value{cty.DynamicVal}
}

func (l *loader) addArguments(unit *Unit, all []arguments) {
	for _, block := range all {
		commands := block.file.argument(block.body, "commands")
		if !has(commands, "plan") {
			if !commands.IsWhollyKnown() {
				unit.obscure()
			}
			continue
		}
		if env, ok := block.body.Attributes["env_vars"]; ok {
			unit.addEnvironment(block.file.entries(env.Expr))
		}
		l.addFlags(unit, block)
		for _, name := range block.list("required_var_files") {
			l.addVarFile(unit, name, true)
		}
		for _, name := range block.list("optional_var_files") {
			l.addVarFile(unit, name, false)
		}
	}
}

// obscure is for an argument that we cannot read, which may override any before it.
func (u *Unit) obscure() {
	u.Open, u.VarFiles = true, nil
	for _, inputs := range []map[string]Input{u.Inputs, u.Vars} {
		for name, in := range inputs {
			inputs[name] = Input{cty.DynamicVal, in.Range}
		}
	}
}

func (u *Unit) addEnvironment(env entries) {
	if env.open {
		u.obscure()
	}
	for key, in := range env.passed() {
		if name, ok := strings.CutPrefix(key, "TF_VAR_"); ok {
			u.Inputs[name] = in
		}
	}
	for _, key := range []string{"TF_CLI_ARGS", "TF_CLI_ARGS_plan"} {
		if in, ok := env.items[key]; ok {
			if flags, known := asString(in.Value); !known || strings.Contains(flags, "-var") {
				u.obscure()
			}
		}
	}
}

func (l *loader) addFlags(unit *Unit, block arguments) {
	words := block.list("arguments")
	for i := 0; i < len(words); i++ {
		start, whole := knownStart(words[i])
		flag, rest, attached := strings.Cut(start, "=")
		flag = "-" + strings.TrimLeft(flag, "-")
		if !attached && !whole {
			unit.obscure()
			continue
		}
		if !attached && i+1 < len(words) && (flag == "-var" || flag == "-var-file") {
			i++
			rest, whole = knownStart(words[i])
		}
		switch {
		case flag == "-var":
			unit.addVar(rest, whole, block.body.Attributes["arguments"].Expr.Range())
		case flag == "-var-file" && whole:
			l.addVarFile(unit, cty.StringVal(rest), true)
		case flag == "-var-file":
			unit.obscure()
		}
	}
}

// knownStart gives as much of a string as is known, and whether that is all of it.
func knownStart(v cty.Value) (start string, whole bool) {
	text, known := asString(v)
	start, _, hasGap := strings.Cut(text, gap)
	return start, known && !hasGap
}

func (u *Unit) addVar(assignment string, whole bool, at hcl.Range) {
	switch name, text, named := strings.Cut(assignment, "="); {
	case !named:
		u.obscure()
	case whole:
		u.Vars[name] = Input{portable(cty.StringVal(text)), at}
	default:
		u.Vars[name] = Input{cty.UnknownVal(cty.String), at}
	}
}

// addVarFile looks where Terraform runs: in the module's files with the unit's over them.
func (l *loader) addVarFile(unit *Unit, written cty.Value, required bool) {
	text, known := knownStart(written)
	name, inTree := locate(unit.Dir, text)
	if known && inTree && !l.exists(name) && required && unit.Source.Dir != "" {
		name, inTree = locate(unit.Source.Dir, text)
	}
	switch {
	case known && inTree && l.exists(name):
		unit.VarFiles = append(unit.VarFiles, name)
		if len(unit.Vars) > 0 {
			values, _ := l.tfvars(name)
			for overridden := range values {
				delete(unit.Vars, overridden)
			}
		}
	case !known || !inTree || required:
		unit.obscure()
	}
}
