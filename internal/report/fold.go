package report

import (
	"strings"
)

// multimap keeps its keys in the order that they came.
type multimap struct {
	keys   []string
	values map[string][]string
}

func (m *multimap) add(key string, values ...string) {
	if m.values == nil {
		m.values = map[string][]string{}
	}
	if _, known := m.values[key]; !known {
		m.keys = append(m.keys, key)
	}
	m.values[key] = append(m.values[key], values...)
}

// folded writes places that differ only in their first folder as a shell would: {.a,.b}/skills/x.
func folded(places []string) []string {
	var heads multimap
	for _, place := range places {
		path, _, _ := strings.Cut(place, " ")
		at := max(0, strings.Index(path, "/"))
		heads.add(place[at:], place[:at])
	}
	lines := make([]string, len(heads.keys))
	for i, tail := range heads.keys {
		lines[i] = heads.values[tail][0] + tail
		if len(heads.values[tail]) > 1 {
			lines[i] = "{" + strings.Join(heads.values[tail], ",") + "}" + tail
		}
	}
	return lines
}

// listOf converts each item, and never returns nil.
func listOf[From, To any](items []From, convert func(From) To) []To {
	list := make([]To, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}
