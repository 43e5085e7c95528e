package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// importedPlaces returns, by host, where each imported resource lives.
func (r *resolver) importedPlaces() map[schema.ID]map[string]adapters.Place {
	claims := slices.DeleteFunc(r.Ledger.Claims(), func(claim *state.Claim) bool { return claim.Origin != state.Imported })
	for i := range r.request.Importing {
		claims = append(claims, &r.request.Importing[i])
	}
	places := map[schema.ID]map[string]adapters.Place{}
	for _, claim := range claims {
		if claim.Resource.Kind() == schema.KindSkill && !isSkillFile(claim.Path) {
			continue
		}
		if places[claim.Resource] == nil {
			places[claim.Resource] = map[string]adapters.Place{}
		}
		for _, host := range claim.Hosts {
			if known, ok := places[claim.Resource][host]; !ok || len(claim.Path) < len(known.Path) {
				places[claim.Resource][host] = adapters.Place{Path: claim.Path, Key: claim.Key}
			}
		}
	}
	return places
}

// markImporting makes the wants at the places that are being imported take over what is there.
func (r *resolver) markImporting() {
	pending := map[schema.ID][]state.Claim{}
	for _, claim := range r.request.Importing {
		pending[claim.Resource] = append(pending[claim.Resource], claim)
	}
	for i := 0; len(pending) > 0 && i < len(r.Wants); i++ {
		want := &r.Wants[i]
		claims := pending[want.Resource]
		at := slices.IndexFunc(claims, func(claim state.Claim) bool {
			isInSkill := want.Resource.Kind() == schema.KindSkill && strings.HasPrefix(want.Path, path.Dir(claim.Path)+"/")
			return isInSkill || claim.Path == want.Path && slices.Equal(claim.Key, want.Key)
		})
		if at < 0 {
			continue
		}
		// Several elements of one list are matched in order.
		if want.Origin = state.Imported; want.Form == state.FormElement {
			want.Hash = claims[at].Hash
			pending[want.Resource] = slices.Delete(claims, at, at+1)
		}
	}
}

func isSkillFile(name string) bool { return strings.EqualFold(path.Base(name), "SKILL.md") }
