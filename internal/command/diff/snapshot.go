package diff

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// snapshot is all that one side has under an id. Its zero value is an absent one.
type snapshot struct {
	side    *side
	overlay string
	// sources has several only for disjoint hosts. It is empty for a plain file, and if the overlay cannot be read.
	sources []*schema.Resource
	hosts   []string // those that get a source
	claims  []*state.Claim
	wants   []*state.Want
}

func (snap snapshot) isPresent() bool { return len(snap.hosts)+len(snap.claims) > 0 }

// snapshots returns what a side has, without what it or the work tree leaves to the user: that stays as it is on disk.
func (s *side) snapshots(workTree *side) map[schema.ID]snapshot {
	all := map[schema.ID]snapshot{}
	add := func(claim *state.Claim, extend func(*snapshot)) {
		isLine := slices.Equal(claim.Key, value.Path{backends.LinesKey}) // a rule, or only for git
		if claim.Personal || isLine || s.isUnmanaged(claim) || workTree.isUnmanaged(claim) {
			return
		}
		snap := all[claim.Resource]
		snap.side, snap.overlay = s, cmp.Or(snap.overlay, claim.Overlay)
		extend(&snap)
		all[claim.Resource] = snap
	}
	for _, claim := range s.Ledger.Claims() {
		add(claim, func(snap *snapshot) { snap.claims = append(snap.claims, claim) })
	}
	if s.Resolved == nil {
		return all
	}
	omitted := map[schema.ID][]string{}
	for _, loss := range s.Resolved.Losses {
		if loss.Omitted {
			omitted[loss.Resource] = append(omitted[loss.Resource], loss.Host)
		}
	}
	for _, r := range s.Resources() {
		add(&state.Claim{Resource: r.ID(), Overlay: r.Overlay}, func(snap *snapshot) {
			snap.sources, snap.hosts = append(snap.sources, r), sets.Union(snap.hosts, sets.Without(r.Hosts, omitted[r.ID()]))
		})
	}
	for i := range s.Resolved.Wants {
		want := &s.Resolved.Wants[i]
		add(&want.Claim, func(snap *snapshot) { snap.wants = append(snap.wants, want) })
	}
	return all
}

func (snap snapshot) claimedHosts() []string {
	var hosts []string
	for _, claim := range snap.claims {
		hosts = append(hosts, claim.Hosts...)
	}
	return sets.Union(hosts)
}

// rendering returns what the ledger says of the content that some hosts get, wherever that lies.
func (snap snapshot) rendering(hosts []string) []string {
	var marks []string
	for _, claim := range snap.claims {
		if len(claim.Hosts) > 0 && len(sets.Among(claim.Hosts, hosts)) == 0 {
			continue
		}
		mark := cmp.Or(claim.Rendered, claim.Hash)
		if claim.Executable {
			mark += " executable"
		}
		marks = append(marks, mark)
	}
	return sets.Union(marks)
}

// sourceFiles returns the resource in the canonical form, by names such as skill/lint/SKILL.md.
func (snap snapshot) sourceFiles() (map[string]*schema.File, error) {
	files := map[string]*schema.File{}
	for i, r := range snap.sources {
		name := string(r.ID())
		if i > 0 {
			name += " of " + r.Overlay
		}
		for j := range r.Files {
			files[name+"/"+r.Files[j].Path] = &r.Files[j]
		}
		if len(r.Files) > 0 || scan.IsItemized(r.Kind) {
			continue
		}
		data, err := resource.Encode(r)
		if err != nil {
			return nil, err
		}
		files[name] = &schema.File{Data: data}
	}
	return files, nil
}

// installedFiles returns the whole files by their paths, and with sections the text of those too.
// A file that is not at hand has only its hash.
func (snap snapshot) installedFiles(sections bool) map[string]*schema.File {
	files := map[string]*schema.File{}
	for _, want := range snap.wants {
		if want.Form == state.FormFile {
			files[want.Path] = &want.File
		} else if want.Form == state.FormSection && sections {
			files[want.Path+", "+string(want.Part)] = &schema.File{Data: []byte(want.Text + "\n")}
		}
	}
	if len(snap.wants) > 0 {
		return files
	}
	for _, claim := range snap.claims {
		if claim.Form != state.FormFile {
			continue
		}
		file := schema.File{Source: claim.Path, Hash: claim.Hash, Executable: claim.Executable}
		if place, err := disk.NewGuard(snap.side.FS, snap.side.Root).Locate(claim.Path); err == nil {
			if found, err := disk.ReadContent(snap.side.FS, place.Location); err == nil {
				file = found
			}
		}
		files[claim.Path] = &file
	}
	return files
}

// runBy returns the hooks and servers that may run one of its files.
func (snap snapshot) runBy(file *schema.File) []schema.ID {
	for _, want := range snap.wants {
		if want.RunBy != nil && disk.ContentHash(&want.File) == disk.ContentHash(file) {
			return want.RunBy
		}
	}
	return nil
}
