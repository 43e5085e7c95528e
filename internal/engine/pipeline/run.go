package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/run/setup"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
)

// ErrDeclined means that the user answered no, so nothing was changed.
var ErrDeclined = errors.New("cancelled; nothing was changed")

// attempts bounds how often a run plans again because another program keeps rewriting one of its files.
const attempts = 5

// hookTimeout is how long an unattended run waits for the lock.
const hookTimeout = 3 * time.Second

// Run is one command that changes files.
type Run struct {
	Command string // for the history, and for a run that has to wait
	// Plan is called under the lock, and again whenever a file changes between planning and writing.
	Plan func() (*Outcome, error)
	// Confirm, if set, is asked before the first write, and again if a new plan does more.
	Confirm func(*Outcome) bool
	// Done, if set, is called once the files are in place, before any setup script runs.
	Done func(*Outcome) error
	// Setup, if set, takes the output of the setup scripts. Without it they stay pending.
	Setup io.Writer
	// Unattended is for a run that nobody asked for. It soon gives up waiting for another run, and rolls none back.
	Unattended bool
}

// Execute plans and carries out a run, all or nothing, and returns what it did.
func Execute(ctx context.Context, w *workspace.Workspace, run Run) (_ *Outcome, err error) {
	e := execution{Run: run, w: w}
	defer func() {
		if e.session != nil {
			err = errors.Join(err, e.session.Close())
		}
	}()
	o, err := e.write(ctx)
	if err == nil && run.Done != nil {
		err = run.Done(o)
	}
	if err == nil && e.session != nil && run.Setup != nil && len(o.Setup) > 0 {
		err = setup.Run(ctx, w.Root, o.Setup, w.Env, run.Setup, run.Setup)
	}
	return o, err
}

type execution struct {
	Run
	w         *workspace.Workspace
	session   *reconcile.Session
	confirmed *Outcome
}

func (e *execution) write(ctx context.Context) (*Outcome, error) {
	for attempt := 1; ; attempt++ {
		o, err := e.plan(ctx)
		if err != nil || !o.HasWork() {
			return o, err
		}
		if err := cmp.Or(preflight(e.w, o), checkReadable(&o.Plan)); err != nil {
			return nil, err
		}
		if e.Confirm != nil && !isWithin(o, e.confirmed) {
			if !e.Confirm(o) {
				return nil, ErrDeclined
			}
			e.confirmed = o
		}
		if err := e.lock(ctx); err != nil {
			return nil, err
		}
		err = e.session.Apply(ctx, &o.Plan, func(done, total int) {
			e.w.Progress(fmt.Sprintf("writing %d of %d files", done, total))
		})
		stale, isStale := errors.AsType[reconcile.StaleError](err)
		switch {
		case err == nil:
			return o, e.forgetSetup(o)
		case !isStale:
			return nil, err
		case attempt == attempts:
			return nil, diag.Problem{
				Position: diag.Position{File: stale.Path},
				Message:  "keeps changing while dotpack works, so nothing was changed",
				Mend:     "close the program that writes it, and run this again",
			}
		}
	}
}

// plan locks first wherever a run has been before. Elsewhere it waits with that until there is
// something to write, so that an error or an empty plan leaves no folder behind.
func (e *execution) plan(ctx context.Context) (*Outcome, error) {
	hasRun := func() bool { return e.w.Exists(e.w.Root.Abs(e.w.Root.LocalDir())) }
	if e.session == nil && !hasRun() {
		// If the folder has appeared since, another run was at work, and this plan saw half of it.
		o, err := e.Plan()
		if !hasRun() {
			return o, err
		}
	}
	if err := e.lock(ctx); err != nil {
		return nil, err
	}
	return e.Plan()
}

func (e *execution) lock(ctx context.Context) (err error) {
	if e.session != nil {
		return nil
	}
	if e.Unattended {
		return e.lockUnattended(ctx)
	}
	onWait := func(holder string) { e.w.Notice("waiting for " + holder) }
	e.session, err = reconcile.Lock(ctx, e.w.Root, e.Command, onWait)
	if err == nil && e.session.Recovered() {
		e.w.Notice("rolled back a run that was interrupted")
	}
	if err == nil {
		setup.RenameMarker(e.w.Root)
	}
	return err
}

func (e *execution) lockUnattended(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, hookTimeout)
	defer cancel()
	holder := "another run"
	e.session, err = reconcile.LockIntact(ctx, e.w.Root, e.Command, func(name string) { holder = name })
	if errors.Is(err, context.DeadlineExceeded) {
		return diag.Problem{
			Message: holder + " is at work here, so nothing was changed",
			Mend:    "run `dotpack apply` once it has ended",
		}
	}
	return err
}

// forgetSetup lets the setup script of an overlay whose files have gone run again when it returns.
func (e *execution) forgetSetup(o *Outcome) error {
	if !slices.ContainsFunc(o.Changes, func(c plan.Change) bool { return c.Action == plan.Delete }) {
		return nil
	}
	ledger, err := e.w.ReadLedger()
	if err != nil {
		return err
	}
	var installed []string
	for _, claim := range ledger.Claims() {
		if claim.Plain && !slices.Contains(installed, claim.Overlay) {
			installed = append(installed, claim.Overlay)
		}
	}
	return setup.Forget(e.w.Root, installed)
}

// isWithin reports whether a plan does nothing that an earlier one did not show.
func isWithin(o, shown *Outcome) bool {
	if shown == nil {
		return false
	}
	seen := map[string]bool{}
	describe := func(c plan.Change) string { return fmt.Sprint(c.Action, c.Subject, c.Runs, c.Note) }
	for _, change := range shown.Changes {
		seen[describe(change)] = true
	}
	isNew := func(c plan.Change) bool { return !seen[describe(c)] }
	return len(o.Setup) <= len(shown.Setup) && !slices.ContainsFunc(o.Changes, isNew)
}
