package audit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// In a URL or a connection string, its position shows that a value is a secret, however short or plain it looks.

const (
	// loginPart is the class of the characters in a user's name or a password, without its closing bracket.
	loginPart = `[^\s"'` + "`" + `/\\`
	// settingValue is in braces or quotes, or bare. Only one that ends at a semicolon may have spaces.
	settingValue = `\{(?:[^{}\n]|\}\})*\}|'[^'\n]*'|\\"[^"\n]*\\"|"[^"\n]*";` +
		`|[^;"'=\\\n]+=*;|(?:[^;\s"'` + "`" + `\\]|\\\\)+`
)

var (
	// setting matches a pair of a connection string, whose name ends in a word such as password or key.
	setting = lazyRegexp(`(?i)(;[ \t]*)?\b([a-z_]*(?:pwd|pass|password|passwd|secret|token|key|signature))` +
		`([ \t]*=[ \t]*)(` + settingValue + `)`)
	// parameter matches a pair of a query or a fragment, also as HTML and Go's JSON escape it.
	parameter = lazyRegexp(`(?:[?&#]|&amp;|\\u0026)([\w.-]+)=([^&#\s"'<>\\` + "`" + `]+)`)
	// urlLogin matches the password of a URL. One with a slash has no digit first, or it would be a port and a path.
	urlLogin = lazyRegexp(`:\\?/\\?/` + loginPart + `:]*:(` + loginPart + `]+|[^\d\s"'/$%{<\[][^\s"'@]*)@`)
	// bareLogin matches the password in user:password@host and Oracle's user/password@host, which have no scheme.
	bareLogin = lazyRegexp(`(?:(?:^|[\s"'=,(])([\w.-]+):(` + loginPart + `]+)@` +
		`(?:tcp\(|unix\(|[\w.-]+(?::\d+\b|/\w|\.[a-z]{2,}\b))` +
		`|jdbc:oracle:\w+:\w+/(` + loginPart + `]+)@)`)

	// notUsers stand before a colon in an address or a package's name.
	notUsers = []string{
		"mailto", "sip", "xmpp", "acct", "npm", "jsr", "pypi", "github", "gitlab", "user", "group", "serviceaccount",
		"from", "to", "cc", "author", "email",
	}
	// secretParameters are secret in a query, and ordinary names elsewhere.
	secretParameters = []string{"code", "jwt", "session", "sessionid", "sas", "appid", "hmac"}
)

func lazyRegexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// connectionSecrets finds the secrets in URLs and connection strings, in order.
func connectionSecrets(text string) []span {
	var spans []span
	at := 0
	for line := range strings.Lines(text) {
		var found []span
		if strings.Contains(line, "=") && containsAny(strings.ToLower(line), secretStems) {
			found = inSettings(line)
		}
		if strings.Contains(line, "=") && strings.ContainsAny(line, `?&#\`) {
			found = append(found, inParameters(line)...)
		}
		if strings.Contains(line, "@") {
			found = append(found, inLogins(line)...)
		}
		for _, secret := range found {
			spans = append(spans, span{at + secret.start, at + secret.end, secret.name})
		}
		at += len(line)
	}
	return mergeSpans(spans)
}

func inSettings(line string) []span {
	var spans []span
	for at := 0; ; {
		match := setting().FindStringSubmatchIndex(line[at:])
		if match == nil {
			return spans
		}
		name, sign, start := line[at+match[4]:at+match[5]], line[at+match[6]:at+match[7]], at+match[8]
		written := strings.TrimSuffix(line[start:at+match[9]], ";")
		isParameter := endsInAny(line[:at+match[4]], "?", "&", "#", "&amp;")
		at = start + len(written)
		isListed := match[2] >= 0 || strings.HasPrefix(line[at:], ";")
		named := strengthOfSetting(name)
		// With spaces around the sign or a call in the value it is more likely code, unless another pair came before it.
		isCode := sign != "=" && named != password || match[2] < 0 && (sign != "=" || strings.ContainsAny(written, "(["))
		isArgument := !isListed && strings.ContainsAny(written, ",).{") // as in connect(password=None, port=1)
		if isParameter || isCode || isArgument || !isListed && named != password {
			continue
		}
		bare := unquote(written)
		if isSecretValue(bare, named) && (isListed || len(bare) >= 4 && !strings.EqualFold(name, "pwd")) {
			start += strings.Index(written, bare)
			spans = append(spans, span{start, start + len(bare), name})
		}
	}
}

// unquote takes a value out of its quotes or braces. A word in braces stays, as it is a template's placeholder.
func unquote(written string) string {
	for _, around := range [][2]string{{`\"`, `\"`}, {`"`, `"`}, {"'", "'"}, {"{", "}"}} {
		inner, opens := strings.CutPrefix(written, around[0])
		inner, closes := strings.CutSuffix(inner, around[1])
		if opens && closes && (around[0] != "{" || !isTemplateName(inner)) {
			return inner
		}
	}
	return strings.TrimSpace(written)
}

// isTemplateName tells the inside of {password}, {{x}} or {env:DB1} from that of {p4ss;word}.
func isTemplateName(inner string) bool {
	return strings.HasPrefix(inner, "{") || strings.HasPrefix(inner, "env:") ||
		!strings.ContainsAny(inner, "0123456789;!#%&*+=@ ")
}

func strengthOfSetting(name string) strength {
	if strings.EqualFold(name, "pwd") || strings.EqualFold(name, "pass") {
		return password
	}
	if strings.EqualFold(name, "accountkey") || strings.EqualFold(name, "sharedaccesskey") {
		return strong
	}
	return strengthOf(name)
}

func inParameters(line string) []span {
	var spans []span
	for _, match := range parameter().FindAllStringSubmatchIndex(line, -1) {
		name, written := line[match[2]:match[3]], line[match[4]:match[5]]
		if !strings.Contains(written, "(") { // a link in Markdown, or the end of a sentence
			written = strings.TrimRight(written, ").,")
		}
		named := strengthOfSetting(name)
		isSecretHere := slices.Contains(secretParameters, strings.ToLower(name))
		if isSecretValue(written, named) || isSecretHere && isLiteral(written, weak) {
			spans = append(spans, span{match[4], match[4] + len(written), name})
		}
	}
	return spans
}

func inLogins(line string) []span {
	var spans []span
	add := func(start, end int) {
		if from, to, _ := literalPart(line[start:end], password); isSecretValue(line[start+from:start+to], password) {
			spans = append(spans, span{start + from, start + to, "password"})
		}
	}
	for _, match := range urlLogin().FindAllStringSubmatchIndex(line, -1) {
		if !strings.ContainsAny(line[match[0]:match[2]], "{[") { // the colon is that of ${USER:-me}, {env:USER} or [::1]
			add(match[2], match[3])
		}
	}
	for _, match := range bareLogin().FindAllStringSubmatchIndex(line, -1) {
		if match[2] < 0 { // Oracle's form
			add(match[6], match[7])
			continue
		}
		isAddress := slices.Contains(notUsers, strings.ToLower(line[match[2]:match[3]])) &&
			!strings.ContainsAny(line[match[5]:match[1]], "(:/")
		if !strings.HasPrefix(line[match[5]:], "@sha256:") && (!isAddress || looksRandom(line[match[4]:match[5]], 6)) {
			add(match[4], match[5])
		}
	}
	return spans
}

// isSecretValue reports whether a value where a secret belongs is one, and not a reference, placeholder or folder.
func isSecretValue(s string, named strength) bool {
	switch {
	case named == harmless, s == "", strings.Trim(s, "*") == "", s == "%s", isPlaceholder(s):
		return false
	case len(s) < 3:
		return named == password && !strings.ContainsAny(s, "$./~")
	case isReference(s), isPath(s):
		return false
	}
	return named != weak || looksRandom(s, 8)
}
