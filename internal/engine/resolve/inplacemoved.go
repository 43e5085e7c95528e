package resolve

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Deleting a source in place and moving it onto its copy leave the same files. So a copy that lies where a source
// may is not removed with its source, until the user says which it was.

// keepCopies keeps the claims of the sources in place that are broken, or may have been moved.
func (r *resolver) keepCopies(l *Layer, o *overlay.Overlay) {
	keep := func(id schema.ID) { r.keptSources[layered{o.Name + "/" + string(id), l.Personal}] = true }
	hasBrokenPage := map[schema.Kind]bool{}
	for _, id := range o.InPlace.Broken {
		keep(id)
		hasBrokenPage[id.Kind()] = kind.Of(id.Kind()).Shape == kind.Page
	}
	for _, claim := range r.Ledger.Claims() {
		id, isOfLayer := claim.Resource, claim.Personal == l.Personal || r.w.Root.User // a home has one record
		if claim.Overlay != o.Name || !isOfLayer || o.InPlace.Found[id.Kind()][id] || r.IsUnmanaged(claim) ||
			slices.ContainsFunc(l.Resources, func(other *schema.Resource) bool { return other.ID() == id }) {
			continue
		}
		if hasBrokenPage[id.Kind()] { // its name may be in the frontmatter that cannot be read
			keep(id)
		} else if how := r.howToKeep(claim, o.InPlace); how != "" && !r.request.Force {
			keep(id)
			r.Orphans = append(r.Orphans, plan.Conflict{
				Subject: plan.Subject{Path: claim.Path, Resource: id, Overlay: o.Name, Hosts: claim.Hosts},
				Cause:   "its source was deleted, or moved here",
				Mend:    "if it was moved, " + how + "; if it was deleted, delete this too, or run `dotpack apply --force`",
			})
		}
	}
}

// howToKeep returns how to make a copy the source, or nothing if no source can have been moved there.
func (r *resolver) howToKeep(claim *state.Claim, in *overlay.InPlace) string {
	k := claim.Resource.Kind()
	name, isSkill := claim.Path, kind.Of(k).Shape == kind.Tree
	location, info := r.View.Find(name)
	if info == nil || claim.Form != state.FormFile || isSkill && !scan.IsSkillFile(name) {
		return ""
	} else if isSkill {
		name = path.Dir(name)
	}
	keep := "keep this with `dotpack capture " + shell.Path(name) + "`"
	for _, folder := range in.Paths[k] {
		target, info, _ := disk.Resolve(r.w.FS, folder)
		linked, _, _ := disk.Resolve(r.w.FS, filepath.Join(folder, path.Base(name)))
		if info != nil && (disk.Within(target, location) || disk.Within(linked, location)) {
			return keep
		}
	}
	if isSkill && in.Paths[k] != nil && len(in.Found[k]) == 0 { // all may have moved before paths did
		return "put its folder in paths and " + keep
	}
	return ""
}

// IsOrphaned reports whether a resource has a copy among the orphans.
func (r *Resolved) IsOrphaned(id schema.ID) bool {
	return slices.ContainsFunc(r.Orphans, func(c plan.Conflict) bool { return c.Resource == id })
}
