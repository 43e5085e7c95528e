package fetch

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
)

const (
	tagPrefix    = "refs/tags/"
	branchPrefix = "refs/heads/"
	// shortCommit is the length from which git abbreviates, so that a name of hex digits is likely a commit's.
	shortCommit = 7
)

// cachingRemote is a remote that keeps, in the source's folder, the tags and branches that it last listed.
type cachingRemote struct {
	remote
	folder, scratch string
	listed          bool
}

func (r *cachingRemote) list(ctx context.Context, ref string) (map[string]string, error) {
	refs, err := r.remote.list(ctx, ref)
	if err != nil {
		return refs, err
	}
	kept := map[string]string{}
	for name, id := range refs {
		if strings.HasPrefix(name, tagPrefix) {
			kept[name] = id
		} else if strings.HasPrefix(name, branchPrefix) {
			kept[name] = "" // a branch moves, so only its name matters
		}
	}
	// The file is left alone if it is right, since answers in the stat cache depend on it.
	if known := knownRefs(disk.OS{}, r.folder); known == nil || !maps.Equal(kept, known) {
		staged := filepath.Join(r.scratch, refsName)
		if err = writeJSON(staged, kept); err == nil {
			err = os.Rename(staged, filepath.Join(r.folder, refsName))
		}
	}
	r.listed = err == nil
	return refs, err
}

// knownRefs returns nil if the source has never been listed.
func knownRefs(fsys disk.FS, folder string) map[string]string {
	var refs map[string]string
	if readJSON(fsys, filepath.Join(folder, refsName), &refs) != nil {
		return nil
	}
	return refs
}

// pinWarnings returns the warning for a pin that is not what the declared ref names, as far as the cache knows.
// The ledger may come from a stranger, and nothing in it proves that they agree.
// Only a listing from this run can show that a ref does not exist.
func (t target) pinWarnings(fsys disk.FS, folder string, isListed bool) []diag.Problem {
	if t.pin == "" || t.declared == "" {
		return nil
	}
	warn := func(format string, args ...any) []diag.Problem {
		return []diag.Problem{{
			Message: fmt.Sprintf("it was pinned at %.12s, but ", t.pin) + fmt.Sprintf(format, args...),
			Mend:    "review the difference; `dotpack update` pins what the ref names",
		}}
	}
	id := strings.ToLower(t.declared)
	switch {
	case strings.HasPrefix(t.pin, id) && len(id) >= shortCommit:
		return nil
	case isCommit(id):
		return warn("its ref is commit %.12s", id)
	}
	refs := knownRefs(fsys, folder)
	for _, name := range []string{t.declared, tagPrefix + t.declared, branchPrefix + t.declared} {
		tagged, exists := refs[name]
		if tagged != "" && tagged != t.pin {
			return warn("tag %s was last seen at %.12s", strings.TrimPrefix(name, tagPrefix), tagged)
		}
		if exists {
			return nil
		}
	}
	isOtherRef := strings.HasPrefix(t.declared, "refs/") && !strings.HasPrefix(t.declared, tagPrefix)
	switch {
	case isHex(id) && len(id) >= shortCommit && refs != nil:
		return warn("its ref is commit %.12s", id)
	case isListed && !isOtherRef && !strings.HasPrefix(t.pin, id):
		return warn("it has no tag or branch called %s", t.declared)
	}
	return nil
}
