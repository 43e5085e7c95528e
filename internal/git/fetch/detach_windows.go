package fetch

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach takes the console from cmd, where ssh would prompt.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
}
