package readback

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

var agentCodec = codec{
	read:        (*Translator).readAgent,
	equal:       equalPages,
	otherFields: (*Translator).agentFields,
}

func (t *Translator) readAgent(c Copy) (Reading, error) {
	native, err := t.parsePage(c)
	if err != nil {
		return Reading{}, err
	}
	table, name := t.host.Agents, c.Name
	if stated := pick.Text(native.fields.Get("name")); table.Named && stated != "" {
		name = stated
	}
	p := page{t.portable(table.Fields, native.fields), native.body}
	if !t.host.Canonical {
		isDefault := func(f value.Field) bool { return value.Equal(table.Defaults.Get(f.Key), f.Value) }
		chosen := t.portable(table.Fields, slices.DeleteFunc(slices.Clone(native.fields), isDefault))
		p.fields = slices.Concat(value.Map{pick.TextField("name", name)}, chosen, t.tools(native.fields.Get("tools")))
	}
	// Rendering pads a prompt that is shorter than the host demands.
	rest, isPadded := strings.CutPrefix(p.body, "You are the agent "+name+".")
	if isPadded && len(strings.TrimSpace(rest)) < table.MinBody {
		p.body = strings.TrimLeft(rest, "\n")
	}
	r, err := t.asSource(c, p)
	return Reading{Resource: r}, err
}

// agentFields gives tools as lists, so that "Read, Grep" equals [Read, Grep]. A "*" among them is no limit.
func (t *Translator) agentFields(c Copy) value.Map {
	fields := t.pageFields(c)
	if t.host.Agents.ToolStyle != adapters.ToolText {
		return fields
	}
	for _, key := range kind.ToolKeys {
		if tools := fields.Get(key); tools != nil {
			fields = fields.With(key, value.Strings(splitTools(tools)...))
		}
	}
	if slices.Contains(pick.Texts(fields.Get("tools")), "*") {
		return fields.Without("tools")
	}
	return fields
}
