package githooks

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// errUnstaged ends a fix before its first write.
var errUnstaged = errors.New("the fix would stage unstaged work")

// beforeCommit judges the index, and with --fix fixes it.
func (c Call) beforeCommit(ctx context.Context, w *workspace.Workspace, r *Result) error {
	index := *w
	if err := index.UseIndex(); err != nil || !index.Declared {
		return err
	}
	pipeline.AllowCache(ctx, w, "git-hooks run "+c.Hook)
	drift, err := inventory.Check(ctx, &index)
	if err != nil {
		return err
	}
	r.Unchecked = drift.Unchecked
	if drift.Passes() {
		return nil
	}
	r.Left = drift
	if !c.Fix || drift.InStep() || len(drift.Conflicts) > 0 {
		return nil
	}
	// lefthook puts unstaged work back by line number, so any write could displace it.
	if w.Repo.HasLefthookPatch() {
		r.StashedBy = byLefthook
		return nil
	}
	f := fix{tree: w, index: &index, drift: drift, left: map[string]bool{}}
	_, err = pipeline.Execute(ctx, w, c.run(func() (*pipeline.Outcome, error) {
		o, err := f.plan(ctx)
		if err == nil {
			r.Unstaged, err = f.obstacles(ctx, o)
		}
		return o, err
	}))
	if errors.Is(err, errUnstaged) {
		return nil
	}
	// If pre-commit cannot put unstaged work back, it first undoes what the index lacks. So nothing may be staged.
	if err == nil && !isUnderFramework(w.Options) {
		err = w.Repo.Stage(f.locations(), f.executables()...)
	}
	if err == nil {
		r.Done, r.Left, r.NotStaged = withoutBreaches(drift), nil, isUnderFramework(w.Options)
		if f.after.IsBreached() {
			r.Left = f.after
		}
	}
	return err
}

// withoutBreaches returns what a hook did. The breaches that remain are among what it left.
func withoutBreaches(o *pipeline.Outcome) *pipeline.Outcome {
	done := *o
	done.Breaches, done.PolicyBreaches = nil, nil
	return &done
}

// fix applies in the work tree, and stages just the files that the index has wrong.
type fix struct {
	tree, index *workspace.Workspace
	drift       *pipeline.Outcome // of the index
	after       *pipeline.Outcome // of the index, once it is fixed
	left        map[string]bool   // the paths that the latest plan leaves as they are
}

// plan plans an apply. It leaves out every write that is not for the commit, with this checkout's records of those
// files, if one of them is not permitted or if unstaged work is stashed.
func (f *fix) plan(ctx context.Context) (*pipeline.Outcome, error) {
	clear(f.left)
	request := resolve.Request{Purpose: resolve.ForHook, Sources: resolve.Confined, NoSetup: true}
	o, err := pipeline.InspectPending(ctx, f.tree, request)
	if err != nil {
		return nil, err
	} else if len(o.Writes) == 0 {
		return &o.Outcome, nil
	}
	confined, err := confine(f.tree, o)
	if err != nil {
		return nil, err
	}
	isForbidden := func(write plan.Write) bool {
		return !isLocal(f.tree, write.Path) && !confined.mayCommit(write) && !confined.permits(write)
	}
	if len(frameworkPatches(f.tree)) == 0 && !slices.ContainsFunc(o.Writes, isForbidden) {
		return &o.Outcome, nil
	}
	o.Writes = slices.DeleteFunc(o.Writes, func(write plan.Write) bool {
		f.left[write.Path] = !confined.mayCommit(write)
		return f.left[write.Path]
	})
	o.Changes = slices.DeleteFunc(o.Changes, func(change plan.Change) bool { return f.left[change.Path] })
	return &o.Outcome, nil
}

// writes returns those that the index calls for, and that may be staged.
func (f *fix) writes() []plan.Write {
	return slices.DeleteFunc(slices.Clone(f.drift.Writes), func(write plan.Write) bool {
		return isLocal(f.tree, write.Path) || f.left[write.Path]
	})
}

func (f *fix) executables() []string {
	var locations []string
	for _, write := range f.writes() {
		if write.Content != nil && write.Content.Executable {
			locations = append(locations, f.tree.Root.Abs(write.Path))
		}
	}
	return locations
}

func (f *fix) locations() []string {
	var locations []string
	for _, write := range f.writes() {
		locations = append(locations, f.tree.Root.Abs(write.Path))
	}
	return locations
}

// obstacles fails with errUnstaged unless the apply leaves in those files what the index alone calls for.
// Anything else in one comes from an unstaged edit, of the file itself or of its source.
func (f *fix) obstacles(ctx context.Context, apply *pipeline.Outcome) ([]string, error) {
	applied := f.tree.Preview(apply.Writes)
	var differing []string
	var staged []plan.Write
	for _, write := range f.writes() {
		content, err := contentAt(applied, f.tree.Root.Abs(write.Path))
		if err != nil {
			return nil, err
		}
		// A record also says which folders were there first, and the index lacks those that are empty or ignored.
		if !isRecord(f.tree, write.Path) && disk.ContentHash(content) != disk.ContentHash(write.Content) {
			differing = append(differing, write.Path)
		}
		staged = append(staged, plan.Write{Path: write.Path, Before: write.Before, Content: content, SetMode: true})
	}
	if len(differing) > 0 {
		return differing, errUnstaged
	}
	var err error
	if f.after, err = inventory.Check(ctx, f.index.With(staged...)); err != nil || f.after.InStep() {
		return nil, err
	}
	return pathsOf(f.after), errUnstaged
}

func pathsOf(o *pipeline.Outcome) []string {
	var paths []string
	for _, change := range o.Changes {
		paths = append(paths, change.Path)
	}
	for _, conflict := range o.Conflicts {
		paths = append(paths, conflict.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// contentAt returns a file with its bytes, or nil if there is none.
func contentAt(fsys disk.FS, location string) (*schema.File, error) {
	file, err := fsys.Open(location)
	if disk.IsAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, disk.Explain(location, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.IsDir() {
		return nil, disk.Explain(location, err)
	}
	data, err := io.ReadAll(io.LimitReader(file, limit.CopiedBytes))
	return &schema.File{Data: data, Executable: info.Mode()&0o100 != 0}, disk.Explain(location, err)
}
