package pipeline

import (
	"errors"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// workTree tells the planner which files git carries, and what past runs did here.
type workTree struct {
	root    state.Root
	ignores *gitrepo.Ignores
	tracks  func(location string) bool
	made    func() map[history.ClaimKey]state.Origin
	inPlace func() []string // the names of such overlays
}

// compute plans, going by this checkout's own record for the files that git does not carry.
// Outside a repository, and in the index, the ledger is the only record.
func compute(w *workspace.Workspace, ignores *gitrepo.Ignores, in plan.Input) (*plan.Plan, error) {
	in.Root = w.Root
	if w.Repo != nil {
		in.Former = func(path string) []state.Claim { return formerClaims(w, path) }
		in.LackedFinalNewline = w.Repo.LackedFinalNewline
	}
	if w.Repo == nil || w.Staged {
		return plan.Compute(in)
	}
	// Without a record of its own, a checkout is asked only about what is pending, which the cache does not keep.
	asked, tracks := w, ignores.Tracks
	if in.Ledger.Written.Claims == nil && !in.Ignored {
		asked, tracks = unrecorded(w), ignores.TracksUnrecorded
	}
	c := workTree{
		root: w.Root, ignores: ignores, tracks: tracks,
		made:    sync.OnceValue(func() map[history.ClaimKey]state.Origin { return pastClaims(asked) }),
		inPlace: sync.OnceValue(func() []string { return overlaysInPlace(asked) }),
	}
	in.Checkout = c
	p, err := plan.Compute(in)
	if err != nil {
		return nil, err
	}
	return p, errors.Join(c.ignores.Err(), keepOthersExclusions(w, p))
}

func (c workTree) Tracks(path string) bool { return c.tracks(c.root.Abs(path)) }

func (c workTree) Ignores(path string) bool { return c.ignores.Rule(c.root.Abs(path), false) != nil }

func (c workTree) Made(claim *state.Claim) (made, known bool) {
	origin, known := c.made()[history.ClaimKey{Resource: claim.Resource, Path: claim.Path, Key: claim.Key.String()}]
	isAsRecorded := origin != "" && (claim.Origin == origin || claim.Origin == state.Adopted)
	// For an overlay in place, any apply makes an imported copy of a file that equals its source.
	// Beside such an overlay it does so for an entry that was imported before a destroy.
	if origin == state.Adopted && claim.Origin == state.Imported {
		isAsRecorded = slices.Contains(c.inPlace(), claim.Overlay) || claim.Overlay == "" && c.inPlace() != nil
	}
	return origin == state.Created || isAsRecorded, known
}

func overlaysInPlace(w *workspace.Workspace) (names []string) {
	declarations, _ := w.Load() // a destroy needs none that loads
	for i := 0; declarations.Config != nil && i < len(declarations.Config.Overlays); i++ {
		if o := declarations.Config.Overlays[i]; o.InPlace {
			names = append(names, o.Name)
		}
	}
	return names
}

// pastClaims returns how each thing came to be ours here, as far as the history goes back. It replaces
// a record of files that are new and not yet committed, or that an earlier release wrote.
// The origin is empty for a claim that a revert only put back on record, since anyone may have made that.
func pastClaims(w *workspace.Workspace) map[history.ClaimKey]state.Origin {
	origins := map[history.ClaimKey]state.Origin{}
	for record := range w.OwnRuns() {
		// Deletions come first, since one run may take an element out of a list and put another in.
		for _, change := range record.Changes {
			if change.Action == plan.Delete {
				delete(origins, change.ClaimKey())
			}
		}
		for _, change := range record.Changes {
			claim := change.ClaimKey()
			switch isNew := origins[claim] == ""; {
			case change.Action == plan.Create, change.Action == plan.Update && isNew:
				origins[claim] = state.Created
			case change.Action == plan.Adopt && record.Command == "import":
				origins[claim] = state.Imported
			case change.Action == plan.Adopt:
				origins[claim] = state.Adopted
			case change.Action == plan.Record && record.Command == "revert" && isNew:
				origins[claim] = ""
			}
		}
	}
	return origins
}

// deferToApply turns the conflicts of an overlay that a hook could not read into changes.
// They are no one's fault: apply, which can read the source, makes them.
func deferToApply(p *plan.Plan) {
	pending := map[plan.Cause]plan.Action{plan.Missing: plan.Create, plan.SourceChanged: plan.Update}
	p.Conflicts = slices.DeleteFunc(p.Conflicts, func(c plan.Conflict) bool {
		action, isPending := pending[c.Cause]
		if isPending {
			p.Changes = append(p.Changes, plan.Change{
				Action: action, Subject: c.Subject, Cause: c.Cause, Note: "needs its source, which is not at hand",
			})
		}
		return isPending
	})
}
