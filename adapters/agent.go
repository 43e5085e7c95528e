package adapters

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var agentCodec = codec{
	render:     (*job).draftAgent,
	validate:   func(h *Host) bool { return h.Agents.Suffix != "" },
	canShare:   (*job).canShareAgent,
	format:     func(h *Host) Format { return h.Agents.Format },
	simplify:   slug, // some hosts take nothing else
	nativeName: (*Host).agentName,
}

func (j *job) draftAgent(d *draft) error {
	r, table := j.Resource, d.Agents
	name := d.agentName(r, j.names[r.ID()])
	if name != r.Name && !d.imported {
		d.loseName()
	}
	if !isPlainAgent(r) {
		// One host's fields can stop another from starting, so that neither form is safe.
		d.linkRefusal = "a folder of agents that is linked to another host's"
	}
	var fields value.Map
	if table.Named {
		fields = append(fields, pick.TextField("name", name))
	}
	fields = append(fields, pick.TextField("description", describe(r)))
	fields = append(withAll(fields, table.Defaults), j.limitTools(d)...)

	source := j.frontmatter(kind.ToolKeys...).Without("name", "description")
	fields, rest := d.accept(fields, source, table.Fields)
	for _, field := range source {
		isListed := slices.ContainsFunc(table.Fields, func(f Field) bool { return f.Name == field.Key })
		isLost := rest.Get(field.Key) != nil
		switch {
		case r.HostFields[d.Name].Get(field.Key) != nil:
		case (isLost || !isListed) && j.isRestriction(field):
			d.widens = append(d.widens, lostField(field.Key))
		case isLost:
			d.loseField(field.Key)
		}
	}
	body := j.body()
	if len(strings.TrimSpace(body)) < table.MinBody {
		body = strings.TrimSpace("You are the agent " + name + ".\n\n" + strings.TrimLeft(body, "\n"))
	}
	err := j.writePage(d, table.Format, name, fields, body)
	d.noteRuns()
	return err
}

// canShareAgent reports whether the draft's host would load another's file, and keep to its limits.
func (j *job) canShareAgent(c *installed, d *draft) bool {
	r := j.Resource
	isRejected := func(f Field) bool {
		_, fits := f.translate(r.Fields.Get(f.Name))
		return !fits && r.Fields.Get(f.Name) != nil
	}
	// Another host's file lacks the tools that only an editor has.
	isOwnTool := func(tool string) bool {
		_, isEditors := kind.EditorTool(tool)
		return isEditors && d.Agents.EditorTools
	}
	return j.isPortable(c, d) && len(r.DisallowedTools) == 0 && !slices.ContainsFunc(r.Tools, isOwnTool) &&
		!slices.ContainsFunc(d.Agents.Checked, isRejected)
}

// agentName returns what a host calls an agent, given its flat name.
func (h *Host) agentName(r *schema.Resource, flat string) string {
	switch {
	case h.Canonical && flat == slug(r.Name) && !strings.Contains(r.Name, "/"):
		return r.Name
	case h.Agents.KebabName && strings.Contains(flat, "_"):
		return slug(strings.ReplaceAll(flat, "_", "-") + "-" + fingerprint(r.Name))
	case len(flat) < h.Agents.MinName || slices.Contains(h.Agents.Reserved, flat):
		return flat + "-" + fingerprint(r.Name)
	}
	return flat
}

// restrictingFields returns the fields that take rights away from an agent. A source may have been written for any
// host, declared or not.
func (r *Registry) restrictingFields() []Field {
	var fields []Field
	for _, host := range r.Hosts() {
		for _, field := range host.Agents.Fields {
			if len(field.Restricts) > 0 {
				fields = append(fields, field)
			}
		}
	}
	return fields
}

// isRestriction reports whether a field takes rights away from an agent, on the host that it was written for.
func (j *job) isRestriction(field value.Field) bool {
	return slices.ContainsFunc(j.restricts(), func(f Field) bool {
		return f.hasKey(field.Key) && f.isRestrictedBy(field.Value)
	})
}

func (f Field) isRestrictedBy(v value.Value) bool {
	if f.Type == Table {
		switch v := v.(type) {
		case value.List:
			return slices.ContainsFunc(v, f.isRestrictedBy)
		case value.Map:
			return slices.ContainsFunc(v, func(inner value.Field) bool {
				return f.isRestrictedBy(value.String(inner.Key)) || f.isRestrictedBy(inner.Value)
			})
		}
	}
	if isOn, ok := kind.Flag(v); ok && f.Type == Flag {
		v = value.Bool(isOn)
	}
	return slices.ContainsFunc(f.Restricts, func(limit value.Value) bool { return value.Equal(limit, v) })
}

// isPlainAgent reports whether an agent has only what every host reads alike: a name, a description and a prompt.
func isPlainAgent(r *schema.Resource) bool {
	return r.Tools == nil && r.DisallowedTools == nil && r.Model == "" && r.HostFields == nil &&
		len(r.Fields.Without("name", "description")) == 0
}
