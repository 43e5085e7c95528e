package pipeline

import (
	"context"
	"slices"

	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// Judge holds a check's outcome to its overlays' policies, and adds the breaches to it. It reads only through w.FS,
// so that the stat cache knows what its answer depends on.
type Judge func(ctx context.Context, w *workspace.Workspace, o *Inspection) error

// Check is [Plan] for a check, with the overlays' policies judged.
func Check(ctx context.Context, w *workspace.Workspace, judge Judge) (*Outcome, error) {
	request := resolve.Request{Purpose: resolve.ForCheck}
	compute := func(ctx context.Context, w *workspace.Workspace, request resolve.Request) (*Inspection, error) {
		o, err := inspectLean(ctx, w, request)
		if err == nil && o.Unjudged {
			err = judge(ctx, w, o)
			o.Unjudged = false
		}
		return o, err
	}
	found, err := betweenRuns(ctx, w, request, func() (*Inspection, error) {
		o, err := cached(ctx, w, request, compute)
		if err == nil && o.Unjudged { // [Plan] has left it in the cache
			return compute(ctx, w, request)
		}
		return o, err
	})
	if err != nil {
		return nil, err
	}
	outcome := found.Outcome // a copy, so that the resolution can be freed
	return &outcome, nil
}

// JudgeResult adds to a plan the breaches of policies that a check would find once it is carried out.
func JudgeResult(ctx context.Context, o *Outcome, judge Judge) error {
	if !o.Unjudged || o.plannedIn == nil {
		return nil
	}
	after := o.plannedIn
	if len(o.Writes) > 0 {
		after = after.With(o.Writes...)
	}
	checked, err := Check(ctx, after, judge)
	if err != nil {
		return err
	}
	o.PolicyBreaches, o.Unjudged = checked.PolicyBreaches, false
	for _, warning := range checked.Unchecked {
		if !slices.Contains(o.Unchecked, warning) {
			o.NoteUnchecked(warning)
		}
	}
	return nil
}

// HasPolicy reports whether an overlay has a policy that counts. Only that of a declared overlay does.
func HasPolicy(o overlay.Overlay) bool {
	return !o.Unavailable && o.Via == "" && o.CUE != nil && o.CUE.Policy != ""
}

func hasPolicies(r *resolve.Resolved) bool {
	return slices.ContainsFunc(r.Layers, func(l *resolve.Layer) bool { return slices.ContainsFunc(l.Overlays, HasPolicy) })
}
