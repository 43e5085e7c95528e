package audit

import (
	"slices"
	"strings"
	"unicode"
)

// strength is how surely a name holds a secret.
type strength int

const (
	harmless   strength = iota
	workingDir          // "pwd" by itself is usually the working directory
	weak                // only if its value looks random, as for "key"
	strong              // as for "api-key"
	password            // its value may have spaces too
)

var (
	// secretStems rule out most names quickly: one that holds none of them is harmless.
	secretStems = []string{
		"token", "secret", "pass", "pwd", "key", "auth", "credential", "cookie", "bearer", "pat", "sig",
	}
	secretWords = []string{
		"token", "secret", "password", "key", "apikey", "auth", "credential", "credentials", "cookie", "bearer", "pat",
		"sig", "signature",
	}
	// keyQualifiers make a secret of a following "key", as in "access-key".
	keyQualifiers = []string{
		"api", "access", "secret", "private", "auth", "license", "master", "signing", "encryption", "subscription",
	}
	// aboutSecret ends a name that describes a secret and holds none, such as "token-file".
	aboutSecret = []string{
		"id", "name", "url", "uri", "endpoint", "path", "file", "dir", "env", "var", "type", "hash", "sha", "arn",
		"ref", "command", "helper",
	}

	placeholderParts = []string{
		"your", "xxxx", "***", "...", "…", "example", "placeholder", "changeme", "redacted", "replace", "dummy",
	}
	placeholderWords = []string{
		"true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", "empty", "unset", "unused",
		"auto", "default", "enabled", "disabled", "required", "optional", "string", "str", "include", "omit", "basic",
		"bearer", "oauth", "oauth2", "env", "my", "the", "a", "an", "not", "needed", "set", "here", "goes", "insert",
		"enter", "paste", "put", "add", "change", "me", "todo", "test", "fake", "sample", "value", "api", "access",
		"client", "key", "apikey", "token", "secret", "password", "pass", "sk", "xxx", "allow", "ask", "deny", "low",
		"medium", "high", "local", "read", "write", "inherit",
	}
)

// tokenShapes are the prefixes by which issuers mark their tokens, with the least length of the rest.
var tokenShapes = []struct {
	prefix string
	rest   int
}{
	{"ghp_", 20}, {"gho_", 20}, {"ghu_", 20}, {"ghs_", 20}, {"ghr_", 20}, {"github_pat_", 20}, {"glpat-", 16},
	{"glsa_", 20}, {"sk-", 20}, {"sk_live_", 12}, {"sk_test_", 12}, {"rk_live_", 12}, {"whsec_", 20}, {"xoxb-", 12},
	{"xoxp-", 12}, {"xoxa-", 12}, {"xoxc-", 12}, {"xapp-", 16}, {"AKIA", 16}, {"ASIA", 16}, {"AIza", 30},
	{"ya29.", 20}, {"GOCSPX-", 20}, {"npm_", 30}, {"pypi-", 40}, {"hf_", 30}, {"gsk_", 30}, {"xai-", 30},
	{"pplx-", 30}, {"tvly-", 20}, {"ctx7sk-", 20}, {"lin_api_", 20}, {"ntn_", 30}, {"figd_", 20}, {"sbp_", 30},
	{"sntrys_", 30}, {"sntryu_", 30}, {"dop_v1_", 30}, {"dckr_pat_", 20}, {"shpat_", 20}, {"ATATT", 30}, {"SG.", 40},
	{"eyJ", 40},
}

// isToken reports whether word has the shape of a well-known token.
func isToken(word string) bool {
	if len(word) < 16 {
		return false
	}
	for _, shape := range tokenShapes {
		if rest, ok := strings.CutPrefix(word, shape.prefix); ok && len(rest) >= shape.rest {
			lower := strings.ToLower(rest)
			isSample := containsAny(lower, []string{"xxxxxx", "example"}) || strings.HasPrefix(lower, "your")
			return !isSample && slices.ContainsFunc(strings.FieldsFunc(rest, isJoiner), isDense)
		}
	}
	return false
}

// isDense tells a part of a token from a word, such as those of sk-learn-for-beginners-2.
func isDense(part string) bool {
	isDigitOrUpper := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsUpper(r) }
	return len(part) >= 20 || len(part) >= 10 && strings.ContainsFunc(part, isDigitOrUpper)
}

func isJoiner(r rune) bool { return r == '-' || r == '_' || r == '.' || r == ' ' }

