package gitrepo

import (
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
)

// Root returns the nearest folder, from dir upward, that is the top of a work tree, or "" if none is.
func Root(fsys disk.FS, dir string) string {
	for {
		if IsRoot(fsys, dir) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

var validHead = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(ref:\s*refs/|[0-9a-fA-F]{40})`) })

// IsRoot reports whether git takes dir for the top of a work tree. It skips a .git folder
// that holds no repository. A .git file always counts, since git stops at one that is broken.
func IsRoot(fsys disk.FS, dir string) bool {
	entry, info, err := disk.ResolveFrom(fsys, dir, ".git")
	if err != nil || info == nil || !info.IsDir() {
		return info != nil && info.Mode().IsRegular()
	}
	// HEAD is read past fsys, or each checkout would invalidate the stat cache. If it cannot be read, git says so.
	head, err := disk.ReadFile(disk.OS{}, filepath.Join(entry, "HEAD"))
	return disk.IsGitFolder(disk.Holds(entry)) && (err != nil || validHead().Match(head))
}

// Dirs returns the git folder of the work tree at root, and the one that all its work trees share.
func Dirs(fsys disk.FS, root string) (own, common string, err error) {
	entry := filepath.Join(root, ".git")
	own, info, err := disk.Resolve(fsys, entry)
	if err == nil && info != nil && !info.IsDir() {
		if own, err = follow(fsys, own, "gitdir: "); err == nil {
			_, err = fsys.Lstat(filepath.Join(own, "HEAD"))
		}
	}
	if disk.IsAbsent(err) {
		err = diag.Problem{
			Position: diag.Position{File: entry},
			Message:  "does not lead to a git folder",
			Mend:     "run `git worktree repair` in the main checkout, or remove this file",
		}
	}
	if err != nil {
		return "", "", err
	}
	common, err = follow(fsys, filepath.Join(own, "commondir"), "")
	if disk.IsAbsent(err) {
		return own, own, nil
	}
	return own, common, err
}

// follow returns the folder that a one-line file names.
func follow(fsys disk.FS, file, prefix string) (string, error) {
	data, err := disk.ReadFile(fsys, file)
	if err != nil {
		return "", err
	}
	target := strings.TrimRight(strings.TrimPrefix(string(data), prefix), "\r\n")
	location, _, err := disk.Resolve(fsys, absolute(filepath.Dir(file), target))
	return location, err
}

// HooksDir returns the folder in which git looks for hooks. It need not exist.
func (r *Repo) HooksDir() (string, error) {
	out, err := r.output(r.command("rev-parse", "--git-path", "hooks"), nil)
	if err != nil {
		return "", err
	}
	location, _, err := disk.Resolve(disk.OS{}, absolute(r.root, strings.TrimSuffix(out, "\n")))
	return location, err
}

// ExcludeFile returns the location of info/exclude, without starting git. It need not exist.
func (r *Repo) ExcludeFile() (string, error) {
	location, _, err := disk.Resolve(disk.OS{}, filepath.Join(r.commonDir, "info", "exclude"))
	return location, err
}

// Rebasing reports whether this work tree is in the middle of a rebase.
func (r *Repo) Rebasing() bool {
	return exists(filepath.Join(r.gitDir, "rebase-merge")) || exists(filepath.Join(r.gitDir, "rebase-apply", "rebasing"))
}

// Replaying reports whether a rebase has commits to replay. One that only moves the branch
// forward rewrites nothing, so post-checkout is the last hook that it runs.
func (r *Repo) Replaying() bool {
	dir := filepath.Join(r.gitDir, "rebase-merge")
	todo, err := disk.ReadFile(disk.OS{}, filepath.Join(dir, "git-rebase-todo"))
	return r.Rebasing() && (err != nil || len(todo) > 0 || exists(filepath.Join(dir, "msgnum")))
}

// BusyMarkers returns the locations of which one exists while git is changing this work tree, or has stopped halfway.
func (r *Repo) BusyMarkers() []string {
	markers := []string{
		"index.lock", "rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_START",
	}
	for i, name := range markers {
		markers[i] = filepath.Join(r.gitDir, name)
	}
	return markers
}
