package plan

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Disk reads files by absolute location. It is safe for concurrent use.
type Disk interface {
	Lstat(location string) (fs.FileInfo, error)
	ReadDir(location string) ([]fs.DirEntry, error)
	Readlink(location string) (string, error)
	Open(location string) (fs.File, error)
}

// Input is what a plan is computed from. Only Root and Ledger are required.
type Input struct {
	Root   state.Root
	Disk   Disk // nil for the real file system
	Ledger *state.Ledger
	// Wants are the claims that should exist. One whose origin is set to imported takes over
	// what is at its place as it stands; for an element, its hash says which.
	Wants []state.Want
	Pins  []state.Pin

	// Force overwrites what would be a conflict.
	Force bool
	// Destroy leaves imported things in place, where undeclaring deletes them.
	Destroy bool
	// Ignored says that whole files are not committed, so that they lag behind the ledger after a pull.
	Ignored bool
	// AllowAbsent accepts the absence of an ignored file that this checkout never wrote.
	AllowAbsent bool

	// Held picks the recorded claims whose source is unavailable, as a git overlay is when offline.
	// They stay as recorded, although Wants lacks them.
	Held func(*state.Claim) bool
	// Unmanaged picks the claims that dotpack stops managing. What they own stays in place.
	Unmanaged func(*state.Claim) bool
	// Only, if set, picks the files that may change. The shared ledger then stays as it is.
	Only func(path string) bool
	// Former returns the claims that either side of a merge had on a file with conflict markers.
	Former func(path string) []state.Claim
	// LackedFinalNewline reports whether the file at a location had no final newline
	// before a merge left markers at its end.
	LackedFinalNewline func(location string) bool
	// ImportMatches reports whether an imported copy, given as a file's data or as a value, means what is desired.
	// Without it, the ledger is believed. It is called concurrently.
	ImportMatches func(want state.Want, data []byte, found value.Value) bool
	// KeepsCRLF picks the scripts that may keep their CRLF line endings, since git checks them out so.
	// It is called concurrently.
	KeepsCRLF func(location string) bool
	// Checkout, if set, tells which files git tracks. The committed ledger then counts only for those.
	Checkout Checkout
}

// Compute returns the plan that brings the files and the ledger in step with what is desired.
// After an error there is no plan, so no file changes.
func Compute(in Input) (*Plan, error) {
	p, err := judgeAll(in)
	if err != nil {
		return nil, err
	}
	p.holdBack()
	p.holdBackScripts()
	p.leaveScripts()
	p.noteFolders()
	p.noteRecasedFolders()
	if err := p.eachTarget(p.edit); err != nil {
		return nil, err
	}
	if err := errors.Join(p.checkObstacles(), p.checkNames()); err != nil {
		return nil, err
	}
	p.explain()
	p.updateLedger()
	slices.SortStableFunc(p.plan.Changes, func(a, b Change) int { return a.compare(b.Subject) })
	slices.SortStableFunc(p.plan.Conflicts, func(a, b Conflict) int { return a.compare(b.Subject) })
	result := p.plan // a copy, so that the planner's working set can be freed
	return &result, nil
}

type planner struct {
	Input
	guard   *disk.Guard
	targets []*target       // sorted by path
	folders map[string]bool // those that dotpack created, or is about to
	recased map[string]bool // the files and folders whose name changes only in case
	dropped []*state.Claim  // recorded claims that have no slot, since they are unmanaged
	plan    Plan

	apart map[schema.ID]bool // the plain files that keep a record of their own

	untracked
	committed []placedClaim // the shared claims on files that are judged locally
	installed installed     // in the user scope

	// These are seldom needed.
	ownedPaths      func() pathSets
	overlaysThatRun func() map[string]bool
	runByCommitted  func() map[schema.ID]bool
}

func newPlanner(in Input, known untracked) *planner {
	never := func(*state.Claim) bool { return false }
	if in.Disk == nil {
		in.Disk = disk.OS{}
	}
	if in.Held == nil {
		in.Held = never
	}
	if in.Unmanaged == nil {
		in.Unmanaged = never
	}
	return &planner{
		Input:           in,
		untracked:       known,
		guard:           disk.NewGuard(in.Disk, in.Root),
		folders:         map[string]bool{},
		recased:         map[string]bool{},
		ownedPaths:      sync.OnceValue(func() pathSets { return pathsOf(in.Ledger) }),
		overlaysThatRun: sync.OnceValue(func() map[string]bool { return overlaysThatRun(in.Ledger.Claims()) }),
		runByCommitted:  sync.OnceValue(func() map[schema.ID]bool { return script.RunByCommitted(in.Wants) }),
	}
}

func (p *planner) judgeTargets() error {
	if err := p.readInstalled(); err != nil {
		return err
	}
	if err := p.gather(); err != nil {
		return err
	}
	return p.eachTarget(p.judge)
}

func (p *planner) eachTarget(step func(*target) error) error {
	return parallel.Each(len(p.targets), func(i int) error { return step(p.targets[i]) })
}

func (p *planner) observe(t *target) error {
	if t.isWholeFile() {
		return p.observeFile(t)
	}
	return p.observeDocument(t)
}

// judge reads a target, and decides what happens to each of its slots.
func (p *planner) judge(t *target) error {
	if err := p.observe(t); err != nil {
		return err
	}
	for _, s := range t.slots {
		if err := p.verifyImported(t, s); err != nil {
			return err
		}
		s.verdict = p.decide(t, s)
		t.needsGit = t.needsGit || p.needsCheckout(t, s)
		if t.local && s.action == Adopt && t.isCommitted(s.claim(), s.hash) {
			s.action = "" // only this checkout's record lacks it, which is no drift
		}
		if p.Only != nil && !p.Only(t.Path) {
			s.verdict = verdict{stays: true}
		}
	}
	if len(t.slots) > 0 {
		t.holdBackNewSections()
	}
	return nil
}

// edit turns the decisions about a target into its writes.
func (p *planner) edit(t *target) error {
	for _, s := range t.slots {
		if err := p.trackOriginal(t, s); err != nil {
			return err
		}
	}
	if t.isWholeFile() {
		p.editFile(t)
		return nil
	}
	return p.editDocument(t)
}

func (s Subject) compare(other Subject) int {
	return cmp.Or(
		cmp.Compare(s.Resource, other.Resource), cmp.Compare(s.Path, other.Path), slices.Compare(s.Key, other.Key),
	)
}
