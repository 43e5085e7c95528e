package resolve

import (
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// releaseUnread stops managing the imported copies in the user scope that their hosts do not read here: the link
// or variable that led there has gone, or was another machine's. The resource then goes to the host's own
// path, and the old copy is left in place.
func releaseUnread(w *workspace.Workspace, ledger *state.Ledger) {
	if !w.Root.User {
		return
	}
	guard, read := disk.NewGuard(w.FS, w.Root), map[string][]string{}
	for _, claim := range ledger.Claims() {
		if claim.Origin != state.Imported || len(claim.Hosts) == 0 {
			continue
		}
		readers := slices.DeleteFunc(slices.Clone(claim.Hosts), func(host string) bool {
			if read[host] == nil {
				read[host] = placesRead(w, guard, host)
			}
			holdsIt := func(place string) bool { return disk.PathWithin(place, claim.Path) }
			return !slices.ContainsFunc(read[host], holdsIt)
		})
		if len(readers) == 0 {
			claim.Origin = state.Adopted
		} else {
			claim.Hosts = readers
		}
	}
}

// placesRead returns the files and folders that a host reads in the user scope, as named and with links resolved.
func placesRead(w *workspace.Workspace, guard *disk.Guard, name string) []string {
	host, known := w.Registry.Host(name)
	if !known {
		return nil
	}
	var paths []string
	for _, kind := range schema.Kinds() {
		for _, place := range host.Reads(kind, schema.ScopeUser, w.Root) {
			paths = append(paths, place.Path)
			if resolved, err := guard.Locate(place.Path); err == nil {
				paths = append(paths, resolved.Path)
			}
		}
	}
	for _, place := range scan.Places(w.Registry, host, schema.KindSkill, w.Root) {
		for _, link := range scan.SkillLinks(w.FS, place) {
			if resolved, err := guard.Locate(link); err == nil {
				paths = append(paths, resolved.Path)
			}
		}
	}
	return paths
}
