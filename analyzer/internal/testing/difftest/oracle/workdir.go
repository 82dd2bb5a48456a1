package oracle

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	settingsFile = ".terraform/settings.tfrc"
	stateFile    = ".terraform/applied.json"
	inputsFile   = ".terraform/inputs.tfvars.json"
	modulesFile  = ".terraform/modules/modules.json"
)

// prepare fills dir with the files of a question, and what init would have left.
func (e *Engine) prepare(ctx context.Context, dir string, q Question) error {
	inputs := map[string]any{}
	maps.Copy(inputs, q.Inputs)
	files := map[string]string{settingsFile: e.settings}
	maps.Copy(files, q.Files)
	for name, value := range map[string]any{inputsFile: inputs, modulesFile: map[string]any{"Modules": installed(q.Files, moduleRecord{Dir: "."})}} {
		text, err := json.Marshal(value)
		if err != nil {
			return err
		}
		files[name] = string(text)
	}
	if q.Applied != nil {
		base, err := e.Ask(ctx, Question{Command: Apply, Files: q.Applied, VarFiles: q.VarFiles, Workspace: q.Workspace})
		if err != nil {
			return err
		}
		if len(base.Errors) > 0 {
			return fmt.Errorf("the base does not apply: %v", base.Errors)
		}
		files[stateFile] = string(base.State)
	}
	return WriteFiles(dir, files)
}

// WriteFiles writes contents, by their slash-separated paths, under dir.
func WriteFiles(dir string, files map[string]string) error {
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%q is outside the tree", name)
		}
		file := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

type moduleRecord struct{ Key, Source, Dir string }

var moduleCall = regexp.MustCompile(`(?ms)^module "([^"]+)" \{.*?^\s*source\s*= "(\./[^"]+)"`)

// installed lists a module and those that it calls from folders below it.
func installed(files map[string]string, m moduleRecord) []moduleRecord {
	records := []moduleRecord{m}
	for name, text := range files {
		if path.Dir(name) != m.Dir {
			continue
		}
		for _, call := range moduleCall.FindAllStringSubmatch(text, -1) {
			key := strings.TrimPrefix(m.Key+"."+call[1], ".")
			records = append(records, installed(files, moduleRecord{key, call[2], path.Join(m.Dir, call[2])})...)
		}
	}
	return records
}
