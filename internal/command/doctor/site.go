package doctor

import (
	"io/fs"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// site is the project or the home. As an [adapters.View], it shows files whole, dotpack's parts included.
type site struct {
	*workspace.View
	w      *workspace.Workspace
	owners map[claimed]schema.ID
	// sections has, by real file, the hosts that its managed block is meant for.
	sections map[string]map[string]bool
	serves   map[string]bool // the hosts that the ledger names
}

// claimed identifies a claim by what is on disk.
type claimed struct{ location, key, hash string }

// openSites returns the workspace's own site, then the home if that is another.
func openSites(w *workspace.Workspace) ([]*site, []Finding) {
	workspaces := []*workspace.Workspace{w}
	var findings []Finding
	if !w.Root.User && w.Home != "" {
		options := w.Options
		options.Scope = schema.ScopeUser
		if home, err := workspace.Locate(options); err != nil {
			findings = failures(err)
		} else {
			workspaces = append(workspaces, home)
		}
	}
	sites := make([]*site, len(workspaces))
	for i, each := range workspaces {
		ledger, err := plan.ReadLedger(each.FS, each.Root)
		if err != nil {
			findings, ledger = append(findings, failures(err)...), &state.Ledger{}
		}
		sites[i] = newSite(each, ledger)
	}
	return sites, findings
}

func newSite(w *workspace.Workspace, ledger *state.Ledger) *site {
	s := &site{
		View: w.View(w.FS, ledger), w: w,
		owners: map[claimed]schema.ID{}, sections: map[string]map[string]bool{}, serves: map[string]bool{},
	}
	for _, claim := range ledger.Claims() {
		at := claimed{location: w.Root.Abs(s.Real(claim.Path)), key: claim.Key.String()}
		if claim.Form == state.FormElement {
			at.hash = claim.Hash
		}
		if claim.Form == state.FormSection && s.sections[at.location] == nil {
			s.sections[at.location] = map[string]bool{}
		}
		for _, host := range claim.Hosts {
			if s.serves[host] = true; claim.Form == state.FormSection {
				s.sections[at.location][host] = true
			}
		}
		if s.owners[at] == "" || s.owners[at].Kind() == schema.KindBlock {
			s.owners[at] = claim.Resource
		}
	}
	return s
}

// Exists reports whether anything is at a path.
func (s *site) Exists(path string) bool { return s.IsPresent(path) }

// Text returns the whole text of a file.
func (s *site) Text(path string) string {
	content, _ := text.Decode(s.Bytes(path)) // what is not text imports nothing
	return content
}

// has reports whether a path of a host's tables belongs to this site, and is there.
func (s *site) has(host *adapters.Host, path string) bool {
	return strings.HasPrefix(path, "~/") == s.w.Root.User && s.IsPresent(host.Path(path, s.w.Root))
}

// resolve returns the real file at a path. One that cannot be reached is absent for a host too.
func (s *site) resolve(path string) (string, fs.FileInfo) {
	location := s.w.Root.Abs(path)
	if location == "" {
		return "", nil
	}
	location, info, _ := disk.Resolve(s.w.FS, location)
	return location, info
}

func (s *site) owner(location string, key value.Path, hash string) schema.ID {
	return s.owners[claimed{location, key.String(), hash}]
}
