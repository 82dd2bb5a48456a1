package review

import (
	"path"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
)

// maxDigests keeps a marker short.
const maxDigests = 40

// analysed reports whether a thread's finding would be in the report if it were
// still there. Code that could not be analysed hides its findings, and that is no fix.
func analysed(t thread, report *finding.Report) bool {
	return !slices.ContainsFunc(report.Skipped, func(skip finding.Skip) bool {
		if !skip.Blocking && !skip.Unchecked {
			return !t.outdated && t.at.overlaps(lineAt(skip.File, skip.Line))
		}
		return !inAnotherRoot(path.Dir(skip.File), t.marker, report)
	})
}

// inAnotherRoot reports whether a folder is a root that had no part in a finding.
// Any other folder, and the top one, may be a module that the finding's roots call.
func inAnotherRoot(folder string, m marker, report *finding.Report) bool {
	return m.folders != "" && folder != "." && !strings.Contains(m.folders, shortDigest(folder)) &&
		slices.ContainsFunc(report.Plans, func(p finding.Plan) bool { return p.Environment.Root == folder })
}

func foldersOf(f finding.Finding) string {
	digests := []string{shortDigest(f.Root), shortDigest(path.Dir(f.File))}
	for _, environment := range f.Environments {
		digests = append(digests, shortDigest(environment.Root))
	}
	for _, cause := range f.Causes {
		digests = append(digests, shortDigest(path.Dir(cause.File)))
	}
	slices.Sort(digests)
	if digests = slices.Compact(digests); len(digests) > maxDigests {
		return ""
	}
	return strings.Join(digests, ".")
}

func shortDigest(name string) string { return digest(name)[:6] }
