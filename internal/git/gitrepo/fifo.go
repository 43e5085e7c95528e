package gitrepo

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// slowGit is how long git runs before dotpack looks for a FIFO that it may be waiting on.
// Looking first would add a walk of the work tree to every run.
const slowGit = 500 * time.Millisecond

// runUnlessBlocked runs git, and ends it if a file that it opens is a FIFO, on which it would wait forever.
func (r *Repo) runUnlessBlocked(given *exec.Cmd) error {
	ctx, stop := context.WithCancelCause(context.Background())
	defer stop(nil)
	cmd := exec.CommandContext(ctx, given.Path, given.Args[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stdout = given.Dir, given.Env, given.Stdin, given.Stdout
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it removes its locks
	defer time.AfterFunc(slowGit, func() {
		if err := r.findFIFO(ctx); err != nil {
			stop(err)
		}
	}).Stop()
	if err := gitprog.Run(cmd); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// findFIFO returns an error for a FIFO among git's settings, in its folder, or as a .gitignore or .gitattributes.
func (r *Repo) findFIFO(ctx context.Context) error {
	known, _, _ := r.readSettings(disk.OS{}) // a FIFO among its files is found below
	files := append(r.configFiles(), r.indexFile(), r.userFile("attributes"), known.excludesFile)
	for _, dir := range []string{r.gitDir, r.commonDir, filepath.Join(r.commonDir, "info")} {
		entries, _ := os.ReadDir(dir) // git reports a folder that it cannot read
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && isFIFO(info.Mode()) {
			return fifoProblem(file)
		}
	}
	// With no PATH, reading the rules cannot start git, which would hang again.
	ignores := NewIgnores(disk.OS{}, r.env.Without("PATH"))
	readByGit := []string{ignoreFile, attributesFile, ".gitmodules"}
	return filepath.WalkDir(r.root, func(location string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || ctx.Err() != nil:
			return fs.SkipDir
		case isFIFO(entry.Type()) && slices.Contains(readByGit, entry.Name()):
			return fifoProblem(location)
		case !entry.IsDir() || location == r.root:
			return nil
		case entry.Name() == ".git" || ignores.match(location, true) != nil:
			return fs.SkipDir
		}
		return nil
	})
}

func isFIFO(mode fs.FileMode) bool { return mode&fs.ModeNamedPipe != 0 }

func fifoProblem(location string) error {
	return diag.Problem{
		Position: diag.Position{File: location},
		Message:  "is a FIFO, not a regular file",
		Mend:     "remove it, or replace it with a file",
	}
}
