// Package rules holds the manual's page for each rule, so that the binary can show it.
package rules

import (
	"embed"
	"strings"
)

//go:embed *.md
var pages embed.FS

// Page returns the Markdown page of a rule.
func Page(id string) (page string, ok bool) {
	content, err := pages.ReadFile(id + ".md")
	return strings.ReplaceAll(string(content), "\r\n", "\n"), err == nil
}

// Summary returns the sentence under the page's heading, as plain text.
func Summary(id string) string {
	page, _ := Page(id)
	_, body, _ := strings.Cut(page, "\n\n")
	sentence, _, _ := strings.Cut(body, "\n")
	return strings.ReplaceAll(sentence, "`", "")
}
