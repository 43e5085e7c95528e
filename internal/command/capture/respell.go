package capture

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/internal/source/overlay"
)

// withSourceReferences gives the text that an edit brings into a source the source's spelling of its references.
// A merge keeps those that the edit left alone, but not those that it moved, copied or touched.
func withSourceReferences(before, after string, rewrites []overlay.Rewrite) string {
	if rewrites == nil {
		return after
	}
	r, old := newReferences(rewrites), lines(before)
	hunks := diff(old, lines(after))
	gone := slices.Clone(old) // without the lines that only moved
	isMoved := r.restoreMovedLines(gone, hunks)
	for i, h := range hunks {
		var changed []string
		for j, line := range h.with {
			if !isMoved[[2]int{i, j}] {
				changed = append(changed, line)
			}
		}
		restored := lines(r.restore(strings.Join(gone[h.start:h.end], ""), strings.Join(changed, "")))
		for j := range h.with {
			if !isMoved[[2]int{i, j}] {
				h.with[j], restored = restored[0], restored[1:]
			}
		}
	}
	return patched(old, 0, len(old), hunks)
}

// references finds both spellings of some references in a text.
type references struct {
	byInstalled map[string][]overlay.Rewrite
	bySource    map[string]overlay.Rewrite
	byStart     map[byte][]string // every spelling, the longest first
}

func newReferences(rewrites []overlay.Rewrite) references {
	r := references{map[string][]overlay.Rewrite{}, map[string]overlay.Rewrite{}, map[byte][]string{}}
	for _, rewrite := range rewrites {
		r.byInstalled[rewrite.Installed] = append(r.byInstalled[rewrite.Installed], rewrite)
		r.bySource[rewrite.Source] = cmp.Or(r.bySource[rewrite.Source], rewrite)
		for _, spelling := range []string{rewrite.Source, rewrite.Installed} {
			r.byStart[spelling[0]] = append(r.byStart[spelling[0]], spelling)
		}
	}
	for _, spellings := range r.byStart {
		slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	}
	return r
}

// restoreMovedLines puts back each removed line that a hunk adds as it is installed, and empties it in old.
// It returns the numbers of those hunks, each with that of the line in it.
func (r references) restoreMovedLines(old []string, hunks []hunk) map[[2]int]bool {
	removed := map[string][]int{}
	for _, h := range hunks {
		for at := h.start; at < h.end; at++ {
			line := strings.TrimSpace(old[at])
			if installed := r.installed(line); installed != line {
				removed[installed] = append(removed[installed], at)
			}
		}
	}
	isMoved := map[[2]int]bool{}
	for i, h := range hunks {
		for j, line := range h.with {
			content := strings.TrimSpace(line)
			if from := removed[content]; len(from) > 0 {
				h.with[j] = strings.Replace(line, content, strings.TrimSpace(old[from[0]]), 1)
				old[from[0]], removed[content], isMoved[[2]int{i, j}] = "", from[1:], true
			}
		}
	}
	return isMoved
}

func (r references) installed(source string) string {
	tokens, isReference := r.tokens(source)
	for i, token := range tokens {
		if rewrite, found := r.bySource[token]; found && isReference[i] {
			tokens[i] = rewrite.Installed
		}
	}
	return strings.Join(tokens, "")
}

// restore respells the new references in lines that take the place of others.
func (r references) restore(before, after string) string {
	old, _ := r.tokens(before)
	now, isReference := r.tokens(r.withoutNamesInPaths(before, after))
	lost := map[string]int{}
	for _, token := range old {
		lost[token]++
	}
	for _, token := range now {
		lost[token]--
	}
	hunks := diff(old, now)
	// A word in the very place of a lost reference has the first claim to it.
	for _, isInPlace := range []bool{true, false} {
		shift := 0
		for _, h := range hunks {
			replaces := func(c overlay.Rewrite) bool {
				return lost[c.Source] > 0 && (!isInPlace || slices.Contains(old[h.start:h.end], c.Source))
			}
			for i, token := range h.with {
				at, choices := h.start+shift+i, r.byInstalled[token]
				if !isReference[at] || choices == nil {
					continue
				}
				// An ordinary word is a reference only for one that is gone.
				if choice := slices.IndexFunc(choices, replaces); choice >= 0 || !isInPlace && !choices[0].IsWord {
					now[at], isReference[at] = choices[max(choice, 0)].Source, false
					lost[now[at]]--
				}
			}
			shift += len(h.with) - (h.end - h.start)
		}
	}
	return strings.Join(now, "")
}

