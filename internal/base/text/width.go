package text

import (
	"unicode"
	"unicode/utf8"

	eastasian "golang.org/x/text/width"
)

const (
	emojiJoiner   = '\u200d'
	emojiSelector = '\ufe0f' // draws the character before it as an emoji
)

// Width returns the columns that printable text fills on a terminal.
func Width(s string) (columns int) {
	for s != "" {
		size, n := FirstGlyph(s)
		s, columns = s[size:], columns+n
	}
	return columns
}

// CutWidth splits printable text after as much as fits in some columns.
func CutWidth(s string, columns int) (head, rest string) {
	for at := 0; at < len(s); {
		size, n := FirstGlyph(s[at:])
		if columns -= n; columns < 0 {
			return s[:at], s[at:]
		}
		at += size
	}
	return s, ""
}

// FirstGlyph measures what a terminal draws as the first character of s: a letter with its accents, a flag, or
// joined emoji. It returns its bytes and its columns.
func FirstGlyph(s string) (size, columns int) {
	first, size := utf8.DecodeRuneInString(s)
	columns = runeWidth(first)
	for previous := first; size < len(s) && s[size] >= utf8.RuneSelf; {
		r, n := utf8.DecodeRuneInString(s[size:])
		switch {
		case r == emojiSelector && columns > 0, isFlagLetter(first) && isFlagLetter(r) && columns == 1:
			columns = 2
		case runeWidth(r) == 0:
		case columns == 2 && unicode.Is(unicode.So, first) && isSkinTone(r):
		case columns == 2 && unicode.Is(unicode.So, first) && previous == emojiJoiner && unicode.Is(unicode.So, r):
		default:
			return size, columns
		}
		previous, size = r, size+n
	}
	return size, columns
}

func runeWidth(r rune) int {
	if r < utf8.RuneSelf {
		return 1
	}
	isHangulTail := r >= 0x1160 && r <= 0x11ff // the vowel or the last consonant of a decomposed syllable
	if isHangulTail || unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := eastasian.LookupRune(r).Kind(); kind == eastasian.EastAsianWide || kind == eastasian.EastAsianFullwidth {
		return 2
	}
	return 1
}

func isFlagLetter(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }

func isSkinTone(r rune) bool { return r >= 0x1f3fb && r <= 0x1f3ff }
