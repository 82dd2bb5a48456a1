package setup

import (
	"embed"
	"html/template"
	"log/slog"
	"net/http"
)

//go:embed pages
var pageFiles embed.FS

var pages = template.Must(template.ParseFS(pageFiles, "pages/*"))

type formPage struct {
	Token string
	Form  form
}

type reviewPage struct {
	Token       string
	Form        form
	Action      string
	GitHub      string
	Manifest    manifest
	Permissions []permission
	Unreachable error
	Unencrypted bool
}

type failedPage struct {
	Token  string
	Cause  error
	HasKey bool
}

type donePage struct {
	Name, InstallURL, File string
}

func render(w http.ResponseWriter, status int, page string, data any) {
	header := w.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'")
	// The address holds the token, so neither a cache nor GitHub may see it.
	header.Set("Cache-Control", "no-store")
	header.Set("Referrer-Policy", "strict-origin")
	w.WriteHeader(status)
	if err := pages.ExecuteTemplate(w, page+".html", data); err != nil {
		slog.Warn("writing a set-up page", "page", page, "error", err)
	}
}

func refuse(w http.ResponseWriter) {
	render(w, http.StatusForbidden, "refused", nil)
}
