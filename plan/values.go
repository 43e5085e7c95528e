package plan

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// observeValues finds the entries and elements of a structured document.
func (p *planner) observeValues(t *target) {
	d := t.document
	ours, theirs := newLookup(d.root), newLookup(d.theirs)
	t.noteNesting(ours)
	lists := map[string][]*slot{}
	for _, s := range t.slots {
		if s.form == state.FormElement {
			lists[keyID(s.key)] = append(lists[keyID(s.key)], s)
			continue
		}
		s.observeEntry(foreignPart(ours.at(s.key), s.hidden))
		if !s.isWanted() && !slices.ContainsFunc(s.recorded, p.Held) {
			s.observeRemoval()
		}
		s.found.merged = d.isMerged() && !value.Equal(ours.at(s.key), theirs.at(s.key))
	}
	for _, slots := range lists {
		list, _ := foreignPart(ours.at(slots[0].key), slots[0].hidden).(value.List)
		p.observeElements(slots, list)
	}
	// Pairing an old element with its successor leaves one of the two slots empty.
	t.slots = slices.DeleteFunc(t.slots, func(s *slot) bool { return s.claim() == nil })
}

// lookup finds values by path, and indexes each map once, since one map may hold thousands of entries.
type lookup struct {
	root value.Map
	maps map[string]map[string]value.Value
}

func newLookup(root value.Map) lookup { return lookup{root, map[string]map[string]value.Value{}} }

func (l lookup) at(key value.Path) value.Value {
	parent := key[:len(key)-1]
	index, ok := l.maps[keyID(parent)]
	if !ok {
		fields := l.root
		if len(parent) > 0 {
			fields, _ = l.at(parent).(value.Map)
		}
		index = pick.ByKey(fields)
		l.maps[keyID(parent)] = index
	}
	return index[key[len(key)-1]]
}

// editMap carries out the decisions of the slots whose keys lie below at.
// A new key goes in order among dotpack's own keys, so that the result does not depend on what came first.
func (t *target) editMap(old value.Map, at value.Path, slots []*slot) (value.Map, error) {
	old = t.document.withOrderedKeys(old, at)
	groups := map[string][]*slot{}
	for _, s := range slots {
		groups[s.key[len(at)]] = append(groups[s.key[len(at)]], s)
	}
	absent := maps.Clone(groups)
	for _, field := range old {
		delete(absent, field.Key)
	}
	pending := slices.Sorted(maps.Keys(absent))

	fields := make(value.Map, 0, len(old)+len(pending))
	for _, field := range old {
		group := groups[field.Key]
		for len(pending) > 0 && t.goesBefore(pending[0], append(slices.Clip(at), field.Key), group) {
			fields, pending = append(fields, value.Field{Key: pending[0]}), pending[1:]
		}
		fields = append(fields, field)
	}
	for _, key := range pending {
		fields = append(fields, value.Field{Key: key})
	}

	for i, field := range fields {
		if group := groups[field.Key]; group != nil {
			var err error
			if fields[i].Value, err = t.editValue(field.Value, append(slices.Clip(at), field.Key), group); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(fields, func(f value.Field) bool { return f.Value == nil }), nil
}

// goesBefore reports whether a new name without an order goes before a key of the same map. An ordered entry that
// dotpack creates counts by its order: those below zero come first, and the others last.
func (t *target) goesBefore(name string, key value.Path, slots []*slot) bool {
	for _, s := range slots {
		if s.form == state.FormEntry && len(s.key) == len(key) && s.order != 0 {
			return s.order > 0 && (s.action == Create || t.isOwnKey(key, slots))
		}
	}
	return name < key[len(key)-1] && t.isOwnKey(key, slots)
}

// isOwnKey reports whether a key has claims at or below it, and dotpack created it as a container or as an entry.
func (t *target) isOwnKey(key value.Path, slots []*slot) bool {
	if len(slots) == 0 {
		return false
	}
	return t.document.containers[keyID(key)] == made || slices.ContainsFunc(slots, func(s *slot) bool {
		return s.form == state.FormEntry && len(s.key) == len(key) && s.record() != nil && s.record().Origin == state.Created
	})
}

// editValue returns what should be at a key, or nil for nothing.
func (t *target) editValue(current value.Value, at value.Path, slots []*slot) (value.Value, error) {
	if going, staying := partedByShape(at, slots); going != nil { // a value of another shape takes their place
		rest, err := t.editValue(current, at, going)
		if err != nil {
			return nil, err
		}
		current, slots = rest, staying
	}
	var elements, deeper []*slot
	for _, s := range slots {
		switch {
		case len(s.key) > len(at):
			deeper = append(deeper, s)
		case s.form == state.FormElement:
			elements = append(elements, s)
		default:
			current = s.editEntry(current, t.document.originalOf(s))
		}
	}
	if changesAny(elements) {
		list, ok := current.(value.List)
		if !ok && !isNothing(current) {
			return nil, wrongType(at, current, "a list")
		}
		list = t.editList(list, elements)
		current = t.unlessEmptied(list, len(list), at)
	}
	if changesAny(deeper) {
		fields, ok := current.(value.Map)
		if !ok && !isNothing(current) {
			return nil, wrongType(at, current, "a map")
		}
		fields, err := t.editMap(fields, at, deeper)
		return t.unlessEmptied(fields, len(fields), at), err
	}
	return current, nil
}

// partedByShape returns the elements and deeper slots that go, if a new leaf or a new list needs their place.
func partedByShape(at value.Path, slots []*slot) (going, staying []*slot) {
	i := slices.IndexFunc(slots, func(s *slot) bool {
		return s.action == Create && len(s.key) == len(at) && (s.form == state.FormElement || claims.IsLeaf(s.wants[0].Value))
	})
	if i < 0 {
		return nil, slots
	}
	for _, s := range slots {
		if s.action == Delete && (len(s.key) > len(at) || s.form == state.FormElement && slots[i].form != s.form) {
			going = append(going, s)
		} else {
			staying = append(staying, s)
		}
	}
	return going, staying
}

// unlessEmptied returns a container, or what was in its place before dotpack if nothing is left in it.
func (t *target) unlessEmptied(container value.Value, size int, at value.Path) value.Value {
	switch origin := t.document.containers[keyID(at)]; {
	case size == 0 && origin == made:
		return nil
	case size == 0 && origin == wasNull:
		return value.Null{}
	}
	return container
}

func changesAny(slots []*slot) bool {
	return slices.ContainsFunc(slots, func(s *slot) bool { return s.writesContent() || s.action == Delete })
}

func isNothing(v value.Value) bool {
	_, isNull := v.(value.Null)
	return v == nil || isNull
}

func wrongType(at value.Path, found value.Value, needed string) error {
	return diag.Problem{
		Message: fmt.Sprintf("%s is %s, and dotpack needs %s there", at, value.Describe(found), needed),
		Mend:    fmt.Sprintf("make %s %s, or list this file under unmanaged", at, needed),
	}
}
