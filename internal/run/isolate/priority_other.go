//go:build !unix

package isolate

import "os/exec"

func startInBackground(command *exec.Cmd) error { return command.Start() }
