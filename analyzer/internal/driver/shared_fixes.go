package driver

import (
	"context"
	"path"
	"slices"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
	"tfsteady/analyzer/internal/fix/verify"
)

// widenSharedFixes is for a job about one folder. A fix that edits code outside it must also mend
// the other roots which use that code, so it gives way to the fix that the whole tree has.
func (j *Job) widenSharedFixes(ctx context.Context, findings []*verify.Finding) error {
	isOutside := func(edit finding.Edit) bool { return !tree.Within(edit.File, path.Clean(j.Layout.Dir)) }
	shared := slices.DeleteFunc(slices.Clone(findings), func(f *verify.Finding) bool {
		return f.Fix == nil || !slices.ContainsFunc(f.Fix.Edits, isOutside)
	})
	if len(shared) == 0 {
		return nil
	}
	whole := &Job{
		Base: j.Base, Head: j.Head, Changed: j.Changed, Layout: j.Layout, Loader: j.Loader,
		Settings: j.TopSettings(), Schemas: j.Schemas, States: slices.Clone(j.States), AllFixes: j.AllFixes,
	}
	whole.Layout.Dir = ""
	if err := whole.Run(ctx); err != nil {
		return err
	}
	inWhole := whole.Collector.Report(nil).Findings
	for _, f := range shared {
		f.Fix, f.Remedy = nil, "The code to change is outside this folder, where other roots may use it. Check the whole repository."
		if at := slices.IndexFunc(inWhole, func(other finding.Finding) bool { return other.Fingerprint == f.Fingerprint }); at >= 0 {
			f.Fix, f.Remedy = inWhole[at].Fix, inWhole[at].Remedy
		}
	}
	return nil
}
