package cueval

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/internal/base/text"
)

var (
	// mayBeSecret errs on the safe side: it matches "env:" and "args:" as well as "token".
	mayBeSecret = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)token|secret|passw|key|auth|bearer|credential|\b(env|headers|args)` +
			`|@|://.*\?|\w=[^=~]|[\w+-]{24}|^\s*(_|let )`)
	})
	// mayBeCredential matches only values that look like one, such as "https://me:pw@host" or "Bearer x".
	mayBeCredential = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`://[^/"]*@|://[^"]*\?|(?i:bearer |(token|secret|pass\w*|pwd|key|sig\w*) ?=)` +
			`|:\S+@|[\w+]{24}`)
	})
	// namesSecret matches the labels under which even a short word may be a secret.
	namesSecret = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)token|secret|pass|key|auth|bearer|cred|(\b|_)(env|headers|pwd?|pat|pin)\b`)
	})
	// plainReference matches a word that reads as a name, such as team or inputs.team, and not as a random text.
	plainReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[_#]*[A-Za-z][a-z]{0,15}(?:(?:[._#-]+[A-Za-z]|[A-Z][a-z])[a-z]{0,15}){0,3}\d?$`)
	})
	// lexeme matches a string or a word, and the colon that makes it a label.
	lexeme = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`("(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s"'{}\[\],:]+)(:(?:\s|$))?`)
	})
)

// line is one line of a file.
type line struct {
	text   string
	values []word // all but its labels, if it may hold a secret
}

// word is a string or a bare word in a line.
type word struct {
	start, end int
	exposure   exposure
}

// exposure says what the labels and words that lead to a word make of it.
type exposure int

const (
	ordinary exposure = iota
	doubtful          // such as in args, or in a helper
	secret            // such as in env, or after --token
)

// readLines marks the lines that may hold a secret, and all lines nested in them.
// It works on text, since a file that does not parse has no syntax tree.
func readLines(source string, sensitive *regexp.Regexp) []line {
	var lines []line
	scanner := &wordScanner{sensitive: sensitive}
	for content := range strings.SplitSeq(source, "\n") {
		l := line{text: strings.TrimRight(content, " \t")}
		if len(scanner.open) > 0 || scanner.inLongString || sensitive.MatchString(l.text) {
			l.values = scanner.scan(l.text)
		}
		lines = append(lines, l)
	}
	return lines
}

// wordScanner follows the nesting of sensitive lines.
type wordScanner struct {
	sensitive    *regexp.Regexp
	open         []bracket // opened since a sensitive line
	current      exposure
	inLongString bool
}

type bracket struct {
	isList bool
	outer  exposure
}

// operators say nothing of a value, so they are never masked.
const operators = "&|*=!<>~+"

func (s *wordScanner) scan(content string) (values []word) {
	wasInString := s.inLongString
	s.inLongString = wasInString != (strings.Count(content, `"""`)%2 == 1)
	if wasInString {
		return []word{{len(content) - len(strings.TrimLeft(content, " \t")), len(content), secret}}
	}
	last := 0
	for _, match := range lexeme().FindAllStringSubmatchIndex(content, -1) {
		s.punctuation(content[last:match[0]])
		last = match[1]
		written, isLabel := content[match[2]:match[3]], match[4] >= 0
		if !isLabel && strings.Trim(written, operators) != "" {
			values = append(values, word{match[2], match[3], s.current})
		}
		if namesSecret().MatchString(written) || !isLabel && mayBeCredential().MatchString(written) {
			s.current = secret
		} else if s.sensitive.MatchString(written) || written == "let" {
			s.current = max(s.current, doubtful)
		}
	}
	s.punctuation(content[last:] + ",")
	return values
}

