package gitrepo

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/git/gitprog"
)

// mergeSides names the commits that a merge in progress, or one just committed, has joined.
var mergeSides = []string{"HEAD", "MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD^", "HEAD^", "ORIG_HEAD"}

// Conflicted returns the files that had conflicts in the merge, rebase, pick or revert in progress, even if they
// have been resolved. At any other time it returns none, without starting git.
func (r *Repo) Conflicted() []string {
	markers := []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG"}
	inGitDir := func(name string) bool { return exists(filepath.Join(r.gitDir, name)) }
	if !r.Rebasing() && !slices.ContainsFunc(markers, inGitDir) {
		return nil
	}
	var locations []string
	for _, option := range []string{"--unmerged", "--resolve-undo"} {
		lines, _ := r.run(nil, "ls-files", "-z", option)
		for _, line := range lines {
			_, name, _ := strings.Cut(line, "\t")
			locations = append(locations, r.location(name))
		}
	}
	slices.Sort(locations)
	return slices.Compact(locations)
}

// MergedVersions returns the contents of the files below dir that contain substring, on each side of the latest
// merge where they differ from the work tree. A side that does not exist or cannot be read gives none.
func (r *Repo) MergedVersions(dir, substring string) [][]byte {
	read, _ := r.merged.LoadOrStore(dir, sync.OnceValue(func() [][]byte { return r.readMerged(dir) }))
	return slices.DeleteFunc(slices.Clone(read.(func() [][]byte)()), func(data []byte) bool {
		return !bytes.Contains(data, []byte(substring))
	})
}

func (r *Repo) readMerged(dir string) [][]byte {
	name, ok := r.name(dir)
	if !ok {
		return nil
	}
	var ids []string
	for _, side := range slices.Concat(mergeSides, r.lastMergeParents()) {
		records, _ := r.run(nil, "diff-index", "-z", "--raw", "--no-abbrev", "--diff-filter=a",
			side, "--", ":(literal)"+name)
		for i := 0; i < len(records); i += 2 { // ":MODE MODE ID ID STATUS", then the name
			if fields := strings.Fields(records[i]); len(fields) == 5 {
				ids = append(ids, fields[2])
			}
		}
	}
	slices.Sort(ids)
	var versions [][]byte
	for _, id := range slices.Compact(ids) {
		_ = r.objects.Read(id, func(blob gitprog.Object) error {
			data, err := io.ReadAll(blob.Body)
			versions = append(versions, data)
			return err
		})
	}
	return versions
}

// lastMergeParents returns the parents of the latest merge commit, or none if there is no such commit.
func (r *Repo) lastMergeParents() []string {
	parents, _ := r.output(r.command("log", "-1", "--merges", "--no-show-signature", "--format=%P"), nil)
	return strings.Fields(parents)
}

// LackedFinalNewline reports whether a file had no final newline before a merge left it in conflict.
// The file cannot tell: git ends the last line of each side, to put a marker after it.
func (r *Repo) LackedFinalNewline(location string) bool {
	name, ok := r.name(location)
	if !ok {
		return false
	}
	// Our side is in the index until the file is added, and further back once the markers are committed.
	for _, side := range append([]string{":2", "HEAD", "HEAD^"}, r.lastMergeParents()...) {
		data, err := r.output(r.command("cat-file", "blob", side+":"+name), nil)
		if _, conflicted := conflict.Split([]byte(data)); err == nil && !conflicted {
			return data != "" && !strings.HasSuffix(data, "\n")
		}
	}
	return false
}
