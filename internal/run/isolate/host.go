package isolate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"sync"

	"tfsteady/analyzer"
)

// host is the parent's side of one analysis: its exported methods are all that
// the child can ask for.
type host struct {
	ctx                  context.Context
	clock                *clock
	modules, baseModules analyzer.ModuleSource
	job                  job

	mu      sync.Mutex
	trees   []fs.FS
	results *analyzer.Collector
	// end is the analyzer's error or lack of one, once it has returned.
	end *WireError
}

func newHost(ctx context.Context, clock *clock, options analyzer.Options) *host {
	return &host{ctx: ctx, clock: clock, modules: options.Modules, baseModules: options.BaseModules, results: analyzer.NewCollector(options)}
}

// share makes a tree readable by the child.
func (h *host) share(tree fs.FS) TreeRef {
	switch tree := tree.(type) {
	case nil:
		return TreeRef{}
	case Folder:
		return TreeRef{Folder: tree}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trees = append(h.trees, tree)
	return TreeRef{Number: len(h.trees)}
}

// left returns what the child left behind.
func (h *host) left() (*analyzer.Collector, *WireError) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.results, h.end
}

func (h *host) Job(_ bool, encoded *[]byte) (err error) {
	*encoded, err = json.Marshal(h.job)
	return err
}

// update takes the child's next result. One that cannot be read fails the analysis.
func (h *host) update(update []byte) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.results.Add(update); err != nil {
		h.end = new(toWire(err))
	}
}

func (h *host) Finish(end WireError, _ *bool) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.end = cmp.Or(h.end, &end)
	return nil
}

func (h *host) Module(request ModuleRequest, reply *ModuleReply) error {
	modules := h.modules
	if request.InBase {
		modules = h.baseModules
	}
	if modules == nil {
		return errors.ErrUnsupported
	}
	h.clock.stop()
	defer h.clock.resume()
	module, err := modules.Module(h.ctx, request.Source, request.Version)
	*reply = ModuleReply{Package: h.share(module.Package), Dir: module.Dir, ID: module.ID, Pinned: module.Pinned, Err: toWire(err)}
	return nil
}

func (h *host) ReadFile(request FileRequest, reply *FileReply) error {
	return h.serve(request, reply, func(tree fs.FS) (err error) {
		reply.Content, err = fs.ReadFile(tree, request.Name)
		return err
	})
}

func (h *host) ReadDir(request FileRequest, reply *FileReply) error {
	return h.serve(request, reply, func(tree fs.FS) error {
		entries, err := fs.ReadDir(tree, request.Name)
		for _, entry := range entries {
			reply.Entries = append(reply.Entries, Entry{Name: entry.Name(), Mode: entry.Type()})
		}
		return err
	})
}

func (h *host) ReadLink(request FileRequest, reply *FileReply) error {
	return h.serve(request, reply, func(tree fs.FS) (err error) {
		reply.Target, err = fs.ReadLink(tree, request.Name)
		return err
	})
}

func (h *host) Stat(request FileRequest, reply *FileReply) error {
	return h.describe(request, reply, fs.Stat)
}

func (h *host) Lstat(request FileRequest, reply *FileReply) error {
	return h.describe(request, reply, fs.Lstat)
}

func (h *host) describe(request FileRequest, reply *FileReply, stat func(fs.FS, string) (fs.FileInfo, error)) error {
	return h.serve(request, reply, func(tree fs.FS) error {
		info, err := stat(tree, request.Name)
		if err == nil {
			reply.Info = Entry{Name: info.Name(), Mode: info.Mode(), Size: info.Size(), ModTime: info.ModTime()}
		}
		return err
	})
}

func (h *host) serve(request FileRequest, reply *FileReply, read func(fs.FS) error) error {
	h.mu.Lock()
	trees := h.trees
	h.mu.Unlock()
	if request.Tree < 1 || request.Tree > len(trees) || !fs.ValidPath(request.Name) {
		reply.Err = toWire(&fs.PathError{Op: "open", Path: request.Name, Err: fs.ErrInvalid})
		return nil
	}
	h.clock.stop()
	defer h.clock.resume()
	reply.Err = toWire(read(trees[request.Tree-1]))
	return nil
}
