package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Stop is what keeps a host from acting on a desired claim that is in place.
type Stop struct {
	Want       *state.Want
	At         diag.Position
	Cause, Fix string
}

// kindOf returns the kind as which a host loads a desired claim. One that only calls the bridge is a hook.
func kindOf(want *state.Want) schema.Kind {
	if want.Resource.Kind() == schema.KindHost && want.Runs != nil {
		return schema.KindHook
	}
	return want.Resource.Kind()
}

// SwitchesOff reports whether one part of a host's settings keeps it from acting on a desired claim.
func SwitchesOff(host *adapters.Host, setting, want *state.Want) bool {
	k := kindOf(want)
	if off := host.Locations[k].Off; off != nil {
		v := setting.Value
		if setting.Form == state.FormElement {
			v = value.List{v}
		}
		name := want.Resource.Name()
		if want.Form == state.FormEntry {
			name = want.Key[len(want.Key)-1]
		}
		if isOff(off, pick.WithAt(nil, setting.Key, v), name) {
			return true
		}
	}
	if k != schema.KindHook {
		return false
	}
	effect, text := host.Settings.Effect(setting.Key, setting.Value), pick.Text(setting.Value)
	if effect.Change != adapters.GuardsOff {
		return effect.Change == adapters.HooksOff || excludesPlugin(host, setting.Key, text, want.Path)
	}
	if at := slices.Index(effect.Key, "*"); at >= 0 { // it names the plugin that holds the hook
		return slices.Contains(strings.Split(path.Dir(want.Path), "/"), setting.Key[at])
	}
	isNamed := func(handler value.Value) bool { return pick.Text(pick.Map(handler).Get("name")) == text }
	return text != "" && (slices.Contains(hookgroup.Commands(want.Value), text) ||
		slices.ContainsFunc(hookgroup.Handlers(want.Value), isNamed))
}

// Stops returns what keeps a host from acting on some of its desired claims, in the files of the first root.
func Stops(files *Files, host *adapters.Host, wants []*state.Want) []Stop {
	s := scanner{files, host}
	var kinds []schema.Kind
	for _, want := range wants {
		if k := kindOf(want); !slices.Contains(kinds, k) {
			kinds = append(kinds, k)
		}
	}
	stops := s.switches(kinds, wants)
	for _, k := range kinds {
		if shape := kind.Of(k).Shape; shape == kind.Entries || shape == kind.Elements {
			for _, listing := range Kind(files, host, k) {
				stops = append(stops, refusals(host, listing, wants)...)
			}
		}
	}
	return stops
}

func (s scanner) switches(kinds []schema.Kind, wants []*state.Want) []Stop {
	root := s.roots[0]
	var names []string
	for _, place := range Places(s.registry, s.host, schema.KindSetting, root) {
		names = append(names, place.Path)
	}
	for _, k := range kinds {
		if off := s.host.Locations[k].Off; off != nil && !root.User {
			names = append(names, off.Files...)
		}
	}
	var stops []Stop
	for _, name := range sets.Union(names) {
		document, location, _ := s.document(root, name)
		for _, setting := range s.host.Settings.Split(document) {
			for _, want := range wants {
				if SwitchesOff(s.host, &setting, want) {
					key := setting.Key.String()
					at := diag.Position{File: name, Line: LineOf(s.read(location, name).data, setting.Key[len(setting.Key)-1])}
					stops = append(stops, Stop{want, at, key + " switches it off on " + s.host.Name, "take it out of " + name})
				}
			}
		}
	}
	return stops
}

// LineOf returns the first line of a file that has a text, or zero.
func LineOf(data []byte, text string) int {
	before, _, isFound := bytes.Cut(data, []byte(text))
	if !isFound {
		return 0
	}
	return bytes.Count(before, []byte("\n")) + 1
}

// refusals returns the faults for which a host passes over the wants in a listing, however right they are themselves.
func refusals(host *adapters.Host, listing *Listing, wants []*state.Want) []Stop {
	var stops []Stop
	for _, item := range listing.Items {
		at := slices.IndexFunc(item.Refused, func(f Fault) bool {
			return !f.Doubtful && f.Code != OtherEvent && (f.Code != Invalid || item.Groups != nil)
		})
		if at < 0 {
			continue
		}
		fault := item.Refused[at]
		for _, want := range wants {
			if item.is(want) {
				cause := host.Name + " passes over it: it " + fault.Cause
				if fault.Code != Invalid && fault.Code != UnknownType {
					cause = host.Name + " passes over it: its file " + fault.Cause
				}
				stops = append(stops, Stop{want, diag.Position{File: item.Path}, cause, fault.Fix})
			}
		}
	}
	return stops
}

// is reports whether the item is, or lies in, what a desired claim owns.
func (i *Item) is(want *state.Want) bool {
	if i.Path != want.Path || want.Form != state.FormFile && !slices.Equal(i.Key, want.Key) {
		return false
	}
	return want.Form != state.FormElement || value.Equal(i.Value, want.Value) || hookgroup.SameMatcher(i.Value, want.Value)
}
