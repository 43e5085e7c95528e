package plan

import (
	"slices"

	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// The files that a hook or server may run are part of it. They never yield to the user's, as other plain files do.

func isRunner(claim *state.Claim) bool { return kind.Of(claim.Resource.Kind()).Runs }

// isScript reports whether a hook or server may run a desired file.
func (s *slot) isScript() bool { return s.isWanted() && len(s.wants[0].RunBy) > 0 }

// mayBeScript judges a file that is only recorded, where all that is known is that its overlay has a hook or server.
func (p *planner) mayBeScript(record *state.Claim) bool {
	return record.Plain && !script.IsDocument(record.Path) && p.overlaysThatRun()[record.Overlay]
}

func overlaysThatRun(claims []*state.Claim) map[string]bool {
	overlays := map[string]bool{}
	for _, claim := range claims {
		if isRunner(claim) {
			overlays[claim.Overlay] = true
		}
	}
	return overlays
}

// holdBackScripts keeps a hook or server and its scripts together when either has a conflict: none
// is installed to run a file that is not ours, and none that has to stay loses its files.
func (p *planner) holdBackScripts() {
	runners, overlays := map[schema.ID]bool{}, map[string]bool{}
	for _, t := range p.targets {
		for _, s := range t.slots {
			switch {
			case s.conflict == "":
			case s.isScript():
				for _, id := range s.wants[0].RunBy {
					runners[id] = true
				}
			case isRunner(s.claim()):
				overlays[s.claim().Overlay] = true
			}
		}
	}
	for i := 0; i < len(p.targets) && len(runners)+len(overlays) > 0; i++ {
		for _, s := range p.targets[i].slots {
			isHeldBack := slices.ContainsFunc(s.claims(), func(claim *state.Claim) bool { return runners[claim.Resource] })
			if !s.stays && (isHeldBack || s.action == Delete && overlays[s.claim().Overlay] && p.mayBeScript(s.claim())) {
				s.verdict = verdict{stays: true}
			}
		}
	}
}

// leaveScripts keeps the files that a hook or server may run when that becomes unmanaged.
func (p *planner) leaveScripts() {
	unmanaged := map[schema.ID]bool{}
	for _, claim := range p.dropped {
		if isRunner(claim) {
			unmanaged[claim.Resource] = true
		}
	}
	overlays := overlaysThatRun(p.dropped)
	isUnmanaged := func(id schema.ID) bool { return unmanaged[id] }
	for i := 0; i < len(p.targets) && len(unmanaged) > 0; i++ {
		switch s := p.targets[i].slots[0]; {
		case s.isScript() && s.origin == state.Created && slices.ContainsFunc(s.wants[0].RunBy, isUnmanaged):
			s.origin = state.Adopted
		case s.action == Delete && overlays[s.claim().Overlay] && p.mayBeScript(s.claim()):
			s.verdict = verdict{note: "left in place, since a hook or server that is unmanaged may run it"}
		}
	}
}
