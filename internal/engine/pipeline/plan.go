// Package pipeline is the one computation behind plan, check and apply: it resolves a workspace, compares
// the result with the disk, and hands the plan to reconcile. It prints nothing.
package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/run/setup"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Outcome is a plan with all that a user is told about it.
type Outcome struct {
	plan.Plan
	Details []Detail // of the changes to rules and settings
	Losses  []adapters.Loss
	// AllowsLoss says that losses are counted, not listed.
	AllowsLoss bool
	Steps      []adapters.Step // for the hosts and kinds that the plan touches
	Shadows    []overlay.Shadow
	Sources    []Source // only those of which there is something to say
	Moves      []resolve.Move
	Sizes      []Size
	Setup      []setup.Script // those that an apply would run
	Refusals   []diag.Problem // the warnings that stop an apply
	Breaches   []diag.Problem // of locks
	// PolicyBreaches are those of the overlays' policies, and of one that the command line names.
	PolicyBreaches []diag.Problem
	// Unchecked are the warnings that a lock or a policy could not be checked. Even a git hook gives them.
	Unchecked []diag.Problem
	// Unjudged says that an overlay has a policy which no [Judge] has applied yet.
	Unjudged bool
	// InPlace has the sources that hosts read where they lie, by real location.
	InPlace map[string]schema.ID

	plannedIn *workspace.Workspace // what Writes apply to; nil unless this is the plan of an apply
}

// Inspection is an outcome with the resolution that it came from.
type Inspection struct {
	Outcome
	Resolved *resolve.Resolved
	IsLean   bool // the resolution is a [resolve.Lean] one

	usesIndex bool // comparing has asked git about its files
	ignores   *gitrepo.Ignores
}

// HasWork reports whether carrying out the plan would do anything.
func (o *Outcome) HasWork() bool { return len(o.Writes)+len(o.Setup) > 0 }

// NoteUnchecked warns that a lock or a policy could not be checked.
func (o *Outcome) NoteUnchecked(warning diag.Problem) {
	o.Warnings, o.Unchecked = append(o.Warnings, warning), append(o.Unchecked, warning)
}

// IsBreached reports whether a lock or a policy is breached.
func (o *Outcome) IsBreached() bool { return len(o.Breaches)+len(o.PolicyBreaches) > 0 }

// Passes reports whether everything is in step, and nothing is breached.
func (o *Outcome) Passes() bool { return o.InStep() && !o.IsBreached() }

// IsSettled reports whether carrying out the plan leaves no conflict and no breach.
func (o *Outcome) IsSettled() bool { return len(o.Conflicts) == 0 && !o.IsBreached() }

// Plan compares the declarations with the disk. It may answer from the stat cache.
func Plan(ctx context.Context, w *workspace.Workspace, request resolve.Request) (*Outcome, error) {
	found, err := InspectPending(ctx, w, request)
	if err != nil {
		return nil, err
	}
	outcome := found.Outcome // a copy, so that the resolution can be freed
	if request.Purpose == resolve.ForApply {
		outcome.plannedIn = w // a cached outcome has none, and a new one has that of the cache's recorder
	}
	return &outcome, nil
}

// Inspect is [Plan] with the whole resolution, so it never answers from the stat cache.
func Inspect(ctx context.Context, w *workspace.Workspace, request resolve.Request) (*Inspection, error) {
	return betweenRuns(ctx, w, request, func() (*Inspection, error) { return inspect(ctx, w, request) })
}

// InspectPending is [Plan] for a git hook, which must be fast and must know whose files it would write.
// The resolution is a [resolve.Lean] one, and may be nil if nothing is pending.
func InspectPending(ctx context.Context, w *workspace.Workspace, request resolve.Request) (*Inspection, error) {
	return betweenRuns(ctx, w, request, func() (*Inspection, error) {
		return cached(ctx, w, request, inspectLean)
	})
}

func inspect(ctx context.Context, w *workspace.Workspace, request resolve.Request) (*Inspection, error) {
	resolved, err := resolve.Resolve(ctx, w, request)
	if err != nil {
		return nil, err
	}
	return Compare(w, resolved, request)
}

// inspectLean starts again with all content if a file has to be written whose content was dropped.
func inspectLean(ctx context.Context, w *workspace.Workspace, request resolve.Request) (*Inspection, error) {
	resolved, err := resolve.Lean(ctx, w, request)
	if err != nil {
		return nil, err
	}
	found, err := Compare(w, resolved, request)
	if err != nil {
		return nil, err
	} else if request.Purpose != resolve.ForCheck && lacksContent(&found.Plan) {
		return inspect(ctx, w, request)
	}
	found.IsLean = true
	return found, nil
}

