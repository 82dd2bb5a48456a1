// Package templates turns a report into what people and programs read: the
// output of the command, and the texts of the App on a pull request.
//
// Whatever comes from the analysed code stays text. It cannot mention anybody,
// render as HTML, end a code block or drive a terminal.
package templates

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"text/template"

	"tfsteady/analyzer/finding"
	"tfsteady/internal/english"
)

//go:embed *.tmpl
var files embed.FS

var parsed = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"line": oneLine, "prose": prose, "code": code, "cell": cell, "fence": fence,
		"count": english.Count, "join": strings.Join, "hasSuffix": strings.HasSuffix, "capital": capital, "icon": icon, "short": shortCommit,
		"inc": func(n int) int { return n + 1 },
	}).ParseFS(files, "*.tmpl"))
})

// render fills a template. The templates are fixed and tested, so an error is a bug.
func render(name string, data any) string {
	var out strings.Builder
	if err := parsed().ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return strings.TrimSpace(out.String())
}

// Output writes reports for the command line.
type Output struct {
	// Format is "text", "json", "sarif", "github" or "markdown".
	Format string
	// Head is the analysed tree, for excerpts and diffs. It may be nil.
	Head fs.FS
	// Dir is put before each path, so that it is right from where the reader
	// stands. JSON does not use it.
	Dir string
	// Color adds terminal colours to text.
	Color bool
	// Version is tfsteady's, for SARIF.
	Version string
}

// Findings writes the output of `tfsteady check`. Its verdict is that of report.FailOn.
func (o Output) Findings(w io.Writer, report *finding.Report) error {
	site := site{head: o.Head, dir: o.Dir}
	switch o.Format {
	case "text":
		return writeLine(w, render("text", terminalView{site.report(report, allRows), palette(o.Color)}))
	case "json":
		return writeJSON(w, newCheckResult(report))
	case "sarif":
		return writeJSON(w, site.sarif(report, o.Version))
	case "github":
		return writeLine(w, site.workflowCommands(report))
	case "markdown":
		return writeLine(w, fit(maxJobSummary, markdownRows, func(rows int) string { return render("markdown", site.report(report, rows)) }))
	}
	return fmt.Errorf("unknown format %q", o.Format)
}

// Instances writes the output of `tfsteady instances`, as text or JSON.
func (o Output) Instances(w io.Writer, report *finding.Report) error {
	switch o.Format {
	case "text":
		return writeLine(w, render("instances", terminalView{site{dir: o.Dir}.report(report, allRows), palette(o.Color)}))
	case "json":
		return writeJSON(w, newInstanceList(report))
	}
	return fmt.Errorf("unknown format %q", o.Format)
}

func writeLine(w io.Writer, text string) error {
	_, err := fmt.Fprintln(w, text)
	return err
}
