package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tfsteady/analyzer"
	"tfsteady/internal/run/modules"
)

// maxInputBytes bounds a file that a flag names. A state can be large.
const maxInputBytes = 256 << 20

// options reads the files that the flags name, and opens the cache of modules.
func (r request) options(at place) (analyzer.Options, error) {
	options := analyzer.Options{Engine: r.engine, Version: r.version, Dir: at.dir}
	var errs []error
	if cache, err := os.UserCacheDir(); err == nil {
		options.Modules = modules.ForCommand(modules.CommandOptions{CacheDir: filepath.Join(cache, "tfsteady"), Fetch: r.fetch})
	} else if r.fetch {
		errs = append(errs, fmt.Errorf("--fetch needs a cache folder: %w", err))
	}
	read := func(flag, name string) *analyzer.File {
		file, err := readInput(name, at)
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot read --%s %s: %w", flag, name, err))
		}
		return &file
	}
	for _, name := range r.varFiles {
		options.VarFiles = append(options.VarFiles, *read("var-file", name))
	}
	for _, name := range r.schemas {
		options.Schemas = append(options.Schemas, *read("schema", name))
	}
	if r.config != "" {
		options.Settings = read("config", r.config)
	}
	for _, given := range r.states {
		root, environment, name := at.splitState(given)
		options.States = append(options.States, analyzer.RootState{File: *read("state", name), Root: root, Environment: environment})
	}
	return options, errors.Join(errs...)
}

// splitState takes [ROOT[@ENVIRONMENT]=]FILE apart. ROOT starts at the folder that is checked or,
// if it is not there, at the current one.
func (p place) splitState(given string) (root, environment, file string) {
	root, file, hasRoot := strings.Cut(given, "=")
	if info, err := os.Stat(given); !hasRoot || err == nil && !info.IsDir() {
		return "", "", given
	}
	if at := strings.LastIndex(root, "@"); at >= 0 && !isFolder(filepath.Join(p.given, root)) {
		root, environment = root[:at], root[at+1:]
	}
	if filepath.IsAbs(root) || isFolder(root) && !isFolder(filepath.Join(p.given, root)) {
		return path.Dir(p.name(filepath.Join(root, "main.tf"))), environment, file
	}
	return path.Join(p.dir, filepath.ToSlash(root)), environment, file
}

// readInput names the file as the report does: from the top of the tree.
func readInput(name string, at place) (analyzer.File, error) {
	file, err := os.Open(name)
	if err != nil {
		return analyzer.File{}, errors.Unwrap(err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxInputBytes+1))
	if err != nil {
		return analyzer.File{}, errors.Unwrap(err)
	}
	if len(content) > maxInputBytes {
		return analyzer.File{}, fmt.Errorf("it is past the limit of %d MiB", maxInputBytes>>20)
	}
	return analyzer.File{Name: at.name(name), Content: content}, nil
}