// Compare is the second half of [Inspect].
func Compare(w *workspace.Workspace, resolved *resolve.Resolved, request resolve.Request) (*Inspection, error) {
	shared, isCheck := resolved.Layers[0].Config, request.Purpose == resolve.ForCheck
	checkout, imported := reviewCheckout(w, resolved), resolve.NewImportedCopies(w, resolved)
	ignores := w.NewIgnores(w.FS)
	p, err := compute(w, ignores, plan.Input{
		Disk: checkout.disk(), Ledger: mergedLedger(w, resolved), Wants: resolved.Wants,
		Pins: resolved.LedgerPins(w.Root), Force: request.Force, Only: request.Only, AllowAbsent: isCheck,
		Ignored: shared.Output == schema.OutputIgnore && !w.Root.User,
		Held:    resolved.IsUnavailable, Unmanaged: resolved.IsUnmanaged,
		ImportMatches: imported.Matches, KeepsCRLF: checkout.isConverted,
	})
	if err != nil {
		return nil, err
	}
	if err := w.CheckWrites(p.Writes); err != nil {
		return nil, err
	}
	p.Conflicts = append(slices.DeleteFunc(p.Conflicts, func(c plan.Conflict) bool {
		return resolved.IsOrphaned(c.Resource)
	}), resolved.Orphans...)
	if request.Sources == resolve.Confined && !isCheck {
		deferToApply(p)
	}
	o := &Inspection{Resolved: resolved, usesIndex: checkout.askedGit, ignores: ignores, Outcome: Outcome{
		Plan: *p, Losses: resolved.Losses, AllowsLoss: shared.Lossy == schema.LossyAllow,
		Steps: stepsFor(p, resolved.Steps), Moves: resolved.Moves, Refusals: resolved.Refusals,
		Unjudged: hasPolicies(resolved), InPlace: map[string]schema.ID{},
	}}
	for _, reading := range resolved.Readings {
		o.InPlace[reading.Location] = reading.Resource
	}
	if request.Purpose == resolve.ForApply {
		o.plannedIn = w
	}
	scripts := setupScripts(resolved, p)
	o.Warnings = slices.Concat(w.Interruption(), w.TrackedLocalWarnings(), resolved.Warnings, secretSettings(resolved),
		p.Warnings, setup.Unfinished(w.FS, w.Root, scripts), imported.Warnings())
	o.Warnings = append(o.Warnings, resolved.WarningsOnChange(func(overlay string) bool {
		return slices.ContainsFunc(p.Changes, func(c plan.Change) bool {
			return c.Overlay == overlay && c.Action != plan.Delete
		})
	})...)
	var declared []*schema.Resource
	for _, l := range resolved.Layers {
		o.Shadows, declared = append(o.Shadows, l.Shadows...), append(declared, l.Resources...)
	}
	o.Details = findDetails(w, p, declared)
	if !request.NoSetup && !isCheck {
		o.Setup = setup.Pending(w.FS, w.Root, scripts, request.RerunSetup)
	}
	checkout.report(&o.Outcome)
	if err := keepProfile(w, o, request); err != nil {
		return nil, err
	}
	enforceLocks(w, o, request)
	measure(w, o)
	if err := reviewSources(w, o, request, ignores); err != nil {
		return nil, err
	}
	return o, nil
}

// PlanDestroy plans the removal of all that the ledger claims. It needs no source, and no declaration that loads.
func PlanDestroy(w *workspace.Workspace, force bool) (*Outcome, error) {
	ledger, err := w.ReadLedger()
	if err != nil {
		return nil, err
	}
	if !w.Declared && !w.Exists(w.Root.Abs(w.Root.LedgerDir())) {
		return nil, w.Undeclared()
	}
	declarations, _ := w.Load()
	p, err := compute(w, w.NewIgnores(w.FS), plan.Input{
		Disk: w.FS, Ledger: ledger, Force: force, Destroy: true, Unmanaged: resolve.Unmanaged(w, declarations),
	})
	if err != nil {
		return nil, err
	}
	return outcomeOf(w, p), nil
}

// setupScripts returns the setup scripts. One whose installed copy has a conflict is not what the plan shows,
// so it is not run.
func setupScripts(r *resolve.Resolved, p *plan.Plan) []setup.Script {
	var scripts []setup.Script
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			script := setup.Script{
				Overlay: o.Name, File: o.SetupScript, Installed: o.Installed, Hash: o.Hash, Requires: o.Requires,
			}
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

// stepsFor returns the steps for the hosts and kinds of which a plan creates or updates something.
func stepsFor(p *plan.Plan, steps []adapters.Step) []adapters.Step {
	var due []adapters.Step
	for _, step := range steps {
		callsForStep := func(c plan.Change) bool {
			changed := c.Resource.Kind()
			if changed == schema.KindHost { // a claim of the host itself is its pointer to the memory, or calls the bridge
				changed = schema.KindMemory
				if len(c.Runs) > 0 {
					changed = schema.KindHook
				}
			}
			isWritten := c.Action == plan.Create || c.Action == plan.Update
			return isWritten && changed == step.Kind && slices.Contains(c.Hosts, step.Host)
		}
		if !slices.Contains(due, step) && slices.ContainsFunc(p.Changes, callsForStep) {
			due = append(due, step)
		}
	}
	return due
}

// preflight returns the reasons for which a plan that can be shown must not be carried out.
func preflight(w *workspace.Workspace, o *Outcome) error {
	if lacksContent(&o.Plan) {
		return errors.New("internal fault: a plan that only checks cannot be carried out")
	}
	var problems []error
	for _, refusal := range o.Refusals {
		problems = append(problems, refusal)
	}
	for _, write := range o.Writes {
		if w.IsLeftOut != nil && write.Before != "" && w.IsLeftOut(w.Root.Abs(write.Path)) {
			return diag.Problem{
				Position: diag.Position{File: write.Path},
				Message:  "has to change, and this sparse checkout leaves it out",
				Mend:     "add its folder with `git sparse-checkout add`, or apply in a full checkout",
			}
		}
	}
	return errors.Join(problems...)
}

// lacksContent reports whether a plan has to write a file whose content was dropped, such as one that went missing.
func lacksContent(p *plan.Plan) bool {
	empty := digest.Content(nil)
	return slices.ContainsFunc(p.Writes, func(write plan.Write) bool {
		file := write.Content
		return file != nil && file.Data == nil && file.Source == "" && file.Hash != "" && file.Hash != empty
	})
}
