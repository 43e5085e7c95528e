package setup

import (
	"context"
	"os/exec"
	"strconv"
)

// runWithChildren ends the script's whole tree of processes when its context ends.
func runWithChildren(_ context.Context, cmd *exec.Cmd) error {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd.Run()
}
