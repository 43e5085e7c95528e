package inventory

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// stateOn returns how a resource stands on one host.
func (s *Index) stateOn(id schema.ID, host string) State {
	var own, others State
	for _, place := range s.places[id] {
		if len(place.Hosts) == 0 || slices.Contains(place.Hosts, host) {
			own = worse(own, place.State)
		} else {
			others = worse(others, place.State)
		}
	}
	omits := func(loss Loss) bool { return loss.Omitted && loss.Host == host }
	switch found := worse(cmp.Or(own, InStep), s.scripts[id]); {
	case own == "" && slices.ContainsFunc(s.losses[id], omits):
		return LeftOut
	case found != InStep:
		return found
	case slices.Contains(s.disabled[id], host):
		return Disabled
	case slices.Contains(s.forgotten[id], host), s.scripts[id] == NotManaged:
		return NotManaged
	case own == "" && !slices.Contains(s.Outcome.Resolved.Layers[0].Hosts, host):
		return worse(InStep, others) // a personal host reads the project's files
	}
	return InStep // without a place, the host reads the source where it lies
}

// isForgotten reports whether the unmanaged list names a resource, or every place that it would have.
func (s *Index) isForgotten(id schema.ID) bool {
	isPersonal := slices.ContainsFunc(s.resources[id], func(r declared) bool { return r.layer.Personal })
	isNamed := s.Outcome.Resolved.IsUnmanaged(&state.Claim{Resource: id, Personal: isPersonal})
	return isNamed || s.forgotten[id] != nil && len(s.places[id]) == 0
}

// addExtraHosts adds to the project's resources the hosts that only this person uses.
func (s *Index) addExtraHosts() {
	shared := s.Outcome.Resolved.Layers[0]
	for _, r := range s.Outcome.Resolved.OnExtraHosts {
		extra := sets.Without(r.Hosts, shared.Hosts)
		if len(extra) == 0 || !slices.Contains(schema.Kinds(), r.Kind) {
			continue
		}
		forms, widened := s.resources[r.ID()], *r
		isSame := func(form declared) bool { return form.layer == shared && form.Source == r.Source }
		if at := slices.IndexFunc(forms, isSame); at >= 0 {
			widened.Hosts = sets.Union(forms[at].Hosts, extra)
			forms[at].Resource = &widened
		} else {
			widened.Hosts = extra
			s.resources[r.ID()] = append(forms, declared{&widened, shared})
		}
	}
}

// indexAbsences finds the hosts on which a resource is switched off, or depends on an unmanaged place.
func (s *Index) indexAbsences() {
	resolved := s.Outcome.Resolved
	s.forgotten, s.disabled = map[schema.ID][]string{}, map[schema.ID][]string{}
	switchedOff := resolved.Layers[len(resolved.Layers)-1].Config.Disable
	if s.w.Root.User { // there a disabled resource is not installed at all
		for _, id := range switchedOff {
			if id := schema.ID(id); len(s.places[id]) == 0 {
				s.disabled[id] = resolved.Layers[len(resolved.Layers)-1].Hosts
			}
		}
	}
	for i := range resolved.Wants {
		switch want := &resolved.Wants[i]; {
		case slices.Contains(want.Key, backends.LinesKey): // a line of an ignore file
		case want.Resource.Kind() == schema.KindSkill && want.Form == state.FormFile && !scan.IsSkillFile(want.Path):
		case resolved.IsUnmanaged(&want.Claim):
			s.forgotten[want.Resource] = sets.Union(s.forgotten[want.Resource], want.Hosts)
		case want.Personal && slices.Contains(switchedOff, string(want.Resource)) && len(s.resources[want.Resource]) == 1:
			s.disabled[want.Resource] = sets.Union(s.disabled[want.Resource], want.Hosts)
		}
	}
	// A section does not reach a host whose pointer to its file is unmanaged.
	for i := range resolved.Wants {
		want := &resolved.Wants[i]
		for _, host := range want.Hosts {
			if want.Form == state.FormSection && s.forgotten[schema.NewID(schema.KindHost, host)] != nil {
				s.forgotten[want.Resource] = sets.Union(s.forgotten[want.Resource], []string{host})
			}
		}
	}
}

// indexScripts notes, for each hook and server, the worst state of the files that it may run.
func (s *Index) indexScripts() {
	resolved, drifted := s.Outcome.Resolved, map[string]State{}
	for _, change := range s.Outcome.Changes {
		if change.Action != plan.Record {
			drifted[change.Path] = Pending
		}
	}
	for _, conflict := range s.Outcome.Conflicts {
		drifted[conflict.Path] = Conflict
	}
	s.scripts = map[schema.ID]State{}
	for _, id := range resolved.Unverified {
		s.scripts[id] = NotManaged
	}
	for i := range resolved.Wants {
		want := &resolved.Wants[i]
		if len(want.RunBy) == 0 {
			continue
		}
		drift := drifted[s.view.Real(want.Path)]
		for _, id := range want.RunBy {
			s.scripts[id] = worse(s.scripts[id], drift)
		}
	}
}
