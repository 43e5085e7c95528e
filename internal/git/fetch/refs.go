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

// PinFault says that a pin is not what its ref names.
type PinFault struct {
	diag.Problem
	Named string // the commit that the ref names; it may be empty
}

// judgePin adds to a result what the cache knows against its pin.
// The ledger may come from a stranger, and nothing in it proves that the pin and the declared ref agree.
func (c Cache) judgePin(ctx context.Context, t target, origin *cachingRemote, progress func(string), result *Result) {
	if t.pin == "" || t.declared == "" {
		return
	}
	refs := knownRefs(c.files(), origin.folder)
	if IsRange(t.declared) && !origin.listed && t.comparePin(refs, refs != nil) != nil {
		// The commit may have been cached before it was tagged. If the source is out of reach, the last list counts.
		_ = c.consult(ctx, t, origin, progress, func() error {
			_, err := origin.list(ctx, t.declared)
			return err
		})
		refs = knownRefs(c.files(), origin.folder)
	}
	result.Warnings = append(result.Warnings, t.comparePin(refs, origin.listed)...)
	if faults := t.comparePin(refs, refs != nil); faults != nil && result.Commit == t.pin {
		result.PinFault = &PinFault{Problem: faults[0], Named: t.named(refs)}
	}
}

// named returns the commit of the declared ref in a list. A cached list has none for a branch.
func (t target) named(refs map[string]string) string {
	if id := strings.ToLower(t.declared); isCommit(id) {
		return id
	}
	return refs[target{ref: t.declared}.refToFetch(refs)]
}

// comparePin returns the warning for a pin that is not what the declared ref names in a listing.
// Only one from this run can show that a ref does not exist.
func (t target) comparePin(refs map[string]string, isListed bool) []diag.Problem {
	if t.pin == "" || t.declared == "" {
		return nil
	}
	warn := func(format string, args ...any) []diag.Problem {
		fix := "review the difference; `dotpack update` pins what the ref names"
		if t.commit == "" { // the pin is about to move
			fix = "review the difference before you keep it; `dotpack update --dry-run --diff` shows it"
		}
		return []diag.Problem{{
			Message: fmt.Sprintf("it was pinned at %.12s, but ", t.pin) + fmt.Sprintf(format, args...), Mend: fix,
		}}
	}
	id := strings.ToLower(t.declared)
	switch {
	case strings.HasPrefix(t.pin, id) && len(id) >= shortCommit:
		return nil
	case isCommit(id):
		return warn("its ref is commit %.12s", id)
	case IsRange(t.declared):
		// A tag such as v1 is no version, so it does not vouch for a pin.
		if _, isTagged := versionsOf(refs, "").within(t.declared).at(t.pin); isTagged || !isListed {
			return nil
		}
		return warn("no tag in the range %q is at that commit, so its tag may have moved", t.declared)
	}
	for _, name := range []string{t.declared, tagPrefix + t.declared, branchPrefix + t.declared} {
		tagged, exists := refs[name]
		if strings.HasPrefix(name, tagPrefix) && tagged != "" && tagged != t.pin {
			if t.commit == "" {
				return warn("tag %s has moved to %.12s", strings.TrimPrefix(name, tagPrefix), tagged)
			}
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
