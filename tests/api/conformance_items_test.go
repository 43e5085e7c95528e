package api_test

import (
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// runItemized is the round trip of a resource whose rules or settings are each an item. They are read back one by
// one, and together they must give the same files.
func (t roundTrip) runItemized(r *schema.Resource) {
	out := t.render(r)
	if !slices.ContainsFunc(out.Wants, func(w state.Want) bool { return w.Resource == r.ID() }) {
		if t.hasPlace(r) || !slices.ContainsFunc(out.Losses, func(l adapters.Loss) bool { return l.Omitted }) {
			t.Errorf("it was not written, and the losses are %+v", out.Losses)
		}
		return
	}
	files := t.write(out.Wants)
	back := &schema.Resource{Kind: r.Kind, Name: r.Name}
	var denied []string
	for _, item := range t.scanAll(files) {
		if item.Kind != r.Kind {
			continue
		}
		reading, err := readback.For(adapters.Default(), t.host).Read(readback.Copy{
			Kind: r.Kind, Name: r.Name, Form: item.Form, Path: item.Path, Key: item.Key, Value: item.Value,
			Data: []byte(files[item.Path]),
		})
		t.must(err)
		back.Settings = pick.Map(joined(back.Settings, reading.Resource.Settings))
		if rules := reading.Resource.Permissions; rules != nil {
			// Where a pattern misses the bare command, a host has that as a rule of its own.
			denied = slices.DeleteFunc(sets.Union(denied, rules.Deny), func(rule string) bool {
				return slices.Contains(r.Permissions.Deny, strings.TrimSuffix(rule, ")")+" *)")
			})
			back.Permissions = &schema.Permissions{Deny: denied}
		}
	}
	diff := cmp.Diff(r.Permissions, back.Permissions) + cmp.Diff(r.Settings, back.Settings, cmpopts.EquateEmpty())
	if diff != "" {
		t.Errorf("(-declared +read back)\n%s", diff)
	}
	if diff := cmp.Diff(files, t.write(t.render(back).Wants)); diff != "" {
		t.Errorf("(-first +second rendering)\n%s", diff)
	}
}

// joined merges maps key by key, and appends lists.
func joined(a, b value.Value) value.Value {
	switch b := b.(type) {
	case value.Map:
		fields := pick.Map(a)
		for _, field := range b {
			fields = fields.With(field.Key, joined(fields.Get(field.Key), field.Value))
		}
		return fields
	case value.List:
		items, _ := a.(value.List)
		return append(items, b...)
	}
	return b
}