func (s *wordScanner) punctuation(between string) {
	for _, r := range between {
		switch last := len(s.open) - 1; {
		case r == '{' || r == '[':
			s.open = append(s.open, bracket{r == '[', s.current})
		case (r == '}' || r == ']') && last >= 0:
			s.current, s.open = s.open[last].outer, s.open[:last]
		case r == ',' && last < 0:
			s.current = ordinary
		case r == ',' && !s.open[last].isList: // in a list, an item may name the next one
			s.current = s.open[last].outer
		}
	}
}

// excerpt returns the line to show for a problem. In a sensitive one, asterisks replace all but the labels, and the
// word at the column unless that may be a secret.
func (l line) excerpt(column int, message string) string {
	shown, at := []byte(l.text), column-1
	for _, w := range l.values {
		start, end := w.start, w.end
		if end-start > 1 && shown[start] == '"' && shown[end-1] == '"' {
			start, end = start+1, end-1
		}
		// The message about a tag quotes what its field allows.
		isQuoted := start > w.start && repeats(message, l.text[w.start:w.end])
		if !isQuoted || w.exposure == secret {
			copy(shown[start:end], strings.Repeat("*", end-start))
		}
	}
	for _, w := range l.values {
		if w.start <= at && at < w.end {
			start, end := l.harmlessPart(w, at, message)
			copy(shown[start:end], l.text[start:end])
		}
	}
	return shortened(printable(string(shown)), at)
}

// harmlessPart returns what may be shown of the word that a problem points at.
func (l line) harmlessPart(w word, at int, message string) (start, end int) {
	written := l.text[w.start:w.end]
	isString := written[0] == '"' || written[0] == '\''
	if written[0] == '@' && at == w.start { // an attribute, whose arguments are names only in CUE's own
		name, _, hasArguments := strings.Cut(written, "(")
		length := strings.IndexByte(l.text[at:], ')') + 1
		if hasArguments && (name == "@tag" || name == "@if") && !mayBeCredential().MatchString(l.text[at:at+length]) {
			return at, at + length
		} else if hasArguments {
			return at, at + len(name)
		}
	}
	name := l.text[at:w.end]
	name = name[:len(name)-len(strings.TrimLeftFunc(name, isInReference))]
	isCode := at > w.start && strings.ContainsAny(l.text[at-1:at], "( .") && strings.Contains(l.text[w.start:at], `\(`)
	switch {
	case isString && len(written) > 2 && repeats(message, written):
		return w.start, w.end
	case w.exposure == ordinary && !mayBeSecret().MatchString(written):
		return w.start, w.end
	case isString && !isCode, !plainReference().MatchString(name):
	case isCode, w.exposure != secret, strings.ContainsAny(name[:1], "_#"):
		return at, at + len(name)
	}
	return at, at
}

// repeats reports whether a message shows a string anyway. It does not show a password in one, which is masked when
// the message is printed.
func repeats(message, written string) bool {
	return strings.Contains(message, written) && !mayBeCredential().MatchString(written)
}

func isInReference(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_#.-", r))
}

// printable puts a ? for each byte of what could steer a terminal, so that columns stay.
func printable(content string) string {
	if text.Printable(content) == content {
		return content
	}
	var out strings.Builder
	for _, r := range content {
		if one := string(r); text.Printable(one) == one {
			out.WriteString(one)
		} else {
			out.WriteString(strings.Repeat("?", len(one)))
		}
	}
	return out.String()
}

// shortened returns the part of a long line that lies around an offset.
func shortened(content string, at int) string {
	const longest, margin, gap = 240, 60, "..."
	if len(content) <= longest {
		return content
	}
	at = min(max(at, 0), len(content))
	before, after := content[:at], content[at:]
	if len(after) > margin {
		after = strings.ToValidUTF8(after[:margin], "") + gap
	}
	if len(before) <= margin {
		return before + after
	}
	before = gap + strings.ReplaceAll(strings.ToValidUTF8(before[at-margin:], ""), "\t", " ")
	return before + after + "\n    " + strings.Repeat(" ", utf8.RuneCountInString(before)) + "^"
}
