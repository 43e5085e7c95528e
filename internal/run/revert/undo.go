package revert

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/internal/run/merge"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// run is the undoing of one run.
type run struct {
	*reverter
	content    *history.Content
	items      map[*file]*item
	byResource map[schema.ID][]history.Change
	// filesRecords are the items that record an overlay's plain files.
	filesRecords []*item
}

// item is one file of a run.
type item struct {
	history.File
	file     *file
	changes  map[string][]history.Change // by key; "" for the whole file or its block
	kept     map[string]bool             // the keys that stay as they are; "" for all
	next     *version                    // nil to leave it
	outdated bool                        // next does not yet respect kept
}

func (r *reverter) undo(log *history.Log, record *history.Record) error {
	content, err := history.OpenContent(r.tree.fsys, log.Location(record.ID, ""))
	if err != nil {
		return err
	}
	defer content.Close()
	u := &run{reverter: r, content: content, items: map[*file]*item{}, byResource: map[schema.ID][]history.Change{}}
	items := u.index(record)
	for _, id := range slices.Sorted(maps.Keys(r.heldBack)) { // by a later run
		u.holdBack(id)
	}
	// A conflict in one file holds back parts of others, so go round until nothing more is held back.
	for slices.ContainsFunc(items, func(it *item) bool { return it.outdated }) {
		for _, it := range items {
			if it.outdated {
				it.outdated = false
				if it.next, err = u.earlier(it); err != nil {
					return err
				}
			}
		}
	}
	for _, it := range items {
		// A resource that is held back may still need the original that --force saved in the local folder.
		isLocalState := it.file.own && !it.file.record
		if it.next != nil && (!isLocalState || it.next.hash != "" || len(r.heldBack) == 0) {
			it.file.version = *it.next
		}
	}
	for _, change := range record.Changes {
		if !r.heldBack[change.Resource] {
			r.undone = append(r.undone, change)
		}
	}
	return nil
}

func (u *run) index(record *history.Record) []*item {
	var items []*item
	for _, entry := range record.Files {
		it := &item{
			File: entry, file: u.tree.files[entry.Path],
			changes: map[string][]history.Change{}, kept: map[string]bool{}, outdated: true,
		}
		u.items[it.file], items = it, append(items, it)
		if it.file.record && state.IsFilesRecord(it.Path) {
			u.filesRecords = append(u.filesRecords, it)
		}
	}
	for _, change := range record.Changes {
		u.byResource[change.Resource] = append(u.byResource[change.Resource], change)
		for _, path := range append(recordPaths(u.root, change.Resource), change.Path) {
			if it := u.items[u.tree.files[path]]; it != nil && it.file.record {
				it.changes[""] = []history.Change{change}
			} else if it != nil {
				it.changes[change.Key.String()] = append(it.changes[change.Key.String()], change)
			}
		}
		for _, path := range filesRecordPaths(u.root, change) {
			if it := u.items[u.tree.files[path]]; it != nil {
				it.changes[""] = append(it.changes[""], change)
			}
		}
	}
	return items
}

// earlier returns the version of a file from before the run, as far as it can be had.
func (u *run) earlier(it *item) (*version, error) {
	f := it.file
	if slices.Contains(u.filesRecords, it) && !it.kept[""] {
		if next, ok, err := u.withoutUndoneFiles(it); ok || err != nil {
			return next, err
		}
	}
	isFolder := f.place.Info != nil && f.place.Info.IsDir()
	switch {
	case it.kept[""]:
		return nil, nil
	case it.Before != "" && isFolder && !u.tree.empties(it.Path, f.place.Location, u.goes):
	case len(it.kept) == 0 && u.tree.hasHash(f, it.After):
		return u.exact(it)
	case u.tree.hasHash(f, it.Before), f.own && !f.record:
		return nil, nil
	case f.hash != notAFile && !f.own:
		if next, ok, err := u.withoutEdit(it); ok || err != nil {
			return next, err
		}
		if next, ok, err := u.merged(it); ok || err != nil {
			return next, err
		}
	}
	u.conflict(it, nil)
	return nil, nil
}

func (u *run) goes(f *file) bool {
	it := u.items[f]
	return f.hash == "" || it != nil && it.Before == "" && u.tree.hasHash(f, it.After)
}

func (u *run) exact(it *item) (*version, error) {
	if it.Before == "" {
		return &version{prune: it.Made}, nil
	}
	data, err := u.content.Read(it.Old, it.Before)
	return it.withData(data), err
}

func (it *item) withData(data []byte) *version {
	next := it.file.version
	next.hash, next.data = digest.Exact(data), append([]byte{}, data...)
	if it.Before != "" && (it.file.hash == "" || it.NewMode != 0) {
		next.mode = it.Mode.Perm()
	}
	if it.After == "" {
		next.folderModes = it.Pruned
	}
	return &next
}

// merged undoes the run's part of a shared file by value. It fails for a file that is not shared, or does not parse.
func (u *run) merged(it *item) (next *version, ok bool, err error) {
	keys := merge.Keys{Claimed: it.changes, Kept: it.kept}
	result, err := merge.Undo(it.File, u.content, keys, func() ([]byte, error) { return u.tree.bytes(it.file) })
	for _, key := range result.Clashes {
		u.conflict(it, key)
	}
	switch {
	case !result.Merged || digest.Exact(result.Data) == it.file.hash:
		return nil, result.Merged, err
	case result.Gone:
		return &version{prune: it.Made}, true, nil
	}
	return it.withData(result.Data), true, nil
}
