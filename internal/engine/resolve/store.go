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
	"github.com/dotpack/dotpack/internal/engine/workspace"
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
	if len(r.Layers) > 1 {
		hidden = append(hidden, r.storeFile(personalFileID, workspace.PersonalName))
	}
	for _, want := range r.Wants {
		if isPrivate(&want.Claim) && !r.IsUnmanaged(&want.Claim) {
			if _, isInStore := r.inStore(want.Path); isInStore {
				hidden = append(hidden, want)
			}
		}
	}
	r.warnOfTracked(hidden, isPrivate)
	file, top := state.AnchorExclude, r.w.StoreTop
	if top == "" && len(hidden) > 0 { // so that a later `git init` and `git add` take none of them
		own := r.storeFile(storeIgnoreID, ".gitignore")
		if file, top = own.Path, r.w.AgentsHome; !r.View.Exists(file) {
			hidden = append(hidden, own)
		}
	}
	lines := r.ignoreLines(file, func(name string) string {
		location, isInStore := r.inStore(name)
		if !isInStore { // the personal declaration is a link
			location = filepath.Join(r.w.AgentsHome, path.Base(name))
		}
		relative, _ := filepath.Rel(top, location) // it lies below
		return filepath.ToSlash(relative)
	}, hidden)
	sortLines(lines)
	r.Wants = append(r.Wants, lines...)
}

func (r *resolver) storeFile(id schema.ID, name string) state.Want {
	return state.Want{Claim: state.Claim{Resource: id, Path: r.w.Root.Store + "/" + name}}
}

// warnOfTracked names the private files that git tracks, which no ignore rule hides.
func (r *resolver) warnOfTracked(hidden []state.Want, isPrivate func(*state.Claim) bool) {
	tracked := map[string]bool{}
	note := func(claim *state.Claim) {
		if location, isInStore := r.inStore(claim.Path); isInStore && r.ignores.Tracks(location) {
			name, _ := filepath.Rel(r.w.AgentsHome, location) // it lies below
			tracked[filepath.ToSlash(name)] = true
		}
	}
	for i := range hidden {
		note(&hidden[i].Claim)
	}
	for _, claim := range r.Ledger.Claims() { // this run may delete them
		if claim.Form == state.FormFile && isPrivate(claim) {
			note(claim)
		}
	}
	const shown = 10
	names := slices.Sorted(maps.Keys(tracked))
	if len(names) == 0 {
		return
	}
	fix := "git -C " + shell.Word(r.w.AgentsHome) + " rm --cached --"
	for _, name := range names[:min(len(names), shown)] {
		fix += " " + shell.Word(name)
	}
	if len(names) > shown {
		git := "git -C " + shell.Word(r.w.AgentsHome)
		fix = git + " ls-files -z -ci --exclude-standard | xargs -0 " + git + " rm --cached --"
	}
	r.Warnings = append(r.Warnings, diag.Problem{
		Position: diag.Position{File: filepath.Join(r.w.AgentsHome, names[0])},
		Message: fmt.Sprintf("git tracks %s that may differ by profile or by machine, this one among them",
			text.Count(len(names), "file")),
		Mend: "apply, run `" + fix + "`, and commit",
	})
}
