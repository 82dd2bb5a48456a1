package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/gitrev"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/overlay"
	"tfsteady/templates"
)

// session is one folder, opened for analysis with its base and options.
type session struct {
	place place
	// viewpoint is where the paths in the output start.
	viewpoint viewpoint
	// root is the top of the tree.
	root     *os.Root
	base     fs.FS
	options  analyzer.Options
	child    isolate.Child
	output   templates.Output
	progress *progress
	// callers is nil without --caller.
	callers *localCallers
}

func (p Program) open(ctx context.Context, r request) (*session, error) {
	if info, err := os.Stat(r.path); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", r.path, errors.Unwrap(err))
	} else if !info.IsDir() {
		return nil, usageError{fmt.Errorf("%s is a file; give the folder that holds it", r.path)}
	}
	place, err := locate(ctx, r.path, r.base)
	if err != nil {
		return nil, err
	}
	options, err := r.options(place)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(place.top)
	if err != nil {
		return nil, err
	}
	s := &session{
		place: place, root: root, options: options, child: isolate.Child{CPUProfile: r.cpuProfile, OnCrash: p.showCrash}, progress: newProgress(p.Stderr),
		viewpoint: place.viewpoint(r.format),
	}
	s.output = templates.Output{Format: r.format, Head: seenFrom{root.FS(), s.viewpoint}, Color: wantsColor(p.Stdout), Version: p.version()}
	if err := s.openBase(ctx, r.base); err != nil {
		root.Close()
		return nil, err
	}
	return s, nil
}

func (s *session) openBase(ctx context.Context, base string) error {
	switch {
	case base == "":
		return nil
	case s.place.baseTop != "":
		s.base = isolate.Folder{Path: s.place.baseTop}
		return nil
	}
	difference, err := gitrev.MergeBase(ctx, s.root.Name(), base)
	if err != nil {
		return fmt.Errorf("--base %s is no folder, and %w", base, err)
	}
	s.base, s.options.Changed = isolate.Folder{Path: s.root.Name(), Patch: difference.Undo}, difference.Changed
	return nil
}

// analyze reports on the folder with patch, which may be nil, laid over it.
func (s *session) analyze(ctx context.Context, patch overlay.Patch) (*finding.Report, error) {
	options := s.options
	if options.Changed != nil {
		changed := slices.AppendSeq(slices.Clone(options.Changed), maps.Keys(patch))
		slices.Sort(changed)
		options.Changed = slices.Compact(changed)
	}
	if s.progress != nil {
		options.Activity = s.progress.update
		defer s.progress.start()()
	}
	head := isolate.Folder{Path: s.root.Name(), Patch: patch}
	report, err := s.child.Analyze(ctx, s.base, head, options)
	if errors.Is(err, analyzer.ErrNoTerraform) {
		return nil, fmt.Errorf("%w in %s", err, s.place.given)
	} else if err != nil {
		return nil, err
	}
	return s.withCallers(ctx, head, options, report)
}
