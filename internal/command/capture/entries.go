package capture

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// entryEdit changes one server or hook in a file that may hold thousands.
// Such edits are gathered, so that the file is parsed and written once.
type entryEdit struct {
	declaration.Edit // without a section for a file of servers
	resource         schema.ID
	location         string
}

func (e *entryEdit) agrees(other *entryEdit) bool {
	return e != nil && other != nil && e.location == other.location && value.Equal(e.After, other.After)
}

// editEntry notes in the trial what becomes of a resource's entry.
// section is its field in dotpack.cue, if it is there.
func (d *draft) editEntry(r *schema.Resource, section string, before, after value.Map) {
	if !value.Equal(before, after) {
		change := declaration.Edit{Section: section, Name: r.Name, Before: before, After: after}
		d.trial.entry = &entryEdit{Edit: change, resource: r.ID(), location: r.Source.File}
	}
}

// writeEntries makes the gathered edits, and reports whether none was refused.
func (d *draft) writeEntries() bool {
	allWritten := true
	for _, location := range slices.Sorted(maps.Keys(d.entries)) {
		allWritten = d.writeTogether(location, d.entries[location]) && allWritten
	}
	return allWritten
}

// writeTogether halves a batch that fails until it has found the edits at fault.
func (d *draft) writeTogether(location string, edits []*entryEdit) bool {
	d.trial = newTrial()
	var err error
	if edits[0].Section == "" {
		err = d.editDocument(location, func(document value.Map) (value.Map, error) {
			servers := newServerFile(document)
			for _, e := range edits {
				servers.find(e.Name).Value = e.After
			}
			return pick.Map(servers.root.Value), nil
		})
	} else {
		declared := make([]declaration.Edit, len(edits))
		for i, e := range edits {
			declared[i] = e.Edit
		}
		err = d.rewrite(location, func(data []byte) ([]byte, error) {
			editor, err := d.w.Editor(location == d.w.PersonalFile())
			if err != nil {
				return nil, err
			}
			return editor.EditEntries(location, data, declared)
		})
	}
	switch half := len(edits) / 2; {
	case err == nil:
		maps.Copy(d.files, d.trial.files)
	case half == 0:
		d.refused[edits[0].resource] = err
	default:
		first, second := d.writeTogether(location, edits[:half]), d.writeTogether(location, edits[half:])
		return first && second
	}
	return err == nil
}
