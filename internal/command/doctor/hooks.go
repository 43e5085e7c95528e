package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// hooks returns each handler that the host will run, and each plugin of a host whose hooks are code.
func (e *exam) hooks() []*sighting {
	var found []*sighting
	for _, from := range e.spots(schema.KindHook) {
		if _, info := from.site.resolve(from.Path); !info.IsDir() {
			found = append(found, e.hooksIn(from, from.Path)...)
			continue
		}
		e.filesIn(schema.KindHook, from, func(s *sighting, page node) {
			if e.Hooks.Plugin == "" {
				found = append(found, e.hooksIn(from, s.file)...)
				return
			}
			s.identity = e.files.at(page.location, page.name).sha256
			found = append(found, s)
		})
	}
	return found
}

func (e *exam) hooksIn(from spot, path string) []*sighting {
	document, location := e.document(from.site, path)
	if only := e.Hooks.OnlyKeys; only != nil && strings.HasSuffix(path, ".json") {
		if others := keysOf(document.Without(only...)); len(others) > 0 {
			e.report(Error, checkRejected, from.site.at(path), "remove "+others[0], "has the key %s, for which %s rejects the whole file", others[0], e.Name)
			return nil
		}
	}
	keys := []value.Path{from.Key}
	if e.Hooks.Named {
		keys = nil
		for _, name := range keysOf(mapAt(document, from.Key)) {
			keys = append(keys, append(slices.Clone(from.Key), name))
		}
	}
	var found []*sighting
	for _, key := range keys {
		base := e.sight(schema.KindHook, "", from, path, location)
		base.Resource = cmp.Or(base.Resource, from.site.owner(location, key, ""))
		for _, field := range mapAt(document, key) {
			if list, isList := field.Value.(value.List); isList && e.firesOn(base, field.Key) {
				found = append(found, e.handlers(*base, append(slices.Clone(key), field.Key), list)...)
			}
		}
	}
	return found
}

func mapAt(document value.Map, key value.Path) value.Map {
	if len(key) == 0 {
		return document
	}
	fields, _ := document.At(key).(value.Map)
	return fields
}

// firesOn reports an event that is another host's, or misspelt. The tables do not list every event that a host has.
func (e *exam) firesOn(s *sighting, event string) bool {
	events := e.Hooks.Events
	if _, isNative := events.Canonical(event); isNative {
		return true
	}
	own, translates := events.Native(event)
	if s.lender != nil {
		return translates
	}
	if !translates {
		var known []string
		for _, pair := range events {
			known = append(known, pair[1])
		}
		if own = text.Closest(event, known); !strings.EqualFold(own, event) {
			return true
		}
	}
	e.report(Error, checkRejected, s.at(), "name the event "+own, "has hooks for %s, which is no event of %s, so they never run", event, e.Name)
	return false
}

// handlers returns the handlers in one event's list. Their commands are never shown, as they may hold secrets.
func (e *exam) handlers(base sighting, key value.Path, list value.List) []*sighting {
	var found []*sighting
	table, event := cmp.Or(base.lender, e.Host).Hooks, key[len(key)-1]
	meaning, _ := table.Events.Canonical(event)
	for i, element := range list {
		group, _ := element.(value.Map)
		s := base
		s.Name, s.event, s.group = strings.TrimSpace(event+" "+textAt(group, "matcher")), event, i
		s.Resource = cmp.Or(s.Resource, s.site.owner(s.location, key, digest.Value(element)))
		owners := map[string]schema.ID{} // by handler, in a group to which the user has added some
		if s.Resource == "" {
			for own, hash := range hookgroup.Own(element, func(hash string) bool { return s.site.owner(s.location, key, hash) != "" }) {
				for _, handler := range hookgroup.Handlers(own) {
					owners[digest.Value(handler)] = s.site.owner(s.location, key, hash)
				}
			}
		}
		handlers, isGroup := group.Get("hooks").(value.List)
		if !isGroup {
			var f faults
			f.add(!table.Flat && !slices.Contains(table.FlatEvents, event), "is not in a group", `wrap it as {"hooks": [ … ]}`)
			if handlers = (value.List{element}); !e.accepts(&s, f) {
				continue
			}
		}
		for j, handler := range handlers {
			fields, _ := handler.(value.Map)
			one := s
			one.index, one.Resource = j, cmp.Or(s.Resource, owners[digest.Value(handler)])
			one.identity = strings.Join([]string{
				cmp.Or(meaning, event), textAt(group, "matcher"), cmp.Or(textAt(fields, "command"), textAt(fields, "bash"), digest.Value(handler)),
			}, "\x00")
			found = append(found, &one)
		}
	}
	return found
}
