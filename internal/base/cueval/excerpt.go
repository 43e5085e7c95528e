package cueval

import (
	"regexp"
	"strings"
	"sync"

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
	// lexeme matches a string or a word, and the colon that makes it a label.
	lexeme = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`("(?:[^"\\]|\\.)*"?|'[^']*'?|[^\s"'{}\[\],:]+)(:(?:\s|$))?`)
	})
)

// sensitiveLines marks the lines that may hold a secret, and all lines nested in them.
// It works on text, since a file that does not parse has no syntax tree.
func sensitiveLines(lines []string, sensitive *regexp.Regexp) []bool {
	marks := make([]bool, len(lines))
	open := 0 // brackets opened since a sensitive line
	for i, line := range lines {
		marks[i] = open > 0 || sensitive.MatchString(line)
		if marks[i] {
			bare := lexeme().ReplaceAllString(line, "")
			opened := strings.Count(bare, "{") + strings.Count(bare, "[")
			closed := strings.Count(bare, "}") + strings.Count(bare, "]")
			open = max(0, open+opened-closed)
		}
	}
	return marks
}

// excerpt returns the line to show. In a sensitive one, asterisks replace all but the labels.
func excerpt(line string, sensitive bool) string {
	const longest = 240
	line = strings.TrimRight(line, " \t")
	if len(line) > longest || text.Printable(line) != line {
		return ""
	}
	if !sensitive {
		return line
	}
	return lexeme().ReplaceAllStringFunc(line, func(match string) string {
		switch {
		case lexeme().FindStringSubmatch(match)[2] != "":
			return match
		case len(match) > 1 && match[0] == '"' && match[len(match)-1] == '"':
			return `"` + strings.Repeat("*", len(match)-2) + `"`
		}
		return strings.Repeat("*", len(match))
	})
}
