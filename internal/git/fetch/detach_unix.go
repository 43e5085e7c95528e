//go:build !windows

package fetch

import (
	"os/exec"
	"syscall"
)

// detach takes the terminal from cmd, where ssh would prompt, and makes cancelling end its children too.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
