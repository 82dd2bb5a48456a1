package isolate

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/rpc"
	"os"
	"os/signal"
	"runtime/pprof"
	"syscall"

	"tfsteady/analyzer"
)

type analyzeFunc func(ctx context.Context, base, head fs.FS, options analyzer.Options, send func([]byte) error) error

// RunIfChild does the analysis and exits if this process was started by
// [Child.Analyze]. Otherwise it returns at once.
func RunIfChild() { runIfChild(analyzer.Stream) }

func runIfChild(analyze analyzeFunc) {
	if len(os.Args) != 2 || os.Args[1] != childCommand {
		return
	}
	// A signal to the whole process group is for the parent, which may want to drain.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	output := &frameWriter{Closer: os.Stdout, out: os.Stdout}
	parent := parent{rpc.NewClient(pipes{exitAtEnd{os.Stdin}, output}), output}
	os.Stdout = os.Stderr
	if err := parent.work(analyze); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// exitAtEnd ends the child when its parent has gone, whatever it is busy with.
type exitAtEnd struct{ io.Reader }

func (r exitAtEnd) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		os.Exit(1)
	}
	return n, nil
}

// parent is the child's view of [host].
type parent struct {
	client *rpc.Client
	output *frameWriter
}

func (p parent) call(method string, request, reply any) error {
	return p.client.Call(hostName+"."+method, request, reply)
}

func (p parent) work(analyze analyzeFunc) error {
	var encoded []byte
	if err := p.call("Job", true, &encoded); err != nil {
		return err
	}
	var job job
	if err := json.Unmarshal(encoded, &job); err != nil {
		return err
	}
	if err := enforce(job.Child.Limits); err != nil {
		return err
	}
	return p.call("Finish", toWire(p.run(job, analyze)), nil)
}

func (p parent) run(job job, analyze analyzeFunc) error {
	if job.Child.CPUProfile != "" {
		file, err := os.Create(job.Child.CPUProfile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	base, err := p.open(job.Base)
	if err != nil {
		return err
	}
	head, err := p.open(job.Head)
	if err != nil {
		return err
	}
	if job.HasModules {
		job.Options.Modules = servedModules{parent: p}
	}
	if job.HasBaseModules {
		job.Options.BaseModules = servedModules{parent: p, inBase: true}
	}
	return analyze(context.Background(), base, head, job.Options, func(update []byte) error { return p.output.write(updateFrame, update) })
}

func (p parent) open(ref TreeRef) (fs.FS, error) {
	switch {
	case ref.Folder.Path != "":
		root, err := os.OpenRoot(ref.Folder.Path)
		if err != nil {
			return nil, err
		}
		return ref.Folder.on(walked(root)), nil
	case ref.Number != 0:
		return servedTree{p, ref.Number}, nil
	}
	return nil, nil
}

// servedModules is one of the parent's sources of modules.
type servedModules struct {
	parent
	inBase bool
}

func (p servedModules) Module(_ context.Context, source, version string) (analyzer.RemoteModule, error) {
	var reply ModuleReply
	if err := p.call("Module", ModuleRequest{Source: source, Version: version, InBase: p.inBase}, &reply); err != nil {
		return analyzer.RemoteModule{}, err
	}
	if err := reply.Err.restore(); err != nil {
		return analyzer.RemoteModule{}, err
	}
	files, err := p.open(reply.Package)
	return analyzer.RemoteModule{Package: files, Dir: reply.Dir, ID: reply.ID, Pinned: reply.Pinned}, err
}
