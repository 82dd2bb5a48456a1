package funcs_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	mathrand "math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/lang/funcs"
)

func inStack() map[string]function.Function {
	return forHCL(tree.New(fstest.MapFS{
		"shared.txt":      {Data: []byte("shared")},
		"stack/self.tmpl": {Data: []byte(`${templatefile("self.tmpl", {})}`)},
		"stack/out":       {Data: []byte("../../etc"), Mode: fs.ModeSymlink},
	}), "stack")
}

func callError(diags hcl.Diagnostics) error {
	for _, diag := range diags {
		if extra, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diag); ok {
			return extra.FunctionCallError()
		}
	}
	return nil
}

func TestResultsThatNoRealProgramCanCheck(t *testing.T) {
	for call, want := range map[string]string{
		`file("../shared.txt")`:               `"shared"`,
		`fileset("..", "*.txt")`:              `["shared.txt"]`,
		`file("../../shared.txt")`:            "unknown",
		`file("/shared.txt")`:                 "unknown",
		`file("~/shared.txt")`:                "unknown",
		`file("C:/shared.txt")`:               "unknown",
		`file("out/hosts")`:                   "unknown",
		`fileexists("/shared.txt")`:           "unknown",
		`fileexists("out/hosts")`:             "unknown",
		`fileset("/", "*")`:                   "unknown",
		`fileset(".", "../../*")`:             "unknown",
		`fileset("out", "*")`:                 "unknown",
		`templatefile("/shared.txt", {})`:     "unknown",
		`templatefile("self.tmpl", {})`:       "error",
		`templatestring("$${a}!", { a = 1 })`: `"1!"`,
		`abspath(".")`:                        "unknown",
		`pathexpand("~")`:                     "unknown",
		`plantimestamp()`:                     "unknown",
		`list("a", 1)`:                        `["a" "1"]`,
		`list()`:                              "error",
		`map("a", 1, "b", u)`:                 `{a="1" b=unknown}`,
		`map(u, 1)`:                           "unknown",
		`map("a")`:                            "error",
		`map("a", 1, "a", 2)`:                 "error",
	} {
		if got := describe(evaluate(t, call, inStack())); got != want {
			t.Errorf("%s = %s, want %s", call, got, want)
		}
	}
}

func TestMissingFileIsToldApart(t *testing.T) {
	if _, diags := evaluate(t, `file("absent")`, inStack()); !errors.Is(callError(diags), fs.ErrNotExist) {
		t.Errorf("got %v", diags)
	}
}

func TestResultsPastTheLimitsAreRefused(t *testing.T) {
	laughs := "a0: &a0 [x, x]"
	for i := 1; i < 60; i++ {
		laughs += fmt.Sprintf(`\na%d: &a%[1]d [*a%d, *a%[2]d]`, i, i-1)
	}
	const long = `format("%9999s", "")`
	for _, call := range []string{
		`setproduct(range(1000), range(1000), range(1000))`,
		`format("%999999999999s", "a")`,
		`format("%.999999999f", 1)`,
		`format(replace(L, " ", "%[1]s"), L)`,
		`formatlist("%9999999s", range(1000))`,
		`indent(999999999999, "a")`,
		`join(L, split("", L))`,
		`replace(L, " ", L)`,
		`replace(L, "/ /", L)`,
		`replace(L, "/.+/", replace(L, " ", "$0"))`,
		`base64gunzip(base64gzip("${format("%9000000s", "")}${format("%9000000s", "")}"))`,
		`yamldecode("` + laughs + `")`,
	} {
		if _, diags := evaluate(t, strings.ReplaceAll(call, "L", long), inStack()); !errors.Is(callError(diags), funcs.ErrTooLarge) {
			t.Errorf("%.60s: got %v", call, diags)
		}
	}
}

