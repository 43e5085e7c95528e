// Package align matches the entries that a collection has with those that it should have.
// It knows values, and no text.
package align

import (
	"slices"

	"github.com/dotpack/dotpack/value"
)

// Changes says what becomes of a collection's entries.
type Changes struct {
	// Keep has the wanted value of each present entry, or nil for one that goes.
	Keep []value.Value
	// Add has the new entries that follow the first i present ones.
	Add map[int][]Entry
}

// Entry is a new field, or with no key a new element.
type Entry struct {
	Key   value.Path
	Value value.Value
}

// Fields matches a map's entries by key. A key has several segments where a format allows dotted keys.
func Fields(keys []value.Path, want value.Map) Changes {
	changes := Changes{make([]value.Value, len(keys)), map[int][]Entry{}}
	all := make([]int, len(keys))
	for i := range all {
		all[i] = i
	}
	changes.matchFields(keys, all, nil, want, 0)
	return changes
}

// matchFields matches want with the members, whose keys all start with prefix.
func (c Changes) matchFields(keys []value.Path, members []int, prefix value.Path, want value.Map, slot int) {
	depth := len(prefix)
	groups := make(map[string][]int, len(members))
	for _, i := range members {
		groups[keys[i][depth]] = append(groups[keys[i][depth]], i)
	}
	for _, field := range want {
		group, key := groups[field.Key], append(slices.Clip(prefix), field.Key)
		inner, _ := field.Value.(value.Map)
		switch {
		case len(group) > 0 && len(keys[group[0]]) == len(key):
			for _, i := range group {
				c.Keep[i] = field.Value
			}
		case len(group) > 0 && len(inner) > 0:
			c.matchFields(keys, group, key, inner, group[0])
		default:
			c.Add[slot] = append(c.Add[slot], Entry{key, field.Value})
			continue
		}
		slot = group[len(group)-1] + 1
	}
}

// Elements matches a list's entries: equal ones first, then those between them by position.
func Elements(have, want value.List) Changes {
	changes := Changes{make([]value.Value, len(have)), map[int][]Entry{}}
	var from pair
	for _, to := range append(equalPairs(have, want), pair{len(have), len(want)}) {
		changes.matchGap(have[from.have:to.have], want[from.want:to.want], from.have)
		if to.have < len(have) {
			changes.Keep[to.have] = want[to.want]
		}
		from = pair{to.have + 1, to.want + 1}
	}
	return changes
}

// matchGap matches runs of unequal elements. The first of have is the list's element number offset.
func (c Changes) matchGap(have, want value.List, offset int) {
	pairs, ok := embed(len(have), len(want), func(p pair) bool {
		return contains(have[p.have], want[p.want]) || contains(want[p.want], have[p.have])
	})
	if !ok {
		pairs, _ = embed(len(have), len(want), func(pair) bool { return true })
	}
	slot := offset
	for i, element := range want {
		if len(pairs) > 0 && pairs[0].want == i {
			slot = offset + pairs[0].have + 1
			c.Keep[slot-1], pairs = element, pairs[1:]
			continue
		}
		c.Add[slot] = append(c.Add[slot], Entry{Value: element})
	}
}

// contains reports whether adding keys and elements to part can give whole.
func contains(whole, part value.Value) bool {
	switch part := part.(type) {
	case value.Map:
		fields, ok := whole.(value.Map)
		if !ok || len(fields) < len(part) {
			return false
		}
		_, ok = embed(len(fields), len(part), func(p pair) bool {
			return fields[p.have].Key == part[p.want].Key && contains(fields[p.have].Value, part[p.want].Value)
		})
		return ok
	case value.List:
		list, ok := whole.(value.List)
		if !ok || len(list) < len(part) {
			return false
		}
		_, ok = embed(len(list), len(part), func(p pair) bool { return contains(list[p.have], part[p.want]) })
		return ok
	}
	return value.Equal(whole, part)
}
