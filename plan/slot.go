package plan

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// slot is one thing in a file that can be owned. Resources that want the same content share it,
// and it keeps its origin when it passes from one resource to another.
type slot struct {
	id   string
	form state.Form
	key  value.Path

	wants    []*state.Want
	hash     string // of the desired content
	order    int    // the highest [state.Want.Order] among wants
	recorded []*state.Claim
	written  *state.Claim // what this checkout last wrote to an ignored file

	nesting
	found finding
	verdict

	// original is what a forced apply replaced, where removal now restores it.
	original *schema.File
}

// finding is how the disk compares with a slot's claims.
type finding struct {
	present    bool
	asWanted   bool
	asRecorded *state.Claim // the record that it matches
	asWritten  bool
	merged     bool // a merge left it in conflict
	wrongMode  bool // a file's executable bit is not as it should be

	hash  string      // of a file or an element
	value value.Value // of an entry
	text  string      // of a section
	index int         // of an element
}

// verdict is what happens to a slot. The zero value leaves the disk alone and records what is desired.
type verdict struct {
	action   Action // create, update, delete or adopt
	origin   state.Origin
	stays    bool  // the records stay as they are
	conflict Cause // implies stays
	skip     string
	note     string
	moves    bool // an element or an entry is taken out and put in again
	repaired bool // the file loses its conflict markers, and the plan lists that under this slot
}

func slotID(claim *state.Claim, hash string) string {
	switch claim.Form {
	case state.FormFile:
		return "f"
	case state.FormSection:
		return "s" + string(claim.Part) + "\x00" + string(claim.Resource)
	case state.FormElement:
		return "l" + keyID(claim.Key) + "\x01" + hash
	case state.FormEntry:
	}
	return "e" + keyID(claim.Key)
}

func keyID(key value.Path) string { return "\x00" + strings.Join(key, "\x00") }

func (s *slot) isWanted() bool { return len(s.wants) > 0 }

// claim returns one of the slot's claims, the desired one if there is any.
func (s *slot) claim() *state.Claim {
	switch {
	case s.isWanted():
		return &s.wants[0].Claim
	case len(s.recorded) > 0:
		return s.recorded[0]
	}
	return s.written
}

// claims returns the desired claims, then the recorded ones.
func (s *slot) claims() []*state.Claim {
	claims := make([]*state.Claim, 0, len(s.wants)+len(s.recorded))
	for _, want := range s.wants {
		claims = append(claims, &want.Claim)
	}
	return append(claims, s.recorded...)
}

// anyClaim reports whether holds is true of a desired or a recorded claim.
func (s *slot) anyClaim(holds func(*state.Claim) bool) bool {
	return slices.ContainsFunc(s.wants, func(want *state.Want) bool { return holds(&want.Claim) }) ||
		slices.ContainsFunc(s.recorded, holds)
}

// record returns the recorded claim that describes the disk best, or nil.
func (s *slot) record() *state.Claim {
	if s.found.asRecorded != nil || len(s.recorded) == 0 {
		return s.found.asRecorded
	}
	return s.recorded[0]
}

// recordWithHash returns the recorded claim with that hash, or nil. A conflicted merge leaves two to choose from.
func (s *slot) recordWithHash(hash string) *state.Claim {
	if i := slices.IndexFunc(s.recorded, func(c *state.Claim) bool { return c.Hash == hash }); i >= 0 {
		return s.recorded[i]
	}
	return nil
}

// hasConflictingRecords reports whether the two sides of a merge recorded different content.
func (s *slot) hasConflictingRecords() bool {
	return slices.ContainsFunc(s.recorded, func(c *state.Claim) bool { return c.Hash != s.recorded[0].Hash })
}

// isUntouched reports whether the disk holds nothing but what dotpack put there.
func (s *slot) isUntouched() bool {
	return s.found.asRecorded != nil || s.found.asWritten || s.found.merged
}

// keepsImportedForm reports whether an imported copy is untouched, and our rendering has not changed.
func (s *slot) keepsImportedForm() bool {
	return s.found.asRecorded != nil && s.found.asRecorded.Rendered == s.hash && s.isWanted()
}

func (s *slot) writesContent() bool { return s.action == Create || s.action == Update }
