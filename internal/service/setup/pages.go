package setup

import (
	"embed"
	"html/template"
	"log/slog"
	"net/http"
	"sync"
)

//go:embed pages
var pageFiles embed.FS

var pages = sync.OnceValue(func() *template.Template { return template.Must(template.ParseFS(pageFiles, "pages/*")) })

type formPage struct {
	Token string
	Form  form
}

type reviewPage struct {
	FormLink, Action, GitHub string
	// Organisation is empty for a personal account.
	Organisation string
	Manifest     manifest
	Permissions  []permission
	Unreachable  string
	Unencrypted  bool
}

type failedPage struct {
	FormLink, Cause, Apps string
	HasKey, KeyLost       bool
}

// strandedPage is for a redirect from GitHub that belongs to no registration.
type strandedPage struct{ Apps string }

func render(w http.ResponseWriter, status int, page string, data any) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'")
	// The address holds the token, so neither a cache nor GitHub may see it.
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "strict-origin-when-cross-origin")
	w.WriteHeader(status)
	if err := pages().ExecuteTemplate(w, page+".html", data); err != nil {
		slog.Warn("writing a set-up page", "page", page, "error", err)
	}
}

// seeOther keeps the link relative, as http.Redirect does not: a proxy may have taken a prefix off the path.
func seeOther(w http.ResponseWriter, link string) {
	w.Header().Set("Location", link)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusSeeOther)
}
