package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// side is the commit or the work tree.
type side struct {
	*pipeline.Applied
	config *schema.Config // nil without a declaration that loads
}

// readWorkTree fails where a check would, since the new side is the one under review.
func (d *Diff) readWorkTree(ctx context.Context, w *workspace.Workspace) (*side, error) {
	if !w.Declared {
		s, err := undeclared(w)
		d.InStep = err == nil && len(s.Ledger.Claims()) == 0
		d.note("The work tree has no %s.", workspace.DeclarationName)
		return s, err
	}
	check := resolve.Request{Purpose: resolve.ForCheck}
	resolved, err := resolve.Resolve(ctx, w, check)
	if err != nil {
		return nil, err
	}
	found, err := pipeline.Compare(w, resolved, check)
	if err != nil {
		return nil, err
	}
	d.InStep = isInStep(w, found)
	// The user's ledger does not say which claims are personal, so only a check of both declarations can tell.
	if whole := d.Project.Workspace; !d.InStep && w.Root.User && whole.Exists(whole.PersonalFile()) {
		o, err := pipeline.Plan(ctx, whole, check)
		d.InStep = err == nil && o.InStep()
	}
	s, err := preview(w, resolved)
	if err == nil {
		d.noteUnavailable(s, "in the work tree", nil)
	}
	return s, err
}

// readCommit goes by the commit's ledger for what can no longer be resolved, since no one can correct an old commit.
func (d *Diff) readCommit(ctx context.Context, w *workspace.Workspace) (*side, error) {
	if !w.Declared {
		d.note("The commit has no %s.", workspace.DeclarationName)
		return undeclared(w)
	}
	var failure error
	for _, sources := range []resolve.Sources{resolve.Fetch, resolve.Cached} {
		var s *side
		resolved, err := resolve.Resolve(ctx, w, resolve.Request{Purpose: resolve.ForCheck, Sources: sources})
		if err == nil {
			s, err = preview(w, resolved)
		}
		if err == nil {
			d.noteUnavailable(s, "at the commit", failure)
			d.noteUnpinned(resolved)
			return s, nil
		}
		failure = cmp.Or(failure, err)
	}
	applied, err := pipeline.AsItStands(w)
	if w.Root.User || err != nil || ctx.Err() != nil { // a store's commit has no claims to go by
		return nil, cmp.Or(ctx.Err(), error(diag.Problem{
			Message: "the commit's declaration cannot be resolved: " + d.firstCause(failure),
			Mend:    "compare with another commit",
		}))
	}
	d.note("The commit's declaration cannot be resolved, so its ledger and files count in its place: %s",
		d.firstCause(failure))
	declarations, _ := w.Load() // the note has the cause
	return &side{applied, declarations.Config}, nil
}

func preview(w *workspace.Workspace, resolved *resolve.Resolved) (*side, error) {
	applied, err := pipeline.Preview(w, resolved)
	return &side{applied, resolved.Layers[0].Config}, err
}

// undeclared returns a side without a declaration. The user's files are not in the commit, so what dotpack
// has written to them is taken out.
func undeclared(w *workspace.Workspace) (*side, error) {
	if w.Root.User && w.Exists(w.Root.Abs(w.Root.LedgerDir())) {
		o, err := pipeline.PlanDestroy(w, true)
		if err != nil {
			return nil, err
		}
		w = w.With(o.Writes...)
	}
	applied, err := pipeline.AsItStands(w)
	return &side{Applied: applied}, err
}

// isInStep disregards the removal of what the personal declaration has installed.
func isInStep(w *workspace.Workspace, found *pipeline.Inspection) bool {
	type place struct {
		id   schema.ID
		path string
	}
	isPersonal := map[place]bool{}
	for _, claim := range found.Resolved.Ledger.Claims() {
		at := place{claim.Resource, claim.Path}
		isPersonal[at] = isPersonal[at] || claim.Personal
	}
	isShared := func(s plan.Subject) bool {
		return !isPersonal[place{s.Resource, s.Path}] && !disk.PathWithin(w.Root.LocalDir(), s.Path)
	}
	return !slices.ContainsFunc(found.Changes, func(c plan.Change) bool { return isShared(c.Subject) }) &&
		!slices.ContainsFunc(found.Conflicts, func(c plan.Conflict) bool { return isShared(c.Subject) })
}

func (d *Diff) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

func (d *Diff) noteUnavailable(s *side, where string, failure error) {
	record := "its ledger and files count"
	if s.Root.User {
		record = "what this machine has installed counts"
	}
	for _, o := range s.overlays() {
		if o.Unavailable {
			d.note("Overlay %s cannot be read as it is %s, so %s in its place.", o.Name, where, record)
		}
	}
	if failure != nil {
		d.note("%s", d.firstCause(failure))
	}
}

func (d *Diff) noteUnpinned(resolved *resolve.Resolved) {
	for _, move := range resolved.Moves {
		d.note("The commit has no pin for the ref of overlay %s, so that ref counts as it is today.", move.Overlay)
	}
}

func (s *side) overlays() []overlay.Overlay {
	if s.Resolved == nil {
		return nil
	}
	return s.Resolved.Layers[0].Overlays
}

// isWhole reports whether all that the side declares could be read.
func (s *side) isWhole() bool {
	return !s.Declared || s.Resolved != nil && !s.Resolved.HasUnavailableOverlay()
}

// knows reports whether an overlay is either read or surely absent.
func (s *side) knows(name string) bool {
	if at := slices.IndexFunc(s.overlays(), func(o overlay.Overlay) bool { return o.Name == name }); at >= 0 {
		return !s.overlays()[at].Unavailable
	}
	return s.isWhole()
}

func (s *side) hosts() []string {
	if s.Resolved != nil {
		return s.Resolved.Layers[0].Hosts
	}
	var hosts []string
	for _, claim := range s.Ledger.Claims() {
		hosts = append(hosts, claim.Hosts...)
	}
	return sets.Union(hosts)
}

func (s *side) isUnmanaged(claim *state.Claim) bool {
	return s.Resolved != nil && s.Resolved.IsUnmanaged(claim)
}
