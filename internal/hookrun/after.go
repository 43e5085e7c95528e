package hookrun

import (
	"context"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/workspace"
)

// afterCommand brings the ignored files in step, and notes what else there is to do.
func (c Call) afterCommand(ctx context.Context, w *workspace.Workspace, r *Result) error {
	request := workspace.Request{Confined: true}
	whole, err := w.Plan(ctx, request)
	var writable map[string]bool
	if err == nil {
		writable, err = ignoredWrites(w, whole)
	}
	// Without work the lock is not taken, unless that plan may have seen half of another run.
	if len(writable) > 0 || len(w.Interruption()) > 0 {
		if r.Done, err = w.Execute(ctx, c.run(func() (*workspace.Outcome, error) { return planIgnored(ctx, w) })); err != nil {
			return err
		}
		if len(r.Done.Changes) == 0 {
			r.Done = nil
		}
		whole, err = w.Plan(ctx, request)
	}
	// A script that waits is no drift. It is mentioned when a pull may have brought it, not after each commit.
	if err == nil && (!whole.InStep() || len(whole.Setup) > 0 && (r.Done != nil || c.Hook == "post-merge" || c.Hook == "post-rewrite")) {
		r.Left = whole
	}
	return err
}

func planIgnored(ctx context.Context, w *workspace.Workspace) (*workspace.Outcome, error) {
	request := workspace.Request{Confined: true, NoSetup: true}
	whole, err := w.Plan(ctx, request)
	if err != nil || len(whole.Writes) == 0 {
		return whole, err
	}
	writable, err := ignoredWrites(w, whole)
	if err != nil {
		return nil, err
	}
	request.Only = func(path string) bool { return writable[path] }
	return w.Compare(whole.Resolved, request)
}

// ignoredWrites returns the paths of the plan's writes that git ignores. That includes the deletion of
// an untracked file that this checkout wrote as ignored output, whose line in .gitignore has just gone.
func ignoredWrites(w *workspace.Workspace, o *workspace.Outcome) (map[string]bool, error) {
	if len(o.Writes) == 0 {
		return nil, nil
	}
	written := map[string]bool{}
	for _, claim := range o.Resolved.Ledger.Written.Claims {
		written[claim.Path] = true
	}
	paths := map[string]string{} // by location
	var dropped []string
	for _, write := range o.Writes {
		if location := w.Root.Abs(write.Path); !isLocal(w, write.Path) {
			if paths[location] = write.Path; write.Content == nil && written[write.Path] {
				dropped = append(dropped, location)
			}
		}
	}
	ignored, err := w.Repo.Ignored(slices.Collect(maps.Keys(paths)))
	if err != nil {
		return nil, err
	}
	tracked, err := w.Repo.Tracked(dropped)
	for _, location := range dropped {
		ignored[location] = !tracked[location]
	}
	writable := map[string]bool{}
	for location, path := range paths {
		if ignored[location] {
			writable[path] = true
		}
	}
	return writable, err
}
