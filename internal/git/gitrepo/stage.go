package gitrepo

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// Stage makes the index hold the files as the work tree has them: added, changed or deleted.
// It skips files that are ignored, outside the work tree, or left out by a sparse checkout.
//
// In a pre-commit hook the files join the commit. Under `git commit PATH` git builds that commit
// from a temporary index, and holds the next real one as index.lock. Both get the files, or the
// index would undo them afterwards. Git drops both if the commit fails, as it does under -a.
//
// The files that are also in executable get that bit in the index, even where core.fileMode is off.
func (r *Repo) Stage(locations []string, executable ...string) error {
	ignored, err := r.Ignored(locations)
	if err != nil {
		return err
	}
	wanted := r.byName(locations)
	maps.DeleteFunc(wanted, func(_, location string) bool { return ignored[location] })
	if len(wanted) == 0 {
		return nil
	}
	if err := r.stage(maps.Clone(wanted), executable); err != nil {
		return err
	}
	next := filepath.Join(r.gitDir, "index.lock")
	if strings.HasPrefix(filepath.Base(r.env.Get("GIT_INDEX_FILE")), "next-index-") && exists(next) {
		return (&Repo{root: r.root, env: r.env.With("GIT_INDEX_FILE=" + next)}).stage(wanted, executable)
	}
	return nil
}

func (r *Repo) stage(wanted map[string]string, executable []string) error {
	entries, err := r.entries()
	if err != nil {
		return err
	}
	// update-index would delete a skip-worktree entry, whether or not its file is there.
	var present []string
	for _, entry := range entries {
		location, ok := wanted[entry.name]
		switch {
		case !ok || !entry.skipWorktree:
		case exists(location):
			present = append(present, entry.name)
		default:
			delete(wanted, entry.name)
		}
	}
	if len(present) > 0 {
		if _, err := r.run(present, "update-index", "--no-skip-worktree", "-z", "--stdin"); err != nil {
			return err
		}
	}
	_, err = r.run(slices.Sorted(maps.Keys(wanted)), "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	names := slices.Sorted(maps.Keys(r.byName(executable)))
	names = slices.DeleteFunc(names, func(name string) bool { return wanted[name] == "" })
	if err == nil && len(names) > 0 {
		_, err = r.run(names, "update-index", "--chmod=+x", "-z", "--stdin")
	}
	return err
}
