package workspace

import (
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/run/setup"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Outcome is a plan with all that a user is told about it.
type Outcome struct {
	plan.Plan
	Losses []adapters.Loss
	// AllowsLoss says that losses are counted, not listed.
	AllowsLoss bool
	Steps      []adapters.Step // for the hosts and kinds that the plan touches
	Shadows    []overlay.Shadow
	Sources    []Source // only those of which there is something to say
	Moves      []Move
	Sizes      []Size
	Setup      []setup.Script // those that an apply would run
	Refusals   []diag.Problem // the warnings that stop an apply

	// Resolved is what the plan came from, if it came from the declarations.
	// For a plan with nothing to do, it takes [Request.Details] to be sure of it.
	Resolved *Resolved `json:"-"`
}

// HasWork reports whether carrying out the plan would do anything.
func (o *Outcome) HasWork() bool { return len(o.Writes)+len(o.Setup) > 0 }

// Plan compares the declarations with the disk. It is the one computation behind plan, check and apply.
func (w *Workspace) Plan(ctx context.Context, request Request) (*Outcome, error) {
	return w.betweenRuns(ctx, request, func() (*Outcome, error) { return w.planOnce(ctx, request) })
}

func (w *Workspace) planOnce(ctx context.Context, request Request) (*Outcome, error) {
	return w.cached(request, func(w *Workspace) (*Outcome, error) {
		request.lean = !request.Details
		o, err := w.plan(ctx, request)
		if err == nil && !request.Check && lacksContent(&o.Plan) {
			request.lean = false
			return w.plan(ctx, request)
		}
		return o, err
	})
}

func (w *Workspace) plan(ctx context.Context, request Request) (*Outcome, error) {
	resolved, err := w.Resolve(ctx, request)
	if err != nil {
		return nil, err
	}
	return w.Compare(resolved, request)
}

// Compare is the second half of [Workspace.Plan].
func (w *Workspace) Compare(resolved *Resolved, request Request) (*Outcome, error) {
	shared := resolved.Layers[0].Config
	checkout, imported := w.reviewCheckout(resolved), w.importedCopies(resolved)
	ignores := w.newIgnores(w.FS)
	p, err := w.compute(plan.Input{
		Root: w.Root, Disk: checkout.disk(), Ledger: w.mergedLedger(resolved), Wants: resolved.Wants, Pins: resolved.Pins,
		Force: request.Force, Ignored: shared.Output == schema.OutputIgnore && !w.Root.User, AllowAbsent: request.Check,
		Held: resolved.IsHeld, Unmanaged: resolved.IsUnmanaged, Only: request.Only, Former: w.formerClaims, LackedFinalNewline: w.lackedFinalNewline,
		StandsFor: imported.standsFor, Converted: checkout.isConverted,
	}, ignores)
	if err != nil {
		return nil, err
	}
	if request.Confined && !request.Check {
		awaitSources(p)
	}
	o := &Outcome{
		Plan: *p, Losses: resolved.Losses, AllowsLoss: shared.Lossy == schema.LossyAllow, Steps: stepsFor(p, resolved.Steps),
		Moves: resolved.Moves, Refusals: resolved.Refusals, Resolved: resolved,
	}
	o.Warnings = slices.Concat(w.Interruption(), w.trackedLocalWarnings(), resolved.Warnings, p.Warnings, setup.Unfinished(w.FS, w.Root, resolved.scripts(p)))
	for _, l := range resolved.Layers {
		o.Shadows = append(o.Shadows, l.Shadows...)
	}
	if !request.NoSetup && !request.Check {
		o.Setup = setup.Pending(w.FS, w.Root, resolved.scripts(p), request.RerunSetup)
	}
	o.Warnings = append(o.Warnings, imported.warnings()...)
	checkout.report(o)
	w.measure(o)
	if err := w.reviewSources(o, request, ignores); err != nil {
		return nil, err
	}
	return o, nil
}

// PlanDestroy plans the removal of all that the ledger claims. It needs no source, and no declaration that loads.
func (w *Workspace) PlanDestroy(force bool) (*Outcome, error) {
	ledger, err := plan.ReadLedger(w.FS, w.Root)
	if err != nil {
		return nil, err
	}
	if !w.Declared && !w.exists(w.Root.Abs(w.Root.LedgerDir())) {
		return nil, w.undeclared()
	}
	declarations, _ := w.Load()
	p, err := w.compute(plan.Input{
		Root: w.Root, Disk: w.FS, Ledger: ledger, Force: force, Destroy: true,
		Unmanaged: w.newOwnership(declarations).IsUnmanaged, Former: w.formerClaims, LackedFinalNewline: w.lackedFinalNewline,
	}, w.newIgnores(w.FS))
	if err != nil {
		return nil, err
	}
	return &Outcome{Plan: *p}, nil
}

// scripts returns the setup scripts. One whose installed copy has a conflict is not what the plan shows, and waits.
func (r *Resolved) scripts(p *plan.Plan) []setup.Script {
	var scripts []setup.Script
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			script := setup.Script{Overlay: o.Name, File: o.SetupScript, Installed: o.Installed, Hash: o.Hash, Requires: o.Requires}
			isScript := func(subject plan.Subject) bool { return subject.Path == o.Installed+"/"+o.SetupScript }
			if slices.ContainsFunc(p.Conflicts, func(c plan.Conflict) bool { return isScript(c.Subject) }) ||
				slices.ContainsFunc(p.Skips, func(s plan.Skip) bool { return isScript(s.Subject) }) {
				script.File = ""
			}
			scripts = append(scripts, script)
		}
	}
	return scripts
}

