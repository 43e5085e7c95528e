package resolve

import (
	"cmp"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// ImportedCopies tests imported copies for the planner, by reading each back as import did.
// It is safe for concurrent use.
type ImportedCopies struct {
	w       *workspace.Workspace
	sources func() versions
	lockOn  func(*state.Claim) *Locked

	mutex  sync.Mutex
	places hostPlaces
	doubts []diag.Problem
}

// NewImportedCopies returns the tester for one resolution.
func NewImportedCopies(w *workspace.Workspace, resolved *Resolved) *ImportedCopies {
	r := &resolver{Resolved: resolved, w: w}
	return &ImportedCopies{w: w, places: r.hostPlaces(), sources: sync.OnceValue(r.sourcesByID), lockOn: r.LockOn}
}

// Matches reports whether a copy in its own form means what the desired claim does.
func (c *ImportedCopies) Matches(want state.Want, data []byte, entry value.Value) bool {
	if c.lockOn(&want.Claim) != nil { // what is locked has only the form that dotpack writes
		return false
	}
	c.mutex.Lock()
	readers := c.places.readersOf(&want.Claim)
	c.mutex.Unlock()
	source := c.sources().find(&want.Claim)
	if source == nil || len(readers) == 0 {
		return false
	}
	// A section, and a skill's other files, have only one form.
	if want.Form == state.FormSection || source.Kind == schema.KindSkill && !scan.IsSkillFile(want.Path) {
		return false
	}
	rendered := readback.CopyOf(want)
	found := rendered
	found.Data, found.Value = data, entry
	relocate := func(read *schema.Resource) { overlay.Relocate(read, source, c.w.Root) }
	ok, doubts := readback.For(c.w.Registry, readers[0].host).Matches(found, source, rendered, relocate)
	if !ok {
		return false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, doubt := range doubts {
		c.doubts = append(c.doubts, diag.Problem{
			Position: diag.Position{File: want.Path}, Resource: string(want.Resource), Message: doubt,
			Mend: "delete the copy of " + string(want.Resource) + " from this file, " +
				"and `dotpack apply` writes it in the host's form",
		})
	}
	return true
}

// Warnings returns the doubts about the copies that passed.
func (c *ImportedCopies) Warnings() []diag.Problem {
	slices.SortFunc(c.doubts, func(a, b diag.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Resource, b.Resource), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(c.doubts)
}
