package inventory

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Unmanaged is something that a declared host loads and dotpack does not own.
type Unmanaged struct {
	ID    schema.ID   `json:"id"`
	Kind  schema.Kind `json:"kind"`
	Path  string      `json:"path"`
	Key   value.Path  `json:"key"`
	Hosts []string    `json:"hosts"`
	Launch
}

// finder looks in every place that the hosts' tables say they read.
type finder struct {
	w     *workspace.Workspace
	view  *workspace.View
	host  *adapters.Host
	owned map[string]bool // by ownerKey
	found []Unmanaged
	index map[string]int
}

func ownerKey(path string, key value.Path, hash string) string {
	return strings.Join(slices.Concat([]string{path, hash}, key), "\x00")
}

func (s *Survey) unmanaged() []Unmanaged {
	ledger := s.Outcome.Resolved.Ledger
	f := finder{w: s.w, view: s.view, owned: map[string]bool{}, index: map[string]int{}}
	blocks := map[string]bool{}
	for _, claim := range ledger.Claims() {
		switch file := f.view.Real(claim.Path); {
		case s.Outcome.Resolved.IsUnmanaged(claim):
		case claim.Form == state.FormElement:
			f.owned[ownerKey(file, claim.Key, claim.Hash)] = true
		case claim.Form != state.FormSection:
			f.owned[ownerKey(file, claim.Key, "")] = true
		case !blocks[file]: // a file with a block is ours if it holds nothing else
			blocks[file], f.owned[ownerKey(file, nil, "")] = true, !f.view.Exists(file)
		}
	}
	for id, forms := range s.resources {
		for _, r := range forms {
			if name, ok := s.w.Root.Rel(r.Source.File); ok && !s.isGivenUp(id) {
				f.owned[ownerKey(name, nil, "")] = true // a host may read a source where it lies
			}
		}
	}
	for _, name := range s.hosts() {
		f.host, _ = s.w.Registry.Host(name)
		f.search()
	}
	slices.SortStableFunc(f.found, func(a, b Unmanaged) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Path, b.Path)) })
	return orEmpty(f.found)
}

func (f *finder) search() {
	h := f.host
	for _, file := range h.AlwaysOn(f.w.Scope, f.w.Root, f.view, f.view.IsPresent) {
		if f.view.Exists(file) {
			f.add(schema.KindMemory, path.Base(file), adapters.Place{Path: file}, "", Launch{})
		}
	}
	suffixes := map[schema.Kind]string{schema.KindAgent: h.Agents.Suffix, schema.KindRule: h.Rules.Suffix, schema.KindCommand: h.Commands.Suffix}
	for _, kind := range schema.Kinds() {
		for _, place := range h.Reads(kind, f.w.Scope, f.w.Root) {
			switch {
			case kind == schema.KindSkill:
				f.skills(place.Path, map[string]bool{})
			case kind == schema.KindServer:
				f.servers(place)
			case kind == schema.KindHook && (h.Hooks.Suffix != "" || h.Hooks.Plugin != "") && f.entries(place.Path, nil) != nil:
				f.files(kind, place.Path, "", "", map[string]bool{})
			case kind == schema.KindHook:
				f.hooks(place, f.view.Document(place.Path).At(place.Key))
			case suffixes[kind] != "":
				f.files(kind, place.Path, "", suffixes[kind], map[string]bool{})
			}
		}
	}
}

func (f *finder) add(kind schema.Kind, name string, place adapters.Place, hash string, launch Launch) {
	file := f.view.Real(place.Path)
	key := ownerKey(file, place.Key, hash)
	if f.owned[key] {
		return
	}
	if _, known := f.index[key]; !known {
		f.index[key], launch.Args = len(f.found), orEmpty(launch.Args)
		f.found = append(f.found, Unmanaged{ID: schema.NewID(kind, name), Kind: kind, Path: file, Key: orEmpty(place.Key), Launch: launch})
	}
	found := &f.found[f.index[key]]
	found.Hosts = union(found.Hosts, []string{f.host.Name})
}

// entries lists a folder, and is nil for anything else. One already in visited counts as empty, which ends a loop of links.
func (f *finder) entries(dir string, visited map[string]bool) []string {
	location, info, _ := disk.Resolve(f.w.FS, f.w.Root.Abs(dir))
	if info == nil || !info.IsDir() {
		return nil
	}
	names := []string{}
	if visited[location] {
		return names
	} else if visited != nil {
		visited[location] = true
	}
	entries, _ := f.w.FS.ReadDir(location) // a host cannot list it either
	for _, entry := range entries {
		if name := entry.Name(); name != ".git" && name != "node_modules" {
			names = append(names, name)
		}
	}
	return names
}

func (f *finder) skills(dir string, visited map[string]bool) {
	names := f.entries(dir, visited)
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, "SKILL.md") }); i >= 0 {
		f.add(schema.KindSkill, path.Base(dir), adapters.Place{Path: path.Join(dir, names[i])}, "", Launch{})
		return
	}
	for _, name := range names {
		f.skills(path.Join(dir, name), visited)
	}
}

// files finds the files below a folder that have a suffix, or all that are not hidden if that is empty.
func (f *finder) files(kind schema.Kind, dir, below, suffix string, visited map[string]bool) {
	for _, name := range f.entries(path.Join(dir, below), visited) {
		inner := path.Join(below, name)
		if file := path.Join(dir, inner); f.entries(file, nil) != nil {
			f.files(kind, dir, inner, suffix, visited)
		} else if strings.HasSuffix(name, suffix) && name[0] != '.' {
			f.add(kind, strings.TrimSuffix(inner, cmp.Or(suffix, path.Ext(name))), adapters.Place{Path: file}, "", Launch{})
		}
	}
}

func (f *finder) servers(place adapters.Place) {
	servers, _ := f.view.Document(place.Path).At(place.Key).(value.Map)
	for _, server := range servers {
		if entry, ok := server.Value.(value.Map); ok {
			f.add(schema.KindServer, server.Key, inside(place, server.Key), "", launchIn(f.host, entry))
		}
	}
}

// hooks finds each element of an event's list, however deep the host keeps those.
func (f *finder) hooks(place adapters.Place, v value.Value) {
	if f.owned[ownerKey(f.view.Real(place.Path), place.Key, "")] {
		return
	}
	switch v := v.(type) {
	case value.Map:
		for _, field := range v {
			f.hooks(inside(place, field.Key), field.Value)
		}
	case value.List:
		isOurs := func(hash string) bool { return f.owned[ownerKey(f.view.Real(place.Path), place.Key, hash)] }
		for i, element := range v {
			if !isOurs(digest.Value(element)) {
				element = hookgroup.Foreign(element, isOurs)
			}
			if _, isHandler := element.(value.Map); isHandler {
				name := fmt.Sprintf("%s-%d", place.Key[len(place.Key)-1], i+1)
				f.add(schema.KindHook, name, place, digest.Value(element), Launch{Command: audit.MaskText(strings.Join(commandsIn(element), "; "))})
			}
		}
	}
}

func inside(place adapters.Place, key string) adapters.Place {
	return adapters.Place{Path: place.Path, Key: append(slices.Clone(place.Key), key)}
}

func commandsIn(v value.Value) []string {
	var commands []string
	switch v := v.(type) {
	case value.Map:
		commands = slices.Concat(texts(v.Get("command")), commandsIn(v.Get("hooks")))
	case value.List:
		for _, item := range v {
			commands = append(commands, commandsIn(item)...)
		}
	}
	return commands
}
