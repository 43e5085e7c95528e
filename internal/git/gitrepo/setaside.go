package gitrepo

import (
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
)

// Autostashed returns the files whose changes a merge or a rebase has stashed. Git puts them back only after its last hook.
func (r *Repo) Autostashed() ([]string, error) {
	// It is a ref, which need not be a file.
	stash, _ := r.output(r.command("rev-parse", "--quiet", "--verify", "MERGE_AUTOSTASH"), nil) // fails if there is none
	for _, dir := range []string{"rebase-merge", "rebase-apply"} {
		if data, err := disk.ReadFile(disk.OS{}, filepath.Join(r.gitDir, dir, "autostash")); err == nil {
			stash = string(data)
		}
	}
	if stash = strings.TrimSpace(stash); stash == "" {
		return nil, nil
	}
	names, err := r.run(nil, "diff-tree", "-r", "-z", "--name-only", stash+"^", stash, "--")
	for i, name := range names {
		names[i] = r.location(name)
	}
	return names, err
}

// HasLefthookPatch reports whether lefthook has set aside the unstaged part of files that are partly staged.
func (r *Repo) HasLefthookPatch() bool {
	return exists(filepath.Join(r.commonDir, "info", "lefthook-unstaged.patch"))
}