func TestLookupFollowsTheVersion(t *testing.T) {
	for _, c := range []struct {
		name       string
		has, lacks engine.Engine
	}{
		{"list", engine.Engine{Minor: 14}, engine.Engine{Minor: 15}},
		{"one", engine.Engine{Minor: 15}, engine.Engine{Minor: 14}},
		{"core::strcontains", engine.Engine{Major: 1, Minor: 5}, engine.Engine{Major: 1, Minor: 4}},
		{"issensitive", engine.Engine{OpenTofu: true, Major: 1, Minor: 7}, engine.Engine{Major: 1, Minor: 7}},
	} {
		_, has := funcs.Lookup(c.name, c.has)
		_, alsoHas := funcs.Lookup(c.name, c.lacks)
		if !has || alsoHas {
			t.Errorf("%s: on %s %t, on %s %t", c.name, c.has, has, c.lacks, alsoHas)
		}
	}
}

func TestRSADecrypt(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	ciphertext, err := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("message")) //nolint:staticcheck // the function is defined with this padding
	if err != nil {
		t.Fatal(err)
	}
	encoded := pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})
	call := fmt.Sprintf("rsadecrypt(%q, %q)", base64.StdEncoding.EncodeToString(ciphertext), encoded)
	if got := describe(evaluate(t, call, inStack())); got != `"message"` {
		t.Errorf("got %s", got)
	}
}

func TestConvertAgreesWithCty(t *testing.T) {
	var pool []cty.Value
	for _, source := range []string{
		`"a"`, `1`, `true`, `null`, `u`, `d`, `tostring(null)`, `sensitive("s")`, `[]`, `["a"]`, `[1, 2]`, `toset(["a"])`,
		`tolist(["a"])`, `{}`, `{ a = 1 }`, `{ a = "x" }`, `{ a = null }`, `{ b = [] }`, `{ a = u, b = ["x"] }`, `tomap({ a = 1 })`,
	} {
		v, _ := evaluate(t, source, inStack())
		pool = append(pool, v)
	}
	elements := []cty.Type{
		cty.DynamicPseudoType, cty.DynamicPseudoType, cty.String, cty.List(cty.String), cty.Map(cty.DynamicPseudoType),
		cty.ObjectWithOptionalAttrs(map[string]cty.Type{"a": cty.String, "b": cty.List(cty.DynamicPseudoType)}, []string{"a", "b"}),
	}
	random := mathrand.New(mathrand.NewPCG(1, 2))
	for range 3000 {
		start := random.IntN(len(pool) - 3)
		kinds := []cty.Value{pool[start+random.IntN(4)], pool[start+random.IntN(4)], pool[start+random.IntN(4)]}
		items, byKey := make([]cty.Value, 20), map[string]cty.Value{}
		for i := range items {
			items[i] = kinds[random.IntN(len(kinds))]
			byKey[fmt.Sprint(i)] = items[i]
		}
		element := elements[random.IntN(len(elements))]
		from, to := cty.TupleVal(items), []cty.Type{cty.List(element), cty.Set(element), cty.Map(element)}[random.IntN(3)]
		if to.IsMapType() {
			from = cty.ObjectVal(byKey)
		}
		got, gotErr := funcs.Convert(from, to)
		want, wantErr := convert.Convert(from, to)
		if (gotErr == nil) != (wantErr == nil) || gotErr == nil && !got.RawEquals(want) {
			t.Fatalf("%#v to %#v:\n got %#v, %v\nwant %#v, %v", kinds, to, got, gotErr, want, wantErr)
		}
	}
}

func BenchmarkLongLists(b *testing.B) {
	items := make([]cty.Value, 2000)
	for i := range items {
		items[i] = cty.StringVal(fmt.Sprint(i))
	}
	tuple, list := []cty.Value{cty.TupleVal(items)}, []cty.Value{cty.ListVal(items)}
	for _, c := range []struct {
		name string
		f    function.Function
		args []cty.Value
	}{
		{"distinct/ours", inStack()["distinct"], list},
		{"distinct/stdlib", stdlib.DistinctFunc, list},
		{"tolist/ours", inStack()["tolist"], tuple},
		{"tolist/stdlib", stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), tuple},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := c.f.Call(c.args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
