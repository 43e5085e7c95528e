package doctor

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The name of a variable. One with small letters is taken for a placeholder of the host's own.
const variableName = `([A-Z_][A-Z0-9_]*)`

// anyReference matches the usual ways to name a variable.
var anyReference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:\$\{|\{env:)` + variableName + `(?::-[^}]*)?\}`)
})

// ownReference matches the references that the host fills in, with their name and default. It is nil if there are none.
func (e *exam) ownReference() *regexp.Regexp {
	around := e.Servers.Reference
	if around[0] == "" {
		return nil
	}
	expression := regexp.QuoteMeta(around[0]) + variableName + `(:-[^}]*)?` + regexp.QuoteMeta(around[1])
	if e.Servers.Unbraced { // only as a whole value, since a script may have variables of its own
		expression += `|^(?:Bearer )?\$` + variableName + `$`
	}
	return regexp.MustCompile(expression)
}

// isSetByHost reports whether a variable is one that hosts set for what they start.
func isSetByHost(name string) bool { return strings.HasSuffix(name, "_PROJECT_DIR") }

// findUnset reports the variables that a server needs and that are not set. It keeps nothing of a value.
func (e *exam) findUnset(s *sighting, own *regexp.Regexp) {
	table := e.Servers
	names := slices.Concat(textsIn(s.entry.Get(table.ForwardKey)), textsIn(s.entry.Get(table.BearerKey)), textsIn(s.entry.Get(table.HeaderVarsKey)))
	// People put the secret itself where its name belongs.
	names = slices.DeleteFunc(names, func(name string) bool {
		return name == "" || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != ""
	})
	for _, content := range textsIn(s.entry) {
		if own == nil {
			break
		}
		for _, groups := range own.FindAllStringSubmatch(content, -1) {
			if groups[2] == "" || !table.Defaults {
				names = append(names, groups[1]+strings.Join(groups[3:], ""))
			}
		}
	}
	for _, name := range names {
		if !isSetByHost(name) && e.w.Getenv(name) == "" {
			e.report(Error, checkVariable, s.at(), "export "+name+" where "+e.Name+" starts", "mcp-server %s needs %s, which is not set", s.Name, name)
		}
	}
}

// findForeign reports references in another host's spelling. Arguments are spared: they may be a script, whose shell fills them in.
func (e *exam) findForeign(s *sighting, own *regexp.Regexp) {
	entry := s.entry
	if stdio := e.Servers.Stdio; stdio != nil {
		entry = entry.Without(stdio.Command, stdio.Args)
	}
	for _, content := range textsIn(entry) {
		if own != nil {
			content = own.ReplaceAllString(content, "")
		}
		// What a host accepts beyond its own spelling is known only where it was run.
		if groups := anyReference().FindStringSubmatch(content); groups != nil && (e.Proven != "" || own == nil) {
			e.report(Error, checkVariable, s.at(), "declare the server in dotpack.cue, which writes the host's own form",
				"mcp-server %s refers to %s in a way that %s passes on as it stands", s.Name, groups[1], e.Name)
		}
	}
}
