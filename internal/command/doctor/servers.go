package doctor

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// servers returns the MCP servers that the host will start.
func (e *exam) servers() []*sighting {
	var found []*sighting
	for _, from := range e.spots(schema.KindServer) {
		found = append(found, e.serversIn(from)...)
	}
	if e.Checks.Reading[schema.KindServer].Merges {
		found = e.merged(found)
	}
	found = slices.DeleteFunc(e.distinct(schema.KindServer, e.switchedOn(schema.KindServer, found)), e.isOff)
	own := e.ownReference()
	for _, s := range found {
		e.findCommand(s)
		e.findUnset(s, own)
		e.findForeign(s, own)
	}
	return found
}

func (e *exam) serversIn(from spot) []*sighting {
	document, location := e.document(from.site, from.Path)
	if usual := canonical(e.w.Registry).Locations[schema.KindServer].Key; len(usual) > 0 && !slices.Equal(usual, from.Key) && document.At(usual) != nil {
		e.report(Warning, checkIgnored, from.site.at(from.Path), "declare them in dotpack.cue, which writes them under "+from.Key.String(),
			"has servers under %s, which %s ignores", usual, e.Name)
	}
	var found []*sighting
	entries, _ := document.At(from.Key).(value.Map)
	for _, entry := range entries {
		s := e.sight(schema.KindServer, entry.Key, from, from.Path, location)
		s.Resource = from.site.owner(location, append(slices.Clone(from.Key), entry.Key), "")
		s.entry, _ = entry.Value.(value.Map)
		if s.content = digest.Value(entry.Value); e.accepts(s, e.serverFaults(s)) {
			e.ignored(s, s.entry)
			found = append(found, s)
		}
	}
	return found
}

// shapesOf returns the host's shapes whose command or address an entry has.
func (e *exam) shapesOf(entry value.Map) []*adapters.Shape {
	return slices.DeleteFunc([]*adapters.Shape{e.Servers.Stdio, e.Servers.HTTP, e.Servers.SSE}, func(shape *adapters.Shape) bool {
		return shape == nil || entry.Get(cmp.Or(shape.Command, shape.URL)) == nil
	})
}

func (e *exam) serverFaults(s *sighting) (f faults) {
	reading, shapes := e.Checks.Reading[schema.KindServer], e.shapesOf(s.entry)
	f.add(len(shapes) == 0 && !reading.Merges, "has no command or address that the host knows", "add one, in the host's own spelling")
	if reading.NeedsFixed && len(shapes) > 0 {
		for _, field := range shapes[0].Fixed {
			f.add(s.entry.Get(field.Key) == nil, "has no "+field.Key, "set "+field.Key+" to "+string(value.JSON(field.Value)))
		}
	}
	f.addFields(reading, s.entry)
	if refused := e.Servers.NamePattern; refused != "" {
		matches, _ := regexp.MatchString(refused, s.Name) // the registry has checked the pattern
		f.add(matches, "has a character in its name that the host refuses", "rename it")
	}
	return f
}

// merged joins the entries of each name, as the host does.
func (e *exam) merged(found []*sighting) []*sighting {
	var servers []*sighting
	for _, group := range copies(found) {
		slices.SortStableFunc(group, func(a, b *sighting) int { return cmp.Compare(a.Scope, b.Scope) }) // the project's wins
		whole := slices.DeleteFunc(slices.Clone(group), func(s *sighting) bool { return len(e.shapesOf(s.entry)) == 0 })
		server := *group[0]
		if len(whole) > 0 {
			server = *whole[0]
		}
		server.entry = nil
		for _, s := range slices.Backward(group) {
			for _, field := range s.entry {
				server.entry = server.entry.With(field.Key, field.Value)
			}
		}
		switch shapes := e.shapesOf(server.entry); {
		case len(shapes) == 0:
			if !e.isOff(&server) && !e.w.Root.User {
				e.report(Error, checkRejected, server.at(), "add one, or remove the entry", "mcp-server %s has no command or address that %s knows", server.Name, e.Name)
			}
			continue
		case len(shapes) > 1 && shapes[0] == e.Servers.Stdio && len(shapes[0].Fixed) == 0:
			e.report(Error, checkRejected, server.at(), "give it one transport, or rename one of its entries",
				"mcp-server %s has both %s and %s once %s has merged %s, so it does not start", server.Name, shapes[0].Command, shapes[1].URL, e.Name, e.placesOf(group))
			continue
		case slices.ContainsFunc(whole, func(s *sighting) bool { return s.content != server.content }):
			e.report(Warning, checkTwice, server.at(), "rename or remove one of its entries", "%s merges mcp-server %s key by key from %s", e.Name, server.Name, e.placesOf(group))
		}
		servers = append(servers, &server)
	}
	return servers
}

// isOff reports whether an entry has a switch that the host knows, set to off.
func (e *exam) isOff(s *sighting) bool {
	keys := nativeKeys(e.Servers.Fields)
	return slices.Contains(keys, "enabled") && s.entry.Get("enabled") == value.Bool(false) ||
		slices.Contains(keys, "disabled") && s.entry.Get("disabled") == value.Bool(true)
}

func (e *exam) findCommand(s *sighting) {
	if e.Servers.Stdio == nil {
		return
	}
	words := textsIn(s.entry.Get(e.Servers.Stdio.Command))
	// What a variable stands for is never read, and a server's own PATH may hold any.
	env, _ := s.entry.Get(e.Servers.Stdio.Env).(value.Map)
	if len(words) == 0 || strings.ContainsAny(words[0], "${") || env.Get("PATH") != nil {
		return
	}
	command, dirs, where := words[0], filepath.SplitList(e.w.Getenv("PATH")), "is not on PATH"
	if strings.ContainsAny(command, "/"+string(filepath.Separator)) {
		if !filepath.IsAbs(command) && (e.w.Root.User || s.entry.Get("cwd") != nil) {
			return // it depends on where the server starts
		}
		dirs, where = []string{e.w.Root.Dir}, "is not an executable file"
	}
	if lookPath(command, dirs) != "" {
		return
	}
	fix := "install it, or correct the command"
	if program, _, hasMore := strings.Cut(command, " "); hasMore { // the rest may hold a secret
		command, fix = program+" …", fix+"; arguments go in a list of their own"
	}
	e.report(Error, checkCommand, s.at(), fix, "mcp-server %s runs %s, which %s", s.Name, command, where)
}
