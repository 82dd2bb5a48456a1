package awsdiff

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tfsteady/analyzer/internal/testing/difftest/oracle"
	"tfsteady/internal/testing/testenv"
)

// rounds is the plans of one recording. Each has a change to every stack that has one left.
const rounds = 8

// patience ends a run, as the provider retries without end what the mock lacks.
const patience = 8 * time.Minute

// recording is what Terraform planned for the changes of one seed. It carries its own code.
type recording struct {
	Base map[string]string
	// State is `terraform show -json` once Base is applied.
	State json.RawMessage
	// Drifting has the stacks that the mock does not keep as they were applied. They are not judged.
	Drifting []string
	Rounds   []round
}

type round struct {
	Edits   map[string]edit
	Changes []oracle.Change
}

// cloud runs Terraform in one folder against the mock.
type cloud struct {
	t   *testing.T
	dir string
	env []string
}

func record(t *testing.T, seed uint64) *recording {
	c := startCloud(t)
	base, edits := draw(readStacks(t), seed)
	c.write(base)
	c.run("init", "-plugin-dir", os.Getenv("TF_PLUGIN_DIR"))
	r := &recording{Base: base}
	for _, failed := range c.ask("apply", "-auto-approve", "-parallelism=100").Errors {
		t.Logf("the mock does not take %s: %s", failed.File, failed.Summary)
		r.Drifting = append(r.Drifting, failed.File)
	}
	c.ask("apply", "-auto-approve", "-refresh-only") // a state holds what was read back
	control := c.ask("plan", "-refresh=false")
	if len(control.Errors) > 0 {
		t.Fatalf("base does not plan: %v", control.Errors)
	}
	for _, change := range control.Changes {
		t.Logf("the mock does not keep %s", change.Address)
		r.Drifting = append(r.Drifting, fileOf(change.Address))
	}
	slices.Sort(r.Drifting)
	r.Drifting, r.State = slices.Compact(r.Drifting), []byte(c.run("show", "-json"))
	for n := range rounds {
		chosen := map[string]edit{}
		for name, all := range edits {
			if n < len(all) && !slices.Contains(r.Drifting, name) {
				chosen[name] = all[n]
			}
		}
		r.Rounds = append(r.Rounds, c.plan(base, chosen))
	}
	return r
}

// plan leaves out the edits that Terraform refuses.
func (c *cloud) plan(base map[string]string, edits map[string]edit) round {
	for {
		c.write(withEdits(base, edits))
		answer, count := c.ask("plan", "-refresh=false"), len(edits)
		for _, refused := range answer.Errors {
			c.t.Logf("%s is refused with %s: %s", refused.File, edits[refused.File].New, refused.Summary)
			delete(edits, refused.File)
		}
		if len(answer.Errors) == 0 {
			return round{Edits: edits, Changes: answer.Changes}
		} else if len(edits) == count {
			c.t.Fatalf("no edit is to blame for %v", answer.Errors)
		}
	}
}

func startCloud(t *testing.T) *cloud {
	testenv.Need(t, "terraform")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	host, port, _ := net.SplitHostPort(free.Addr().String())
	_ = free.Close()
	mock := "http://" + net.JoinHostPort(host, port)
	c := &cloud{t: t, dir: t.TempDir(), env: []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "CHECKPOINT_DISABLE=1", "GOGC=400", "TF_LOG_SDK=off", "TF_LOG_PROVIDER=off",
		"AWS_ENDPOINT_URL=" + mock, "AWS_ACCESS_KEY_ID=mock", "AWS_SECRET_ACCESS_KEY=mock", "AWS_MAX_ATTEMPTS=2", "AWS_EC2_METADATA_DISABLED=true",
		// Some services put a name before the endpoint's host.
		"HTTP_PROXY=" + mock, "HTTPS_PROXY=" + mock, "NO_PROXY=localhost",
		"MOTO_IAM_LOAD_MANAGED_POLICIES=false", "MOTO_LAMBDA_STUB_ECR=true",
	}}
	c.start(testenv.Need(t, "moto_server"), "-H", host, "-p", port)
	// One process serves every run, as its start would be most of each.
	providers, _ := filepath.Glob(filepath.Join(os.Getenv("TF_PLUGIN_DIR"), "*/hashicorp/aws/*/*/terraform-provider-aws*"))
	if len(providers) == 0 {
		t.Fatal("TF_PLUGIN_DIR has no AWS provider")
	}
	for lines := bufio.NewScanner(c.start(providers[0], "-debug")); lines.Scan(); {
		if _, setting, found := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); found {
			c.env = append(c.env, "TF_REATTACH_PROVIDERS="+strings.Trim(setting, "'"))
			break
		}
	}
	for range 120 {
		if connection, err := net.Dial("tcp", net.JoinHostPort(host, port)); err == nil {
			_ = connection.Close()
			return c
		}
		time.Sleep(time.Second / 2)
	}
	t.Fatal("moto_server does not answer")
	return nil
}

// start runs a server until the test ends.
func (c *cloud) start(program string, args ...string) io.Reader {
	command := exec.CommandContext(c.t.Context(), program, args...)
	var log strings.Builder
	command.Env, command.Stderr = c.env, &log
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		c.t.Fatal(err)
	}
	c.t.Cleanup(func() {
		_ = command.Wait()
		if _, crash, found := strings.Cut(log.String(), "\npanic: "); found {
			c.t.Errorf("%s panics: %.2000s", program, crash)
		}
	})
	return output
}

func (c *cloud) write(files map[string]string) {
	if err := oracle.WriteFiles(c.dir, files); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cloud) output(args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, "terraform", args...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) } // so that it saves the state
	var stderr strings.Builder
	command.Dir, command.Env, command.Stderr = c.dir, c.env, &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("terraform %s: %w: %s", args[0], err, &stderr)
	}
	return string(output), err
}

func (c *cloud) run(args ...string) string {
	output, err := c.output(args...)
	if err != nil {
		c.t.Fatal(err)
	}
	return output
}

func (c *cloud) ask(args ...string) oracle.Answer {
	output, failure := c.output(append(args, "-json", "-input=false")...)
	answer, err := oracle.ReadEvents(output)
	if err != nil || failure != nil && len(answer.Errors) == 0 {
		c.t.Fatal(err, failure)
	}
	return answer
}
