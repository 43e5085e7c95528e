//go:build unix

package doctor

import (
	"os/exec"
	"syscall"
)

// endTogether makes a timeout end the program's children too: most hosts are a launcher around another program.
func endTogether(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
