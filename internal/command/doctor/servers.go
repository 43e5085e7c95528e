package doctor

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// servers returns the MCP servers that the host will start, and reports what they lack on this machine.
func (e *exam) servers(found []*loaded) []*loaded {
	if e.Checks.Reading[schema.KindServer].Merges {
		found = e.merged(found)
	}
	found = slices.DeleteFunc(e.distinct(schema.KindServer, switchedOn(found)), func(l *loaded) bool {
		return scan.SwitchesItselfOff(e.In(l.Scope), l.entry)
	})
	for _, l := range found {
		e.findCommand(l)
		e.findUnset(l)
		e.findForeign(l)
	}
	return found
}

// merged returns one server for each name, and reports those that merging breaks or changes.
func (e *exam) merged(found []*loaded) []*loaded {
	var servers []*loaded
	for _, group := range copies(found) {
		entries := make([]*scan.Item, len(group))
		for i, l := range group {
			entries[i] = l.found
		}
		merged := scan.Merge(e.Host, entries)
		server := *group[slices.Index(entries, merged.Main)]
		server.entry = merged.Entry
		switch {
		case merged.NoTransport:
			// At home, the entry may only adjust a server that some project defines.
			if !scan.SwitchesItselfOff(e.Host, server.entry) && !e.w.Root.User {
				e.report(Error, checkRejected, server.at(), "add one, or remove the entry",
					"mcp-server %s has no command or address that %s knows", server.Name, e.Name)
			}
			continue
		case merged.Transports != nil:
			e.report(Error, checkRejected, server.at(), "give it one transport, or rename one of its entries",
				"mcp-server %s has both %s once %s has merged %s, so it does not start",
				server.Name, strings.Join(merged.Transports, " and "), e.Name, e.placesOf(group))
			continue
		case merged.Overridden:
			e.report(Warning, checkTwice, server.at(), "rename or remove one of its entries",
				"%s merges mcp-server %s key by key from %s", e.Name, server.Name, e.placesOf(group))
		}
		servers = append(servers, &server)
	}
	return servers
}

func (e *exam) findCommand(l *loaded) {
	stdio := e.In(l.Scope).Servers.Stdio
	if stdio == nil {
		return
	}
	words := pick.Texts(l.entry.Get(stdio.Command))
	// A variable's value is never read, and a server's own PATH may hold any program.
	if len(words) == 0 || strings.ContainsAny(words[0], "${") || pick.Map(l.entry.Get(stdio.Env)).Get("PATH") != nil {
		return
	}
	command, dirs, where := words[0], filepath.SplitList(e.w.Getenv("PATH")), "is not on PATH"
	if strings.ContainsAny(command, "/"+string(filepath.Separator)) {
		if !filepath.IsAbs(command) && (e.w.Root.User || l.entry.Get("cwd") != nil) {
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
	e.report(Error, checkCommand, l.at(), fix, "mcp-server %s runs %s, which %s", l.Name, command, where)
}
