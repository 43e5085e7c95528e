package resolve

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// importedPlaces returns, by host, where each imported resource lives.
func (r *resolver) importedPlaces() map[schema.ID]map[string]adapters.Place {
	claims := slices.DeleteFunc(r.Ledger.Claims(), func(claim *state.Claim) bool {
		return claim.Origin != state.Imported || r.LockOn(claim) != nil
	})
	for i := range r.request.Importing {
		claims = append(claims, &r.request.Importing[i])
	}
	if len(claims) == 0 {
		return nil
	}
	places, hosts, sources := map[schema.ID]map[string]adapters.Place{}, r.hostPlaces(), r.sourcesByID()
	for _, claim := range claims {
		source := sources.find(claim)
		if source == nil || source.Kind == schema.KindSkill && !scan.IsSkillFile(claim.Path) {
			continue
		}
		readers := hosts.readersOf(claim)
		if len(readers) == 0 {
			continue
		}
		place, isLoaded := readers[0].renderPlace(claim, source)
		if places[claim.Resource] == nil {
			places[claim.Resource] = map[string]adapters.Place{}
		}
		for _, reader := range readers {
			if known, ok := places[claim.Resource][reader.host.Name]; isLoaded && (!ok || len(place.Path) < len(known.Path)) {
				places[claim.Resource][reader.host.Name] = place
			}
		}
	}
	return places
}

// versions has the resources of an id, which differ in their hosts.
type versions map[schema.ID][]*schema.Resource

func (r *resolver) sourcesByID() versions {
	all := versions{}
	for _, source := range r.Layers[0].Resources {
		all[source.ID()] = append(all[source.ID()], source)
	}
	return all
}

// find returns the resource that a claim's hosts get, or nil.
func (v versions) find(claim *state.Claim) *schema.Resource {
	for _, source := range v[claim.Resource] {
		if len(sets.Among(source.Hosts, claim.Hosts)) > 0 {
			return source
		}
	}
	return nil
}

// markImporting makes the desired claims at the places that are being imported take over what is there.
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
		want.Origin = state.Imported
		if want.Form == state.FormElement { // several elements of one list are matched in order
			want.Hash = claims[at].Hash
			pending[want.Resource] = slices.Delete(claims, at, at+1)
		}
	}
}
