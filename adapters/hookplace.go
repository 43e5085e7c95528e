package adapters

import (
	"path"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/adapters/internal/plugin"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// placeGroups gives the draft its wants. The names are for a host that keeps them in an entry, or in a file.
func (j *job) placeGroups(d *draft, name, fileName string, groups []group) error {
	table, location := d.Hooks, d.Locations[schema.KindHook]
	want := state.Want{Claim: state.Claim{Path: d.place.Path}}
	want.Private = j.Scope == schema.ScopeUser && table.Suffix == ""
	for _, g := range groups {
		want.Runs, want.Authored = append(want.Runs, g.runs...), append(want.Authored, g.authored...)
	}
	want.Runs, want.Authored = sets.Unique(want.Runs), sets.Unique(want.Authored)
	switch ownsFile := table.Suffix != "" && len(d.place.Key) <= len(location.Key); {
	case ownsFile:
		return j.hookFile(d, want, fileName, groups)
	case table.Named:
		want.Form, want.Key, want.Value = state.FormEntry, under(location.Key, name), table.byEvent(groups)
		if d.imported && len(d.place.Key) >= len(want.Key) {
			want.Key = d.place.Key[:len(want.Key)]
		}
		d.wants = []state.Want{want}
		return nil
	}
	want.Form, want.Positional = state.FormElement, table.Positional
	for _, g := range groups {
		list := j.listFor(d, g.event, len(groups) == 1)
		want.Path, want.Key, want.Runs, want.Authored = list.Path, list.Key, g.runs, g.authored
		elements := table.elements(g, name)
		if key := d.unknownHandlerKey(elements); key != "" {
			d.refuse(LossField, "field "+key+", for which it would drop every hook")
		}
		for _, want.Value = range elements {
			d.wants = append(d.wants, want)
		}
	}
	for _, field := range table.Top {
		if !d.imported {
			claim := hostClaim(d.target, state.FormEntry, Place{d.place.Path, value.Path{field.Key}})
			d.wants = slices.Insert(d.wants, 0, state.Want{Claim: claim, Value: field.Value})
		}
	}
	return nil
}

// listFor returns the list in a shared file for one of the host's events. An imported hook that has no other event
// keeps the spelling of its list.
func (j *job) listFor(d *draft, event string, isOnlyEvent bool) Place {
	key := d.place.Key
	switch {
	case d.Hooks.EventKey != "", d.imported && len(key) > 0 && isOnlyEvent:
		return d.place
	case d.imported && len(key) > 0:
		return Place{d.place.Path, under(key[:len(key)-1], event)}
	case d.imported:
		key = d.Locations[schema.KindHook].Key
	}
	for _, other := range d.places(d.Hooks.OverriddenBy, schema.KindHook, j.Scope, j.Root) {
		if list := under(other.Key, event); j.view.document(other.Path).At(list) != nil {
			return Place{other.Path, list}
		}
	}
	return Place{d.place.Path, under(key, event)}
}

// hookFile makes the draft a file of its own: a plugin, or a document.
func (j *job) hookFile(d *draft, want state.Want, name string, groups []group) (err error) {
	table := d.Hooks
	want.Form = state.FormFile
	if !d.imported {
		want.Path += "/" + name + table.Suffix
	}
	if table.Plugin != "" {
		want.File.Data = plugin.Source(j.pluginConfig(table, want.Path, groups), table.Plugin, table.BridgedPlugin)
	} else {
		var content value.Value = table.byEvent(groups)
		if table.EventKey != "" {
			content = table.inOneList(groups, name)
		}
		for _, key := range slices.Backward(d.Locations[schema.KindHook].Key) {
			content = value.Map{{Key: key, Value: content}}
		}
		want.File.Data, err = j.encode(d, want.Path, withAll(table.Top, pick.Map(content)))
	}
	d.wants = []state.Want{want}
	return err
}

func (j *job) pluginConfig(table Hooks, file string, groups []group) value.Map {
	var hooks, tools value.List
	for _, g := range groups {
		trigger := value.Map{pick.TextField("event", g.event), pick.TextField("matcher", g.matcher)}
		for _, handler := range g.handlers {
			hooks = append(hooks, withAll(trigger, handler))
		}
	}
	for _, pair := range table.Tools {
		tools = append(tools, value.Strings(pair[:]...))
	}
	var project value.Value = value.Null{}
	if j.Scope != schema.ScopeUser {
		project = value.String(relative(path.Dir(j.view.real(file)), ""))
	}
	return value.Map{{Key: "hooks", Value: hooks}, {Key: "tools", Value: tools}, {Key: "project", Value: project}}
}

// elements returns what a group adds to its event's list. The label is for a host whose handlers have one.
func (h Hooks) elements(g group, label string) value.List {
	var matcher value.Map
	if g.matcher != "" {
		matcher = value.Map{pick.TextField("matcher", g.matcher)}
	}
	var list value.List
	isFlat := h.Flat || h.EventKey != "" || slices.Contains(h.FlatEvents, g.event)
	for i, handler := range g.handlers {
		if isFlat {
			handler = withAll(handler, matcher)
		}
		if h.EventKey != "" {
			handler = h.pack(numbered(label, i), g.event, handler)
		}
		list = append(list, handler)
	}
	if isFlat {
		return list
	}
	return value.List{matcher.With("hooks", list)}
}

func (h Hooks) byEvent(groups []group) value.Map {
	var events value.Map
	for _, g := range groups {
		list, _ := events.Get(g.event).(value.List)
		events = events.With(g.event, append(list, h.elements(g, "")...))
	}
	return events
}

func (h Hooks) inOneList(groups []group, name string) value.List {
	var list value.List
	for i, g := range groups {
		list = append(list, h.elements(g, numbered(name+"-"+g.event, i))...)
	}
	return list
}

// numbered tells the labels of several handlers apart.
func numbered(label string, index int) string {
	if index == 0 {
		return label
	}
	return label + "-" + strconv.Itoa(index+1)
}
