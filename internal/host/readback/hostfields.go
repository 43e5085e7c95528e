package readback

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// checkByRendering renders the resource back, and keeps for this host each field that did not return.
func (t *Translator) checkByRendering(codec *codec, reading *Reading, c Copy) error {
	out, err := t.render(reading.Resource, c)
	if err != nil {
		return err
	}
	for _, loss := range out.Losses {
		if loss.Omitted || codec.otherFields == nil && loss.Code != adapters.LossAnswer {
			reading.Left = appendNew(reading.Left, loss.What)
		}
	}
	if len(out.Wants) == 0 || codec.otherFields == nil {
		return nil
	}
	own, added := t.differences(codec, c, CopyOf(out.Wants[0]))
	reading.Resource = t.withOwn(reading.Resource, own)
	for _, field := range added {
		note := "an edit of its source also sets " + field.Key + " to " + string(value.JSON(field.Value))
		reading.Notes, reading.IfRewritten = append(reading.Notes, note), append(reading.IfRewritten, note)
	}
	return nil
}

// Join returns r with the fields for this host that make it render as the copy too. It fails if the two differ in
// more than such fields. It is not meant for skills, which are equal or not by their files.
func (t *Translator) Join(r *schema.Resource, c Copy) (*schema.Resource, bool) {
	t = t.at(c)
	found, err := t.Read(c)
	if err != nil || found.Left != nil {
		return nil, false
	}
	out, err := t.render(r, c)
	if err != nil || len(out.Wants) != 1 || !slices.Equal(out.Wants[0].Key, c.Key) {
		return nil, false
	}
	// A server without r's limits renders the same only because an imported entry cannot take them.
	isGuard := func(l adapters.Loss) bool { return l.Code == adapters.LossGuard }
	if r.Server != nil && slices.ContainsFunc(out.Losses, isGuard) && !sameLimits(r.Server, found.Resource.Server) {
		return nil, false
	}
	codec, rendered := codecs[c.Kind], CopyOf(out.Wants[0])
	back, err := codec.read(t, rendered)
	if err != nil {
		return nil, false
	}
	if codec.otherFields == nil {
		// A rendering that has lost more than a field, such as a handler or part of a matcher, only looks the same.
		losesMore := slices.ContainsFunc(out.Losses, func(l adapters.Loss) bool {
			return l.Code != adapters.LossField && l.Code != adapters.LossAnswer
		})
		if losesMore || !codec.equal(found.Resource, back.Resource) {
			return nil, false
		}
		own := found.Resource.HostFields[t.host.Name]
		if t.forEntries && value.Equal(own, back.Resource.HostFields[t.host.Name]) {
			return r, true // a source file may say outside a block what an entry says in one
		}
		return t.withOwn(r, own), true
	}
	// A description that only this host has is one of its fields.
	if description := found.Resource.Description; description != "" && r.Description == "" {
		r = t.withOwn(r, value.Map{pick.TextField("description", description)})
		back.Resource.Description = description
	}
	own, added := t.differences(codec, c, rendered)
	if !codec.equal(found.Resource, back.Resource) || !t.areDefaults(added) {
		return nil, false
	}
	return t.withOwn(r, own), true
}

// differences returns the copy's fields that a rendering lacks or has otherwise, and those that only the rendering has.
func (t *Translator) differences(codec *codec, c, rendered Copy) (own, added value.Map) {
	have, want := codec.otherFields(t, c), codec.otherFields(t, rendered)
	for _, field := range have {
		// In a host's block, a switch that says nothing would override the entry's own.
		isIdle := t.forEntries && c.Kind == schema.KindServer && leavesOn(field) && want.Get(field.Key) == nil
		if !isIdle && !isBlank(field.Value) && !sameField(field, want.Get(field.Key)) {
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

// sameField does not mind the order of tools.
func sameField(field value.Field, other value.Value) bool {
	if _, isList := field.Value.(value.List); isList && other != nil && slices.Contains(kind.ToolKeys, field.Key) {
		sorted := func(v value.Value) []string { return slices.Sorted(slices.Values(pick.Texts(v))) }
		return slices.Equal(sorted(field.Value), sorted(other))
	}
	return value.Equal(field.Value, other)
}

// areDefaults reports whether a rendering has these fields whatever its source says.
func (t *Translator) areDefaults(fields value.Map) bool {
	return hasAll(slices.Concat(t.host.Agents.Defaults, t.host.Rules.Scoped, t.host.Rules.Request), fields)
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
