package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/state"
)

// grace is how long an interrupted script may tidy up, and how long a finished one's children may hold its output.
const grace = 2 * time.Second

// Run runs the scripts in order, each with env and its own variables, and stops at the first that fails.
// When ctx ends, so do the script and its children, and the error is that of ctx.
func Run(ctx context.Context, root state.Root, scripts []Script, env []string, stdout, stderr io.Writer) error {
	for _, script := range scripts {
		if err := run(ctx, root, script, env, stdout, stderr); err != nil {
			return err
		}
	}
	return nil
}

// Locate returns the location of a script's folder, and refuses one that is misnamed or out of bounds.
func Locate(guard *disk.Guard, script Script) (dir string, err error) {
	if script.File != PythonFile && script.File != PlainFile {
		return "", script.problem("is named neither setup.py nor setup", "make the plan again")
	}
	if _, err := guard.Locate(script.Installed + "/" + script.File); err != nil {
		return "", err
	}
	place, err := guard.Locate(script.Installed)
	return place.Location, err
}

func run(ctx context.Context, root state.Root, script Script, env []string, stdout, stderr io.Writer) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	dir, err := Locate(disk.NewGuard(disk.OS{}, root), script)
	if err != nil {
		return err
	}
	// Noting it first makes a rerun that fails, or is killed, pending too.
	if err := updateMarker(root, func(ran map[string]string) { ran[script.Overlay] = unfinished }); err != nil {
		return err
	}
	arguments, err := script.commandLine(dir, env)
	if err != nil {
		return err
	}
	if err := history.NoteSetup(root, script.Overlay); err != nil {
		return err
	}
	store := root.Abs(root.Store)
	execute := func(arguments ...string) error {
		cmd := exec.CommandContext(ctx, arguments[0], arguments[1:]...)
		cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, stdout, stderr, grace
		// Python's cache would keep the installed copy from being removed whole.
		cmd.Env = slices.Concat(env, []string{
			"AGENTS_HOME=" + store, "DOTAGENTS_AGENTS_DIR=" + store,
			"AGENTS_OVERLAY_DIR=" + dir, "DOTAGENTS_OVERLAY_DIR=" + dir,
			"PWD=" + dir, "PYTHONDONTWRITEBYTECODE=1",
		})
		return runWithChildren(ctx, cmd)
	}
	if err = execute(arguments...); errors.Is(err, syscall.ENOEXEC) && script.File == PlainFile {
		err = execute("/bin/sh", arguments[0]) // it has no #! line, which a shell forgives too
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return script.failure(err)
	}
	return updateMarker(root, func(ran map[string]string) { ran[script.Overlay] = script.Hash })
}

func (s Script) commandLine(dir string, env []string) ([]string, error) {
	location := filepath.Join(dir, s.File)
	if _, err := os.Stat(location); err != nil {
		return nil, s.problem("is not installed", "settle the conflicts of that overlay, then apply again")
	}
	var interpreters []string
	switch {
	case s.File == PythonFile:
		interpreters = []string{"python3", "python"}
	case runtime.GOOS == "windows":
		interpreters = []string{"sh"}
	default:
		return []string{location}, nil
	}
	for _, name := range interpreters {
		if program := gitprog.Env(env).LookPath(name); program != "" {
			return []string{program, s.File}, nil
		}
	}
	return nil, s.problem("needs "+interpreters[0]+", which is not on the PATH", "install it, or apply with --no-setup")
}

// failure leaves out the location in err, since that is the value of a DOTAGENTS_ variable.
func (s Script) failure(err error) error {
	const again = "; the files are in place, and the next apply runs it again"
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return s.problem(fmt.Sprintf("failed with exit code %d", exit.ExitCode()), "read its output above"+again)
	} else if ok {
		return s.problem("was ended by "+exit.String(), "read its output above"+again)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrPermission) {
		return s.problem("is not executable", "run chmod +x on it in the overlay's source"+again)
	}
	return s.problem("cannot start: "+err.Error(), "check that its #! line names a program and ends in LF"+again)
}

func (s Script) problem(message, fix string) error {
	return diag.Problem{
		Position: diag.Position{File: s.Installed + "/" + s.File},
		Message:  "the setup script of overlay " + s.Overlay + " " + message,
		Mend:     fix,
	}
}
