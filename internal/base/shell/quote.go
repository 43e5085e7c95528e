// Package shell writes text into POSIX shell commands so that it stays text, and finds references to variables,
// such as ${NAME}.
package shell

import (
	"strings"
	"unicode"
)

// plainMarks need no quotes in a word.
const plainMarks = "_-./:@%+,="

func isAlphanumeric(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
}

// Quote returns text as one word, for a command that goes into a file.
func Quote(text string) string { return quote(text, isAlphanumeric) }

// Word is Quote for a command that a message shows: it leaves the letters of any script bare, as in café.md.
func Word(text string) string {
	return quote(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Path is [Word] for a path that may start at ~ or at a variable, which the shell still expands.
func Path(path string) string {
	start, rest, isBelow := strings.Cut(path, "/")
	if name, isVariable := strings.CutPrefix(start, "$"); isBelow && (start == "~" || isVariable && IsUpperName(name)) {
		return start + "/" + Word(rest)
	}
	return Word(path)
}

func quote(text string, isPlain func(rune) bool) string {
	isSpecial := func(r rune) bool { return !isPlain(r) && !strings.ContainsRune(plainMarks, r) }
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Unquote returns the text of a word that Quote has put between single quotes.
func Unquote(word string) (text string, isQuoted bool) {
	inner, opened := strings.CutPrefix(word, "'")
	inner, closed := strings.CutSuffix(inner, "'")
	if !opened || !closed || strings.Contains(strings.ReplaceAll(inner, `'\''`, ""), "'") {
		return "", false
	}
	return strings.ReplaceAll(inner, `'\''`, "'"), true
}

// QuoteExpanding returns text as one word in which the shell expands ${NAME} for the given names, and nothing else.
func QuoteExpanding(text string, names ...string) string {
	isSpecial := func(r rune) bool { return !isAlphanumeric(r) && !strings.ContainsRune("_-./,:@+", r) }
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	escaped := Escape(text)
	for _, name := range names {
		escaped = strings.ReplaceAll(escaped, `\${`+name+"}", "${"+name+"}")
	}
	return `"` + escaped + `"`
}

// Join returns words as a command line.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

// Escape returns text as it is written between double quotes.
func Escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("\\\"$`", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
