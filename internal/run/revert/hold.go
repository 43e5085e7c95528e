package revert

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// conflict reports that the value at key, or the whole file, has been edited, and holds back what depends on it.
func (u *run) conflict(it *item, key value.Path) {
	cause := plan.EditedByHand
	if it.file.hash == "" && it.file.place.Info == nil {
		cause = plan.Missing
	}
	u.conflictOf(it, key, cause, "undo the later change, or make this one by hand")
}

func (u *run) conflictOf(it *item, key value.Path, cause plan.Cause, mend string) {
	subject := plan.Subject{Path: it.Path, Key: key, Hosts: []string{}}
	affected := it.changesAround(key)
	if len(affected) > 0 {
		subject.Resource, subject.Overlay, subject.Hosts = affected[0].Resource, affected[0].Overlay, affected[0].Hosts
	}
	if !u.heldBack[subject.Resource] {
		u.result.Conflicts = append(u.result.Conflicts, plan.Conflict{Subject: subject, Cause: cause, Mend: mend})
	}
	if subject.Resource != "" {
		u.heldBack[subject.Resource] = true
	}
	u.keep(it, key)
}

// keep leaves a key or a file as it is, and with it each resource that the run changed there.
func (u *run) keep(it *item, key value.Path) {
	if it == nil || it.kept[key.String()] {
		return
	}
	it.kept[key.String()], it.outdated = true, true
	for _, change := range it.changesAround(key) {
		if change.Resource == "" {
			continue
		}
		if !u.heldBack[change.Resource] {
			u.result.Conflicts = append(u.result.Conflicts, plan.Conflict{
				Subject: change.Subject, Cause: plan.EditedByHand,
				Mend: "it shares this place with a resource in conflict: settle that one",
			})
		}
		u.holdBack(change.Resource)
	}
}

func (u *run) holdBack(id schema.ID) {
	changes := u.byResource[id]
	u.heldBack[id] = true
	delete(u.byResource, id)
	if id.Kind() == schema.KindFile {
		for _, it := range u.filesRecords {
			it.outdated = true
		}
	}
	for _, path := range recordPaths(u.root, id) {
		u.keep(u.items[u.tree.files[path]], nil)
	}
	for _, change := range changes {
		u.keep(u.items[u.tree.files[change.Path]], change.Key)
	}
}

// changesAround returns the changes whose keys lead to key, or lie below it.
func (it *item) changesAround(key value.Path) []history.Change {
	for length := len(key); length > 0; length-- {
		if changes := it.changes[key[:length].String()]; changes != nil {
			return changes
		}
	}
	var below []history.Change
	for _, name := range slices.Sorted(maps.Keys(it.changes)) {
		if other := it.changes[name][0].Key; name == "" || len(other) >= len(key) && slices.Equal(other[:len(key)], key) {
			below = append(below, it.changes[name]...)
		}
	}
	return below
}
