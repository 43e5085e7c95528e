package doctor

import (
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// site is the project or the home, with what its ledger says.
type site struct {
	w      *workspace.Workspace
	view   *workspace.View
	owners claims.Owners // by real file
	// sections has, by real file, the hosts that its managed block is meant for.
	sections map[string]map[string]bool
	serves   map[string]bool // the hosts that the ledger names
}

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
		ledger, err := each.ReadLedger()
		if err != nil {
			findings, ledger = append(findings, failures(err)...), &state.Ledger{}
		}
		sites[i] = newSite(each, ledger)
	}
	return sites, findings
}

func newSite(w *workspace.Workspace, ledger *state.Ledger) *site {
	s := &site{w: w, view: w.View(w.FS, ledger), sections: map[string]map[string]bool{}, serves: map[string]bool{}}
	locate := func(path string) string { return w.Root.Abs(s.view.Real(path)) }
	s.owners = claims.IndexOwners(ledger.Claims(), locate)
	for _, claim := range ledger.Claims() {
		for _, host := range claim.Hosts {
			s.serves[host] = true
			if claim.Form != state.FormSection {
				continue
			}
			location := locate(claim.Path)
			if s.sections[location] == nil {
				s.sections[location] = map[string]bool{}
			}
			s.sections[location][host] = true
		}
	}
	return s
}

// has reports whether a path of a host's tables belongs to this site, and is there.
func (s *site) has(host *adapters.Host, path string) bool {
	return strings.HasPrefix(path, "~/") == s.w.Root.User && s.view.IsPresent(host.Path(path, s.w.Root))
}

func (s *site) owner(location string, key value.Path, hash string) schema.ID {
	return s.owners.Resource(claims.At(location, key, hash))
}
