package layers

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestArchitecturePageNamesWhatExists(t *testing.T) {
	top := os.DirFS("../../..")
	sources := map[string]string{} // by package name
	err := fs.WalkDir(top, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		content, err := fs.ReadFile(top, name)
		sources[path.Base(path.Dir(name))] += string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	page, err := fs.ReadFile(top, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range regexp.MustCompile("`([a-z]+/[a-z_/.]+)`").FindAllStringSubmatch(string(page), -1) {
		if _, err := fs.Stat(top, match[1]); err != nil {
			t.Error(err)
		}
	}
	for _, match := range regexp.MustCompile("`([a-z]+)\\.([A-Z]\\w*)`").FindAllStringSubmatch(string(page), -1) {
		if source, isOurs := sources[match[1]]; isOurs && !regexp.MustCompile(`(?m)^(type |func |\t)`+match[2]+`\b`).MatchString(source) {
			t.Errorf("%s is not declared", match[0])
		}
	}
}
