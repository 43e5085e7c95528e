package resolve

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// The user's store may be in git. What dotpack installs there is private to a machine if it depends on a tag or on
// the personal declaration, and git must not see it.

// storeIgnoreID owns the line by which a .gitignore that dotpack made ignores itself.
const storeIgnoreID schema.ID = "file/.gitignore"

// privateIDs returns the resources that the user's personal declaration adds, replaces or disables.
func (r *Resolved) privateIDs() map[schema.ID]bool {
	ids := map[schema.ID]bool{}
	for _, personal := range r.Layers[1:] {
		ids[personalFileID], ids[storeIgnoreID] = true, true
		for _, resource := range slices.Concat(personal.Resources, personal.Guidance) {
			ids[resource.ID()] = true
		}
		for _, file := range personal.Files {
			ids[file.Resource] = true
		}
		for _, id := range personal.Config.Disable {
			ids[schema.ID(id)] = true
		}
	}
	return ids
}

// privateClaims returns the test for the claims of the user scope that other machines may lack, or nil for none.
func (r *Resolved) privateClaims(root state.Root) func(*state.Claim) bool {
	switch {
	case !root.User:
		return nil
	case r.hasProfiles(root, false):
		return func(*state.Claim) bool { return true }
	case len(r.Layers) == 1:
		return nil
	}
	ids, hosts := r.privateIDs(), r.Layers[0].Hosts
	return func(claim *state.Claim) bool {
		return ids[claim.Resource] || len(claim.Hosts) > 0 && len(sets.Among(claim.Hosts, hosts)) == 0
	}
}

// PrivateRecords returns the test for the names of the records whose copy in the store, which git carries to other
// machines, must stay as it is. It is nil if there are none.
func (r *Resolved) PrivateRecords(root state.Root) func(name string) bool {
	isPrivate := r.privateClaims(root)
	if isPrivate == nil {
		return nil
	} else if r.hasProfiles(root, false) {
		return func(string) bool { return true }
	}
	names := map[string]bool{}
	for id := range r.privateIDs() {
		names[path.Base(root.ClaimsPath(id, false))] = true
	}
	files := map[string]bool{}
	for i := range r.Wants {
		if claim := &r.Wants[i].Claim; isPrivate(claim) && disk.PathWithin(root.Store, claim.Path) {
			files[claim.Path] = claim.Form == state.FormSection
			names[path.Base(claims.RecordPath(root, claim))] = true
		}
	}
	for i := range r.Wants { // a block's headings depend on its sections
		if claim := &r.Wants[i].Claim; files[claim.Path] && claim.Resource.Kind() == schema.KindBlock {
			names[path.Base(claims.RecordPath(root, claim))] = true
		}
	}
	return func(name string) bool { return names[name] }
}

// inStore returns the location of a path's real file, if that lies in the user's store.
func (r *resolver) inStore(name string) (string, bool) {
	location, _ := r.View.Find(name)
	return location, disk.Within(r.w.AgentsHome, location)
}

// keepTextPrivate leaves the personal declaration's text out of a memory file that the store's git tracks.
func (r *resolver) keepTextPrivate(wants []state.Want) []state.Want {
	if !r.w.Root.User || len(r.Layers) == 1 {
		return wants
	}
	ids := r.privateIDs()
	return slices.DeleteFunc(wants, func(want state.Want) bool {
		if want.Form != state.FormSection || !ids[want.Resource] {
			return false
		}
		location, isInStore := r.inStore(want.Path)
		if !isInStore || !r.ignores.Tracks(location) {
			return false
		}
		for _, host := range want.Hosts {
			r.loseShared(&want, host, nil)
		}
		return true
	})
}

// hidePrivate keeps the personal declaration, and the private files in the store, out of the store's git.
func (r *resolver) hidePrivate() {
	isPrivate := r.privateClaims(r.w.Root)
	if isPrivate == nil {
		return
	}
	var hidden []state.Want
	tracked := map[string]bool{}
	// No ignore rule hides a file that git tracks.
	noteTracked := func(location string) {
		if r.ignores.Tracks(location) {
			tracked[slashPath(r.w.AgentsHome, location)] = true
		}
	}
	for i := range r.Wants {
		if want := &r.Wants[i]; isPrivate(&want.Claim) && !r.IsUnmanaged(&want.Claim) {
			if location, isInStore := r.inStore(want.Path); isInStore {
				hidden = append(hidden, *want)
				noteTracked(location)
			}
		}
	}
	for _, claim := range r.Ledger.Claims() { // this run may delete them
		if claim.Form == state.FormFile && isPrivate(claim) && !r.IsUnmanaged(claim) {
			if location, isInStore := r.inStore(claim.Path); isInStore {
				noteTracked(location)
			}
		}
	}
	var own []schema.ID // files at the top of the store, which count by their name even if they are links
	if len(r.Layers) > 1 {
		own = append(own, personalFileID)
		noteTracked(r.w.PersonalFile())
	}
	r.warnOfTracked(slices.Sorted(maps.Keys(tracked)))
	r.ignoreInStore(hidden, own)
}

// ignoreInStore lists files in the exclude file of the store's repository. Without one it uses the store's
// .gitignore, so that a later `git init` and `git add` take none of them.
func (r *resolver) ignoreInStore(hidden []state.Want, own []schema.ID) {
	file, top := state.AnchorExclude, r.w.StoreTop
	if top == "" {
		file, top = r.w.Root.Store+"/"+storeIgnoreID.Name(), r.w.AgentsHome
		if len(hidden)+len(own) > 0 && !r.View.Exists(file) {
			own = append(own, storeIgnoreID)
		}
	}
	lines := r.ignoreLines(file, func(name string) string {
		location, _ := r.View.Find(name)
		return slashPath(top, location)
	}, hidden)
	for _, id := range own {
		name := slashPath(top, filepath.Join(r.w.AgentsHome, id.Name()))
		lines = append(lines, lineOf(&state.Claim{Resource: id}, file, "/"+ignoreEscaper.Replace(name)))
	}
	sortLines(lines)
	r.Wants = append(r.Wants, lines...)
}

// slashPath returns the path from dir to a location below it.
func slashPath(dir, location string) string {
	name, _ := state.Root{Dir: dir}.Rel(location)
	return name
}

// warnOfTracked names the private files that git tracks, given by their paths in the store.
func (r *resolver) warnOfTracked(names []string) {
	const shown = 10
	if len(names) == 0 {
		return
	}
	git := "git -C " + shell.Word(r.w.AgentsHome)
	fix := git + " rm --cached --"
	for _, name := range names[:min(len(names), shown)] {
		fix += " " + shell.Word(name)
	}
	if len(names) > shown {
		fix = git + " ls-files -z -ci --exclude-standard | xargs -0 " + git + " rm --cached --"
	}
	r.Warnings = append(r.Warnings, diag.Problem{
		Position: diag.Position{File: filepath.Join(r.w.AgentsHome, names[0])},
		Message: fmt.Sprintf("git tracks %s that may differ by profile or by machine, this one among them",
			text.Count(len(names), "file")),
		Mend: "apply, run `" + fix + "`, and commit",
	})
}
