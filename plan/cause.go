package plan

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// causeIndex has the hosts of each resource before and after, from which a change's cause follows.
type causeIndex struct {
	recordedHosts map[schema.ID][]string
	wantedHosts   map[schema.ID][]string
	overlayHosts  map[string][]string // as recorded
}

func newCauseIndex(ledger *state.Ledger, wants []state.Want) causeIndex {
	h := causeIndex{map[schema.ID][]string{}, map[schema.ID][]string{}, map[string][]string{}}
	for _, claim := range ledger.Claims() {
		h.recordedHosts[claim.Resource] = withHosts(h.recordedHosts[claim.Resource], claim.Hosts)
		h.overlayHosts[claim.Overlay] = withHosts(h.overlayHosts[claim.Overlay], claim.Hosts)
	}
	for i := range wants {
		h.wantedHosts[wants[i].Resource] = withHosts(h.wantedHosts[wants[i].Resource], wants[i].Hosts)
	}
	return h
}

// noHost keeps a resource's set of hosts from being empty when its claims name none.
const noHost = ""

// withHosts adds to a set of hosts, and never returns an empty one.
func withHosts(set, hosts []string) []string {
	if set == nil {
		set = []string{noHost}
	}
	for _, host := range hosts {
		if !slices.Contains(set, host) {
			set = append(set, host)
		}
	}
	return set
}

func covers(set, hosts []string) bool {
	return set != nil && !slices.ContainsFunc(hosts, func(host string) bool { return !slices.Contains(set, host) })
}

func (h causeIndex) cause(s *slot, claim *state.Claim) Cause {
	record, kind := s.record(), claim.Resource.Kind()
	hasSource := claim.Overlay != "" || kind == schema.KindAgent || kind == schema.KindBlock
	// If it is as desired and changes all the same, a script has lost its executable bit.
	isEdited := record != nil && (s.found.asWanted && record.Executable || !s.found.asWanted && !s.isUntouched())
	switch {
	case !s.isWanted() && hasSource && covers(h.wantedHosts[claim.Resource], claim.Hosts):
		return SourceChanged
	case !s.isWanted():
		return NoLongerDeclared
	case record != nil && !s.found.present && (record.Hash == s.hash || record.Rendered == s.hash):
		return Missing
	case isEdited && record.Hash == s.hash:
		return EditedByHand
	case record != nil && hasSource && record.Overlay == claim.Overlay && record.Rank == claim.Rank:
		return SourceChanged
	case record != nil || claim.Overlay == "":
		return DeclarationChanged
	}
	// It is new. The source gained it, unless the resource or its overlay is new to one of these hosts.
	known := h.recordedHosts[claim.Resource]
	if known == nil && len(claim.Hosts) > 0 {
		known = h.overlayHosts[claim.Overlay]
	}
	if covers(known, claim.Hosts) || len(claim.Hosts) == 0 && h.overlayHosts[claim.Overlay] != nil {
		return SourceChanged
	}
	return DeclarationChanged
}
