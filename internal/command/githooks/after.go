package githooks

import (
	"context"

	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// afterCommand brings in step what a hook may change, and notes what else there is to do.
func (c Call) afterCommand(ctx context.Context, w *workspace.Workspace, r *Result) error {
	whole, err := pipeline.InspectPending(ctx, w, unattended(w))
	hasWork := false
	if err == nil && !whole.InStep() {
		r.StashedBy, err = c.stashedBy(w, whole)
		if err != nil || r.StashedBy != "" {
			return err
		}
	}
	if err == nil && len(whole.Writes) > 0 {
		hasWork, err = mayWriteAny(w, whole)
	}
	// Without work the lock is not taken, unless that plan may have seen half of another run.
	if hasWork || len(w.Interruption()) > 0 {
		run := c.run(func() (*pipeline.Outcome, error) { return planReconcile(ctx, w) })
		if r.Done, err = pipeline.Execute(ctx, w, run); err != nil {
			return err
		}
		if r.Done = withoutBreaches(r.Done); len(r.Done.Changes) == 0 {
			r.Done = nil
		}
		whole, err = pipeline.InspectPending(ctx, w, unattended(w))
	}
	if err != nil {
		return err
	}
	// A pending setup script or a breach is no drift. It is mentioned when a pull may have brought it.
	mayBeNew := r.Done != nil || c.Hook == "post-merge" || c.Hook == "post-rewrite"
	if !whole.InStep() || (len(whole.Setup) > 0 || whole.IsBreached()) && mayBeNew {
		r.Left = &whole.Outcome
	}
	if w.Root.User && mayBeNew {
		r.Unread = unreadOverlays(whole)
	}
	return nil
}

// unattended is the request of a run that nobody asked for. The user's own declaration may name any folder.
func unattended(w *workspace.Workspace) resolve.Request {
	if w.Root.User {
		return resolve.Request{Purpose: resolve.ForHook, Sources: resolve.Cached}
	}
	return resolve.Request{Purpose: resolve.ForHook, Sources: resolve.Confined}
}

// planReconcile plans all of the user scope, and of a project the ignored files that are this checkout's.
func planReconcile(ctx context.Context, w *workspace.Workspace) (*pipeline.Outcome, error) {
	request := unattended(w)
	request.NoSetup = true
	whole, err := pipeline.InspectPending(ctx, w, request)
	if err != nil {
		return nil, err
	} else if len(whole.Writes) == 0 || w.Root.User {
		return &whole.Outcome, nil
	}
	writable, err := ignoredWrites(w, whole)
	if err != nil {
		return nil, err
	}
	request.Only = func(path string) bool { return writable[path] }
	part, err := pipeline.Compare(w, whole.Resolved, request)
	if err != nil {
		return nil, err
	}
	return &part.Outcome, nil
}

func mayWriteAny(w *workspace.Workspace, o *pipeline.Inspection) (bool, error) {
	if w.Root.User {
		return true, nil
	}
	writable, err := ignoredWrites(w, o)
	return len(writable) > 0, err
}

// ignoredWrites returns the paths among a plan's writes that a hook may change after a git command.
func ignoredWrites(w *workspace.Workspace, o *pipeline.Inspection) (map[string]bool, error) {
	confined, err := confine(w, o)
	if err != nil {
		return nil, err
	}
	writable := map[string]bool{}
	for _, write := range o.Writes {
		if confined.mayReconcile(write) {
			writable[write.Path] = true
		}
	}
	return writable, nil
}

// unreadOverlays names the overlays that could not be read. In the user scope nothing else would report them.
func unreadOverlays(o *pipeline.Inspection) (names []string) {
	if o.Resolved == nil {
		return nil
	}
	for _, overlay := range o.Resolved.Layers[0].Overlays {
		if overlay.Unavailable {
			names = append(names, overlay.Name)
		}
	}
	return names
}
