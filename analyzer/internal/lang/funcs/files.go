package funcs

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"tfsteady/analyzer/internal/lang/syntax"
)

// Files is the tree that file functions read. Paths are relative to its top.
type Files interface {
	ReadFile(name string) ([]byte, error)
	// Files lists the files at any depth under dir, relative to it.
	Files(dir string) ([]string, error)
}

// FileFunction returns the function of that name that reads files, with
// relative paths starting at workDir. What the tree cannot show is unknown.
// The error for a missing file wraps fs.ErrNotExist.
func FileFunction(name string, files Files, workDir string) (function.Function, bool) {
	build, ok := fileFunctions()[syntax.FunctionName(name)]
	if !ok {
		return function.Function{}, false
	}
	return build(folder{files, workDir}), true
}

var fileFunctions = sync.OnceValue(func() map[string]func(folder) function.Function {
	return map[string]func(folder) function.Function{
		"file":             contentFunc(asUTF8),
		"filebase64":       contentFunc(base64Encode),
		"filebase64sha256": contentFunc(digest(sha256.New, base64.StdEncoding.EncodeToString)),
		"filebase64sha512": contentFunc(digest(sha512.New, base64.StdEncoding.EncodeToString)),
		"filemd5":          contentFunc(digest(md5.New, hex.EncodeToString)),
		"filesha1":         contentFunc(digest(sha1.New, hex.EncodeToString)),
		"filesha256":       contentFunc(digest(sha256.New, hex.EncodeToString)),
		"filesha512":       contentFunc(digest(sha512.New, hex.EncodeToString)),
		"fileexists":       func(f folder) function.Function { return scalar(cty.Bool, f.exists, text("path")) },
		"fileset": func(f folder) function.Function {
			return scalar(cty.Set(cty.String), f.glob, text("path"), text("pattern"))
		},
	}
})

// folder is a working directory in a tree.
type folder struct {
	files Files
	dir   string
}

var errOutside = errors.New("the path is outside the tree")

// Resolve gives the path in the tree of name, as seen from workDir. It
// returns false for a name that is absolute, starts at a home or leaves the tree.
func Resolve(workDir, name string) (string, bool) {
	hasDrive := len(name) > 1 && name[1] == ':'
	if path.IsAbs(name) || strings.HasPrefix(name, "~") || hasDrive || strings.Contains(name, `\`) {
		return "", false
	}
	full := path.Join(".", workDir, name)
	return full, fs.ValidPath(full)
}

func (f folder) read(name string) ([]byte, error) {
	full, ok := Resolve(f.dir, name)
	if !ok {
		return nil, errOutside
	}
	return f.files.ReadFile(full)
}

// content is unknown where the file may exist and cannot be read.
func (f folder) content(name string, encode func(string) (string, error)) (cty.Value, error) {
	raw, err := f.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return cty.NilVal, fmt.Errorf("cannot read the given path: %w", fs.ErrNotExist)
	}
	if err != nil {
		return cty.UnknownVal(cty.String), nil
	}
	s, err := encode(string(raw))
	return cty.StringVal(s), err
}

func contentFunc(encode func(string) (string, error)) func(folder) function.Function {
	return func(f folder) function.Function {
		return scalar(cty.String, func(args []cty.Value) (cty.Value, error) {
			return f.content(args[0].AsString(), encode)
		}, text("path"))
	}
}

func (f folder) exists(args []cty.Value) (cty.Value, error) {
	_, err := f.read(args[0].AsString())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cty.UnknownVal(cty.Bool), nil
	}
	return cty.BoolVal(err == nil), nil
}

func (f folder) glob(args []cty.Value) (cty.Value, error) {
	unknown := cty.UnknownVal(cty.Set(cty.String))
	dir, ok := Resolve(f.dir, args[0].AsString())
	if !ok {
		return unknown, nil
	}
	// The path may hold a pattern too.
	fixed, pattern := doublestar.SplitPattern(path.Join(".", args[0].AsString(), args[1].AsString()))
	if !doublestar.ValidatePattern(pattern) {
		return cty.NilVal, function.NewArgError(1, doublestar.ErrBadPattern)
	}
	start, ok := Resolve(f.dir, fixed)
	if !ok {
		return unknown, nil
	}
	names, err := f.files.Files(start)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return unknown, nil
	}
	var matches []cty.Value
	for _, name := range names {
		if doublestar.MatchUnvalidated(pattern, name) {
			relative, _ := filepath.Rel(dir, path.Join(start, name)) // both start at the tree's top
			matches = append(matches, cty.StringVal(filepath.ToSlash(relative)))
		}
	}
	if len(matches) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(matches), nil
}
