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
	valuesFile   = ".terraform/values.tfvars"
	modulesFile  = ".terraform/modules/modules.json"
)

// prepare fills dir with the files of a question, and what init would have left.
func (e *Engine) prepare(ctx context.Context, dir string, q Question) error {
	inputs := map[string]any{}
	maps.Copy(inputs, q.Inputs)
	files := map[string]string{settingsFile: e.settings, valuesFile: q.Values}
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

var moduleCall = regexp.MustCompile(`(?ms)^module "([^"]+)" \{.*?^\s*source\s*= "([^"]+)"`)

// ModuleDir is the folder of a question's files that holds a remote module.
func ModuleDir(source string) string { return ".terraform/remote/" + digest(source) }

// WithModule returns the files of a root together with those of a remote module that it calls.
func WithModule(root map[string]string, source string, module map[string]string) map[string]string {
	files := maps.Clone(root)
	for name, text := range module {
		files[path.Join(ModuleDir(source), name)] = text
	}
	return files
}

// installed lists a module and those that it calls, from folders below it or from ModuleDir.
func installed(files map[string]string, m moduleRecord) []moduleRecord {
	records := []moduleRecord{m}
	for name, text := range files {
		if path.Dir(name) != m.Dir {
			continue
		}
		for _, call := range moduleCall.FindAllStringSubmatch(text, -1) {
			child := moduleRecord{strings.TrimPrefix(m.Key+"."+call[1], "."), call[2], ModuleDir(call[2])}
			if strings.HasPrefix(child.Source, "./") {
				child.Dir = path.Join(m.Dir, child.Source)
			}
			records = append(records, installed(files, child)...)
		}
	}
	return records
}
