// Package gitrepo answers questions about the user's repository, and stages files in it.
// What plan and apply need on every run is found without starting git.
package gitrepo

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

var (
	// ErrNoRepository means that no enclosing folder is a work tree.
	ErrNoRepository error = diag.Problem{
		Message: "this folder is not in a git repository",
		Mend:    "run `git init`, or move into a repository",
	}
	// ErrNoProgram means that a question can be answered only by the git program, which is absent.
	ErrNoProgram error = diag.Problem{Message: "this needs the git program, which is not on PATH", Mend: "install git"}
)

// Repo is one work tree of a repository. Locations are absolute, with links resolved.
type Repo struct {
	dir, root string
	gitDir    string // this work tree's own
	commonDir string // shared by all work trees
	env       gitprog.Env
	objects   gitprog.Objects
	merged    sync.Map // by folder, a func() [][]byte that calls readMerged once
	// submodules has as its keys the repositories that [Repo.Commit] has opened.
	submodules sync.Map
}

// Open finds the repository around dir, without starting git. A nil env is this process's.
func Open(dir string, env []string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, _, err = disk.Resolve(disk.OS{}, dir)
	}
	if err != nil {
		return nil, err
	}
	r := &Repo{dir: dir, root: Root(disk.OS{}, dir)}
	if r.root == "" {
		return nil, ErrNoRepository
	}
	if r.gitDir, r.commonDir, err = Dirs(disk.OS{}, r.root); err != nil {
		return nil, err
	}
	r.env = r.commandEnv(gitprog.Inherit(env))
	r.objects.Command = r.command
	return r, nil
}

// Close ends the processes that reading from [Repo.Index], [Repo.Commit] or [Repo.Sparse] may have started.
func (r *Repo) Close() error {
	r.objects.Close()
	for inner := range r.submodules.Range {
		if err := inner.(*Repo).Close(); err != nil {
			return err
		}
	}
	return nil
}

// Root returns the top folder of the work tree.
func (r *Repo) Root() string { return r.root }

// commandEnv drops the variables that git sets for a hook, since git runs at the root and finds the repository by
// itself. GIT_INDEX_FILE stays if it belongs to this work tree: `git commit -a` stages into a temporary index.
func (r *Repo) commandEnv(inherited gitprog.Env) gitprog.Env {
	env := inherited.WithoutRepository().
		Without("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS").
		With("GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	index := inherited.Get("GIT_INDEX_FILE")
	if index == "" {
		return env
	}
	index = absolute(r.root, index)
	folder, info, err := disk.Resolve(disk.OS{}, filepath.Dir(index))
	if err != nil || info == nil || !info.IsDir() || folder != r.gitDir && exists(filepath.Join(folder, "HEAD")) {
		return env
	}
	return env.With("GIT_INDEX_FILE=" + index)
}

func (r *Repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command(r.env.Program(), args...)
	cmd.Dir, cmd.Env = r.root, r.env
	return cmd
}

// run passes the names to git on stdin, and returns the NUL-terminated records of its output.
func (r *Repo) run(names []string, args ...string) ([]string, error) {
	out, err := r.output(r.command(args...), names)
	return records(out), err
}

func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

func (r *Repo) output(cmd *exec.Cmd, names []string) (string, error) {
	return r.largeOutput(cmd, names, 0)
}

// largeOutput reserves room at once, since growing to a listing of the index takes several times its size.
func (r *Repo) largeOutput(cmd *exec.Cmd, names []string, expectedSize int) (string, error) {
	if cmd.Path == "" {
		return "", ErrNoProgram
	}
	if len(names) > 0 {
		cmd.Stdin = bytes.NewBufferString(strings.Join(names, "\x00") + "\x00")
	}
	var out strings.Builder
	out.Grow(expectedSize)
	cmd.Stdout = &out
	err := r.runUnlessBlocked(cmd)
	failure, failed := errors.AsType[gitprog.Failure](err)
	if !failed {
		return out.String(), err
	}
	return "", diag.Problem{
		Message: "git " + cmd.Args[1] + " failed: " + text.Printable(failure.Message),
		Mend:    "run `git status` here, and fix what it reports",
	}
}

// name returns git's name for a location below the root.
func (r *Repo) name(location string) (string, bool) {
	if location == r.root || !disk.Within(r.root, location) {
		return "", false
	}
	return strings.TrimPrefix(filepath.ToSlash(location[len(r.root):]), "/"), true
}

// byName keys the locations that git could track by their names.
func (r *Repo) byName(locations []string) map[string]string {
	named := make(map[string]string, len(locations))
	for _, location := range locations {
		if name, ok := r.name(location); ok && !strings.HasPrefix(name, ".git/") {
			named[name] = location
		}
	}
	return named
}

func (r *Repo) location(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func exists(location string) bool {
	_, err := os.Lstat(location)
	return err == nil
}
