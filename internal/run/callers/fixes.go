package callers

import (
	"context"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/run/isolate"
	"tfsteady/internal/run/overlay"
)

// movedBlock matches the blocks that the analyzer writes.
var movedBlock = regexp.MustCompile(`(?m)^moved \{\r?\n\s*from = (.+?)\r?\n\s*to   = (.+?)\r?\n\}`)

// move is a moved block's two ends.
type move struct{ from, to string }

func (m move) String() string { return "moved {\n  from = " + m.from + "\n  to   = " + m.to + "\n}\n" }

func written(moves []move) string {
	blocks := make([]string, len(moves))
	for i, m := range moves {
		blocks[i] = m.String()
	}
	return strings.Join(blocks, "\n")
}

// moves returns the moved blocks that the caller's own fix adds to one file.
func (h *hit) moves() (file string, moves []move) {
	if !finding.TraitsOf(h.Rule).FixMoves || h.Fix == nil {
		return "", nil
	}
	for _, edit := range h.Fix.Edits {
		if file != "" && edit.File != file {
			return "", nil
		}
		file = edit.File
		had := text(h.upgrade.Files, file)
		for _, block := range movedBlock.FindAllStringSubmatch(edit.Text, -1) {
			if m := (move{block[1], block[2]}); !strings.Contains(had, m.String()) {
				moves = append(moves, m)
			}
		}
	}
	return file, moves
}

func (h *hit) movesInCaller() (file, blocks string) {
	if file, moves := h.moves(); len(moves) > 0 {
		return file, written(moves)
	}
	return "", ""
}

var firstCall = regexp.MustCompile(`^module\.[^.\[]+(\[[^\]]*\])?\.`)

// inModule returns the move as the innermost module that holds both ends would write it.
func (m move) inModule() move {
	for call := firstCall.FindString(m.from); call != "" && strings.HasPrefix(m.to, call); call = firstCall.FindString(m.from) {
		m = move{m.from[len(call):], m.to[len(call):]}
	}
	return m
}

// draft returns the moved blocks that the callers need as a fix of the module, if
// they name no key. A key may be a caller's value, and wrong for one that we cannot see.
func (c Change) draft(hits []*hit) *finding.Fix {
	var moves []move
	for _, h := range hits {
		_, needed := h.moves()
		if len(needed) == 0 || h.InModule.Package != headPackage || h.InModule.File != hits[0].InModule.File {
			return nil
		}
		for _, m := range needed {
			if m = m.inModule(); m.to == h.block() && !slices.Contains(moves, m) {
				moves = append(moves, m)
			}
		}
	}
	file := hits[0].InModule.File
	content, err := fs.ReadFile(c.Head, file)
	if err != nil || len(moves) == 0 || strings.HasSuffix(file, ".json") ||
		slices.ContainsFunc(moves, func(m move) bool { return strings.Contains(m.from, "[") }) {
		return nil
	}
	// The last line is written again, as it may lack its end.
	lines := slices.Collect(strings.Lines(string(content)))
	last, addition := strings.TrimRight(lines[len(lines)-1], "\r\n"), "\n\n"+written(moves)
	if strings.HasSuffix(lines[0], "\r\n") {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	edit := finding.Edit{File: file, Line: len(lines), EndLine: len(lines), Text: last + addition}
	return &finding.Fix{Summary: "Add the moved blocks that keep the callers' instances.", Edits: []finding.Edit{edit}}
}

const notForCallers = "No fix is offered, as the one that suits this repository would not hold for its callers."

// offerFixes judges the callers again with the module's fixes made. A fix stays
// only if it saves all the callers that its finding hits, and harms none.
func (c Change) offerFixes(ctx context.Context, report *finding.Report, causes []*cause, upgrades []*upgrade) {
	for _, cause := range causes {
		if f := &report.Findings[cause.at]; f.Fix == nil {
			f.Fix = c.draft(cause.hits)
		}
	}
	var edits []finding.Edit
	for _, f := range report.Findings {
		if f.Fix != nil {
			edits = append(edits, f.Fix.Edits...)
		}
	}
	if len(edits) == 0 {
		return
	}
	left, harmful := c.retry(ctx, edits, upgrades)
	for i := range report.Findings {
		f := &report.Findings[i]
		stays := slices.ContainsFunc(causes, func(cause *cause) bool {
			return cause.at == i && slices.ContainsFunc(cause.hits, func(h *hit) bool { return left[h.upgrade][h.Rule+" "+h.Address] })
		})
		switch {
		case f.Fix == nil:
		case harmful || stays:
			f.Fix, f.Remedy = nil, notForCallers
		default:
			f.Remedy = ""
			for j := range f.Callers {
				f.Callers[j].Moves, f.Callers[j].MovesFile = "", ""
			}
		}
	}
}

// retry returns the rule and address of each finding that the callers have after
// the edits. harmful is set where one of those is new, or where that cannot be told.
func (c Change) retry(ctx context.Context, edits []finding.Edit, upgrades []*upgrade) (left map[*upgrade]map[string]bool, harmful bool) {
	head, err := patched(c.Head, edits)
	if err != nil {
		return nil, true
	}
	checked := slices.DeleteFunc(slices.Clone(upgrades), func(u *upgrade) bool { return u.report.Coverage.Roots == 0 })
	left = map[*upgrade]map[string]bool{}
	for i, after := range inParallel(checked, func(u *upgrade) *upgrade {
		again, _ := c.analyze(ctx, u.Repository, head, &u.pin)
		return again
	}) {
		before := faults(checked[i].report)
		left[checked[i]] = faults(after.report)
		for fault := range left[checked[i]] {
			harmful = harmful || !before[fault]
		}
		harmful = harmful || after.notChecked != "" && after.notChecked != checked[i].notChecked || lost(after.report) > lost(checked[i].report)
	}
	return left, harmful
}

func faults(report *finding.Report) map[string]bool {
	found := map[string]bool{}
	for _, f := range report.Findings {
		if f.Level != finding.Notice {
			found[f.Rule+" "+f.Address] = true
		}
	}
	return found
}

// lost counts the existing objects that would not outlast the plans.
func lost(report *finding.Report) (n int) {
	for _, plan := range report.Plans {
		n += len(plan.Destroyed) + len(plan.Replaced)
	}
	return n
}

func patched(head fs.FS, edits []finding.Edit) (fs.FS, error) {
	byFile, patch := map[string][]finding.Edit{}, overlay.Patch{}
	for _, edit := range edits {
		byFile[edit.File] = append(byFile[edit.File], edit)
	}
	for file, edits := range byFile {
		content, _ := fs.ReadFile(head, file) // a fix may make a new file
		content, err := finding.Apply(content, edits)
		if err != nil {
			return nil, err
		}
		patch[file] = overlay.Entry{Content: content}
	}
	if folder, ok := head.(isolate.Folder); ok { // the child reads a folder by itself
		whole := overlay.Patch{}
		maps.Copy(whole, folder.Patch)
		maps.Copy(whole, patch)
		return isolate.Folder{Path: folder.Path, Patch: whole}, nil
	}
	return overlay.New(head, patch), nil
}
