package revert

import (
	"path"
	"slices"

	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// An overlay's plain files share a record, and each is undone or held back by itself.

func filesRecordPaths(root state.Root, change history.Change) []string {
	if !claims.IsOverlayFile(change.Resource, change.Overlay) {
		return nil
	}
	return []string{root.FilesPath(change.Overlay, false), root.FilesPath(change.Overlay, true)}
}

// withoutUndoneFiles takes back, in a record of plain files, only the claims of the files that are undone.
// It declines if the record goes back as a whole, or cannot be read.
func (u *run) withoutUndoneFiles(it *item) (next *version, ok bool, err error) {
	f := it.file
	isWhole := !u.holdsBackAFile() && u.tree.hasHash(f, it.After)
	if isWhole || f.hash == notAFile || f.hash == "" && it.After != "" || u.tree.hasHash(f, it.Before) {
		return nil, false, nil
	}
	var old, current []byte
	if it.Before != "" {
		old, err = u.content.Read(it.Old, it.Before)
	}
	if err == nil {
		current, err = u.tree.bytes(f)
	}
	if err != nil {
		return nil, false, err
	}
	before, isSound := claimsIn(it.Path, old)
	now, isSoundNow := claimsIn(it.Path, current)
	if !isSound || !isSoundNow {
		return nil, false, nil
	}
	isUndone := func(c state.Claim) bool {
		return !u.heldBack[c.Resource] && (u.byResource[c.Resource] != nil || u.deletedOwnRecord(it, c.Resource))
	}
	after := state.Record{Path: it.Path, Claims: slices.Concat(
		slices.DeleteFunc(slices.Clone(now), isUndone),
		slices.DeleteFunc(before, func(c state.Claim) bool { return !isUndone(c) }),
	)}
	switch {
	case slices.EqualFunc(now, after.Claims, state.Claim.Equal):
		return nil, true, nil
	case len(after.Claims) == 0:
		return &version{prune: it.Made}, true, nil
	}
	return it.withData(after.Encode()), true, nil
}

func (u *run) holdsBackAFile() bool {
	for id := range u.heldBack {
		if id.Kind() == schema.KindFile {
			return true
		}
	}
	return false
}

// deletedOwnRecord reports whether the run moved a file's claims out of a record of its own, which now comes back.
func (u *run) deletedOwnRecord(filesRecord *item, id schema.ID) bool {
	own := u.items[u.tree.files[path.Dir(filesRecord.Path)+"/"+path.Base(u.root.ClaimsPath(id, false))]]
	return own != nil && own.After == "" && !own.kept[""]
}

// claimsIn returns the claims of a record, of which nil data has none. It fails for damage and conflict markers.
func claimsIn(name string, data []byte) ([]state.Claim, bool) {
	if data == nil {
		return nil, true
	}
	record, err := state.DecodeRecord(name, data, false)
	return record.Claims, err == nil && !record.Conflicted
}
