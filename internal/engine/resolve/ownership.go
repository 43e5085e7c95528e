package resolve

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// ownership says which recorded claims stay although nothing wants them, and which are given up.
type ownership struct {
	frozen      map[layered]bool   // overlays that stay as recorded
	heldEntries map[schema.ID]bool // entries of a declaration that stay as recorded
	heldIDs     map[schema.ID]bool // resources with a claim that stays
	// holdsAny keeps what points hosts at shared files, which the claims that stay still need.
	holdsAny bool

	unmanaged, personalUnmanaged unmanagedList
	// vendored holds, by overlay, the folder of an installed copy that is now declared as its source.
	vendored map[layered]string
	// forgottenScripts holds, by id, the files that only unmanaged hooks and servers run.
	forgottenScripts map[layered]bool
}

type layered struct {
	name     string
	personal bool
}

func newOwnership(w *workspace.Workspace, declarations workspace.Declarations) ownership {
	o := ownership{
		frozen: map[layered]bool{}, heldEntries: map[schema.ID]bool{}, heldIDs: map[schema.ID]bool{},
		vendored: map[layered]string{}, forgottenScripts: map[layered]bool{},
	}
	guard := disk.NewGuard(w.FS, w.Root)
	if declarations.Config != nil {
		o.unmanaged = newUnmanagedList(declarations.Config.Unmanaged, guard)
		maps.Copy(o.vendored, vendoredCopies(w, declarations.Config, false, guard))
	}
	if declarations.Personal != nil {
		o.personalUnmanaged = newUnmanagedList(declarations.Personal.Unmanaged, guard)
		maps.Copy(o.vendored, vendoredCopies(w, declarations.Personal, true, guard))
	}
	return o
}

// vendoredCopies finds the sources that lie where an overlay's copy is installed, unless that is another declared overlay's.
func vendoredCopies(w *workspace.Workspace, config *schema.Config, personal bool, guard *disk.Guard) map[layered]string {
	copies := map[layered]string{}
	for _, declared := range config.Overlays {
		if fetch.IsGit(declared.Source) {
			continue
		}
		dir, _, _ := disk.Resolve(w.FS, w.Expand(declared.Source)) // finding the sources reports a failure
		name := filepath.Base(dir)
		isAnother := name != declared.Name && slices.ContainsFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == name })
		if place, err := guard.Locate(path.Join(w.Root.Store, "overlays", name)); err == nil && place.Location == dir && !isAnother {
			copies[layered{name, personal}] = place.Path + "/"
		}
	}
	return copies
}

// isVendored reports whether a file that dotpack once installed has become its overlay's source, and so the user's.
func (o ownership) isVendored(claim *state.Claim) bool {
	dir, ok := o.vendored[layered{claim.Overlay, claim.Personal}]
	return ok && claim.Plain && strings.HasPrefix(claim.Path, dir)
}

func (r *resolver) settleOwnership() {
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			if o.Frozen {
				r.frozen[layered{o.Name, l.Personal}] = true
			}
		}
	}
	if len(r.frozen)+len(r.heldEntries) == 0 && r.unmanaged.isEmpty() && r.personalUnmanaged.isEmpty() {
		return
	}
	for _, claim := range r.Ledger.Claims() {
		if r.isHeldItself(claim) {
			r.heldIDs[claim.Resource] = true
		}
		r.holdsAny = r.holdsAny || r.keeps(claim)
	}
}

// HasUnavailableOverlay reports whether some overlay could not be read, and so stays as recorded.
func (o ownership) HasUnavailableOverlay() bool { return len(o.frozen) > 0 }

// Unmanaged returns the test for the claims that the declarations give up. It reads no source.
func Unmanaged(w *workspace.Workspace, declarations workspace.Declarations) func(*state.Claim) bool {
	return newOwnership(w, declarations).IsUnmanaged
}

// IsHeld reports whether a recorded claim stays as it is because its source cannot be read here.
func (o ownership) IsHeld(claim *state.Claim) bool {
	return o.isHeldItself(claim) || o.holdsAny && claim.Resource.Kind() == schema.KindHost
}

func (o ownership) isHeldItself(claim *state.Claim) bool {
	if claim.Overlay == "" {
		return o.heldEntries[claim.Resource]
	}
	return o.frozen[layered{claim.Overlay, claim.Personal}] || claim.Via != "" && o.frozen[layered{claim.Via, claim.Personal}]
}

// keeps reports whether a recorded claim stays on record without being wanted.
func (o ownership) keeps(claim *state.Claim) bool {
	return o.isHeldItself(claim) || claim.Form == state.FormSection && o.IsUnmanaged(claim)
}

// IsUnmanaged reports whether a claim is given up: an unmanaged list names it or all that runs it, or it has become a source.
func (o ownership) IsUnmanaged(claim *state.Claim) bool {
	return o.unmanaged.names(claim) || claim.Personal && o.personalUnmanaged.names(claim) || o.isVendored(claim) ||
		o.forgottenScripts[layered{string(claim.Resource), claim.Personal}]
}

// unmanagedList is a declaration's list of ids, paths and globs, ready to be asked about every claim.
type unmanagedList struct {
	exact map[string]bool
	globs []string
}

func newUnmanagedList(entries []string, guard *disk.Guard) unmanagedList {
	list := unmanagedList{exact: map[string]bool{}}
	for _, entry := range entries {
		entry = path.Clean(strings.ReplaceAll(entry, `\`, "/"))
		list.exact[entry] = true
		// The ledger names real files, so the links before any wildcard are resolved.
		base, pattern := entry, ""
		if strings.ContainsAny(entry, "*?[{") {
			base, pattern = doublestar.SplitPattern(entry)
			list.globs = append(list.globs, entry)
		}
		switch place, err := guard.Locate(base); {
		case err != nil || place.Path == base:
		case pattern == "":
			list.exact[place.Path] = true
		default:
			list.globs = append(list.globs, path.Join(place.Path, pattern))
		}
	}
	return list
}

func (l unmanagedList) isEmpty() bool { return len(l.exact) == 0 }

// names reports whether the list has the claim's resource, its file or a folder around that.
func (l unmanagedList) names(claim *state.Claim) bool {
	if l.isEmpty() {
		return false
	}
	for end := len(claim.Path); end > 0; end = strings.LastIndexByte(claim.Path[:end], '/') {
		if l.exact[claim.Path[:end]] {
			return true
		}
	}
	id := string(claim.Resource)
	return l.exact[id] || slices.ContainsFunc(l.globs, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, id) || doublestar.MatchUnvalidated(glob, claim.Path)
	})
}