func stepsFor(p *plan.Plan, steps []adapters.Step) []adapters.Step {
	var due []adapters.Step
	for _, step := range steps {
		if !slices.Contains(due, step) && slices.ContainsFunc(p.Changes, func(c plan.Change) bool {
			// What only supports a host is mostly its pointer to the memory.
			isOfKind := c.Resource.Kind() == step.Kind || c.Resource.Kind() == schema.KindHost && step.Kind == schema.KindMemory
			return (c.Action == plan.Create || c.Action == plan.Update) && isOfKind && slices.Contains(c.Hosts, step.Host)
		}) {
			due = append(due, step)
		}
	}
	return due
}

// preflight returns the reasons for which a plan that can be shown must not be carried out.
func (w *Workspace) preflight(o *Outcome) error {
	if lacksContent(&o.Plan) {
		return errors.New("internal fault: a plan that only checks cannot be carried out")
	}
	var problems []error
	for _, refusal := range o.Refusals {
		problems = append(problems, refusal)
	}
	for _, write := range o.Writes {
		if w.isLeftOut != nil && write.Before != "" && w.isLeftOut(w.Root.Abs(write.Path)) {
			return diag.Problem{
				Position: diag.Position{File: write.Path},
				Message:  "has to change, and this sparse checkout leaves it out",
				Mend:     "add its folder with `git sparse-checkout add`, or apply in a full checkout",
			}
		}
	}
	return errors.Join(problems...)
}

// formerClaims returns the claims on a file in the ledgers of the commits that a merge has joined.
func (w *Workspace) formerClaims(path string) []state.Claim {
	if w.Repo == nil {
		return nil
	}
	var claims []state.Claim
	for _, data := range w.Repo.MergedVersions(w.Root.Abs(w.Root.RecordsDir(false)), path) {
		record, _ := state.DecodeRecord("", data, false) // what cannot be read counts as the user's
		for _, claim := range record.Claims {
			if claim.Path == path && claim.Origin != state.Adopted {
				claims = append(claims, claim)
			}
		}
	}
	return claims
}

func (w *Workspace) lackedFinalNewline(location string) bool {
	return w.Repo != nil && w.Repo.LackedFinalNewline(location)
}
