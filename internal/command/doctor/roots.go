package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// rootState is the project or the home, with what its ledger says.
type rootState struct {
	w      *workspace.Workspace
	view   *workspace.View
	owners claims.Owners // by real file
	// sections has, by real file, the hosts that its managed block is meant for.
	sections map[string]map[string]bool
	serves   map[string]bool      // the hosts that the ledger names
	inPlace  map[string]schema.ID // the sources that hosts read, by real file, once a plan has found them
}

// openRoots returns the workspace's own root, then the home if that is another.
func openRoots(w *workspace.Workspace) ([]*rootState, []Finding) {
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
	roots := make([]*rootState, len(workspaces))
	for i, each := range workspaces {
		ledger, err := each.ReadLedger()
		if err != nil {
			findings, ledger = append(findings, failures(err)...), &state.Ledger{}
		}
		roots[i] = newRootState(each, ledger)
	}
	return roots, findings
}

func newRootState(w *workspace.Workspace, ledger *state.Ledger) *rootState {
	s := &rootState{w: w, view: w.View(w.FS, ledger), sections: map[string]map[string]bool{}, serves: map[string]bool{}}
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

// has reports whether a path of a host's tables belongs to this root, and is there.
func (s *rootState) has(host *adapters.Host, path string) bool {
	return strings.HasPrefix(path, "~/") == s.w.Root.User && s.view.IsPresent(host.Path(path, s.w.Root))
}

func (s *rootState) owner(location string, key value.Path, hash string) schema.ID {
	return cmp.Or(s.owners.Resource(claims.At(location, key, hash)), s.inPlace[location])
}

func scopeFlag(w *workspace.Workspace) string {
	if w.Root.User {
		return " --scope user"
	}
	return ""
}

// declares reports whether the ledger has a resource of a kind for a host.
func (s *rootState) declares(k schema.Kind, host string) bool {
	for _, claim := range s.owners {
		if claim.Resource.Kind() == k && slices.Contains(claim.Hosts, host) {
			return true
		}
	}
	return false
}
