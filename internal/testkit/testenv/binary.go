package testenv

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
)

// BinaryVariable names a ready-built program called dotpack, to test in place of a fresh build.
const BinaryVariable = "DOTPACK_TEST_BINARY"

// startEnv is taken before any test moves HOME, which would hide Go's caches from the build.
var startEnv = os.Environ()

// Binary returns the location of dotpack, built once for this run of go test.
func Binary(t testing.TB) string {
	t.Helper()
	location, err := buildOnce()
	if err != nil {
		t.Fatal(err)
	}
	return location
}

var buildOnce = sync.OnceValues(func() (string, error) {
	if given := os.Getenv(BinaryVariable); given != "" {
		return filepath.Abs(given)
	}
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	// The test binary lies in a folder that go test removes, so nothing is left behind.
	// All the packages of one run share the folder above it, and so one build.
	dir := self + ".bin"
	if work := filepath.Dir(filepath.Dir(self)); strings.HasPrefix(filepath.Base(work), "go-build") {
		dir = filepath.Join(work, "bin")
	}
	location := filepath.Join(dir, "dotpack")
	if runtime.GOOS == "windows" {
		location += ".exe"
	}
	lock := flock.New(dir + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if _, err := os.Stat(location); err == nil {
		return location, listSources()
	}
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", location, "./cmd/dotpack")
	cmd.Dir, cmd.Env = ModuleDir(), startEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building dotpack: %w\n%s", err, out)
	}
	return location, listSources()
})

// listSources shows the sources to go test, which would otherwise reuse a cached pass after they change.
func listSources() error {
	return filepath.WalkDir(ModuleDir(), func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err == nil && entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		}
		return err
	})
}

// Project is a git repository and a home, both temporary, in which to run the built binary.
type Project struct {
	Dir  string
	Home string
	// Env holds further NAME=value pairs, which beat the defaults.
	Env []string

	t testing.TB
}

// Result is what one run printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Output returns all that was printed.
func (r Result) Output() string { return r.Stdout + r.Stderr }

// NewProject returns a project that holds the files of tree, not yet committed.
func NewProject(t testing.TB, tree Tree) *Project {
	t.Helper()
	p := NewFolder(t, nil)
	Git(t, p.Dir, "init", "--quiet")
	Write(t, p.Dir, tree)
	return p
}

// NewFolder is [NewProject] outside any repository.
func NewFolder(t testing.TB, tree Tree) *Project {
	t.Helper()
	base := Dir(t)
	Write(t, base, Tree{"project/": "", "home/": ""})
	p := &Project{Dir: filepath.Join(base, "project"), Home: filepath.Join(base, "home"), t: t}
	Write(t, p.Dir, tree)
	return p
}

// Environ returns the whole environment of a run, with dotpack first on PATH.
func (p *Project) Environ() []string {
	p.t.Helper()
	path := filepath.Dir(Binary(p.t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	env := append(Env(p.Home), "PATH="+path, "LOCALAPPDATA="+filepath.Join(p.Home, "AppData", "Local"))
	return append(env, p.Env...)
}

// Run runs dotpack in the project.
func (p *Project) Run(args ...string) Result {
	p.t.Helper()
	return p.Exec(Binary(p.t), args...)
}

// Must runs dotpack, and ends the test unless it exits with code.
func (p *Project) Must(code int, args ...string) Result {
	p.t.Helper()
	result := p.Run(args...)
	if result.Code != code {
		p.t.Fatalf("dotpack %s: exit code %d, want %d\nstdout:\n%s\nstderr:\n%s",
			strings.Join(args, " "), result.Code, code, result.Stdout, result.Stderr)
	}
	return result
}

// Exec runs another program in the project, such as git with hooks that call dotpack.
func (p *Project) Exec(program string, args ...string) Result {
	p.t.Helper()
	unixIfShell(p.t, program)
	return p.Start(exec.Command(program, args...))
}

// Start is [Project.Exec] for a command that needs more than arguments, such as input.
func (p *Project) Start(cmd *exec.Cmd) Result {
	p.t.Helper()
	var stdout, stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = p.Dir, p.Environ(), &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState == nil {
		p.t.Fatal(err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
}
