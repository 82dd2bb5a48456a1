// Package analyzer works out what `terraform plan` would do with count and
// for_each, with no credentials, state or providers.
package analyzer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/driver"
	"tfsteady/analyzer/internal/driver/stream"
	"tfsteady/analyzer/internal/model/config"
	"tfsteady/analyzer/internal/model/schema"
	"tfsteady/analyzer/internal/model/state"
	"tfsteady/analyzer/internal/repo/layout"
	"tfsteady/analyzer/internal/repo/settings"
)

// ErrNoTerraform means that neither tree holds a Terraform module.
var ErrNoTerraform = errors.New("no Terraform files found")

// Analyze reports the faults in head. With a base, which is taken as applied,
// it reports only those that the change brings; base may be nil.
//
// Symbolic links are followed inside a tree that implements [fs.ReadLinkFS],
// and are never passed to its Open. An error means that nothing could be analysed.
func Analyze(ctx context.Context, base, head fs.FS, options Options) (*finding.Report, error) {
	job, err := run(ctx, base, head, options, nil)
	if err != nil {
		return nil, err
	}
	return job.Collector.Report(nil), nil
}

func run(ctx context.Context, base, head fs.FS, options Options, send func(stream.Update) error) (*driver.Job, error) {
	job, err := newJob(ctx, base, head, options)
	if err != nil {
		return nil, err
	}
	job.Send = send
	if options.Inquiry != nil {
		answers := options.Inquiry.answer(job)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return job, job.Answer(answers)
	}
	if err := job.Run(ctx); err != nil {
		return nil, err
	}
	if job.Collector.IsEmpty() && !job.Layout.HasTerraform(job.Head) && (job.Base == nil || !job.Layout.HasTerraform(job.Base)) {
		err = ErrNoTerraform
	}
	return job, cmp.Or(job.ReadError(), err)
}

// FailOn returns the threshold that the settings ask for, and analyses nothing.
func FailOn(base, head fs.FS, options Options) finding.Level {
	loaded, _ := options.settingsIn(options.Dir, treeOf(base), tree.New(head))
	return loaded.FailOn
}

func (o Options) settingsIn(dir string, base, head *tree.Tree) (*settings.Settings, []finding.Skip) {
	return settings.LoadFor(dir, base, head, (*settings.File)(o.Settings), (*settings.File)(o.DefaultSettings))
}

func treeOf(files fs.FS) *tree.Tree {
	if files == nil {
		return nil
	}
	return tree.New(files)
}

func newJob(ctx context.Context, base, head fs.FS, options Options) (*driver.Job, error) {
	job := &driver.Job{
		Base: treeOf(base), Head: tree.New(head), Changed: options.Changed,
		Layout:  layout.Options{Dir: options.Dir, Engine: options.Engine, Version: options.Version, Threads: options.Threads},
		Loader:  config.NewLoader(ctx, remote(ctx, options.Modules)),
		Schemas: schema.Builtin(), ListInstances: options.ListInstances, AllFixes: options.AllFixes,
		Collector: NewCollector(options).updates,
	}
	if base != nil && options.BaseModules != nil {
		job.Loader.SetBaseRemote(job.Base, remote(ctx, options.BaseModules))
	}
	for _, file := range options.VarFiles {
		job.Layout.VarFiles = append(job.Layout.VarFiles, settings.File(file))
	}
	err := job.Layout.Check()
	if err != nil {
		return nil, err
	}
	job.Settings, job.Skips = options.settingsIn(options.Dir, job.Base, job.Head)
	job.TopSettings = func() *settings.Settings {
		loaded, _ := options.settingsIn("", job.Base, job.Head)
		return loaded
	}
	for _, file := range options.Schemas {
		if job.Schemas, err = job.Schemas.With(file.Content); err != nil {
			return nil, fmt.Errorf("read the schemas in %s: %w", file.Name, err)
		}
	}
	states := options.States
	if options.State != nil {
		states = append(slices.Clip(states), RootState{File: *options.State})
	}
	for _, given := range states {
		stored, err := state.Read(given.Content, job.Schemas)
		if err != nil {
			return nil, fmt.Errorf("read the state in %s: %w", given.Name, err)
		}
		job.States = append(job.States, driver.State{State: stored, File: given.Name, Root: given.Root, Environment: given.Environment})
	}
	return job, nil
}

func remote(ctx context.Context, modules ModuleSource) config.Remote {
	if modules == nil {
		return nil
	}
	return func(source, version string) (config.Package, error) {
		module, err := modules.Module(ctx, source, version)
		return config.Package{Files: module.Package, Dir: module.Dir, ID: module.ID, Pinned: module.Pinned}, err
	}
}