// withoutNamesInPaths undoes what a merge does to a name that the edit made a part of a path: it keeps the source's
// spelling there, since it compares the parts of paths one by one.
func (r references) withoutNamesInPaths(before, after string) string {
	for _, name := range slices.Sorted(maps.Keys(r.bySource)) {
		if !r.bySource[name].IsName {
			continue
		}
		had, has := inPaths(before, name), inPaths(after, name)
		if len(has) <= len(had) || strings.Count(after, name) > strings.Count(before, name) {
			continue
		}
		for _, at := range slices.Backward(has) {
			after = after[:at] + r.bySource[name].Installed + after[at+len(name):]
		}
	}
	return after
}

// inPaths returns the offsets at which a name is a whole part of a path.
func inPaths(s, name string) []int {
	var all []int
	at := 0
	for _, word := range words(s) {
		if word == name && (!startsReference(s[:at]) || !standsAlone(s[:at], s[at+len(name):])) {
			all = append(all, at)
		}
		at += len(word)
	}
	return all
}

// agentMark is how a user names an agent.
const agentMark = "@agent-"

// tokens cuts text into references, other words and single characters.
func (r references) tokens(s string) (all []string, isReference []bool) {
	for at := 0; at < len(s); {
		length := r.lengthAt(s, at)
		isReference = append(isReference, length > 0)
		if length == 0 && strings.HasPrefix(s[at:], agentMark) {
			length = len(agentMark)
		} else if length == 0 {
			length = max(len(s[at:])-len(strings.TrimLeftFunc(s[at:], isInWord)), 1)
		}
		all, at = append(all, s[at:at+length]), at+length
	}
	return all, isReference
}

// lengthAt returns the length of the reference at an offset, or 0. A part of a longer path or name is none.
func (r references) lengthAt(s string, at int) int {
	before := s[:at]
	if !startsReference(before) {
		return 0
	}
	for _, spelling := range r.byStart[s[at]] {
		rest, found := strings.CutPrefix(s[at:], spelling)
		if !found || !strings.HasSuffix(spelling, "/") && startsWithWord(strings.TrimPrefix(rest, ".")) {
			continue
		}
		if choices := r.byInstalled[spelling]; choices == nil || !choices[0].IsName || standsAlone(before, rest) {
			return len(spelling)
		}
	}
	return 0
}

// startsReference reports whether what follows a text is not the rest of a word or a path.
func startsReference(before string) bool {
	before, _ = strings.CutSuffix(before, "/")
	return !endsInWord(before) && !strings.HasSuffix(before, ".") || strings.HasSuffix(before, agentMark)
}

// standsAlone reports whether a name between two texts is no part of a path, a link's target or a scoped name.
func standsAlone(before, after string) bool {
	ends := func(suffix string) bool { return strings.HasSuffix(before, suffix) }
	if slices.ContainsFunc([]string{"](", "](/", "](<", "#", `\`, "//", "~/", "}/", ")/", ">/", "%/"}, ends) {
		return false
	}
	isScoped := ends(":") && endsInWord(before[:len(before)-1]) ||
		strings.HasPrefix(after, ":") && startsWithWord(after[1:])
	return !isScoped && !strings.HasPrefix(after, "/")
}

func startsWithWord(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return isInWord(first)
}

func endsInWord(s string) bool {
	last, _ := utf8.DecodeLastRuneInString(s)
	return isInWord(last)
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
