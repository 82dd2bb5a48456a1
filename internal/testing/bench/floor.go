//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// floor does the least that any tool must, and prints the number of lines.
func floor(dirs []string, out io.Writer) error {
	lines := 0
	for _, dir := range dirs {
		err := eachTerraformFile(dir, func(path string, source []byte) {
			// A file with a syntax error has cost its parse all the same.
			_, _ = hclsyntax.ParseConfig(source, path, hcl.InitialPos)
			lines += bytes.Count(source, []byte("\n"))
		})
		if err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(out, lines)
	return err
}

// eachTerraformFile visits the .tf files under dir by their paths from there.
// It leaves out links, and what git and Terraform keep for themselves.
func eachTerraformFile(dir string, visit func(path string, source []byte)) error {
	tree := os.DirFS(dir)
	return fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("reading %s: %w", dir, err)
		case entry.IsDir() && (entry.Name() == ".git" || entry.Name() == ".terraform"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || filepath.Ext(path) != ".tf":
			return nil
		}
		source, err := fs.ReadFile(tree, path)
		if err == nil {
			visit(path, source)
		}
		return err
	})
}
