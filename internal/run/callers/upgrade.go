package callers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"tfsteady/analyzer"
	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/modules"
)

// The ids of the module's two revisions, as packages of a caller.
const basePackage, headPackage = "before-the-change", "after-the-change"

// maxVersions bounds the analyses of one repository.
const maxVersions = 20

// pin is how a call selects the module's version.
type pin struct {
	version string
	follows bool
}

// upgrade is what the change does to the calls in one repository that have the
// same pin. Its other calls stay at base, as they would.
type upgrade struct {
	Repository
	pin
	// report is empty, and never nil, where nothing could be analysed.
	report     *finding.Report
	notChecked string
	// folders are those of the module's repository that the calls name.
	folders []string
}

// upgradesOf needs one analysis where all calls have the same pin, as is usual.
func (c Change) upgradesOf(ctx context.Context, r Repository) []*upgrade {
	whole, pins := c.analyze(ctx, r, c.Head, nil)
	switch {
	case len(pins) == 0 && whole.notChecked == "":
		return nil
	case len(pins) == 1:
		whole.pin = pins[0]
	case len(pins) > maxVersions:
		return []*upgrade{{Repository: r, report: &finding.Report{}, notChecked: fmt.Sprintf("it calls more than %d versions of the module", maxVersions)}}
	case len(pins) > 1:
		upgrades := make([]*upgrade, len(pins))
		for i := range pins {
			upgrades[i], _ = c.analyze(ctx, r, c.Head, &pins[i])
		}
		return upgrades
	}
	return []*upgrade{whole}
}

// analyze takes the calls with one pin, or all, to head. It also returns every pin that it met.
func (c Change) analyze(ctx context.Context, r Repository, head fs.FS, only *pin) (*upgrade, []pin) {
	met := &calls{}
	options := r.Options
	options.Changed, options.Threads = []string{}, 1
	options.BaseModules = resolver{Change: c, others: r.Options.Modules, met: met}
	options.Modules = resolver{Change: c, others: r.Options.Modules, met: met, head: head, only: only}
	report, err := c.Child.Analyze(ctx, r.Files, r.Files, options)

	met.mu.Lock()
	defer met.mu.Unlock()
	u := &upgrade{Repository: r, report: &finding.Report{}, folders: slices.Sorted(slices.Values(met.folders))}
	if only != nil {
		u.pin = *only
	}
	switch {
	case errors.Is(err, analyzer.ErrNoTerraform):
	case errors.Is(err, context.DeadlineExceeded):
		u.notChecked = "the time for the callers ran out"
	case r.ReadErr != nil && r.ReadErr() != nil:
		u.notChecked = "its files could not be read"
	case err != nil:
		u.notChecked = "its analysis ended with an error"
	default:
		u.report, u.notChecked = report, whyIncomplete(report, len(met.pins) > 0)
		if u.notChecked == "" && met.unread != "" {
			u.notChecked = "it calls the module through " + met.unread + ", which could not be read"
		}
	}
	return u, slices.SortedFunc(slices.Values(met.pins), func(a, b pin) int { return strings.Compare(a.version, b.version) })
}

// whyIncomplete also counts a call of the module that could not be read, which
// an ordinary analysis lets pass because it is not edited.
func whyIncomplete(report *finding.Report, callsModule bool) string {
	for _, skip := range report.Skipped {
		if skip.Blocking || skip.Unchecked || callsModule && skip.Package == headPackage {
			return plain(skip.Reason)
		}
	}
	return ""
}

// plain takes the ids of the two revisions out of the paths in a text.
var plain = strings.NewReplacer(basePackage+"//", "", headPackage+"//", "").Replace

// calls gathers the calls of the module during one analysis.
type calls struct {
	mu      sync.Mutex
	pins    []pin
	folders []string
	// unread is a module that leads to ours and could not be read.
	unread string
}

func (c *calls) addUnread(source modules.Source) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.unread = max(c.unread, cmp.Or(source.Registry, source.Path)) // the same one in any order
}

func (c *calls) add(p pin, folder string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !slices.Contains(c.pins, p) {
		c.pins = append(c.pins, p)
	}
	if !slices.Contains(c.folders, folder) {
		c.folders = append(c.folders, folder)
	}
}

// resolver supplies a caller's modules for one side. head is nil on the side of base.
type resolver struct {
	Change
	others analyzer.ModuleSource
	met    *calls
	head   fs.FS
	only   *pin
}

// Module calls every module pinned. The analyzer would take what lies below a
// branch as uncertain, and here a finding's level is decided by the module's own pin.
func (r resolver) Module(ctx context.Context, written, version string) (module analyzer.RemoteModule, err error) {
	switch source, ok := modules.Parse(written, version); {
	case ok && r.IsNamedBy(ctx, source):
		p := r.pinOf(source)
		if r.head != nil && (r.only == nil || *r.only == p) {
			module, err = source.In(r.head, headPackage)
		} else {
			module, err = source.In(r.Base, basePackage)
		}
		r.met.add(p, module.Dir)
	case r.others == nil:
		err = errors.New("it is a remote module that was not fetched")
	default:
		if module, err = r.others.Module(ctx, written, version); err != nil && ok && r.IsCalledBy != nil && r.IsCalledBy(ctx, source) {
			r.met.addUnread(source)
		}
	}
	module.Pinned = true
	return module, err
}

func (c Change) pinOf(source modules.Source) pin {
	branch := strings.TrimPrefix(strings.TrimPrefix(source.Version, "refs/"), "heads/")
	if branch == "" || branch == "HEAD" {
		branch = c.DefaultBranch
	}
	return pin{version: source.Version, follows: source.Registry == "" && branch == c.Branch}
}
