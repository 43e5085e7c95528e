package bridge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/dotpack/dotpack/internal/base/children"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/kind"
)

// result is how a hook's command ended.
type result struct {
	code           int
	stdout, stderr string
}

// execute runs the hook's command in the project. It fails if the command did not start, or did not finish.
func (r *request) execute(ctx context.Context, input []byte) (result, error) {
	shell, err := r.shell()
	if err != nil {
		return result{}, err
	}
	// The host's signal does not reach a hook that is in a process group of its own.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var stdout, stderr bounded
	cmd := exec.CommandContext(ctx, shell, "-c", r.Run)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.project, bytes.NewReader(append(input, '\n')), &stdout, &stderr
	cmd.Env = append(slices.Clip(r.Env), "PWD="+r.project, kind.ProjectVariable+"="+filepath.ToSlash(r.project))
	if r.PluginRoot != "" {
		cmd.Env = append(cmd.Env, "CLAUDE_PLUGIN_ROOT="+filepath.ToSlash(r.locateClaimed(r.PluginRoot)))
	}
	cmd.WaitDelay = time.Second // what a hook leaves in the background may keep its output open
	children.EndTogether(cmd)
	err = cmd.Run()
	done := result{cmd.ProcessState.ExitCode(), stdout.text(), stderr.text()}
	switch {
	case err != nil && ctx.Err() != nil && done.code != 2:
		return done, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return done, err
	case done.code == 126 || done.code == 127: // the shell could not run the program, or found none
		return done, fmt.Errorf("it did not start: %s", done.stderr)
	case stdout.isCut && done.code != 2:
		return done, fmt.Errorf("its output is past the limit of %d MiB", limit.ParsedBytes>>20)
	}
	return done, nil
}

// shell returns the program that Claude Code would give a hook's command to.
func (r *request) shell() (string, error) {
	candidates := []string{"bash", "sh", "/bin/sh"}
	if runtime.GOOS == "windows" { // the bash on PATH is usually WSL's
		candidates = []string{r.getenv(r.canonical().Hooks.Bridge.BashVariable)}
		if git, err := exec.LookPath("git"); err == nil {
			top := filepath.Dir(filepath.Dir(git)) // Git's folder, or mingw64 in it
			candidates = append(candidates, filepath.Join(top, `bin\bash.exe`), filepath.Join(top, `..\bin\bash.exe`))
		}
		candidates = append(candidates, filepath.Join(r.getenv("ProgramFiles"), `Git\bin\bash.exe`), "sh")
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil && filepath.IsAbs(program) {
			return program, nil
		}
	}
	return "", errors.New("there is no shell to run it; install bash, or on Windows, Git")
}

// bounded keeps the start of a stream. It takes the rest too, so that the writer does not wait.
type bounded struct {
	data  []byte
	isCut bool
}

func (b *bounded) text() string { return strings.TrimSpace(string(b.data)) }

func (b *bounded) Write(data []byte) (int, error) {
	room := min(len(data), limit.ParsedBytes-len(b.data))
	b.data, b.isCut = append(b.data, data[:room]...), b.isCut || room < len(data)
	return len(data), nil
}
