package difftest

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"tfsteady/analyzer/internal/testing/difftest/oracle"
)

// A case is a folder with base/, head/ and this file, which holds what the engine did.
const caseFile = "engine.json"

// Case is a change that can be judged without the engine.
type Case struct {
	Change
	// Was is how the analyzer disagreed when the case was first written.
	Was []string `json:"was"`
	*oracle.Recording
}

// Record compares a change on a live engine, and keeps every answer.
func (j Judge) Record(ctx context.Context, engine *oracle.Engine, change Change) (Case, Result, error) {
	c := Case{Change: change, Recording: engine.Record()}
	j.Oracle = c.Recording
	result, err := j.Compare(ctx, change)
	for _, d := range result.Disagreements {
		c.Was = append(c.Was, d.String())
	}
	return c, result, err
}

// Write saves the case in dir.
func (c Case) Write(dir string) error {
	text, err := json.MarshalIndent(c, "", " ")
	if err != nil {
		return err
	}
	base, head := filepath.Join(dir, "base"), filepath.Join(dir, "head")
	if err := errors.Join(os.RemoveAll(base), os.RemoveAll(head)); err != nil {
		return err
	}
	return errors.Join(
		oracle.WriteFiles(base, c.Base),
		oracle.WriteFiles(head, c.Head),
		oracle.WriteFiles(dir, Files{caseFile: string(text) + "\n"}),
	)
}

// ReadCase loads the case in dir. One that was never recorded has no Recording.
func ReadCase(dir string) (Case, error) {
	var c Case
	text, err := os.ReadFile(filepath.Join(dir, caseFile))
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Case{}, err
	}
	if c.Base, err = readFiles(os.DirFS(filepath.Join(dir, "base"))); err != nil {
		return Case{}, err
	}
	c.Head, err = readFiles(os.DirFS(filepath.Join(dir, "head")))
	return c, err
}

func readFiles(tree fs.FS) (Files, error) {
	files := Files{}
	return files, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		files[name] = string(text)
		return err
	})
}
