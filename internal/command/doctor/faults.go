package doctor

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// faults are the reasons for which a host refuses one thing. They name keys, and never a value.
type faults struct{ causes, fixes []string }

func (f *faults) add(holds bool, cause, fix string) {
	if holds {
		f.causes, f.fixes = append(f.causes, cause), append(f.fixes, fix)
	}
}

// accepts reports the faults of a thing, and whether it has none.
func (e *exam) accepts(s *sighting, f faults) bool {
	if len(f.causes) == 0 {
		return true
	}
	severity, result := Error, "drops it"
	if e.Checks.Reading[s.Kind].Fatal {
		result = "does not start"
	} else if s.lender != nil { // it was put there for another host
		severity = Warning
	}
	fix := strings.Join(f.fixes, "; ")
	if s.Resource != "" {
		fix += "; dotpack manages it, so see `dotpack why " + text.ShellWord(string(s.Resource)) + "`"
	}
	e.report(severity, checkRejected, s.at(), fix, "%s %s %s, so %s %s", s.Kind, s.Name, strings.Join(f.causes, " and "), e.Name, result)
	e.findings[len(e.findings)-1].Resource = string(s.Resource)
	return false
}

func (f *faults) addUnreadable(err error) {
	problem := diag.All(err)[0]
	cause := problem.Message
	if problem.Line > 0 {
		cause = fmt.Sprintf("line %d: %s", problem.Line, cause)
	}
	f.add(true, "cannot be read ("+cause+")", cmp.Or(problem.Mend, "fix the file"))
}

func (e *exam) skillFaults(page node, file *file) (f faults) {
	demands, reading := e.Skills, e.Checks.Reading[schema.KindSkill]
	folder, name, description := path.Dir(page.name), textAt(file.fields, "name"), strings.TrimSpace(textAt(file.fields, "description"))
	f.add(path.Base(page.name) != skillFile, "has no file named exactly "+skillFile, "rename the file")
	f.add(strings.Contains(folder, "/") && !reading.Deep, "lies in a subfolder", "move its folder up")
	f.add(page.isLink && reading.NoLinks, "has a link for its "+skillFile, "link the folder instead")
	if file.err != nil {
		if demands.NeedsName || demands.NeedsDescription || demands.StrictYAML {
			f.addUnreadable(file.err)
		}
		return f
	}
	f.add(demands.NoBOM && file.hasBOM, "starts with a byte order mark", "save it as UTF-8 without one")
	f.add(demands.NeedsDescription && !file.atStart, "has text above its frontmatter", "start the file with the frontmatter")
	f.add(demands.StrictYAML && file.atStart && !file.strict, "has frontmatter that is not valid YAML", "quote the values that hold a colon")
	f.add(demands.NeedsName && file.fields.Get("name") == nil, "has no name", "add `name: "+path.Base(folder)+"`")
	f.add(demands.NameIsFolder && name != "" && name != path.Base(folder), "is not named as its folder is", "set `name: "+path.Base(folder)+"`")
	f.add(demands.NeedsDescription && description == "", "has no description", "add a description")
	f.add(demands.MaxDescription > 0 && utf8.RuneCountInString(description) > demands.MaxDescription,
		fmt.Sprintf("has a description of more than %d characters", demands.MaxDescription), "shorten the description")
	return f
}

func (e *exam) pageFaults(s *sighting, page node, file *file) (f faults) {
	reading, format := e.Checks.Reading[s.Kind], formatOf(e.Host, s.Kind)
	f.add(page.isLink && reading.NoLinks, "is a link", "put a copy in its place")
	if file.err != nil {
		// Where a host asks nothing of the frontmatter, the text still loads.
		if file.data != nil || len(reading.Needs)+len(reading.Fields) > 0 {
			f.addUnreadable(file.err)
		}
		return f
	}
	f.addFields(reading, file.fields)
	if reading.Only != nil {
		unknown := keysOf(file.fields.Without(slices.Concat(reading.Only, []string{"name", "description", format.BodyKey}, nativeKeys(format.Fields))...))
		f.add(len(unknown) > 0, "has the unknown key "+strings.Join(unknown, ", "), "remove "+strings.Join(unknown, ", "))
	}
	if agents := e.Agents; s.Kind == schema.KindAgent {
		f.add(len(s.Name) < agents.MinName || slices.Contains(agents.Reserved, s.Name), "has a name that is too short or reserved", "rename it")
		f.add(file.data == nil && file.bodyLength < agents.MinBody && agents.MinBody > 1,
			fmt.Sprintf("has a prompt of fewer than %d characters", agents.MinBody), "write a longer prompt")
	}
	return f
}

func (f *faults) addFields(reading adapters.Reading, fields value.Map) {
	for _, key := range reading.Needs {
		f.add(fields.Get(key) == nil, "has no "+key, "add "+key)
	}
	for _, field := range reading.Fields {
		v := fields.Get(field.Name)
		f.add(v != nil && !field.Fits(v), "has another host's form of "+field.Name, "make "+field.Name+" "+expected(field))
	}
}

// expected words what a field takes.
func expected(field adapters.Field) string {
	var words []string
	for _, pair := range field.Values {
		words = append(words, pair[1])
	}
	switch {
	case field.Type == adapters.Table:
		return "a map, or remove it"
	case field.Type == adapters.List && field.Pattern != "":
		return "a list of the host's own names"
	case field.Type == adapters.List:
		return "a list"
	case field.Pattern != "":
		return "match " + field.Pattern
	}
	return "one of " + strings.Join(words, ", ")
}

func nativeKeys(fields []adapters.Field) []string {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = cmp.Or(field.Native, field.Name)
	}
	return keys
}

func keysOf(fields value.Map) []string {
	keys := make([]string, len(fields))
	for i, field := range fields {
		keys[i] = field.Key
	}
	return keys
}

// ignored reports the keys that mean something to other hosts, and nothing to this one.
func (e *exam) ignored(s *sighting, fields value.Map) {
	for _, key := range e.Checks.Reading[s.Kind].Ignores {
		v := fields.Get(key)
		isDefault := key == "enabled" && v == value.Bool(true) || key == "disabled" && v == value.Bool(false)
		if v != nil && !isDefault && s.lender == nil {
			e.report(Warning, checkIgnored, s.at(), "remove it, or use the host's own spelling", "%s %s has the key %s, which %s ignores", s.Kind, s.Name, key, e.Name)
		}
	}
}

// passedOver reports files that lie in a host's folder, and that it never opens.
func (e *exam) passedOver(from spot, names []string, reads, fix string) {
	if len(names) > 0 {
		e.report(Warning, checkIgnored, from.site.at(from.Path), fix, "%s reads %s here, so it misses %s", e.Name, reads, text.Some(names, named))
	}
}
