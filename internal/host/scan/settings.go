package scan

import (
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// settings adds an item for each part of a settings file that could be claimed by itself.
func (s scanner) settings(listing *Listing) {
	place := listing.Place
	document, location, refused := s.document(place.Root, place.Path)
	listing.fault(place.Path, refused...)
	for _, part := range s.host.Settings.Split(document) {
		effect := s.host.Settings.Effect(part.Key, part.Value)
		if effect.Change != adapters.HooksOff && effect.Change != adapters.GuardsOff && place.LeadsOut(location) {
			continue
		}
		item := listing.add(part.Key.String(), place.Path, location)
		item.Form, item.Key, item.Value, item.Refused = part.Form, part.Key, part.Value, refused
		item.Content, item.Effect = digest.Value(part.Value), effect
	}
}

// dropOtherKinds takes out of a listing of settings the servers, hooks and rules that lie in the same file.
// What stands among those and is none of them stays, as permissions.defaultMode does.
func (s scanner) dropOtherKinds(settings *Listing) {
	taken, tops := map[claims.Address]bool{}, map[string]bool{}
	for _, k := range schema.Kinds() {
		if k == settings.Place.Kind || sharedFileReaders[k] == nil {
			continue
		}
		for _, place := range Places(s.registry, s.host, k, settings.Place.Root) {
			if place.Path != settings.Place.Path {
				continue
			}
			if len(place.Key) > 0 {
				tops[place.Key[0]] = true
			}
			for _, item := range In(s.Files, s.host, place).Items {
				taken[claims.At(item.Path, item.Key, "")] = true
			}
		}
	}
	settings.Items = slices.DeleteFunc(settings.Items, func(item *Item) bool {
		for depth := range item.Key {
			if taken[claims.At(item.Path, item.Key[:depth+1], "")] {
				return item.Effect.Change == "" || depth+1 == len(item.Key)
			}
		}
		isEmpty := value.Equal(item.Value, value.Map{}) || value.Equal(item.Value, value.List{})
		return isEmpty && tops[item.Key[0]]
	})
}

// Owner returns the claim that covers a rule or a setting, or nil. file is the item's file as the owners know it.
func (i *Item) Owner(owners claims.Owners, file string) *state.Claim {
	if claim := owners[claims.At(file, i.Key, digest.Value(i.Value))]; claim != nil {
		return claim
	}
	for depth := len(i.Key); depth >= 0; depth-- {
		claim := owners[claims.At(file, i.Key[:depth], "")]
		holdsItem := func(field value.Path) bool { return claims.Overlap(field, i.Key[depth:]) }
		if claim != nil && (len(claim.Fields) == 0 || slices.ContainsFunc(claim.Fields, holdsItem)) {
			return claim
		}
	}
	return nil
}

// RuleTexts returns a permission rule in Claude Code's syntax, or as the host spells it if it has no such form.
func (i *Item) RuleTexts() []string {
	if len(i.Rule.Canonical) == 0 {
		return []string{i.Rule.Text}
	}
	return i.Rule.Canonical
}
