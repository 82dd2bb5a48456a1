// Package funcs implements the built-in functions of Terraform and OpenTofu on cty
// values, but for those on collections and marks, which package eval computes itself.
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

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"tfsteady/analyzer/internal/base/engine"
	"tfsteady/analyzer/internal/lang/syntax"
)

// Lookup returns the function that reads no file and evaluates no expression
// of its own, if e has one by that name.
func Lookup(name string, e engine.Engine) (function.Function, bool) {
	name = syntax.FunctionName(name)
	f, ok := pure()[name]
	if !ok || !available(name, e) {
		return function.Function{}, false
	}
	return f, true
}

var pure = sync.OnceValue(func() map[string]function.Function {
	return map[string]function.Function{
		"abs":              stdlib.AbsoluteFunc,
		"abspath":          unpredictable(nil, text("path")),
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
		"csvdecode":        limited(stdlib.CSVDecodeFunc, checkDocument),
		"dirname":          stringFunc(dirName),
		"endswith":         scalar(cty.Bool, predicate(strings.HasSuffix), text("str"), text("suffix")),
		"floor":            stdlib.FloorFunc,
		"format":           limited(stdlib.FormatFunc, checkFormat),
		"formatdate":       stdlib.FormatDateFunc,
		"formatlist":       limited(stdlib.FormatListFunc, checkFormatList),
		"indent":           limited(stdlib.IndentFunc, checkIndent),
		"index":            indexFunc(),
		"join":             limited(stdlib.JoinFunc, checkJoin),
		"jsondecode":       limited(stdlib.JSONDecodeFunc, checkDocument),
		"jsonencode":       stdlib.JSONEncodeFunc,
		"length":           lengthFunc(),
		"list":             legacyConstructor(legacyList),
		"log":              stdlib.LogFunc,
		"lower":            stdlib.LowerFunc,
		"map":              legacyConstructor(legacyMap),
		"matchkeys":        matchKeysFunc(),
		"md5":              stringFunc(digest(md5.New, hex.EncodeToString)),
		"parseint":         stdlib.ParseIntFunc,
		"pathexpand":       unpredictable(nil, text("path")),
		"plantimestamp":    unpredictable(nil),
		"pow":              stdlib.PowFunc,
		"range":            stdlib.RangeFunc,
		"regex":            stdlib.RegexFunc,
		"regexall":         limited(stdlib.RegexAllFunc, checkMatches),
		"replace":          scalar(cty.String, replace, text("str"), text("substr"), text("replace")),
		"rsadecrypt":       scalar(cty.String, rsaDecrypt, text("ciphertext"), text("privatekey")),
		"setintersection":  stdlib.SetIntersectionFunc,
		"setsubtract":      stdlib.SetSubtractFunc,
		"setunion":         stdlib.SetUnionFunc,
		"sha1":             stringFunc(digest(sha1.New, hex.EncodeToString)),
		"sha256":           stringFunc(digest(sha256.New, hex.EncodeToString)),
		"sha512":           stringFunc(digest(sha512.New, hex.EncodeToString)),
		"signum":           stdlib.SignumFunc,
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
		"yamldecode":       limited(yaml.YAMLDecodeFunc, checkYAML),
		"yamlencode":       yaml.YAMLEncodeFunc,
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