func strengthOf(name string) strength {
	if !containsAny(strings.ToLower(name), secretStems) {
		return harmless
	}
	words := wordsOf(name)
	last := words[len(words)-1]
	switch {
	case slices.Contains(aboutSecret, last), slices.Contains(words, "public"):
		return harmless
	case len(words) == 1 && last == "pwd":
		return workingDir
	case endsInAny(last, "password", "passwd", "passphrase"), len(words) > 1 && (last == "pass" || last == "pwd"):
		return password
	case endsInAny(last, "token", "secret", "apikey", "authorization"), last == "pat" && len(words) > 1,
		last == "key" && len(words) > 1 && slices.Contains(keyQualifiers, words[len(words)-2]):
		return strong
	case slices.ContainsFunc(words, func(word string) bool { return slices.Contains(secretWords, word) }):
		return weak
	}
	return harmless
}

// wordsOf splits a name in snake, kebab or camel case into lower-case words.
func wordsOf(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// literalPart returns the part of a value that may be a secret, and whether it is one.
// That is x in "Bearer x" and in "${NAME:-x}".
func literalPart(s string, named strength) (start, end int, ok bool) {
	end = len(s)
	if scheme, _, spaced := strings.Cut(s, " "); spaced && isScheme(scheme) {
		start = len(scheme) + 1
	}
	if rest := s[start:]; strings.HasPrefix(rest, "${") && strings.HasSuffix(rest, "}") && strings.Contains(rest, ":-") {
		start, end = start+strings.Index(rest, ":-")+2, end-1
	}
	return start, end, isLiteral(s[start:end], named)
}

// isScheme reports whether word may start an Authorization header.
func isScheme(word string) bool {
	schemes := []string{"bearer", "basic", "token", "bot", "apikey"}
	return slices.ContainsFunc(schemes, func(scheme string) bool { return strings.EqualFold(word, scheme) })
}

func isLiteral(s string, named strength) bool {
	switch {
	case named == harmless, len(s) < 4, isReference(s), isPath(s), isPlaceholder(s),
		strings.Trim(s, "0123456789.-+") == "":
		return false
	case named == workingDir:
		return looksRandom(s, 8) && !strings.ContainsAny(s, `/\ ._-`)
	case named == weak:
		return looksRandom(s, 16) && !strings.Contains(strings.ReplaceAll(s, "; ", ""), " ")
	}
	return named == password || !strings.Contains(s, " ")
}

func looksRandom(s string, least int) bool {
	return len(s) >= least && strings.ContainsFunc(s, unicode.IsDigit) && strings.ContainsFunc(s, unicode.IsLetter)
}

// isReference knows how shells, hosts and templates name a value that is kept elsewhere.
func isReference(s string) bool {
	markers := []string{"${", "$(", "{{", "{env:", "{file:", "://", "process.env", "os.environ"}
	if containsAny(s, markers) || strings.HasPrefix(s, "env:") {
		return true
	}
	if _, variable, found := strings.Cut(s, "$"); found && isVariableName(variable) {
		return true
	}
	return s[0] == '$' && unicode.IsLetter(rune(s[1])) || s[0] == '`' || s[0] == '%' && s[len(s)-1] == '%' ||
		strings.Contains(s, "_") && isVariableName(s)
}

// isVariableName allows at most two digits: S3_KEY2 is a name, and a key in upper case has more.
func isVariableName(s string) bool {
	digits := 0
	for _, r := range s {
		if r >= '0' && r <= '9' {
			digits++
		} else if r != '_' && (r < 'A' || r > 'Z') {
			return false
		}
	}
	return len(s) > 2 && digits <= 2
}

func isPath(s string) bool {
	if s[0] == '/' { // base64 may start so too
		return !looksRandom(s, 32) || strings.ContainsAny(s, "._-") || strings.ToLower(s) == s
	}
	hasDrive := s[1:3] == `:\` || s[1:3] == ":/"
	return hasDrive || strings.HasPrefix(s, "./") || strings.HasPrefix(s, "../") || strings.HasPrefix(s, "~/") ||
		endsInAny(s, ".json", ".pem", ".txt", ".key", ".env", ".yaml", ".yml", ".toml", ".p12")
}

func isPlaceholder(s string) bool {
	lower := strings.ToLower(s)
	if closer := strings.IndexByte("<[{", s[0]); closer >= 0 && s[len(s)-1] == ">]}"[closer] {
		return true
	}
	isOtherWord := func(word string) bool { return !slices.Contains(placeholderWords, word) }
	return containsAny(lower, placeholderParts) || endsInAny(lower, "-here", "_here", " here") ||
		!slices.ContainsFunc(strings.FieldsFunc(lower, isJoiner), isOtherWord)
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

func endsInAny(s string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(s, ending) })
}
