package funcs

import (
	"errors"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func predicate(test func(s, part string) bool) body {
	return func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}
}

func startsWithFunc() function.Function {
	subject := function.Parameter{Name: "str", Type: cty.String, AllowUnknown: true}
	return scalar(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		prefix := args[1].AsString()
		if args[0].IsKnown() {
			return cty.BoolVal(strings.HasPrefix(args[0].AsString(), prefix)), nil
		}
		if start := args[0].Range().StringPrefix(); len(start) >= len(prefix) {
			return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
		}
		return cty.UnknownVal(cty.Bool), nil
	}, subject, text("prefix"))
}

// replace takes what stands between two slashes as a regular expression.
func replace(args []cty.Value) (cty.Value, error) {
	s, old, with := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return replacePattern(s, old[1:len(old)-1], with)
	}
	if err := checkBytes(float64(strings.Count(s, old)) * float64(len(with))); err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(strings.ReplaceAll(s, old, with)), nil
}

func replacePattern(s, pattern, with string) (cty.Value, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	matches := float64(len(re.FindAllStringIndex(s, maxElements)))
	if matches == maxElements {
		matches = float64(len(s))
	}
	groups := float64(strings.Count(with, "$"))
	if err := checkBytes(matches*float64(len(with)) + groups*float64(len(s))); err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(re.ReplaceAllString(s, with)), nil
}

// Paths are split as on Linux, where plans usually run, wherever we run.
func baseName(s string) (string, error) { return path.Base(s), nil }
func dirName(s string) (string, error)  { return path.Dir(s), nil }

func timeCompare(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		t, err := time.Parse(time.RFC3339, arg.AsString())
		if err != nil {
			return cty.NilVal, function.NewArgError(i, errors.New("not a valid RFC3339 timestamp"))
		}
		times[i] = t
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
