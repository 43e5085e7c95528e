package cost

import "unicode/utf8"

// Tokenizers give a common word one token however long it is, so to count runs of like characters comes closer than
// to count bytes. docs/reference/cost.md has the measured error.

// class is a sort of character.
type class int

const (
	space class = iota
	newline
	small
	capital
	digit
	sign
	narrow // two bytes in UTF-8, as in Greek or Cyrillic
	wide   // more, as in Chinese
)

// eighths is the unit of a rate, in parts of a token.
const eighths = 8

// rates has what a run of each class costs: its first characters together, and each further one.
var rates = [...]struct{ start, included, further int }{
	space:   {start: 0, included: 1, further: 1},
	newline: {start: 6, included: 2, further: 1},
	small:   {start: 8, included: 6, further: 1},
	capital: {start: 2, included: 1, further: 3},
	digit:   {start: 8, included: 2, further: 3},
	sign:    {start: 7, included: 1, further: 1},
	narrow:  {start: 2, included: 1, further: 2},
	wide:    {start: 6, included: 1, further: 6},
}

// Tokens estimates how many tokens a model makes of text.
func Tokens(text string) int {
	total, length, last := 0, 0, class(-1)
	for _, r := range text {
		if r == '\r' { // so that every checkout gives the same figure
			continue
		}
		now := classOf(r)
		if now != last {
			total, length, last = total+rates[now].start, 0, now
		}
		if length++; length > rates[now].included {
			total += rates[now].further
		}
	}
	return (total + eighths - 1) / eighths
}

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return small
	case r == ' ' || r == '\t':
		return space
	case r == '\n':
		return newline
	case 'A' <= r && r <= 'Z':
		return capital
	case '0' <= r && r <= '9':
		return digit
	case r < utf8.RuneSelf:
		return sign
	case utf8.RuneLen(r) == 2:
		return narrow
	}
	return wide
}
