package templates

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"
)

// site is where a report is read: it knows how to name, link and quote files.
type site struct {
	head               fs.FS
	dir                string
	blobURL, mergeBase string
	canCommit          bool
}

// path names a file of the tree for the reader.
func (s site) path(file string) string {
	if s.dir == "" || !fs.ValidPath(file) {
		return file
	}
	return path.Join(s.dir, file)
}

func (s site) read(file string) ([]byte, error) {
	if s.head == nil {
		return nil, fs.ErrNotExist
	}
	return fs.ReadFile(s.head, file)
}

// place is a range of lines. Line is 0 for a whole file, and File empty for none.
type place struct {
	site          site
	File          string
	Line, EndLine int
}

func (s site) place(file string, line, endLine int) place {
	return place{s, file, line, max(line, endLine)}
}

// Text is FILE:LINE.
func (p place) Text() string {
	if p.Line == 0 {
		return oneLine(p.site.path(p.File))
	}
	return fmt.Sprintf("%s:%d", oneLine(p.site.path(p.File)), p.Line)
}

// Link is Text as Markdown, and a link where the commit has the file: a cause
// may lie in base or in a remote module. It must not begin a line, where a file
// name with "]:" in it would make it a link definition.
func (p place) Link() string {
	label := code(p.Text())
	if p.site.blobURL == "" || !fs.ValidPath(p.File) || len(p.File) > maxText/2 {
		return label
	}
	if p.site.head != nil {
		if _, err := fs.Lstat(p.site.head, p.File); err != nil {
			return label
		}
	}
	target := p.site.blobURL + "/" + escapePath(p.File)
	if p.Line > 0 {
		target += fmt.Sprintf("#L%d", p.Line)
	}
	if p.EndLine > p.Line {
		target += fmt.Sprintf("-L%d", p.EndLine)
	}
	return "[" + label + "](" + target + ")"
}

// escapePath leaves only letters, digits and -_.~/ as they are.
func escapePath(name string) string {
	return strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(name))
}
