package config

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/budget"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
)

// Remote supplies a module from outside the analysed tree. The text of its
// error becomes the reason under Node.Missing.
type Remote func(source, version string) (Package, error)

// Package is a repository or archive that holds a remote module in Dir.
type Package struct {
	Files fs.FS
	// ID names the content: equal IDs mean equal files.
	Dir, ID string
	Pinned  bool
}

// Loader parses each version of a file once, for all the trees of an analysis.
// Equal files give equal *Block pointers. It is safe for concurrent use.
type Loader struct {
	// Budgets bound whatever is evaluated in order to load code.
	Budgets budget.Discovery

	// remote serves every tree but base, where baseRemote is set.
	remote, baseRemote *fetcher
	base               *tree.Tree

	files     memo.Map[fileKey, *file]
	contents  memo.Map[string, *Content]
	bodies    memo.Map[fileKey, parsedBody]
	values    memo.Map[fileKey, *Values]
	packages  memo.Map[string, *tree.Tree]
	installed memo.Map[installKey, *tree.Tree]
}

type fileKey struct {
	name string
	sum  [sha256.Size]byte
}

// NewLoader returns an empty loader. Without remote, which may be nil, remote
// modules come from .terraform/modules alone.
func NewLoader(ctx context.Context, remote Remote) *Loader {
	return &Loader{Budgets: budget.ForDiscovery(ctx), remote: &fetcher{remote: remote}}
}

// SetBaseRemote gives one tree remote modules of its own. It is part of making the loader.
func (l *Loader) SetBaseRemote(base *tree.Tree, remote Remote) {
	l.base, l.baseRemote = base, &fetcher{remote: remote}
}

// HasBaseRemote reports whether one source may be different code in base and head.
func (l *Loader) HasBaseRemote() bool { return l.baseRemote != nil }

// Extra is a file that joins a module from outside its folder.
type Extra struct {
	// Name is the Filename of its ranges.
	Name    string
	Content []byte
	// Replaces is set where it wins over the module's own file of the same base name.
	Replaces bool
}

// module takes extras by the base name that they have in the module.
func (l *Loader) module(at place, extras map[string]Extra) *Module {
	dir, err := at.tree.Resolve(at.dir)
	if err != nil {
		return nil
	}
	own, err := at.tree.ReadDir(dir)
	if err != nil {
		return nil
	}
	entries := slices.Clip(own)
	for name := range extras {
		entries = append(entries, tree.Entry{Name: name})
	}
	names := slices.Compact(slices.Sorted(slices.Values(fileNames(entries, at.openTofu))))
	if len(names) == 0 {
		return nil
	}
	var key strings.Builder
	sources := make([]source, len(names))
	for i, name := range names {
		if extra, ok := extras[name]; ok && (extra.Replaces || !at.tree.Exists(path.Join(dir, name))) {
			sources[i] = l.parsed(name, extra.Name, extra.Content)
		} else {
			sources[i] = l.source(at.origin, path.Join(dir, name))
		}
		fmt.Fprintf(&key, "%p\n", sources[i].file)
	}
	content := l.contents.Get(key.String(), func() *Content { return assemble(sources, l.Budgets) })
	return &Module{Tree: at.tree, Dir: dir, Prefix: at.prefix, Content: content}
}

// source is a file in its place in a folder. Through a link, its name there
// decides its syntax and whether it overrides.
type source struct {
	*file
	override bool
}

func (l *Loader) source(from origin, name string) source {
	resolved, content, err := read(from.tree, name)
	if err == nil {
		return l.parsed(path.Base(name), from.prefix+resolved, content)
	}
	problem := unreadable(from.prefix+name, err)
	return source{file: l.files.Get(fileKey{name: problem.File + "\x00" + problem.Reason}, func() *file {
		return &file{name: problem.File, problems: []finding.Skip{problem}}
	})}
}

func (l *Loader) parsed(baseName, name string, content []byte) source {
	isJSON, override := strings.HasSuffix(baseName, ".json"), isOverride(baseName)
	key := fileKey{fmt.Sprint(name, "\x00", isJSON, override), sha256.Sum256(content)}
	return source{l.files.Get(key, func() *file { return parseFile(name, content, isJSON, override) }), override}
}

func read(t *tree.Tree, name string) (resolved string, content []byte, err error) {
	if resolved, err = t.Resolve(name); err == nil {
		content, err = t.ReadFile(resolved)
	}
	return resolved, content, err
}

func unreadable(name string, err error) finding.Skip {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return finding.Skip{File: name, Line: 1, Reason: "cannot be read: " + err.Error(), Blocking: true, PastLimit: tree.IsLimit(err)}
}
