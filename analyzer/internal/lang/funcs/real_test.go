package funcs_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/funcs"
	"tfsteady/analyzer/internal/testing/testengine"
	"tfsteady/internal/testing/testenv"
)

var programs = map[string]engine.Engine{"terraform": engine.NewestTerraform, "tofu": engine.NewestOpenTofu}

// run returns the output even of a command that fails.
func run(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	testenv.Need(t, program)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Env = dir, []string{"HOME=" + dir, "CHECKPOINT_DISABLE=1"}
	output, _ := command.Output()
	return output
}

func TestEveryFunctionOfTheRealProgramsIsKnownAndCalled(t *testing.T) {
	calls := strings.Join(expressions(t), "\n")
	// These give the real programs' machine or clock away, or are the evaluator's.
	uncalled := []string{"abspath", "pathexpand", "plantimestamp", "templatestring", "try", "can"}
	for program, newest := range programs {
		e := testengine.Version(t, program)
		if e.AtLeast(newest.Major, newest.Minor+1) || !e.AtLeast(1, 8) {
			testengine.Need(t, program, newest)
		}
		var listed tfjson.MetadataFunctions
		if err := json.Unmarshal(run(t, t.TempDir(), program, "metadata", "functions", "-json"), &listed); err != nil {
			t.Fatal(err)
		}
		ours := table(e)
		for name := range listed.Signatures {
			if _, ok := ours[name]; !ok && !strings.HasPrefix(name, "provider::") {
				t.Errorf("%s has %s, and we do not", program, name)
			}
			if !strings.Contains(name, "::") && !strings.Contains(calls, name+"(") && !slices.Contains(uncalled, name) {
				t.Errorf("no line calls %s", name)
			}
		}
		for name := range ours {
			if listed.Signatures[strings.TrimPrefix(name, "core::")] == nil {
				t.Errorf("%s lacks %s", program, name)
			}
		}
	}
}

func TestCallsAgreeWithTheRealPrograms(t *testing.T) {
	calls := expressions(t)
	for program, e := range programs {
		t.Run(program, func(t *testing.T) {
			testengine.Need(t, program, e)
			want, functions := plan(t, program, calls), table(e)
			for i, call := range calls {
				if got := describe(evaluate(t, call, functions)); got != want[i] && !deliberate(program, call, got, want[i]) {
					t.Errorf("%s\n got %s\nwant %s", call, got, want[i])
				}
			}
			t.Log(len(calls), "calls")
		})
	}
}

// deliberate lists where we differ. An unknown of ours may be a value that the
// real program knows, so its result must hold for that value too.
func deliberate(program, call, got, want string) bool {
	switch {
	case strings.HasPrefix(call, "matchkeys("):
		return got == "unknown" && want == "[]"
	case strings.HasPrefix(call, `cidrsubnets("0.0.0.0/0"`):
		return want == "error" // they find no room in a network that starts at zero
	case program == "tofu" && strings.HasPrefix(call, "issensitive("):
		return strings.Contains(call, "u ==")
	}
	// OpenTofu loses the mark of some unknown arguments.
	return program == "tofu" && got == "sensitive unknown" && want == "unknown"
}

// table has what e has, under both names.
func table(e engine.Engine) map[string]function.Function {
	files := tree.New(os.DirFS("testdata"))
	functions := map[string]function.Function{}
	for name, f := range forHCL(files, ".") {
		for _, spelling := range []string{name, "core::" + name} {
			if pure, ok := funcs.Lookup(spelling, e); ok {
				functions[spelling] = pure
			} else if reads, ok := funcs.FileFunction(spelling, files, "."); ok {
				functions[spelling] = reads
			} else if name == "try" || name == "can" || strings.HasPrefix(name, "template") {
				functions[spelling] = f
			}
		}
	}
	return functions
}

func expressions(t *testing.T) []string {
	t.Helper()
	content, err := os.ReadFile("testdata/calls.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for line := range strings.Lines(string(content)) {
		if call, varied := strings.CutPrefix(strings.TrimSpace(line), "* "); varied {
			all = append(all, variants(t, call)...)
		} else if !strings.HasPrefix(line, "#") {
			all = append(all, call)
		}
	}
	return all
}

func variants(t *testing.T, call string) []string {
	all := []string{call}
	for _, arg := range parse(t, call).(*hclsyntax.FunctionCallExpr).Args {
		replace := func(part hcl.Range, forms ...string) {
			for _, form := range forms {
				with := strings.ReplaceAll(form, "X", call[part.Start.Byte:part.End.Byte])
				all = append(all, call[:part.Start.Byte]+with+call[part.End.Byte:])
			}
		}
		const typedUnknown = `(u == "" ? X : null)`
		replace(arg.Range(), "d", "null", typedUnknown)
		all = append(all, all[len(all)-1]+" != null")
		replace(arg.Range(), "sensitive(X)", "sensitive("+typedUnknown+")")
		if list, ok := arg.(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 0 {
			replace(list.Exprs[0].Range(), typedUnknown, "sensitive(X)")
		}
	}
	return all
}

func parse(t testing.TB, source string) hclsyntax.Expression {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(source, diags)
	}
	return expr
}

