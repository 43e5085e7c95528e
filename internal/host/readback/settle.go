package readback

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// settle renders the resource back, and keeps for this host each field that did not return.
func (t *Translator) settle(reading *Reading, c Copy) error {
	if c.Kind == schema.KindSkill {
		return nil
	}
	out, err := t.render(reading.Resource, c)
	if err != nil {
		return err
	}
	for _, loss := range out.Losses {
		if loss.Omitted || c.Kind == schema.KindHook {
			reading.Left = appendNew(reading.Left, loss.What)
		}
	}
	if len(out.Wants) == 0 || c.Kind == schema.KindHook {
		return nil
	}
	own, added := t.differences(c, CopyOf(out.Wants[0]))
	reading.Resource = t.withOwn(reading.Resource, own)
	for _, field := range added {
		reading.Notes = append(reading.Notes, "an edit of its source also sets "+field.Key+" to "+string(value.JSON(field.Value)))
	}
	return nil
}

// Join returns r with the fields for this host that make it stand for a copy too.
// It fails if the two differ in more than such fields. Skills are not its matter: they are equal or not by their files.
func (t *Translator) Join(r *schema.Resource, c Copy) (*schema.Resource, bool) {
	found, err := t.Read(c)
	if err != nil || found.Left != nil {
		return nil, false
	}
	out, err := t.render(r, c)
	if err != nil || len(out.Wants) != 1 || !slices.Equal(out.Wants[0].Key, c.Key) {
		return nil, false
	}
	rendered := CopyOf(out.Wants[0])
	back, err := t.translate(rendered)
	if err != nil {
		return nil, false
	}
	// A description that only this host has is one of its fields.
	if description := found.Resource.Description; r.Description == "" && description != "" && c.Kind != schema.KindHook {
		r, back.Resource.Description = t.withOwn(r, value.Map{pick.TextField("description", description)}), description
	}
	if !sameCore(found.Resource, back.Resource) {
		return nil, false
	}
	if c.Kind == schema.KindHook {
		own := found.Resource.HostFields[t.host.Name]
		// A rendering that has lost a handler or part of a matcher only looks the same.
		loses := slices.ContainsFunc(out.Losses, func(loss adapters.Loss) bool { return !strings.HasPrefix(loss.What, "field ") })
		return t.withOwn(r, own), !loses
	}
	own, added := t.differences(c, rendered)
	if !t.areDefaults(added) {
		return nil, false
	}
	return t.withOwn(r, own), true
}

// sameCore compares what no block for one host may change.
func sameCore(a, b *schema.Resource) bool {
	switch a.Kind {
	case schema.KindServer:
		x, y := *a.Server, *b.Server
		x.Extra, y.Extra = nil, nil
		return reflect.DeepEqual(x, y)
	case schema.KindHook:
		return slices.EqualFunc(a.Hooks, b.Hooks, func(x, y schema.Hook) bool {
			return x.Event == y.Event && x.Matcher == y.Matcher && x.Timeout == y.Timeout &&
				unquoted(x.Command) == unquoted(y.Command) && value.Equal(x.Extra, y.Extra)
		})
	}
	return strings.TrimSpace(a.Body) == strings.TrimSpace(b.Body) && a.Description == b.Description && slices.Equal(a.Globs, b.Globs)
}

// differences returns the copy's fields that a rendering lacks or has otherwise, and those that only it has.
// The fields that a resource's model stands for count as equal, however they are spelled.
func (t *Translator) differences(c, rendered Copy) (own, added value.Map) {
	have, want := t.fieldsOf(c), t.fieldsOf(rendered)
	for _, field := range have {
		if !isBlank(field.Value) && !sameField(field, want.Get(field.Key)) {
			own = append(own, field)
		}
	}
	for _, field := range want {
		if isBlank(have.Get(field.Key)) && field.Key != "name" {
			added = append(added, field)
		}
	}
	return own, added
}

func (t *Translator) fieldsOf(c Copy) value.Map {
	if c.Kind == schema.KindServer {
		entry, _ := c.Value.(value.Map)
		return entry.Without(t.serverKeys()...)
	}
	p, _ := t.parsePage(c) // it has been read before, or is our own
	modelled := []string{"description"}
	switch {
	case c.Kind == schema.KindRule:
		modelled = append(modelled, t.host.Rules.GlobKey)
	case c.Kind == schema.KindAgent && t.host.Agents.ToolStyle == adapters.ToolText:
		for _, key := range toolKeys {
			if tools := p.fields.Get(key); tools != nil {
				p.fields = p.fields.With(key, value.Strings(splitTools(tools)...))
			}
		}
		if slices.Contains(pick.Texts(p.fields.Get("tools")), "*") {
			modelled = append(modelled, "tools")
		}
	}
	return p.fields.Without(modelled...)
}

// sameField does not mind the order of tools.
func sameField(field value.Field, other value.Value) bool {
	if _, isList := field.Value.(value.List); isList && other != nil && slices.Contains(toolKeys, field.Key) {
		return slices.Equal(slices.Sorted(slices.Values(pick.Texts(field.Value))), slices.Sorted(slices.Values(pick.Texts(other))))
	}
	return value.Equal(field.Value, other)
}

// withOwn returns r with more fields for this host.
func (t *Translator) withOwn(r *schema.Resource, own value.Map) *schema.Resource {
	if len(own) == 0 {
		return r
	}
	joined := *r
	joined.HostFields = map[string]value.Map{}
	maps.Copy(joined.HostFields, r.HostFields)
	for _, field := range own {
		joined.HostFields[t.host.Name] = joined.HostFields[t.host.Name].With(field.Key, field.Value)
	}
	return &joined
}
