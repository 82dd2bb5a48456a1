// Package funcs implements the built-in functions of Terraform and OpenTofu on cty values.
package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfsteady/analyzer/internal/base/engine"
)

const corePrefix = "core::"

// Lookup returns the function that reads no file and evaluates no expression
// of its own, if e has one by that name.
func Lookup(name string, e engine.Engine) (function.Function, bool) {
	name = strings.TrimPrefix(name, corePrefix)
	f, ok := pure()[name]
	if !ok || !available(name, e) {
		return function.Function{}, false
	}
	return f, true
}

// All returns a new table, for an hcl.EvalContext, of every function that any
// engine has or had. File paths start at workDir.
func All(files Files, workDir string) map[string]function.Function {
	table := map[string]function.Function{"try": tryfunc.TryFunc, "can": tryfunc.CanFunc}
	for name, f := range pure() {
		table[name] = f
	}
	dir := folder{files, workDir}
	for name, build := range fileFunctions() {
		table[name] = build(dir)
	}
	addTemplateFunctions(table, dir)
	return table
}

var pure = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"abs":              stdlib.AbsoluteFunc,
		"abspath":          unpredictable(nil, text("path")),
		"alltrue":          quantifier(false),
		"anytrue":          quantifier(true),
		"base64decode":     stringFunc(base64Decode),
		"base64encode":     stringFunc(base64Encode),
		"base64gunzip":     stringFunc(base64Gunzip),
		"base64gzip":       stringFunc(base64Gzip),
		"base64sha256":     stringFunc(digest(sha256.New, base64.StdEncoding.EncodeToString)),
		"base64sha512":     stringFunc(digest(sha512.New, base64.StdEncoding.EncodeToString)),
		"basename":         stringFunc(baseName),
		"bcrypt":           unpredictable(&function.Parameter{Name: "cost", Type: cty.Number}, text("str")),
		"ceil":             stdlib.CeilFunc,
		"chomp":            stdlib.ChompFunc,
		"chunklist":        stdlib.ChunklistFunc,
		"cidrcontains":     unrefined(cty.Bool, cidrContains, text("prefix"), text("address")),
		"cidrhost":         scalar(cty.String, cidrHost, text("prefix"), number("hostnum")),
		"cidrnetmask":      stringFunc(cidrNetmask),
		"cidrsubnet":       scalar(cty.String, cidrSubnet, text("prefix"), number("newbits"), number("netnum")),
		"cidrsubnets":      cidrSubnetsFunc(),
		"coalesce":         coalesceFunc(),
		"coalescelist":     stdlib.CoalesceListFunc,
		"compact":          stdlib.CompactFunc,
		"concat":           stdlib.ConcatFunc,
		"contains":         containsFunc(),
		"convert":          convertFunc(),
		"csvdecode":        limited(stdlib.CSVDecodeFunc, checkDocument),
		"dirname":          stringFunc(dirName),
		"distinct":         distinctFunc(),
		"element":          stdlib.ElementFunc,
		"endswith":         scalar(cty.Bool, predicate(strings.HasSuffix), text("str"), text("suffix")),
		"ephemeralasnull":  markFunc(ephemeralAsNull),
		"flatten":          stdlib.FlattenFunc,
		"floor":            stdlib.FloorFunc,
		"format":           limited(stdlib.FormatFunc, checkFormat),
		"formatdate":       stdlib.FormatDateFunc,
		"formatlist":       limited(stdlib.FormatListFunc, checkFormatList),
		"indent":           limited(stdlib.IndentFunc, checkIndent),
		"index":            indexFunc(),
		"issensitive":      unrefined(cty.Bool, isSensitive, anything("value")),
		"join":             limited(stdlib.JoinFunc, checkJoin),
		"jsondecode":       limited(stdlib.JSONDecodeFunc, checkDocument),
		"jsonencode":       stdlib.JSONEncodeFunc,
		"keys":             stdlib.KeysFunc,
		"length":           lengthFunc(),
		"list":             legacyConstructor(legacyList),
		"log":              stdlib.LogFunc,
		"lookup":           lookupFunc(),
		"lower":            stdlib.LowerFunc,
		"map":              legacyConstructor(legacyMap),
		"matchkeys":        matchKeysFunc(),
		"max":              stdlib.MaxFunc,
		"md5":              stringFunc(digest(md5.New, hex.EncodeToString)),
		"merge":            stdlib.MergeFunc,
		"min":              stdlib.MinFunc,
		"nonsensitive":     markFunc(withoutSensitive),
		"one":              oneFunc(),
		"parseint":         stdlib.ParseIntFunc,
		"pathexpand":       unpredictable(nil, text("path")),
		"plantimestamp":    unpredictable(nil),
		"pow":              stdlib.PowFunc,
		"range":            stdlib.RangeFunc,
		"regex":            stdlib.RegexFunc,
		"regexall":         limited(stdlib.RegexAllFunc, checkMatches),
		"replace":          scalar(cty.String, replace, text("str"), text("substr"), text("replace")),
		"reverse":          stdlib.ReverseListFunc,
		"rsadecrypt":       scalar(cty.String, rsaDecrypt, text("ciphertext"), text("privatekey")),
		"sensitive":        markFunc(withSensitive),
		"setintersection":  stdlib.SetIntersectionFunc,
		"setproduct":       limited(stdlib.SetProductFunc, checkSetProduct),
		"setsubtract":      stdlib.SetSubtractFunc,
		"setunion":         stdlib.SetUnionFunc,
		"sha1":             stringFunc(digest(sha1.New, hex.EncodeToString)),
		"sha256":           stringFunc(digest(sha256.New, hex.EncodeToString)),
		"sha512":           stringFunc(digest(sha512.New, hex.EncodeToString)),
		"signum":           stdlib.SignumFunc,
		"slice":            stdlib.SliceFunc,
		"sort":             stdlib.SortFunc,
		"split":            limited(stdlib.SplitFunc, checkSplit),
		"startswith":       startsWithFunc(),
		"strcontains":      unrefined(cty.Bool, predicate(strings.Contains), text("str"), text("substr")),
		"strrev":           stdlib.ReverseFunc,
		"substr":           stdlib.SubstrFunc,
		"sum":              sumFunc(),
		"textdecodebase64": scalar(cty.String, textDecodeBase64, text("source"), text("encoding")),
		"textencodebase64": scalar(cty.String, textEncodeBase64, text("string"), text("encoding")),
		"timeadd":          stdlib.TimeAddFunc,
		"timecmp":          scalar(cty.Number, timeCompare, text("timestamp_a"), text("timestamp_b")),
		"timestamp":        unpredictable(nil),
		"title":            stdlib.TitleFunc,
		"tobool":           toFunc(cty.Bool),
		"tolist":           toFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":            toFunc(cty.Map(cty.DynamicPseudoType)),
		"tonumber":         toFunc(cty.Number),
		"toset":            toFunc(cty.Set(cty.DynamicPseudoType)),
		"tostring":         toFunc(cty.String),
		"transpose":        transposeFunc(),
		"trim":             stdlib.TrimFunc,
		"trimprefix":       stdlib.TrimPrefixFunc,
		"trimspace":        stdlib.TrimSpaceFunc,
		"trimsuffix":       stdlib.TrimSuffixFunc,
		"upper":            stdlib.UpperFunc,
		"urldecode":        stringFunc(urlDecode),
		"urlencode":        stringFunc(urlEncode),
		"uuid":             unpredictable(nil),
		"uuidv5":           scalar(cty.String, uuidV5, text("namespace"), text("name")),
		"values":           stdlib.ValuesFunc,
		"yamldecode":       limited(yaml.YAMLDecodeFunc, checkYAML),
		"yamlencode":       yaml.YAMLEncodeFunc,
		"zipmap":           stdlib.ZipmapFunc,
	}
})

// available says whether e has a function that some engine has.
func available(name string, e engine.Engine) bool {
	switch name {
	case "list", "map":
		return !e.AtLeast(0, 15)
	case "sum":
		return e.AtLeast(0, 13)
	case "alltrue", "anytrue", "sensitive", "nonsensitive", "textdecodebase64", "textencodebase64":
		return e.AtLeast(0, 14)
	case "one":
		return e.AtLeast(0, 15)
	case "startswith", "endswith", "timecmp":
		return e.AtLeast(1, 3)
	case "strcontains", "plantimestamp":
		return e.AtLeast(1, 5)
	case "base64gunzip", "cidrcontains", "urldecode":
		return e.OpenTofu && e.AtLeast(1, 7)
	case "issensitive":
		return e.AtLeast(1, 8) || e.OpenTofu && e.AtLeast(1, 7)
	case "ephemeralasnull":
		return e.AtLeast(1, 11) || !e.OpenTofu && e.AtLeast(1, 10)
	case "convert":
		return !e.OpenTofu && e.AtLeast(1, 15)
	}
	return true
}
