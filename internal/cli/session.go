package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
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
	root     *os.Root
	base     fs.FS
	options  analyzer.Options
	child    isolate.Child
	output   templates.Output
	progress *progress
}

func (p Program) open(ctx context.Context, r request) (*session, error) {
	if info, err := os.Stat(r.path); err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", r.path, errors.Unwrap(err))
	} else if !info.IsDir() {
		return nil, usageError{fmt.Errorf("%s is a file; give the folder that holds it", r.path)}
	}
	options, err := r.options()
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(r.path)
	if err != nil {
		return nil, err
	}
	s := &session{
		root: root, options: options, child: isolate.Child{CPUProfile: r.cpuProfile}, progress: newProgress(p.Stderr),
		output: templates.Output{Format: r.format, Head: root.FS(), Color: wantsColor(p.Stdout), Version: p.version()},
	}
	if dir, ok := within(".", r.path); ok && dir != "." {
		s.output.Dir = dir
	}
	if err := s.openBase(ctx, r.base); err != nil {
		root.Close()
		return nil, err
	}
	return s, nil
}

// openBase takes base for a folder only if it is no git revision. Otherwise a
// pull request could choose its own base by adding the folder origin/main.
func (s *session) openBase(ctx context.Context, base string) error {
	if base == "" {
		return nil
	}
	if info, err := os.Stat(base); err == nil && info.IsDir() && !gitrev.IsRevision(ctx, s.root.Name(), base) {
		s.base = isolate.Folder{Path: base}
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
		options.Progress = s.progress.update
		defer s.progress.start()()
	}
	report, err := s.child.Analyze(ctx, s.base, isolate.Folder{Path: s.root.Name(), Patch: patch}, options)
	if errors.Is(err, analyzer.ErrNoTerraform) {
		return nil, fmt.Errorf("%w in %s", err, s.root.Name())
	}
	return report, err
}

// within returns name as seen from dir, with "/", and whether it lies inside.
func within(dir, name string) (string, bool) {
	absoluteDir, errDir := filepath.Abs(dir)
	absoluteName, errName := filepath.Abs(name)
	relative, err := filepath.Rel(absoluteDir, absoluteName)
	if errors.Join(errDir, errName, err) != nil {
		return filepath.ToSlash(name), false
	}
	return filepath.ToSlash(relative), filepath.IsLocal(relative)
}
