// Package audit finds what a reader of a plan would miss or must not see: hidden Unicode in text
// that a model reads, and literal secrets. It knows no host, and never writes or prints.
package audit

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Category is a family of invisible characters. Its value is a noun phrase for messages.
type Category string

// The categories of hidden text.
const (
	Tags      Category = "Unicode tag characters"
	Bidi      Category = "bidirectional controls"
	ZeroWidth Category = "zero-width characters"
	Selectors Category = "variation selectors"
)

// Finding is the start of one run of hidden text. Line and Column count from 1, the column in bytes.
type Finding struct {
	Line, Column int
	Category     Category
	Length       int // in invisible characters
}

// isolatedLimit is how many lone invisible characters make a line suspect.
// Pasting leaves one or two; a message spread between the letters takes many.
const isolatedLimit = 5

// Hidden returns the runs of text that a model reads and a person does not see.
// Emoji, a byte order mark, and the joiners and direction marks that scripts need all pass.
func Hidden(text []byte) []Finding {
	var found []Finding
	number, end := 1, 0
	for {
		at := skipASCII(text, end)
		if at == len(text) {
			return found
		}
		number += bytes.Count(text[end:at], []byte("\n"))
		start := bytes.LastIndexByte(text[:at], '\n') + 1
		end = len(text)
		if n := bytes.IndexByte(text[at:], '\n'); n >= 0 {
			end = at + n
		}
		found = hiddenInLine(found, text[start:end], number)
	}
}

func skipASCII(text []byte, at int) int {
	for at+8 <= len(text) && binary.LittleEndian.Uint64(text[at:])&0x8080808080808080 == 0 {
		at += 8
	}
	for at < len(text) && text[at] < utf8.RuneSelf {
		at++
	}
	return at
}

func hiddenInLine(found []Finding, line []byte, number int) []Finding {
	var isolated []Finding
	directionMarks := 0
	for at := skipASCII(line, 0); at < len(line); at = skipASCII(line, at) {
		if r, size := utf8.DecodeRune(line[at:]); categoryOf(r) == "" {
			at += size
			continue
		}
		current := runAt(line, at)
		category, lone := current.classify()
		finding := Finding{Line: number, Column: at + 1, Category: category, Length: len(current.runes)}
		switch {
		case lone:
			isolated = append(isolated, finding)
			if isDirectionMark(current.runes[0]) {
				directionMarks++
			}
		case category != "":
			found = append(found, finding)
		}
		at = current.end
	}
	suspects := len(isolated)
	if suspects >= isolatedLimit && bytes.ContainsFunc(line, isRightToLeft) {
		suspects -= directionMarks // right-to-left text needs them
	}
	if suspects >= isolatedLimit {
		at := len(found)
		for at > 0 && found[at-1].Line == number && found[at-1].Column > isolated[0].Column {
			at--
		}
		isolated[0].Length = len(isolated)
		found = slices.Insert(found, at, isolated[0])
	}
	return found
}

// run is a sequence of invisible characters, with the visible ones on either side.
type run struct {
	runes         []rune
	before, after rune
	end           int
}

func runAt(line []byte, at int) run {
	found := run{before: ' ', after: ' ', end: at}
	if at > 0 {
		found.before, _ = utf8.DecodeLastRune(line[:at])
	}
	for found.end < len(line) {
		r, size := utf8.DecodeRune(line[found.end:])
		if categoryOf(r) == "" {
			found.after = r
			break
		}
		found.runes = append(found.runes, r)
		found.end += size
	}
	return found
}

// classify returns the category of a run that has no ordinary use, and whether it is too short to matter alone.
func (r run) classify() (category Category, lone bool) {
	selectors := r.count(Selectors)
	switch {
	case r.isFlag():
		return "", false
	case r.count(Tags) > 0:
		return Tags, false
	case r.count(Bidi) > 0:
		return Bidi, false
	case selectors > 1 && string(r.runes) != "\ufe0f\ufe0f": // emoji pickers double this one
		return Selectors, false
	case len(r.runes) > 2:
		return ZeroWidth, false
	case r.isNeeded():
		return "", false
	}
	return categoryOf(r.runes[0]), len(r.runes) == 1 || selectors > 0 || isDirectionMark(r.runes[0])
}

func (r run) count(category Category) int {
	n := 0
	for _, c := range r.runes {
		if categoryOf(c) == category {
			n++
		}
	}
	return n
}

// isFlag knows only the flags that fonts draw, since any other tags after a black flag stay unseen.
func (r run) isFlag() bool {
	const blackFlag, tagBase, cancel = 0x1f3f4, 0xe0000, "\x7f"
	if r.before != blackFlag || len(r.runes) != r.count(Tags) {
		return false
	}
	code, closed := strings.CutSuffix(strings.Map(func(c rune) rune { return c - tagBase }, string(r.runes)), cancel)
	return closed && (code == "gbeng" || code == "gbsct" || code == "gbwls" || len(code) == 4 && code[:2] == "us")
}

// isNeeded reports whether a short run stands where emoji or a script have a use for it.
func (r run) isNeeded() bool {
	if slices.Max(r.runes) >= 0xe0100 {
		return unicode.Is(unicode.Han, r.before)
	}
	isEmojiPunctuation := r.runes[0] == 0xfe0f && r.before >= utf8.RuneSelf && unicode.IsPunct(r.before) // such as ‼
	return usesJoiners(r.before) || usesJoiners(r.after) || isEmojiPunctuation
}

// usesJoiners reports whether r is an emoji, or a letter of a script that invisible characters shape, such as Persian.
func usesJoiners(r rune) bool {
	if r >= 0x1f000 && r <= 0x1faff { // covers emoji that are newer than Go's tables
		return true
	}
	return r >= utf8.RuneSelf && r != utf8.RuneError && unicode.In(r, unicode.L, unicode.M, unicode.S) &&
		!unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic)
}

func categoryOf(r rune) Category {
	switch {
	case r >= 0xe0000 && r <= 0xe007f:
		return Tags
	case r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069:
		return Bidi
	case r >= 0xfe00 && r <= 0xfe0f, r >= 0xe0100 && r <= 0xe01ef:
		return Selectors
	case r >= 0x200b && r <= 0x200f, r >= 0x2060 && r <= 0x206f, r >= 0x180b && r <= 0x180f,
		r >= 0xfff9 && r <= 0xfffb, r >= 0x1d173 && r <= 0x1d17a,
		r == 0xfeff, r == 0x034f, r == 0x061c, r == 0x17b4, r == 0x17b5,
		r == 0x115f, r == 0x1160, r == 0x3164, r == 0xffa0: // the Hangul fillers are letters that draw nothing
		return ZeroWidth
	}
	return ""
}

func isDirectionMark(r rune) bool { return r == 0x200e || r == 0x200f || r == 0x061c }

func isRightToLeft(r rune) bool {
	return unicode.IsLetter(r) &&
		unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}
