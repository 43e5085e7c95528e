// Package gitprog finds and runs the git program. It knows no particular repository.
package gitprog

import (
	"bytes"
	"cmp"
	"os/exec"
	"strings"
)

// Failure is a run of git that did not succeed.
type Failure struct {
	Code    int    // the exit code, or -1
	Message string // the first lines of git's stderr
}

func (f Failure) Error() string { return f.Message }

// Output runs cmd and returns what it printed. The error is a [Failure].
func Output(cmd *exec.Cmd) ([]byte, error) {
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	err := Run(cmd)
	return stdout.Bytes(), err
}

// Run is [Output] for a command that has its own Stdout.
func Run(cmd *exec.Cmd) error {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return newFailure(cmd.ProcessState.ExitCode(), stderr.String(), err)
	}
	return nil
}

// newFailure falls back on err if git printed nothing.
func newFailure(code int, stderr string, err error) Failure {
	var parts []string
	for line := range strings.Lines(stderr) {
		line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "fatal: "), "error: ")
		if line != "" && !strings.HasPrefix(line, "hint:") && len(parts) < 4 {
			parts = append(parts, line)
		}
	}
	return Failure{Code: code, Message: cmp.Or(strings.Join(parts, " "), err.Error())}
}
