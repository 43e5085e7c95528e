package resolve

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// ownership says which recorded claims stay although nothing wants them, and which are unmanaged.
// What is unavailable has a source that cannot be read here, and stays as recorded.
type ownership struct {
	unavailableOverlays map[layered]bool
	unavailableEntries  map[schema.ID]bool // of a declaration
	keptSources         map[layered]bool   // in place, and broken or perhaps moved; each as overlay/id
	unavailableIDs      map[schema.ID]bool // resources with a claim from either
	// keepsPointers keeps what points hosts at shared files, since a claim that stays may need it.
	keepsPointers bool

	unmanaged, personalUnmanaged unmanagedList
	// vendored holds, by overlay, the folder of an installed copy that is now declared as its source.
	vendored map[layered]string
	// forgottenScripts holds, by id, the files that only unmanaged hooks and servers run.
	forgottenScripts map[layered]bool
	// locks has the claims that never become unmanaged.
	locks map[lockedPart]*Locked
}

// layered is a name in the shared or in the personal declaration.
type layered struct {
	name     string
	personal bool
}

func newOwnership(w *workspace.Workspace, declarations workspace.Declarations) ownership {
	o := ownership{
		unavailableOverlays: map[layered]bool{},
		unavailableEntries:  map[schema.ID]bool{},
		unavailableIDs:      map[schema.ID]bool{},
		keptSources:         map[layered]bool{},
		vendored:            map[layered]string{},
		forgottenScripts:    map[layered]bool{},
		locks:               map[lockedPart]*Locked{},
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

// vendoredCopies finds the sources that lie where an overlay's copy is installed,
// unless that is the copy of another declared overlay.
func vendoredCopies(
	w *workspace.Workspace, config *schema.Config, personal bool, guard *disk.Guard,
) map[layered]string {
	copies := map[layered]string{}
	for _, declared := range config.Overlays {
		if fetch.IsGit(declared.Source) {
			continue
		}
		dir, _, _ := disk.Resolve(w.FS, w.Expand(declared.Source)) // finding the sources reports a failure
		name := filepath.Base(dir)
		isAnother := name != declared.Name &&
			slices.ContainsFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == name })
		place, err := guard.Locate(path.Join(w.Root.Store, "overlays", name))
		if err == nil && place.Location == dir && !isAnother {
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

func (r *resolver) noteUnavailable() {
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			if o.Unavailable {
				r.unavailableOverlays[layered{o.Name, l.Personal}] = true
			}
			if o.InPlace != nil && !o.Unavailable {
				r.keepCopies(l, &o)
			}
		}
	}
	isAllAvailable := len(r.unavailableOverlays)+len(r.unavailableEntries)+len(r.keptSources) == 0
	if isAllAvailable && r.unmanaged.isEmpty() && r.personalUnmanaged.isEmpty() {
		return
	}
	for _, claim := range r.Ledger.Claims() {
		if r.hasUnavailableSource(claim) {
			r.unavailableIDs[claim.Resource] = true
		}
		r.keepsPointers = r.keepsPointers || r.staysOnRecord(claim)
	}
}

// HasUnavailableOverlay reports whether some overlay could not be read, and so stays as recorded.
func (o ownership) HasUnavailableOverlay() bool { return len(o.unavailableOverlays) > 0 }

// Unmanaged returns the test for the claims that the declarations leave to the user. It reads no source.
func Unmanaged(w *workspace.Workspace, declarations workspace.Declarations) func(*state.Claim) bool {
	return newOwnership(w, declarations).IsUnmanaged
}

// IsUnavailable reports whether a recorded claim stays as it is because its source cannot be read here.
func (o ownership) IsUnavailable(claim *state.Claim) bool {
	return o.hasUnavailableSource(claim) || o.keepsPointers && claim.Resource.Kind() == schema.KindHost
}

func (o ownership) hasUnavailableSource(claim *state.Claim) bool {
	if claim.Overlay == "" {
		return o.unavailableEntries[claim.Resource]
	}
	return o.unavailableOverlays[layered{claim.Overlay, claim.Personal}] ||
		len(o.keptSources) > 0 && o.keptSources[layered{claim.Overlay + "/" + string(claim.Resource), claim.Personal}] ||
		claim.Via != "" && o.unavailableOverlays[layered{claim.Via, claim.Personal}]
}

// staysOnRecord reports whether a recorded claim stays on record without being wanted.
func (o ownership) staysOnRecord(claim *state.Claim) bool {
	return o.hasUnavailableSource(claim) || claim.Form == state.FormSection && o.IsUnmanaged(claim)
}

// IsUnmanaged reports whether a claim is left to the user: an unmanaged list names it or all that runs it,
// or its file has become a source. A locked one never is.
func (o ownership) IsUnmanaged(claim *state.Claim) bool {
	isListed := o.unmanaged.names(claim) || claim.Personal && o.personalUnmanaged.names(claim) ||
		o.forgottenScripts[layered{string(claim.Resource), claim.Personal}]
	return (isListed || o.isVendored(claim)) && o.LockOn(claim) == nil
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
		if expansion.IsGlob(entry) {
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
