package oracle

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

// Engine is a Terraform or OpenTofu binary.
type Engine struct {
	// Name is "terraform" or "opentofu", and Version is X.Y.Z.
	Name, Version string

	command  []string
	settings string
	cache    string
}

var versionLine = regexp.MustCompile(`^(Terraform|OpenTofu) v(\d+\.\d+\.\d+)`)

// Open finds a binary on PATH, and the local, null, random and tls providers in
// the mirror at plugins. Answers are kept under cache.
func Open(ctx context.Context, binary, plugins, cache string) (*Engine, error) {
	path, err := exec.LookPath(binary)
	if err != nil {
		return nil, err
	}
	e := &Engine{command: []string{path}}
	if exec.CommandContext(ctx, "unshare", "-n", "true").Run() == nil {
		e.command = []string{"unshare", "-n", path}
	}
	if e.settings, err = providerSettings(plugins); err != nil {
		return nil, err
	}
	out, err := e.exec(ctx, "", []string{"TF_CLI_CONFIG_FILE=" + os.DevNull}, "version")
	match := versionLine.FindStringSubmatch(out)
	if match == nil {
		return nil, fmt.Errorf("%s gives no version: %q (%w)", binary, out, err)
	}
	e.Name, e.Version = strings.ToLower(match[1]), match[2]
	e.cache = filepath.Join(cache, e.Name+"-"+e.Version)
	return e, os.MkdirAll(e.cache, 0o755)
}

// providerSettings points the engine straight at the providers' binaries, which
// spares every run an init and a checksum.
func providerSettings(plugins string) (string, error) {
	var overrides string
	for _, name := range []string{"local", "null", "random", "tls"} {
		dirs, _ := filepath.Glob(filepath.Join(plugins, "*", "hashicorp", name, "*", runtime.GOOS+"_"+runtime.GOARCH))
		if len(dirs) == 0 {
			return "", fmt.Errorf("the %s provider is not in the mirror %q", name, plugins)
		}
		dir, err := filepath.Abs(dirs[0])
		if err != nil {
			return "", err
		}
		overrides += fmt.Sprintf("%q = %q\n", "hashicorp/"+name, dir)
	}
	return "provider_installation {\ndev_overrides {\n" + overrides + "}\n}\n", nil
}

// Ask answers from the cache, or runs the engine.
func (e *Engine) Ask(ctx context.Context, q Question) (Answer, error) {
	key, err := q.key()
	if err != nil {
		return Answer{}, err
	}
	file := filepath.Join(e.cache, key+".json")
	var answer Answer
	// An entry that another process is still writing does not parse, and is a miss.
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &answer) == nil {
		return answer, answer.readState()
	}
	if answer, err = e.run(ctx, q); err != nil {
		return Answer{}, fmt.Errorf("%s %s: %w", e.Name, q.Command, err)
	}
	text, err := json.Marshal(answer)
	if err != nil {
		return Answer{}, err
	}
	if err := os.WriteFile(file, text, 0o644); err != nil {
		return Answer{}, err
	}
	return answer, answer.readState()
}

func (e *Engine) run(ctx context.Context, q Question) (Answer, error) {
	dir, err := os.MkdirTemp("", "difftest")
	if err != nil {
		return Answer{}, err
	}
	defer os.RemoveAll(dir)
	if err := e.prepare(ctx, dir, q); err != nil {
		return Answer{}, err
	}
	env := []string{"TF_CLI_CONFIG_FILE=" + filepath.Join(dir, settingsFile), "TF_WORKSPACE=" + q.Workspace}
	out, failure := e.exec(ctx, dir, env, q.arguments()...)
	if q.Command == Format {
		return Answer{Unformatted: strings.Fields(filepath.ToSlash(out))}, failure
	}
	answer, err := ReadEvents(out)
	switch {
	case err != nil || ctx.Err() != nil:
		return Answer{}, cmp.Or(ctx.Err(), err)
	case failure != nil && len(answer.Errors) == 0:
		return Answer{}, failure
	case q.Command == Apply:
		answer.Changes = nil
		if failure == nil {
			answer.State, err = os.ReadFile(filepath.Join(dir, stateFile))
		}
	}
	return answer, err
}

func (q Question) arguments() []string {
	if q.Command == Format {
		return []string{"fmt", "-recursive", "-write=false"}
	}
	args := []string{string(q.Command), "-json", "-input=false", "-lock=false", "-refresh=false", "-state=" + stateFile}
	if q.Command == Apply {
		args = append(args, "-auto-approve")
	}
	for _, file := range q.VarFiles {
		args = append(args, "-var-file="+file)
	}
	return append(args, "-var-file="+valuesFile, "-var-file="+inputsFile)
}

func (e *Engine) exec(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, e.command[0], slices.Concat(e.command[1:], args)...)
	cmd.Dir = dir
	// An engine that is killed leaves its providers running.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 10*time.Second
	// A run is short, so collecting garbage, spinning threads and making keys for a plugin's socket only cost time.
	cmd.Env = slices.Concat(os.Environ(), env, []string{"CHECKPOINT_DISABLE=1", "GOGC=off", "GOMEMLIMIT=512MiB", "GOMAXPROCS=1", "TF_DISABLE_PLUGIN_TLS=1"})
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%w: %s", err, stderr.String())
	}
	return string(out), err
}
