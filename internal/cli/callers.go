package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
	"tfsteady/internal/run/callers"
	"tfsteady/internal/run/gitrev"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/modules"
)

// localCallers are the checkouts that --caller names, and how they would name the module.
type localCallers struct {
	repositories          []callers.Repository
	names                 moduleNames
	branch, defaultBranch string
}

// openCallers makes the session judge the change with some checkouts.
func (s *session) openCallers(ctx context.Context, r request, folders []string) error {
	if len(folders) == 0 {
		return nil
	}
	top := s.place.top
	s.callers = &localCallers{defaultBranch: gitrev.DefaultBranch(ctx, top)}
	s.callers.branch = cmp.Or(gitrev.Branch(ctx, top, r.base), s.callers.defaultBranch)
	opened := map[[2]string]bool{}
	for _, folder := range folders {
		if !isFolder(folder) {
			return fmt.Errorf("--caller %s is no folder", folder)
		}
		at, err := locate(ctx, folder, "")
		if err != nil {
			return err
		}
		if opened[[2]string{at.top, at.dir}] {
			continue
		}
		opened[[2]string{at.top, at.dir}] = true
		// The flags that describe the module's own roots are not for a caller.
		options := analyzer.Options{Dir: at.dir, Engine: r.engine, Version: r.version, Schemas: s.options.Schemas, Modules: s.options.Modules}
		s.callers.repositories = append(s.callers.repositories, callers.Repository{Name: folder, Files: isolate.Folder{Path: at.top}, Options: options})
	}
	asked, err := s.child.Analyze(ctx, nil, isolate.Folder{Path: top}, analyzer.Options{Inquiry: &analyzer.Inquiry{}, Dir: s.options.Dir, Settings: s.options.Settings})
	if err != nil {
		return err
	}
	s.callers.names = namesOf(top, gitrev.Remotes(ctx, top), cmp.Or(asked.Answers, &finding.Answers{}).PublishedAs)
	return nil
}

// withCallers adds what the change does to the callers to its own report.
func (s *session) withCallers(ctx context.Context, head fs.FS, options analyzer.Options, own *finding.Report) (*finding.Report, error) {
	c := s.callers
	if c == nil {
		return own, nil
	}
	change := callers.Change{
		Base: s.base, Head: head, Options: options, Child: isolate.Child{OnCrash: s.child.OnCrash},
		IsNamedBy: c.names.has, Branch: c.branch, DefaultBranch: c.defaultBranch,
	}
	report, err := change.Judge(ctx, own, c.repositories)
	if err != nil {
		return nil, err
	}
	for _, r := range c.repositories {
		if slices.ContainsFunc(report.Callers, func(caller finding.Caller) bool { return caller.Repository == r.Name }) {
			continue
		}
		skip, err := c.withoutCall(ctx, change.Child, r)
		if err != nil {
			return nil, err
		}
		report.Skipped = append(report.Skipped, skip)
	}
	return report, nil
}

// withoutCall says that no call was found in a checkout. That is no pass where some of it could not be read.
func (c *localCallers) withoutCall(ctx context.Context, child isolate.Child, r callers.Repository) (finding.Skip, error) {
	r.Options.ListInstances = true
	listed, err := child.Analyze(ctx, nil, r.Files, r.Options)
	switch {
	case errors.Is(err, analyzer.ErrNoTerraform):
		return finding.Skip{Reason: r.Name + " does not call this module, as it has no Terraform files"}, nil
	case err != nil:
		return finding.Skip{}, fmt.Errorf("--caller %s: %w", r.Name, err)
	case len(listed.Skipped) == 0:
		return finding.Skip{Reason: fmt.Sprintf("%s does not call this module, as no source in it names %s", r.Name, c.names)}, nil
	}
	unread := listed.Skipped[0]
	reason := fmt.Sprintf("%s does not call this module, as far as it could be read: in %s, %s", r.Name, cmp.Or(unread.File, "its code"), unread.Reason)
	if more := len(listed.Skipped) - 1; more > 0 {
		reason += " (and " + english.Count(more, "other part") + " could not be read)"
	}
	return finding.Skip{Reason: reason, Unchecked: true}, nil
}

// moduleNames are the ways in which a source can name a checkout.
type moduleNames struct {
	sources []modules.Source
	// bare stands in for the remote of a checkout that has none. Any repository of this name is taken for it.
	bare string
}

func namesOf(top string, remotes, publishedAs []string) (names moduleNames) {
	if len(remotes) == 0 {
		names.bare = filepath.Base(top)
	}
	written := slices.Clone(publishedAs)
	for _, location := range append(remotes, filepath.ToSlash(top)) {
		written = append(written, "git::"+location)
	}
	for _, name := range written {
		if source, ok := modules.Parse(name, ""); ok {
			names.sources = append(names.sources, source)
		}
	}
	return names
}

func (n moduleNames) has(_ context.Context, source modules.Source) bool {
	return source.Host != "" && strings.EqualFold(path.Base(source.Path), n.bare) || slices.ContainsFunc(n.sources, source.SamePackage)
}

func (n moduleNames) String() string {
	var names []string
	if n.bare != "" {
		names = append(names, "a repository called "+n.bare)
	}
	for _, source := range n.sources {
		if name := path.Join(source.Registry, source.Host, source.Path); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " or ")
}
