package revert

import (
	"bytes"
	"slices"

	"github.com/dotpack/dotpack/plan"
)

// Declaration is a file that people write, and that a run may have edited too.
type Declaration struct {
	Path string // as a write has it
	// Undo returns now without the edit that turned before into after, or else what the user can do.
	// A version that does not exist is nil.
	Undo func(before, after, now []byte) (data []byte, mend string)
}

// ByHand is the fix for a run's edit of a declaration that cannot be undone.
const ByHand = "take the run's edit out of it by hand, or the next `dotpack apply` does the same again"

// withoutEdit undoes the run's edit of a declaration that has changed since. It declines any other file.
func (u *run) withoutEdit(it *item) (next *version, ok bool, err error) {
	at := slices.IndexFunc(u.declarations, func(d Declaration) bool { return d.Path == it.Path })
	if at < 0 || it.file.hash == "" {
		return nil, false, nil
	}
	if it.After != "" && it.New == nil { // the record of an earlier release lacks these bytes
		u.conflictOf(it, nil, plan.DeclarationChanged, "it has been edited since the run: "+ByHand)
		return nil, true, nil
	}
	before, after, err := u.content.Versions(it.File)
	if err != nil {
		return nil, false, err
	}
	now, err := u.tree.bytes(it.file)
	if err != nil {
		return nil, false, err
	}
	switch data, mend := u.declarations[at].Undo(before, after, now); {
	case mend != "":
		u.conflictOf(it, nil, plan.DeclarationChanged, mend)
	case !bytes.Equal(data, now):
		next = it.withData(data)
	}
	return next, true, nil
}
