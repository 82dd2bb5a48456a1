package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing/fstest"
	"time"

	tfjson "github.com/hashicorp/terraform-json"
)

// planTimeout ends a plan in which a provider keeps retrying a request.
const planTimeout = 5 * time.Minute

// workspace is an initialised folder with one provider.
type workspace struct {
	dir, provider string
	cloud         *httptest.Server
	// requests counts those that the provider sent to cloud.
	requests atomic.Int64
}

func newWorkspace(ctx context.Context, pluginDir, provider string) (*workspace, error) {
	dir, err := os.MkdirTemp("", "tfsteady-schema-")
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: dir, provider: provider}
	w.cloud = httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.requests.Add(1)
		noCloud(out, r)
	}))
	settings := fmt.Sprintf("variable \"cloud\" { default = %q }\nprovider %q {\n%s\n}\n", w.cloud.URL, provider, providerSettings[provider])
	pluginDir, err = filepath.Abs(pluginDir)
	err = errors.Join(err, os.CopyFS(dir, fstest.MapFS{
		"provider.tf":      {Data: []byte(settings)},
		"chart/Chart.yaml": {Data: []byte("{apiVersion: v2, name: example, version: 1.0.0}")},
	}))
	if err == nil {
		_, err = w.terraform(ctx, "init", "-plugin-dir", pluginDir)
	}
	if err != nil {
		w.close()
		return nil, err
	}
	return w, nil
}

func (w *workspace) close() {
	w.cloud.Close()
	_ = os.RemoveAll(w.dir) // a leftover is in the temporary folder
}

// env has none of the user's settings or credentials.
func (w *workspace) env() []string {
	return []string{
		"HOME=" + w.dir, "CHECKPOINT_DISABLE=1", "ARM_PROVIDER_ENHANCED_VALIDATION=false",
		"HTTP_PROXY=" + w.cloud.URL, "HTTPS_PROXY=" + w.cloud.URL, "AWS_ENDPOINT_URL_DYNAMODB=" + w.cloud.URL,
	}
}

func (w *workspace) terraform(ctx context.Context, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "terraform", args...)
	command.Dir = w.dir
	command.Env = w.env()
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = time.Minute
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return output, fmt.Errorf("terraform %s: %w\n%s", args[0], err, &stderr)
	}
	return output, nil
}

func (w *workspace) decode(ctx context.Context, into any, args ...string) error {
	output, err := w.terraform(ctx, args...)
	if err != nil {
		return err
	}
	return json.Unmarshal(output, into)
}

func (w *workspace) schema(ctx context.Context) (*tfjson.ProviderSchema, error) {
	var schemas tfjson.ProviderSchemas
	if err := w.decode(ctx, &schemas, "providers", "schema", "-json"); err != nil {
		return nil, err
	}
	for _, provider := range schemas.Schemas {
		return provider, nil
	}
	return nil, errors.New("terraform printed no schema")
}

// outcome is what a plan reported, and the changes that it made in spite of errors.
type outcome struct {
	faults  []tfjson.Diagnostic
	changes map[string]*tfjson.Change
	// trace is the stack of a provider that crashed.
	trace string
}

func (w *workspace) plan(ctx context.Context, files map[string][]line) (outcome, error) {
	saved := filepath.Join(w.dir, "saved.tfplan")
	defer os.Remove(saved)
	for name, lines := range files {
		defer os.Remove(filepath.Join(w.dir, name))
		if err := os.WriteFile(filepath.Join(w.dir, name), text(lines), 0o600); err != nil {
			return outcome{}, err
		}
	}
	limited, cancel := context.WithTimeout(ctx, planTimeout)
	defer cancel()
	output, failure := w.terraform(limited, "plan", "-json", "-input=false", "-out="+saved)
	result := outcome{faults: errorsIn(output), changes: map[string]*tfjson.Change{}}
	_, result.trace, _ = strings.Cut(fmt.Sprint(failure), "Stack trace")
	if _, err := os.Stat(saved); err != nil {
		return result, nil
	}
	var plan tfjson.Plan
	err := w.decode(ctx, &plan, "show", "-json", saved)
	for _, change := range plan.ResourceChanges {
		result.changes[change.Address] = change.Change
	}
	return result, err
}

func errorsIn(messages []byte) []tfjson.Diagnostic {
	var faults []tfjson.Diagnostic
	for line := range bytes.Lines(messages) {
		var message struct{ Diagnostic tfjson.Diagnostic }
		if json.Unmarshal(line, &message) == nil && message.Diagnostic.Severity == tfjson.DiagnosticSeverityError {
			faults = append(faults, message.Diagnostic)
		}
	}
	return faults
}
