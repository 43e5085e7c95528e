package gitrepo

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
)

// Unstaged returns the files that differ from the index, and those neither tracked nor ignored, sorted.
func (r *Repo) Unstaged() ([]string, error) {
	lines, err := r.run(nil, "status", "--porcelain", "-z",
		"--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
	var locations []string
	for _, line := range lines {
		if len(line) > 3 && line[1] != ' ' {
			locations = append(locations, r.location(line[3:]))
		}
	}
	slices.Sort(locations)
	return locations, err
}

// Autostashed returns the files whose changes a merge or a rebase has stashed.
// Git puts them back only after its last hook.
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

// FilesInPatches returns the files that the patches change. They must hold no rename.
func (r *Repo) FilesInPatches(patches []string) ([]string, error) {
	if len(patches) == 0 {
		return nil, nil
	}
	args := append([]string{"apply", "--numstat", "-z", "--whitespace=nowarn", "--"}, patches...)
	lines, err := r.run(nil, args...)
	for i, record := range lines {
		fields := strings.SplitN(record, "\t", 3) // lines added, lines deleted, name
		lines[i] = r.location(fields[len(fields)-1])
	}
	return lines, err
}
