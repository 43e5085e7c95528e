package capture

import (
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"

	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/text"
)

// hunk replaces the tokens of a base from start up to end.
type hunk struct {
	start, end int
	with       []string
}

func diff(base, other []string) []hunk {
	const pastSurrogates = 0x10000
	codes, next := map[string]rune{}, rune(pastSurrogates) // the library compares runes, so each token gets one
	encode := func(tokens []string) []rune {
		runes := make([]rune, len(tokens))
		for i, token := range tokens {
			if codes[token] == 0 {
				codes[token] = next
				next++
			}
			runes[i] = codes[token]
		}
		return runes
	}
	var hunks []hunk
	at, otherAt, isOpen := 0, 0, false
	for _, d := range diffmatchpatch.New().DiffMainRunes(encode(base), encode(other), false) {
		count := len([]rune(d.Text))
		if d.Type != diffmatchpatch.DiffEqual && !isOpen {
			hunks = append(hunks, hunk{start: at, end: at})
		}
		isOpen = d.Type != diffmatchpatch.DiffEqual
		switch d.Type {
		case diffmatchpatch.DiffEqual:
			at, otherAt = at+count, otherAt+count
		case diffmatchpatch.DiffDelete:
			at += count
			hunks[len(hunks)-1].end = at
		case diffmatchpatch.DiffInsert:
			hunks[len(hunks)-1].with = slices.Concat(hunks[len(hunks)-1].with, other[otherAt:otherAt+count])
			otherAt += count
		}
	}
	return hunks
}

// patched returns the base from start up to end, with hunks that lie within applied.
func patched(base []string, start, end int, hunks []hunk) string {
	var out strings.Builder
	for _, h := range hunks {
		out.WriteString(strings.Join(base[start:h.start], "") + strings.Join(h.with, ""))
		start = h.end
	}
	return out.String() + strings.Join(base[start:end], "")
}

// carryText makes in source the change that turned base, a rendering of it, into edited.
func carryText(base, edited, source string) string {
	switch base {
	case source:
		return edited
	case edited:
		return source
	}
	return merge3(lines(base), lines(edited), lines(source), func(base, edited, source string) string {
		return merge3(words(base), words(edited), words(source), func(_, edited, _ string) string { return edited })
	})
}

// merge3 applies the hunks of both sides, and calls resolve where they overlap.
func merge3(base, edited, source []string, resolve func(base, edited, source string) string) string {
	edits, renderings := diff(base, edited), diff(base, source)
	var out strings.Builder
	at := 0
	for len(edits)+len(renderings) > 0 {
		first := &renderings
		if len(renderings) == 0 || len(edits) > 0 && comesFirst(edits[0], renderings[0]) {
			first = &edits
		}
		start, end := (*first)[0].start, (*first)[0].end
		taken := map[*[]hunk]int{first: 1}
		for grew := true; grew; {
			grew = false
			for _, side := range []*[]hunk{&edits, &renderings} {
				if n := taken[side]; n < len(*side) && (*side)[n].start < end {
					end, taken[side], grew = max(end, (*side)[n].end), n+1, true
				}
			}
		}
		ours, theirs := edits[:taken[&edits]], renderings[:taken[&renderings]]
		out.WriteString(strings.Join(base[at:start], ""))
		if len(ours) == 0 || len(theirs) == 0 {
			out.WriteString(patched(base, start, end, slices.Concat(ours, theirs)))
		} else {
			with := func(hunks []hunk) string { return patched(base, start, end, hunks) }
			out.WriteString(resolve(with(nil), with(ours), with(theirs)))
		}
		at, edits, renderings = end, edits[len(ours):], renderings[len(theirs):]
	}
	return out.String() + strings.Join(base[at:], "")
}

func comesFirst(a, b hunk) bool { return a.start < b.start || a.start == b.start && a.end < b.end }

func lines(s string) []string { return slices.Collect(strings.Lines(s)) }

// words cuts text around white space, quotes and slashes, so that a path may differ in its first part alone.
func words(s string) []string {
	var all []string
	for s != "" {
		length := strings.IndexAny(s, " \t\n\"'`/")
		if length < 0 {
			length = len(s)
		}
		length = max(length, 1)
		all, s = append(all, s[:length]), s[length:]
	}
	return all
}

// carryBody is carryText for prose. The source keeps its line endings and the blank lines around it.
func carryBody(base, edited, source string) string {
	if trimEnds(base) == trimEnds(edited) {
		return source
	}
	plain := text.LF(source)
	inner := trimEnds(plain)
	if inner == "" {
		return withEndingsOf(source, plain+trimEnds(edited)+"\n")
	}
	lead, trail, _ := strings.Cut(plain, inner)
	carried := carryText(trimEnds(base)+"\n", trimEnds(edited)+"\n", inner+"\n")
	return withEndingsOf(source, lead+strings.TrimSuffix(carried, "\n")+trail)
}

// trimEnds returns text without the blank lines at its ends.
func trimEnds(s string) string { return markdown.TrimBlankLines(text.LF(s)) }

func withEndingsOf(model, s string) string {
	s = text.LF(s)
	if strings.Contains(model, "\r\n") {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

// divide cuts the edited form of several adjacent texts into one part for each.
// What was added between two goes to the first. It fails where one change runs across a border.
func divide(parts []string, edited string) ([]string, bool) {
	var base []string
	var ends []int
	for _, part := range parts {
		base = append(base, lines(part+"\n")...)
		ends = append(ends, len(base))
	}
	hunks := diff(base, lines(edited+"\n"))
	shares, start := make([]string, len(parts)), 0
	for i, end := range ends {
		var own []hunk
		for len(hunks) > 0 && (hunks[0].start < end || hunks[0].end == end) {
			h := hunks[0]
			hunks = hunks[1:]
			if h.end > end {
				rest, ok := h.cutAt(end)
				if !ok {
					return nil, false
				}
				hunks = slices.Insert(hunks, 0, rest)
			}
			own = append(own, h)
		}
		shares[i], start = trimEnds(patched(base, start, end, own)), end
	}
	return shares, true
}

// cutAt ends a hunk at a border and returns the rest, if its new lines leave no doubt about their side.
func (h *hunk) cutAt(border int) (hunk, bool) {
	rest, length := hunk{start: border, end: h.end}, h.end-h.start
	h.end = border
	switch blank := slices.Index(h.with, "\n"); {
	case len(h.with) == 0:
	case blank >= 0 && !slices.Contains(h.with[blank+1:], "\n"):
		h.with, rest.with = h.with[:blank], h.with[blank:]
	case len(h.with) == length:
		h.with, rest.with = h.with[:border-h.start], h.with[border-h.start:]
	default:
		return rest, false
	}
	return rest, true
}
