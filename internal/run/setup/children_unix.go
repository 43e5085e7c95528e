//go:build unix

package setup

import (
	"context"
	"os/exec"
	"syscall"
)

// runWithChildren gives the script a session of its own, so that one signal reaches all that it starts,
// and a read from the terminal fails rather than hangs.
func runWithChildren(ctx context.Context, cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	err := cmd.Run()
	if ctx.Err() != nil && cmd.Process != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // those that ignored the interrupt, if any
	}
	return err
}
