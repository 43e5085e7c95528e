package inventory

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// indexShared indexes a project as any clone has it once the work tree is committed and applied: without the
// personal layer, the hosts' personal files and what git ignores, and with the ignored output that is not there yet.
func indexShared(ctx context.Context, w *workspace.Workspace, o *pipeline.Inspection) (*Index, error) {
	ignores, wanted := w.NewIgnores(w.FS), map[string]bool{}
	for i := range o.Resolved.Wants {
		if want := &o.Resolved.Wants[i]; !want.Personal {
			wanted[w.Root.Abs(o.Resolved.View.Real(want.Path))] = true
		}
	}
	personal := withoutPersonal(w, o.Resolved, func(location string) bool {
		return wanted[location] || ignores.Tracks(location)
	})
	if len(personal) > 0 {
		w = w.With(personal...)
	}
	if len(personal) > 0 || o.IsLean {
		var err error
		if o, err = pipeline.Inspect(ctx, w, resolve.Request{Purpose: resolve.ForCheck}); err != nil {
			return nil, err
		}
	}
	isPrivate, clone := privateFiles(w, ignores), *w
	clone.FS = filtered{w.Preview(absentOutput(o.Resolved)), func(location string) bool {
		return !wanted[location] && isPrivate(location)
	}}
	return IndexOf(&clone, o), ignores.Err()
}

// withoutPersonal returns the deletions that take the personal layer out: its declaration, records and files.
func withoutPersonal(w *workspace.Workspace, r *resolve.Resolved, isShared func(location string) bool) []plan.Write {
	var deletions []plan.Write
	if len(r.Layers) > 1 {
		deletions = append(deletions, plan.Write{Path: workspace.PersonalName})
	}
	for _, record := range r.Ledger.Records {
		if !slices.ContainsFunc(record.Claims, func(claim state.Claim) bool { return claim.Personal }) {
			continue
		}
		deletions = append(deletions, plan.Write{Path: record.Path})
		for _, claim := range record.Claims {
			if name := r.View.Real(claim.Path); name != state.AnchorExclude && !isShared(w.Root.Abs(name)) {
				deletions = append(deletions, plan.Write{Path: name})
			}
		}
	}
	return deletions
}

// absentOutput returns the writes that create the ignored files which this checkout has never had.
func absentOutput(r *resolve.Resolved) []plan.Write {
	if r.Layers[0].Config.Output != schema.OutputIgnore {
		return nil
	}
	var writes []plan.Write
	for i := range r.Wants {
		want := &r.Wants[i]
		if want.Form == state.FormFile && !r.View.IsPresent(want.Path) && !r.IsUnmanaged(&want.Claim) {
			writes = append(writes, plan.Write{Path: r.View.Real(want.Path), Content: &want.File})
		}
	}
	return writes
}

// privateFiles returns the test for a file that is not meant to reach another clone.
func privateFiles(w *workspace.Workspace, ignores *gitrepo.Ignores) func(location string) bool {
	if w.Staged {
		return func(string) bool { return false }
	}
	personal := map[string]bool{}
	for _, host := range w.Registry.Hosts() {
		for _, k := range schema.Kinds() {
			for _, place := range scan.Places(w.Registry, host, k, w.Root) {
				if place.Personal {
					personal[w.Root.Abs(place.Path)] = true
				}
			}
		}
	}
	// A repository that ignores the declaration, as one around a home may, says nothing of the project's files.
	countsIgnores := ignores.Rule(w.Declaration, false) == nil
	return func(location string) bool {
		if personal[location] {
			return !ignores.Tracks(location)
		}
		return countsIgnores && disk.Within(w.Root.Dir, location) && ignores.Rule(location, false) != nil
	}
}

// filtered is a file system in which some files and links cannot be found.
type filtered struct {
	disk.FS
	hides func(location string) bool
}

func (f filtered) Lstat(location string) (fs.FileInfo, error) {
	info, err := f.FS.Lstat(location)
	if err == nil && !info.IsDir() && f.hides(location) {
		return nil, &fs.PathError{Op: "lstat", Path: location, Err: fs.ErrNotExist}
	}
	return info, err
}

func (f filtered) ReadDir(location string) ([]fs.DirEntry, error) {
	entries, err := f.FS.ReadDir(location)
	return slices.DeleteFunc(slices.Clone(entries), func(entry fs.DirEntry) bool {
		return !entry.IsDir() && f.hides(filepath.Join(location, entry.Name()))
	}), err
}
