// Package splice replaces ranges of a text, and answers questions about its lines. It knows no format.
package splice

import (
	"cmp"
	"slices"
	"strings"
)

// Script is a set of edits, each given in offsets of the original text.
type Script []edit

type edit struct {
	start, end int
	text       string
}

// Replace puts text in the place of a range.
func (s *Script) Replace(start, end int, text string) { *s = append(*s, edit{start, end, text}) }

// Insert puts text at an offset, after what was inserted there before.
func (s *Script) Insert(at int, text string) { s.Replace(at, at, text) }

// Apply returns src with the edits made.
func (s Script) Apply(src string) string {
	slices.SortStableFunc(s, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	out.Grow(len(src))
	done := 0
	for _, e := range s {
		out.WriteString(src[done:max(done, e.start)])
		out.WriteString(e.text)
		done = max(done, e.end)
	}
	out.WriteString(src[done:])
	return out.String()
}
