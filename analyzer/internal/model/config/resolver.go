package config

import (
	"fmt"
	"sync"

	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/base/tree/memo"
	"tfsteady/analyzer/internal/lang/value"
)

// The limits on the module calls below one root. Calls counts those in
// distinct modules, not the paths that lead to them.
const (
	maxCallDepth = 100
	// MaxCalls bounds the paths of module calls below one root, which nesting can multiply.
	MaxCalls = 50_000
)

// Resolver links the modules of one tree by their calls. It is safe for concurrent use.
type Resolver struct {
	loader  *Loader
	own     origin
	fetcher *fetcher
	// peers are other revisions, whose installed modules serve this one too.
	peers   []*tree.Tree
	modules memo.Map[place, *Module]
	// shared has the nodes that are the same whoever calls them.
	shared sync.Map
}

// origin is the analysed tree or a remote package.
type origin struct {
	tree     *tree.Tree
	prefix   string
	unpinned bool
}

// place is where a module is read from, and for which engine.
type place struct {
	origin
	dir      string
	openTofu bool
}

// Resolver returns the resolver of a tree. Modules that are installed in a
// peer's .terraform serve it too, as a git revision has none of its own.
func (l *Loader) Resolver(t *tree.Tree, peers ...*tree.Tree) *Resolver {
	r := &Resolver{loader: l, own: origin{tree: t}, fetcher: l.remote, peers: peers}
	if t == l.base {
		r.fetcher = l.baseRemote
	}
	return r
}

// Module reads one folder, and returns nil if it has no Terraform files.
func (r *Resolver) Module(dir string, openTofu bool) *Module {
	return r.module(place{r.own, dir, openTofu})
}

func (r *Resolver) module(at place) *Module {
	return r.modules.Get(at, func() *Module { return r.loader.module(at, nil) })
}

// Entry says where a plan starts.
type Entry struct {
	// Dir is where the engine is run.
	Dir      string
	OpenTofu bool
	// Source, where set, names the root module as a call in Dir would.
	Source, Version string
	// Extras join the root module, by base name.
	Extras map[string]Extra
	// Input serves sources that use variables; see Static.Input.
	Input func(name string) *value.Value
}

// Node returns the root module with its calls resolved. One with Problems has no children.
func (r *Resolver) Node(entry Entry) (*Node, error) {
	l := linker{Resolver: r, installed: r.installedIn(entry.Dir), private: map[place]linked{}}
	at := place{r.own, entry.Dir, entry.OpenTofu}
	if entry.Source != "" {
		var err error
		if at, err = l.locate(at, entry.Source, entry.Version); err != nil {
			return nil, err
		}
	}
	var root *Module
	if len(entry.Extras) > 0 {
		root = r.loader.module(at, entry.Extras)
	} else {
		root = r.module(at)
	}
	if root == nil {
		return nil, errNoFiles(at)
	}
	return l.link(at, &Static{Module: root, Budgets: r.loader.Budgets, Input: entry.Input}).node, nil
}

func errNoFiles(at place) error {
	if _, err := at.tree.ReadDir(at.dir); err != nil {
		return err
	}
	return absentError{fmt.Errorf("%s has no Terraform files", at.prefix+at.dir)}
}

// absentError is a reason under Node.Missing that says there is no module, and not that it could not be read.
type absentError struct{ error }
