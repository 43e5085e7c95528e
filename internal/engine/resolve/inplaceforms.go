package resolve

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// sourcePlaces is the [overlay.Places] of a resolution. It costs nothing until it is asked.
type sourcePlaces struct {
	r       *resolver
	claimed func() map[string]bool // whole files, by real location
	// places has each host's own places, the innermost first: one kind's folder may lie in another's.
	places   func() []scan.Place
	reserved func() []string // the folders in the home that a host fills by itself, by real location
}

func (r *resolver) newSourcePlaces() sourcePlaces {
	return sourcePlaces{r, sync.OnceValue(r.claimedFiles), sync.OnceValue(r.ownPlaces), sync.OnceValue(r.reservedFolders)}
}

func (r *resolver) claimedFiles() map[string]bool {
	files, recorded := map[string]bool{}, len(r.Ledger.Claims())
	for i, claim := range claims.WithWritten(r.Ledger) {
		location := r.w.Root.Abs(claim.Path)
		// Where this checkout once wrote ignored output, another branch may have a source.
		if claim.Form != state.FormFile || i >= recorded && r.ignores != nil && r.ignores.Tracks(location) {
			continue
		}
		// The ledger names real files, unless a link leads out of the home.
		if r.w.Root.User && r.View.Real(claim.Path) == claim.Path {
			location, _ = r.View.Find(claim.Path)
		}
		files[location] = true
	}
	for _, claim := range r.request.Importing {
		location, _ := r.View.Find(claim.Path)
		if claim.Form == state.FormFile {
			files[location] = true
		}
	}
	return files
}

func (r *resolver) ownPlaces() []scan.Place {
	var all []scan.Place
	for _, host := range r.w.Registry.Hosts() {
		for _, k := range schema.Kinds() {
			if kind.Of(k).IsWholeFiles() {
				all = append(all, scan.Places(r.w.Registry, host, k, r.w.Root)...)
			}
		}
	}
	all = slices.DeleteFunc(all, func(p scan.Place) bool { return p.HoldsSkills || p.Foreign || p.Reused })
	slices.SortStableFunc(all, func(a, b scan.Place) int { return len(b.Path) - len(a.Path) })
	return all
}

func (r *resolver) reservedFolders() (folders []string) {
	for name := range scan.ReservedFolders(r.w.Registry, r.w.Root) {
		if location, info := r.View.Find(name); info != nil {
			folders = append(folders, location)
		}
	}
	return folders
}

func (s sourcePlaces) IsOwned(location string) bool {
	holds := func(folder string) bool { return disk.Within(folder, location) }
	return s.claimed()[location] || slices.ContainsFunc(s.reserved(), holds)
}

func (s sourcePlaces) FormAt(k schema.Kind, location string) *overlay.HostForm {
	root := s.r.w.Root
	at := slices.IndexFunc(s.places(), func(p scan.Place) bool { return disk.Within(root.Abs(p.Path), location) })
	if at < 0 {
		return nil
	}
	folder := s.places()[at].Path
	at = slices.IndexFunc(s.places(), func(p scan.Place) bool { return p.Path == folder && p.Kind == k })
	if at < 0 {
		return &overlay.HostForm{}
	}
	place, host := s.places()[at], s.r.formOf(s.places()[at])
	relative := strings.TrimPrefix(filepath.ToSlash(location[len(root.Abs(folder)):]), "/")
	place.Owner = host
	name, _ := place.NameOf(host, relative)
	form := &overlay.HostForm{Name: name}
	if !host.Canonical {
		form.Read = func(data []byte) (*schema.Resource, error) {
			c := readback.Copy{Kind: k, Name: name, Form: state.FormFile, Path: folder + "/" + relative, Data: data}
			reading, err := readback.For(s.r.w.Registry, host).Read(c)
			if err == nil {
				err = reading.Err()
			}
			return reading.Resource, err
		}
	}
	return form
}
