package analyzer_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"tfsteady/analyzer"
)

// doublings are ways for a value to grow: the first local, and each next one from X, the one before.
var doublings = map[string][2]string{
	"concat":           {`["a"]`, `concat(X, X)`},
	"typed concat":     {`tolist([{ a = "a" }])`, `concat(X, X)`},
	"flatten":          {`["a"]`, `flatten([for x in X : [x, x]])`},
	"new strings":      {`["a"]`, `[for i, x in concat(X, X) : "n${i}"]`},
	"new objects":      {`["a"]`, `[for i, x in concat(X, X) : { a = i, b = "n${i}" }]`},
	"maps":             {`{ a = 1 }`, `merge(X, { for k, v in X : "${k}-${length(X)}" => v })`},
	"tuples":           {`"a"`, `[X, X]`},
	"objects":          {`"a"`, `{ a = X, b = X }`},
	"lists":            {`"a"`, `tolist([X, X])`},
	"branches":         {`"a"`, `true ? { a = X, b = X } : { a = X, b = X }`},
	"sets":             {`"a"`, `toset([[X, 1], [X, 2]])`},
	"nested loops":     {`range(30)`, `[for x in X : [for y in X : y]]`},
	"template":         {`"a"`, `"${X}${X}"`},
	"directive":        {`"a"`, `"%{for i in range(1000)}${X}%{endfor}"`},
	"many strings":     {`["a"]`, `[for i in range(1000) : "${X[0]}${X[0]}"]`},
	"templatestring":   {`"a"`, `templatestring(local.template, { x = X })`},
	"join":             {`"a"`, `join("", [X, X])`},
	"separator":        {`"a"`, `join(X, range(1000))`},
	"replace":          {`"aa"`, `replace(X, "a", X)`},
	"pattern":          {`"aa"`, `replace(X, "/a+/", "$0$0$0$0")`},
	"format":           {`"a"`, `format("%s%s", X, X)`},
	"format of a list": {`"a"`, `format(join("", [for i in range(1000) : "%[1]v"]), [X])`},
	"formatlist":       {`["a"]`, `formatlist("%s%s%s", X[0], X[0], range(1000))`},
	"indent":           {`"a\n"`, `indent(length(X), "${X}${X}")`},
	"split":            {`["a"]`, `split("", join("ab", concat(X, X)))`},
	"regexall":         {`["a"]`, `regexall(".", join("ab", concat(X, X)))`},
	"setproduct":       {`[1, 2]`, `setproduct(X, X)`},
	"range":            {`[1]`, `flatten([for x in X : range(1000)])`},
	"jsonencode":       {`"a"`, `jsonencode([X, X])`},
	"jsondecode":       {`1`, `jsondecode(jsonencode([X, X]))`},
	"yamlencode":       {`"a"`, `yamlencode([X, X])`},
	"base64encode":     {`"a"`, `base64encode(base64encode(base64encode(X)))`},
	"number":           {`3`, `X * X`},
}

// smallDoublings double what stands for a value, and not the value.
var smallDoublings = map[string][2]string{
	"unknown types": {`"a"`, `timestamp() == "" ? [X, X] : [X, X]`},
	"null types":    {`"a"`, `true ? null : [X, X]`},
	"outside lists": {`var.outside`, `concat(["a"], X, X)`},
	"outside texts": {`var.outside`, `"${X}-${X}"`},
}

func doubled(way [2]string) fstest.MapFS {
	code := "variable \"outside\" {}\nlocals {\n  template = \"$${x}$${x}\"\n  v0 = " + way[0] + "\n"
	for i := range 40 {
		code += fmt.Sprintf("  v%d = %s\n", i+1, strings.ReplaceAll(way[1], "X", fmt.Sprint("local.v", i)))
	}
	code += "}\nresource \"terraform_data\" \"a\" {\n  count = length([local.v40])\n}\n"
	return fstest.MapFS{"main.tf": {Data: []byte(code)}}
}

func TestValuesThatGrowAreRefused(t *testing.T) {
	for _, name := range []string{"concat", "tuples", "template", "separator", "setproduct", "format of a list", "number"} {
		skipped := analyse(t, nil, doubled(doublings[name]), analyzer.Options{}).Skipped
		if len(skipped) != 1 || !skipped[0].Blocking || skipped[0].Line < 5 || !strings.Contains(skipped[0].Reason, "too large") {
			t.Errorf("%s: got %+v", name, skipped)
		}
	}
}

func TestWhatOnlyStandsForALargeValueIsAnalysed(t *testing.T) {
	for name, way := range smallDoublings {
		if report := analyse(t, nil, doubled(way), analyzer.Options{}); report.Coverage.Decided != 1 {
			t.Errorf("%s: got %+v", name, report)
		}
	}
}

func BenchmarkDoubling(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(doublings)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if report := analyse(b, nil, doubled(doublings[name]), analyzer.Options{}); report.Complete() {
					b.Fatal("the value was not refused")
				}
			}
		})
	}
}
