package readback

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// page is a file of fields and a body: an agent, a command or a rule.
type page struct {
	fields value.Map
	body   string
}

// Format returns the host's format for a kind that has a file for each resource.
func Format(host *adapters.Host, kind schema.Kind) adapters.Format {
	switch kind {
	case schema.KindAgent:
		return host.Agents.Format
	case schema.KindCommand:
		return host.Commands.Format
	case schema.KindRule:
		return host.Rules.Format
	}
	return adapters.Format{}
}

func (t *Translator) parsePage(c Copy) (page, error) {
	bodyKey := Format(t.host, c.Kind).BodyKey
	if format, known := backends.For(c.Path); known && bodyKey != "" && path.Ext(c.Path) != ".md" {
		document, err := format.Decode(c.Data)
		body, isText := document.Get(bodyKey).(value.String)
		if err == nil && !isText {
			err = diag.Problem{Message: "has no " + bodyKey, Mend: "add it, or delete the file"}
		}
		return page{document.Without(bodyKey), text.LF(string(body))}, err
	}
	content, err := text.Decode(c.Data)
	if err != nil {
		return page{}, err
	}
	document, err := frontmatter.Parse(content)
	return page{document.Fields, document.Body}, err
}

// readPage spells a page canonically, and reads that as a source.
func (t *Translator) readPage(c Copy) (Reading, error) {
	native, err := t.parsePage(c)
	if err != nil {
		return Reading{}, err
	}
	var reading Reading
	p, read := page{t.portable(c.Kind, native.fields), native.body}, t.reader.Command
	switch c.Kind {
	case schema.KindAgent:
		p, read = t.agent(c.Name, native, p), t.reader.Agent
	case schema.KindRule:
		p.fields, read = t.rule(&reading, native, p.fields.Without(resource.ScopeKeys...)), t.reader.Rule
	default:
		p.body = t.prompt(&reading, native.body)
	}
	source, err := resource.EncodePage(p.fields, p.body)
	if err != nil {
		return Reading{}, err
	}
	if reading.Resource, err = read(c.Name+".md", source); err == nil && c.Kind != schema.KindAgent {
		reading.Resource.Name = c.Name
	}
	return reading, err
}

// portable returns the fields that mean something beyond this host, in their canonical spelling.
func (t *Translator) portable(kind schema.Kind, fields value.Map) value.Map {
	table := Format(t.host, kind).Fields
	if kind == schema.KindCommand && t.host.Commands.AsSkill {
		table = []adapters.Field{{Name: "argument-hint"}}
	}
	var kept value.Map
	for _, field := range fields {
		canonical, isListed := listed(table, field)
		switch {
		case isBlank(field.Value), slices.Contains(t.reader.HostNames, field.Key):
		case t.host.Canonical, field.Key == "description":
			kept = append(kept, field)
		case kind == schema.KindAgent && value.Equal(t.host.Agents.Defaults.Get(field.Key), field.Value):
		case field.Key == "model" && value.Equal(canonical.Value, field.Value): // no other host knows it by that name
		case isListed:
			kept = append(kept, canonical)
		}
	}
	return kept
}

func (t *Translator) agent(name string, native, p page) page {
	table := t.host.Agents
	if stated := pick.Text(native.fields.Get("name")); table.Named && stated != "" {
		name = stated
	}
	if !t.host.Canonical {
		p.fields = slices.Concat(value.Map{pick.TextField("name", name)}, p.fields, t.tools(native.fields.Get("tools")))
	}
	if rest, padded := strings.CutPrefix(p.body, "You are the agent "+name+"."); padded && len(strings.TrimSpace(rest)) < table.MinBody {
		p.body = strings.TrimLeft(rest, "\n")
	}
	return p
}

func (t *Translator) rule(reading *Reading, native page, fields value.Map) value.Map {
	table := t.host.Rules
	var globs []string
	for _, written := range pick.Texts(native.fields.Get(table.GlobKey)) {
		globs = append(globs, frontmatter.SplitList(written)...)
	}
	switch {
	case hasAll(native.fields, table.Always):
	case len(globs) > 0:
		return fields.With("paths", value.Strings(globs...))
	case len(table.Scoped) > 0:
		// Such a host has a third state, in which the model or the user asks for the rule.
		reading.Left = append(reading.Left, "a rule that applies only on request")
	}
	return fields
}