func evaluate(t testing.TB, source string, functions map[string]function.Function) (cty.Value, hcl.Diagnostics) {
	return parse(t, source).Value(&hcl.EvalContext{Functions: functions, Variables: map[string]cty.Value{
		"u": cty.UnknownVal(cty.String).RefineNotNull(), "d": cty.DynamicVal, "e": cty.StringVal("x").Mark(funcs.Ephemeral),
	}})
}

func describe(v cty.Value, diags hcl.Diagnostics) string {
	if diags.HasErrors() {
		return "error"
	}
	return render(v)
}

// render shows a value as far as a plan does: no types, and nothing of what is sensitive.
func render(v cty.Value) string {
	var parts []string
	switch {
	case v.HasMark(funcs.Sensitive):
		v, _ = v.UnmarkDeep()
		return "sensitive " + render(v)
	case !v.IsKnown():
		return "unknown"
	case v.IsNull() || v.Type().IsPrimitiveType():
		text, _ := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
		return renderPlanned(decode(text), nil, nil)
	case v.Type().IsMapType() || v.Type().IsObjectType():
		for key, item := range v.Elements() {
			parts = append(parts, key.AsString()+"="+render(item))
		}
		return "{" + strings.Join(parts, " ") + "}"
	}
	for _, item := range v.Elements() {
		parts = append(parts, render(item))
	}
	return "[" + strings.Join(parts, " ") + "]"
}

func decode(text []byte) (v any) {
	_ = json.Unmarshal(text, &v)
	return v
}

func renderPlanned(after, unknown, sensitive any) string {
	if sensitive == true {
		return "sensitive " + renderPlanned(after, unknown, nil)
	}
	if unknown == true {
		return "unknown"
	}
	var parts []string
	switch after := after.(type) {
	case map[string]any:
		unknown, _ := unknown.(map[string]any)
		sensitive, _ := sensitive.(map[string]any)
		keys := slices.Sorted(func(yield func(string) bool) { maps.Keys(after)(yield); maps.Keys(unknown)(yield) })
		for _, key := range slices.Compact(keys) {
			parts = append(parts, key+"="+renderPlanned(after[key], unknown[key], sensitive[key]))
		}
		return "{" + strings.Join(parts, " ") + "}"
	case []any:
		for i, item := range after {
			parts = append(parts, renderPlanned(item, at(unknown, i), at(sensitive, i)))
		}
		return "[" + strings.Join(parts, " ") + "]"
	}
	return fmt.Sprintf("%#v", after)
}

func at(list any, i int) any {
	if items, _ := list.([]any); i < len(items) {
		return items[i]
	}
	return nil
}

// plan describes each call as the program evaluates it: as one resource's input,
// from which the calls that fail are taken until it plans.
func plan(t *testing.T, program string, calls []string) []string {
	dir := t.TempDir()
	files, _ := fs.Sub(os.DirFS("testdata"), "files")
	if err := os.CopyFS(filepath.Join(dir, "files"), files); err != nil {
		t.Fatal(err)
	}
	results := make([]string, len(calls))
	for failed := true; failed; {
		writeConfig(t, dir, calls, results)
		failed = false
		for line := range bytes.Lines(run(t, dir, program, "plan", "-json", "-out=saved")) {
			var message struct{ Diagnostic tfjson.Diagnostic }
			if _ = json.Unmarshal(line, &message); message.Diagnostic.Severity != tfjson.DiagnosticSeverityError {
				continue
			}
			if where := message.Diagnostic.Range; where == nil || where.Start.Line < 2 || where.Start.Line > len(calls)+1 {
				t.Fatalf("%s", line)
			}
			results[message.Diagnostic.Range.Start.Line-2], failed = "error", true
		}
	}
	var shown tfjson.Plan
	if err := json.Unmarshal(run(t, dir, program, "show", "-json", "saved"), &shown); err != nil {
		t.Fatal(err)
	}
	change := shown.ResourceChanges[0].Change
	input := func(of any, i int) any { return at(of.(map[string]any)["triggers_replace"], i) }
	for i := range calls {
		if results[i] == "" {
			results[i] = renderPlanned(input(change.After, i), input(change.AfterUnknown, i), input(change.AfterSensitive, i))
		}
	}
	return results
}

func writeConfig(t *testing.T, dir string, calls, results []string) {
	config := "locals { results = [for u in [timestamp()] : [for d in [jsondecode(u)] : [for e in [var.e] : [\n"
	for i, call := range calls {
		if results[i] != "" {
			call = "null"
		}
		config += call + ",\n"
	}
	config += `]][0]][0]][0] }
resource "terraform_data" "results" { triggers_replace = local.results }
variable "e" {
  default   = "x"
  ephemeral = true
}
`
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
}
