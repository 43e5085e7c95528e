package markdown

import (
	"iter"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LinkForm is the way in which a text names a file.
type LinkForm int

// The forms of a link.
const (
	Destination LinkForm = iota // [text](PATH), or [label]: PATH
	Enclosed                    // [text](<PATH>), href="PATH" or src="PATH", which may hold spaces
	Bare                        // a word that starts with ../
)

// Link is a relative path in a text, without its #fragment or ?query.
type Link struct {
	Start, End int    // its offsets in the text
	Path       string // with percent escapes decoded
	Form       LinkForm
	Line       int
	InFence    bool
	// After is what a bare path continues, such as "${DIR}" in ${DIR}/../a.md. Most have nothing there.
	After string
}

// Spell returns the text that makes the link lead to another path.
func (l Link) Spell(path string) string {
	escaped := map[LinkForm]string{Destination: "%#?<> ()", Enclosed: `%#?<>"'`}[l.Form]
	var out strings.Builder
	for _, c := range []byte(path) {
		if strings.IndexByte(escaped, c) >= 0 {
			const digits = "0123456789ABCDEF"
			out.Write([]byte{'%', digits[c>>4], digits[c&15]})
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

// longestLink bounds the search for the end of a path, in bytes.
const longestLink = 1024

// Links yields the relative paths in text from first to last. None overlaps another.
func Links(text string) iter.Seq[Link] {
	return func(yield func(Link) bool) {
		if !strings.Contains(text, "/") && !strings.Contains(text, "]") && !strings.Contains(text, "=") {
			return
		}
		var fence Fence
		offset, number := 0, 0
		for line := range strings.Lines(text) {
			number++
			inFence := fence.Quotes(line)
			for at := 0; at < len(line); at++ {
				if c := line[at]; c != '.' && c != ']' && c != '=' {
					continue
				}
				link, found := linkAt(line, at)
				if !found {
					continue
				}
				at = max(at, link.End-1)
				link.Start, link.End, link.Line, link.InFence = offset+link.Start, offset+link.End, number, inFence
				if link.Path != "" && !yield(link) {
					return
				}
			}
			offset += len(line)
		}
	}
}

// linkAt returns the link that a line's byte announces. One that is not relative has no Path.
func linkAt(line string, at int) (Link, bool) {
	before, rest := line[:at], line[at:]
	switch {
	case rest[0] == '.' && (strings.HasPrefix(rest, "../") || strings.HasPrefix(rest, "./../")):
		return bareAt(line, at)
	case rest[0] == ']' && (strings.HasPrefix(rest, "](") || strings.HasPrefix(rest, "]:") && isLabel(before)):
		start := len(line) - len(strings.TrimLeft(rest[2:], " \t"))
		if strings.HasPrefix(line[start:], "<") {
			return enclosedAt(line, start+1, '>')
		}
		return decoded(line, Link{Start: start, End: start + destinationLength(line[start:]), Form: Destination}), true
	case rest[0] == '=' && len(rest) > 1 && (rest[1] == '"' || rest[1] == '\''):
		if strings.HasSuffix(before, " href") || strings.HasSuffix(before, " src") {
			return enclosedAt(line, at+2, rest[1])
		}
	}
	return Link{}, false
}

// isLabel reports whether the start of a line opens a link's definition, and not a footnote.
func isLabel(start string) bool {
	if len(start) > longestLink {
		return false
	}
	label, isOpened := strings.CutPrefix(strings.TrimLeft(start, " \t"), "[")
	return isOpened && !strings.HasPrefix(label, "^") && !strings.Contains(label, "]")
}

func destinationLength(text string) int {
	text, depth := text[:min(len(text), longestLink)], 0
	for i, c := range []byte(text) {
		switch {
		case c <= ' ' || c == ')' && depth == 0:
			return i
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return len(text)
}

func enclosedAt(line string, start int, closing byte) (Link, bool) {
	length := strings.IndexByte(line[start:min(len(line), start+longestLink)], closing)
	if length < 0 {
		return Link{}, false
	}
	return decoded(line, Link{Start: start, End: start + length, Form: Enclosed}), true
}

// decoded fills in the path of a link, if that is relative.
func decoded(line string, link Link) Link {
	written := line[link.Start:link.End]
	if end := strings.IndexAny(written, "#?"); end >= 0 {
		written = written[:end]
	}
	first, _, _ := strings.Cut(written, "/")
	switch {
	case first == "" || strings.Contains(first, ":"):
	case strings.ContainsAny(first[:1], "$~{"):
		link.End = link.Start // a bare path may follow the variable
	default:
		link.End, link.Path = link.Start+len(written), written
		if plain, err := url.PathUnescape(written); err == nil {
			link.Path = plain
		}
	}
	return link
}

func bareAt(line string, at int) (Link, bool) {
	word := line[at:min(len(line), at+longestLink)]
	if end := strings.IndexFunc(word, endsPath); end >= 0 {
		word = word[:end]
	}
	link := Link{Start: at, End: at + len(word), Form: Bare}
	switch last, _ := utf8.DecodeLastRuneInString(line[:at]); {
	case last == '/':
		front := line[max(at-longestLink, 0) : at-1]
		link.After = front[strings.LastIndexAny(front, " \t`'\"(=@")+1:]
		if link.After == "" {
			return link, true
		}
	case last == '.' || unicode.IsLetter(last) || unicode.IsDigit(last):
		return link, true
	}
	if trimmed := strings.TrimRight(word, "."); !strings.HasSuffix(trimmed, "/") || !strings.HasSuffix(word, "/..") {
		word = trimmed // the end of a sentence
	}
	link.End, link.Path = at+len(word), word
	return link, true
}

func endsPath(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("./-_@+~", r)
}
