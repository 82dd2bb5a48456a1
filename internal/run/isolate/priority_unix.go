//go:build unix

package isolate

import (
	"os/exec"
	"syscall"
)

// niceness leaves a child about a third of a normal share. With much less, a
// busy machine could starve it into its time limit.
const niceness = 5

// startInBackground gives the child a process group, because on Linux the
// priority of a process is that of its first thread alone.
func startInBackground(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	// This is refused where the parent is nicer still, which is as good.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, command.Process.Pid, niceness)
	return nil
}
