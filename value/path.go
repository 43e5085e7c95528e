package value

import (
	"strconv"
	"strings"
)

// Path locates a value by the map keys that lead to it.
type Path []string

// String joins the keys with dots for display, quoting those that need it.
func (p Path) String() string {
	parts := make([]string, len(p))
	for i, key := range p {
		parts[i] = key
		if key == "" || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r == '.' || r == '"' }) {
			parts[i] = strconv.Quote(key)
		}
	}
	return strings.Join(parts, ".")
}
