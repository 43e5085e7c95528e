package plan

import (
	"path"
	"slices"

	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Each claim records which of the containers around it dotpack created, and a new claim inherits
// that from its neighbours. Whichever claim goes last, in whichever clone, can then remove them.

// container is how a map, a list, a document or a file came to exist. The zero value is "by its owner".
type container int

const (
	made container = iota + 1
	wasNull
)

// The ids of a document's outermost containers; the others go by their key.
const (
	rootContainer = "root"
	fileContainer = "file"
)

// innerContainers returns the ids of the containers around a claim within its file, from the innermost outward.
func innerContainers(form state.Form, key value.Path) []string {
	if form == state.FormFile {
		return nil
	}
	depth := len(key)
	if form == state.FormEntry {
		depth--
	}
	ids := make([]string, 0, depth+2)
	for ; depth > 0; depth-- {
		ids = append(ids, keyID(key[:depth]))
	}
	return append(ids, rootContainer, fileContainer)
}

// noteFolders collects the folders that dotpack created or is about to.
func (p *planner) noteFolders() {
	for _, t := range p.targets {
		count := 0
		for _, s := range t.slots {
			if s.action == Create {
				count = max(count, t.missingFolders)
			}
			for _, claim := range s.recorded {
				_, folders := claim.MadeOnDisk()
				count = max(count, folders)
			}
			if s.written != nil {
				count = max(count, s.written.Made)
			}
		}
		if t.Path == state.AnchorExclude { // its folder has no path here, so it goes by the file's
			p.folders[t.Path] = count > 0
		}
		for dir := path.Dir(t.Path); count > 0 && dir != "." && dir != "~"; dir, count = path.Dir(dir), count-1 {
			p.folders[dir] = true
		}
	}
}

// madeFolders counts the folders of ours that enclose a file, from the innermost outward.
func (p *planner) madeFolders(name string) int {
	if name == state.AnchorExclude && p.folders[name] {
		return 1
	}
	count := 0
	for dir := path.Dir(name); p.folders[dir]; dir = path.Dir(dir) {
		count++
	}
	return count
}

// noteContainers collects the containers in a document that dotpack created or is about to.
func (t *target) noteContainers() {
	d := t.document
	d.containers = map[string]container{}
	if t.Path == state.AnchorExclude { // the block is dotpack's, whichever work tree or project began it
		d.containers[keyID(t.slots[0].key)], d.containers[rootContainer] = made, made
	}
	deepest := 0
	for _, s := range t.slots {
		deepest = max(deepest, len(s.containerKey()))
	}
	for _, s := range t.slots {
		ids := innerContainers(s.form, s.key)
		if s.form == state.FormEntry && len(s.key) <= deepest && s.record() != nil && s.record().Origin == state.Created {
			d.noteEntry(s)
		}
		for _, claim := range s.recorded {
			for i, id := range ids {
				if i < claim.Made {
					d.containers[id] = made
				} else if i == claim.Made && claim.WasNull {
					d.containers[id] = wasNull
				}
			}
		}
		if s.action == Create {
			t.noteAbsentContainers(s.key, ids)
		}
	}
}

// noteEntry notes the maps and lists of an entry that dotpack created, for a claim inside it that may outlast it.
func (d *document) noteEntry(s *slot) {
	for _, field := range s.recordedFields() {
		for depth := range len(field) + 1 {
			d.containers[keyID(slices.Concat(s.key, field[:depth]))] = made
		}
	}
}

func (t *target) noteAbsentContainers(key value.Path, ids []string) {
	d := t.document
	for i, id := range ids {
		switch depth := len(ids) - 2 - i; {
		case id == fileContainer && !t.exists, id == rootContainer && d.root == nil,
			depth > 0 && d.root.At(key[:depth]) == nil:
			d.containers[id] = made
		case depth > 0 && isNothing(d.root.At(key[:depth])):
			d.containers[id] = wasNull
		}
	}
}

// madeAround returns what a claim in the slot records about its containers.
func (p *planner) madeAround(t *target, s *slot) (count int, outerWasNull bool) {
	// A fresh clone lacks the folders of ignored files, which must not change the ledger.
	if record := s.record(); record != nil && (s.action != Create || p.isIgnored(s)) {
		return record.Made, record.WasNull
	}
	if want := s.claim(); t.Path == state.AnchorExclude && t.exists && want.Made > 0 {
		return want.Made, false // as another work tree recorded it
	}
	for _, id := range innerContainers(s.form, s.key) {
		if origin := t.document.containers[id]; origin != made {
			return count, origin == wasNull
		}
		count++
	}
	return count + p.madeFolders(t.Path), false
}
