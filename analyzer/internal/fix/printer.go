package fix

import (
	"bytes"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"tfsteady/analyzer/finding"
	"tfsteady/analyzer/internal/base/tree"
)

// nearby is the most lines that one edit spans in order to cover changes in several blocks.
const nearby = 30

var byteOrderMark = []byte("\xef\xbb\xbf")

// Printer turns patches into edits of whole lines.
type Printer struct {
	Files *tree.Tree
	// Extents returns the top-level blocks of a file.
	Extents func(name string) []hcl.Range

	documents map[string]*document
}

// document is a file, cut into lines and top-level blocks.
type document struct {
	name    string
	content []byte
	// starts has the offset of each line, and then the file's length.
	starts []int
	blocks []hcl.Range
}

// Edits returns the least edits that make a patch which applies. Each block
// that it touches stays as `terraform fmt` would have it, if it was so.
func (p *Printer) Edits(patch Patch) []finding.Edit {
	changes, _ := ordered(patch.Changes)
	var edits []finding.Edit
	for _, name := range patch.Files() {
		d := p.document(name)
		for own := changesIn(changes, name); len(own) > 0; {
			first, last := d.extent(own[0])
			n := 1
			for ; n < len(own) && d.lineOf(own[n].Start) <= last; n++ {
				_, end := d.extent(own[n])
				last = max(last, end)
			}
			edits, own = append(edits, d.edits(first, last, own[:n])...), own[n:]
		}
	}
	return edits
}

// AsOne returns edits that stand in one place as a single edit, which is what
// a suggestion needs. It returns any others as they are.
func (p *Printer) AsOne(edits []finding.Edit) []finding.Edit {
	first, last := edits[0], edits[len(edits)-1]
	if len(edits) == 1 || first.File != last.File {
		return edits
	}
	d := p.document(first.File)
	inOneBlock := slices.ContainsFunc(d.blocks, func(block hcl.Range) bool {
		return block.Start.Line <= first.Line && last.EndLine <= block.End.Line
	})
	if !inOneBlock && last.EndLine-first.Line >= nearby {
		return edits
	}
	text := first.Text
	for i, edit := range edits[1:] {
		text += string(d.content[d.starts[edits[i].EndLine]:d.starts[edit.Line-1]]) + edit.Text
	}
	return []finding.Edit{{File: first.File, Line: first.Line, EndLine: last.EndLine, Text: text}}
}

// Collide reports whether two lists of edits touch the same line, or insert at the same place.
func Collide(a, b []finding.Edit) bool {
	return slices.ContainsFunc(a, func(x finding.Edit) bool {
		return slices.ContainsFunc(b, func(y finding.Edit) bool {
			// A suggestion that inserts stands on the line before.
			return x.File == y.File && min(x.Line, x.EndLine) <= y.EndLine && min(y.Line, y.EndLine) <= x.EndLine
		})
	})
}

func (p *Printer) document(name string) *document {
	if d := p.documents[name]; d != nil {
		return d
	}
	d := &document{name: name, content: editable(p.Files, name), starts: []int{0}, blocks: p.Extents(name)}
	for line := range bytes.Lines(d.content) {
		d.starts = append(d.starts, d.starts[len(d.starts)-1]+len(line))
	}
	if p.documents == nil {
		p.documents = map[string]*document{}
	}
	p.documents[name] = d
	return d
}

// lineOf counts from 1. The end of the file is on its last line.
func (d *document) lineOf(offset int) int {
	line, _ := slices.BinarySearch(d.starts, offset+1)
	return min(line, len(d.starts)-1)
}

// extent returns the lines of the top-level block that a change is in, or else its own.
func (d *document) extent(change Change) (first, last int) {
	first, last = d.lineOf(change.Start), d.lineOf(change.End)
	for _, block := range d.blocks {
		if block.Start.Line <= first && first <= block.End.Line {
			return block.Start.Line, max(last, block.End.Line)
		}
	}
	return first, last
}

// edits makes the changes within some lines, and returns the lines that then differ.
func (d *document) edits(first, last int, changes []Change) []finding.Edit {
	start, end := d.starts[first-1], d.starts[last]
	before, after := d.content[start:end], splice(d.content, start, end, changes)
	if bytes.Equal(formatted(before), before) {
		after = formatted(after)
	}
	old, now := slices.Collect(strings.Lines(string(before))), slices.Collect(strings.Lines(string(after)))
	var edits []finding.Edit
	// Formatting keeps the lines, so only a change can add or take any.
	for i, j := 0, 0; i < len(old); {
		taken, given := 1, 1
		for len(changes) > 0 && d.lineOf(changes[0].Start) < first+i+taken {
			lost := d.lineOf(changes[0].End) - d.lineOf(changes[0].Start)
			taken, given, changes = taken+lost, given+strings.Count(changes[0].Text, "\n"), changes[1:]
		}
		if given = min(given, len(now)-j); i+taken >= len(old) {
			given = len(now) - j
		}
		edits = d.appendEdit(edits, first+i, old[i:i+taken], now[j:j+given])
		i, j = i+taken, j+given
	}
	return edits
}

// appendEdit adds the edit that turns the old lines from a line on into others, less those that both start with.
func (d *document) appendEdit(edits []finding.Edit, line int, old, now []string) []finding.Edit {
	for len(old) > 0 && len(now) > 0 && old[0] == now[0] {
		line, old, now = line+1, old[1:], now[1:]
	}
	if len(old)+len(now) == 0 {
		return edits
	}
	edit := finding.Edit{File: d.name, Line: line, EndLine: line + len(old) - 1, Text: strings.Join(now, "")}
	if n := len(edits); n > 0 && edits[n-1].EndLine == line-1 {
		edits[n-1].EndLine, edits[n-1].Text = edit.EndLine, edits[n-1].Text+edit.Text
		return edits
	}
	return append(edits, edit)
}

func formatted(code []byte) []byte {
	rest, marked := bytes.CutPrefix(code, byteOrderMark)
	if marked {
		return slices.Concat(byteOrderMark, hclwrite.Format(rest))
	}
	return hclwrite.Format(code)
}
