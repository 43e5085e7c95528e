package audit

import "strings"

// webhooks are the URLs whose path is itself the secret.
var webhooks = []string{
	"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot",
}

// webhookBytes is far above such a path, and keeps the scan linear.
const webhookBytes = 256

// inURL finds the password, or a token given as the user's name, in the URL whose scheme ends at an offset.
func (s *scanner) inURL(at int) (span, bool) {
	for _, prefix := range webhooks {
		start := at + len(prefix)
		if strings.HasPrefix(s.text[at:], prefix) {
			inPath := func(c byte) bool { return isWordByte(c) || c == '/' || c == ':' }
			end := skip(s.text[:min(len(s.text), start+webhookBytes)], start, inPath)
			return span{start, end, "webhook"}, isLiteral(s.text[start:end], weak)
		}
	}
	authority := s.text[at:skip(s.text, at, func(c byte) bool { return !among("/ \t\r\n\"'`")(c) })]
	end := strings.LastIndexByte(authority, '@')
	if end < 0 {
		return span{}, false
	}
	user, _, _ := strings.Cut(authority[:end], ":")
	if isLiteral(user, weak) {
		return span{at, at + end, "token"}, true
	}
	return s.password(at, at+end)
}

// login finds the password in the user:password that follows a flag.
func (s *scanner) login(flagEnd int) (span, bool) {
	at := s.nextArgument(flagEnd)
	start, end, quoted := s.quoted(at)
	if !quoted {
		end = s.bareEnd(at)
		s.checkedTo = end
	}
	if strings.ContainsAny(s.text[start:end], "/ ") || strings.HasSuffix(s.text[start:end], ":root") {
		return span{}, false
	}
	user, group, _ := strings.Cut(s.text[start:end], ":")
	found, ok := s.password(start, end)
	return found, ok && user != group // docker takes -u node:node
}

func (s *scanner) password(start, end int) (span, bool) {
	login := s.text[start:end]
	userEnd := 0
	if strings.HasPrefix(login, "${") || strings.HasPrefix(login, "{") {
		userEnd = strings.IndexByte(login, '}') + 1
	}
	colon := strings.IndexByte(login[userEnd:], ':')
	if colon < 0 {
		return span{}, false
	}
	start += userEnd + colon + 1
	from, to, ok := literalPart(s.text[start:end], password)
	return span{start + from, start + to, "password"}, ok
}

// privateKey finds the body of the PEM block whose "-----BEGIN" ends at an offset.
func (s *scanner) privateKey(at int) (span, bool) {
	labelEnd := skip(s.text, at, func(c byte) bool { return c == ' ' || c >= 'A' && c <= 'Z' })
	if !strings.Contains(s.text[at:labelEnd], "PRIVATE KEY") || !strings.HasPrefix(s.text[labelEnd:], "-----") {
		return span{}, false
	}
	start := labelEnd + len("-----")
	body, _, _ := strings.Cut(s.text[start:], "-----")
	end := start + skip(body, 0, func(c byte) bool { return isWordByte(c) && c != '.' || among("+/=\\:, \t\r\n")(c) })
	for _, word := range strings.Fields(s.text[start:end]) {
		if len(word) >= 16 {
			return span{start, end, "private-key"}, true
		}
	}
	return span{}, false
}

// block finds the body of a TOML multi-line string or a YAML block scalar that opens at an offset.
func (s *scanner) block(at int) (span, bool) {
	rest := s.text[at:]
	for _, quotes := range []string{`"""`, `'''`} {
		if body, ok := strings.CutPrefix(rest, quotes); ok {
			body, _, _ = strings.Cut(body, quotes)
			return span{start: at + len(quotes), end: at + len(quotes) + len(body)}, true
		}
	}
	start := skip(s.text, at, among("|>+- \r"))
	if start == at || !among("|>")(rest[0]) || !strings.HasPrefix(s.text[start:], "\n") {
		return span{}, false
	}
	indent := func(lineStart int) int { return skip(s.text, lineStart, among(" ")) - lineStart }
	outer := indent(strings.LastIndexByte(s.text[:at], '\n') + 1)
	end := start
	for inner := indent(start + 1); end < len(s.text) && inner > outer && indent(end+1) >= inner; {
		end = skip(s.text, end+1, func(c byte) bool { return c != '\n' })
	}
	return span{start: start, end: end}, true
}
