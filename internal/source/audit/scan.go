package audit

import (
	"cmp"
	"slices"
	"strings"
)

// span is a secret in a text, with the name that it was given there, if any.
type span struct {
	start, end int
	name       string
}

// scanner finds secrets word by word, so that one pass serves every format, and lines that do not parse.
type scanner struct {
	text      string
	checkedTo int // the end of the last unquoted value; words inside it are not tried as names
}

func findSecrets(text string) []span {
	s := scanner{text: text}
	var spans []span
	for at := 0; at < len(text); {
		end := skip(text, at, isWordByte)
		if end == at {
			at++
		} else if found, ok := s.atWord(at, end); ok {
			spans, at = append(spans, found), found.end
		} else {
			at = end
		}
	}
	return mergeSpans(append(spans, connectionSecrets(text)...))
}

// mergeSpans sorts spans, and joins those that overlap.
func mergeSpans(spans []span) []span {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var merged []span
	for _, next := range spans {
		if last := len(merged) - 1; last >= 0 && next.start <= merged[last].end {
			merged[last].end = max(merged[last].end, next.end)
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

// atWord returns the secret that a word is, or that it introduces, as "--token" and "https" may.
func (s *scanner) atWord(start, end int) (span, bool) {
	word, rest := s.text[start:end], s.text[end:]
	bare := strings.TrimLeft(word, "-") // as after a diff's minus, or ${VAR:-
	switch {
	case isToken(bare):
		return span{start: end - len(bare), end: start + len(strings.TrimRight(word, "."))}, true
	case strings.HasSuffix(word, "-----BEGIN"):
		return s.privateKey(end)
	case strings.HasPrefix(rest, "://"):
		return s.inURL(end + len("://"))
	case start < s.checkedTo, !strings.ContainsAny(rest[:min(1, len(rest))], ":= \t\r\n\"'\\"):
		return span{}, false
	case word == "-u" || word == "--user":
		return s.login(end)
	case (word == "Bearer" || word == "Basic") && rest[0] == ' ':
		return s.value("token", end+1, weak)
	}
	isFlag := strings.HasPrefix(word, "--")
	at, assigned := s.afterSeparator(end)
	if !assigned && !isFlag {
		return span{}, false
	}
	named := strengthOf(word)
	if named == harmless {
		return span{}, false
	}
	if !assigned {
		at = s.nextArgument(end)
		if at == end || strings.HasPrefix(strings.TrimLeft(s.text[at:], `\"'`), "-") {
			return span{}, false
		}
	}
	return s.value(bare, at, named)
}

// afterSeparator returns where the value starts, if the name that ends at end is given one.
func (s *scanner) afterSeparator(end int) (int, bool) {
	at := skip(s.text, skip(s.text, end, among(`\"'`)), among(" \t"))
	rest := s.text[at:]
	switch {
	case strings.HasPrefix(rest, ":-"), strings.HasPrefix(rest, ":="):
		at += 2
	case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "::"),
		strings.HasPrefix(rest, ":?"), strings.HasPrefix(rest, ":+"):
		return 0, false
	case strings.HasPrefix(rest, ":"), strings.HasPrefix(rest, "="):
		at++
		if rest[0] == '=' && at == end+1 {
			return at, true // in a shell, a space here ends an empty value
		}
	default:
		return 0, false
	}
	return skip(s.text, at, among(" \t")), true
}

// nextArgument steps over what separates two arguments in a shell, a JSON or TOML array, or a YAML list.
func (s *scanner) nextArgument(end int) int {
	at := skip(s.text, skip(s.text, end, among(`\"'`)), among(", \t"))
	next := skip(s.text, at, among("\\ \t\r\n"))
	switch gap := s.text[end:next]; {
	case !strings.Contains(gap, "\n"):
		if strings.ContainsAny(gap, ", \t") {
			return at
		}
	case strings.HasPrefix(s.text[next:], "- "):
		return next + 2
	case strings.ContainsAny(gap, `,\`):
		return next
	}
	return end
}

// value returns the secret in the value that starts at an offset, if it holds one.
func (s *scanner) value(name string, at int, named strength) (span, bool) {
	if block, ok := s.block(at); ok {
		body := s.text[block.start:block.end]
		s.checkedTo = block.end
		return span{block.start, block.end, name}, isLiteral(strings.Join(strings.Fields(body), ""), named)
	}
	if next := skip(s.text, at, among(" \t\r\n")); s.isValueOnNextLine(at, next) {
		at = next
	}
	start, end, quoted := s.quoted(at)
	if !quoted {
		start, end = at, s.bareEnd(at)
		s.checkedTo = end
		bare := s.text[start:end]
		if s.isProseOrCode(start, end) && (!looksRandom(bare, 8) || strings.ContainsAny(bare, "([")) {
			return span{}, false
		}
	}
	from, to, ok := literalPart(s.text[start:end], named)
	return span{start + from, start + to, name}, ok
}

// isValueOnNextLine reports whether a quoted value, not a key, stands on the line after its name.
func (s *scanner) isValueOnNextLine(at, next int) bool {
	if next == at {
		return false
	}
	_, end, quoted := s.quoted(next)
	_, isKey := s.afterSeparator(end)
	return quoted && !isKey && strings.Contains(s.text[at:next], "\n")
}

func (s *scanner) quoted(at int) (start, end int, ok bool) {
	for _, quote := range []string{`"`, `'`, `\"`} {
		if !strings.HasPrefix(s.text[at:], quote) {
			continue
		}
		start = at + len(quote)
		for end = start; end < len(s.text) && s.text[end] != '\n' && !strings.HasPrefix(s.text[end:], quote); end++ {
			if quote == `"` && strings.HasPrefix(s.text[end:], `\"`) || strings.HasPrefix(s.text[end:], `\\`) {
				end++
			}
		}
		return start, end, true
	}
	return at, at, false
}

func (s *scanner) bareEnd(at int) int {
	inValue := func(c byte) bool { return !among(" \t\r\n\"'`,;&\\")(c) }
	end := skip(s.text, at, inValue)
	if isScheme(s.text[at:end]) && strings.HasPrefix(s.text[end:], " ") {
		end = skip(s.text, end+1, inValue)
	}
	if bare := s.text[at:end]; !strings.ContainsAny(bare, "({[") {
		end = at + len(strings.TrimRight(bare, ")}]"))
	}
	return end
}

// isProseOrCode tells "Token: what the lexer emits" and "token = next()" from a setting.
func (s *scanner) isProseOrCode(start, end int) bool {
	bare := s.text[start:end]
	if strings.HasPrefix(bare, "${") || strings.Contains(bare, " ") {
		return false
	}
	after := skip(s.text, end, among(" \t"))
	wordsFollow := after > end && after < len(s.text) && isWordByte(s.text[after]) && s.text[after] != '-'
	followsSpace := start > 0 && s.text[start-1] == ' '
	return strings.ContainsAny(bare, "([{") || followsSpace && (wordsFollow || strings.Contains(bare, "."))
}

func skip(text string, at int, within func(byte) bool) int {
	for at < len(text) && within(text[at]) {
		at++
	}
	return at
}

func among(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.'
}
