package capture

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// An installed file spells some references differently from its source, which must keep its own.

// rewritesOf returns the references of a source that are installed in another spelling.
func (c *captureRun) rewritesOf(location string) []overlay.Rewrite {
	var all []overlay.Rewrite
	for _, l := range c.resolved.Layers {
		for _, o := range l.Overlays {
			all = append(all, o.Rewrites[location]...)
		}
	}
	return all
}

// copied carries an edit into a source that is installed as it is, but for its references.
func (d *draft) copied(location string, e *edit) error {
	if e.want == nil || e.file == nil || d.rewritesOf(e.want.File.Source) == nil {
		return d.replace(location, e)
	}
	source, err := disk.ReadFile(d.w.FS, e.want.File.Source)
	if err != nil {
		return err
	}
	installed, err := d.bytesOf(&e.want.File)
	if err != nil {
		return err
	}
	edited, err := d.bytesOf(e.file)
	if err != nil {
		return err
	}
	if digest.IsBinary(edited) {
		return d.replace(location, e)
	}
	mark, before, err := text.Editable(source)
	if err != nil {
		return err
	}
	before = text.LF(mark + before)
	after := carryText(text.LF(string(installed)), text.LF(string(edited)), before)
	carried, file := *e, *e.file
	after = withSourceReferences(before, after, d.rewritesOf(e.want.File.Source))
	file.Data = []byte(withEndingsOf(string(source), after))
	file.Source, file.Hash, carried.file = "", "", &file
	return d.replace(location, &carried)
}

// withSourceReferences gives the text that an edit brings into a source the source's spelling of its references.
// A merge keeps those that the edit left alone, but not those that it moved, copied or touched.
func withSourceReferences(before, after string, rewrites []overlay.Rewrite) string {
	if rewrites == nil {
		return after
	}
	r := newReferences(rewrites)
	old, now := r.tokens(before), r.tokens(after)
	lost := map[string]int{}
	for _, token := range old {
		lost[token]++
	}
	for _, token := range now {
		lost[token]--
	}
	hunks := diff(old, now)
	for _, h := range hunks {
		for i, token := range h.with {
			choices := r.byInstalled[token]
			at := slices.IndexFunc(choices, func(c overlay.Rewrite) bool { return lost[c.Source] > 0 })
			// An ordinary word is a reference only in the place of one that is gone.
			if at < 0 && (choices == nil || choices[0].IsWord) {
				continue
			}
			h.with[i] = choices[max(at, 0)].Source
			lost[h.with[i]]--
		}
	}
	return patched(old, 0, len(old), hunks)
}

// references finds both spellings of some references in a text.
type references struct {
	byInstalled map[string][]overlay.Rewrite
	byStart     map[byte][]string // every spelling, the longest first
}

func newReferences(rewrites []overlay.Rewrite) references {
	r := references{map[string][]overlay.Rewrite{}, map[byte][]string{}}
	for _, rewrite := range rewrites {
		r.byInstalled[rewrite.Installed] = append(r.byInstalled[rewrite.Installed], rewrite)
		for _, spelling := range []string{rewrite.Source, rewrite.Installed} {
			r.byStart[spelling[0]] = append(r.byStart[spelling[0]], spelling)
		}
	}
	for _, spellings := range r.byStart {
		slices.SortFunc(spellings, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	}
	return r
}

// tokens cuts text into references, other words and single characters.
func (r references) tokens(s string) []string {
	var all []string
	for at := 0; at < len(s); {
		length := r.lengthAt(s, at)
		if length == 0 {
			length = len(s[at:]) - len(strings.TrimLeftFunc(s[at:], isInWord))
		}
		length = max(length, 1)
		all, at = append(all, s[at:at+length]), at+length
	}
	return all
}

// lengthAt returns the length of the reference at an offset, or 0. A part of a longer path or name is none.
func (r references) lengthAt(s string, at int) int {
	if last, _ := utf8.DecodeLastRuneInString(s[:at]); isInWord(last) || last == '.' || last == '/' && at > 1 &&
		(isInWord(rune(s[at-2])) || s[at-2] == '.') {
		return 0
	}
	for _, spelling := range r.byStart[s[at]] {
		rest, found := strings.CutPrefix(s[at:], spelling)
		if next, _ := utf8.DecodeRuneInString(rest); found && (!isInWord(next) || strings.HasSuffix(spelling, "/")) {
			return len(spelling)
		}
	}
	return 0
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_' }
