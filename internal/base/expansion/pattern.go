// Package expansion measures what globs and regular expressions expand to, without expanding them,
// and checks that against the bounds in package limit. Its problems name no file.
package expansion

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// Glob reports whether a glob is within the limits. Matching tries each choice of its braces in turn.
func Glob(glob string) (diag.Problem, bool) {
	const fix = "split it into several globs, or use * in place of some braces"
	switch {
	case len(glob) > limit.PatternBytes:
		return diag.Problem{
			Message: fmt.Sprintf("a glob is longer than the limit of %d bytes", limit.PatternBytes),
			Mend:    fix,
		}, false
	case measureGlob(glob).count > limit.Alternatives:
		return diag.Problem{
			Message: fmt.Sprintf("the braces of a glob expand past the limit of %d alternatives", limit.Alternatives),
			Mend:    fix,
		}, false
	}
	return diag.Problem{}, true
}

// IsGlob reports whether a text has a character that makes it more than a name.
func IsGlob(text string) bool { return strings.ContainsAny(text, "*?[{") }

// Literal returns the glob that matches just this text, also as a choice in braces.
func Literal(text string) string {
	return strings.NewReplacer(
		`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, ",", `\,`,
	).Replace(text)
}

// Unescaped is the reverse of [Literal].
func Unescaped(glob string) string {
	return strings.NewReplacer(
		`\\`, `\`, `\*`, "*", `\?`, "?", `\[`, "[", `\]`, "]", `\{`, "{", `\}`, "}", `\,`, ",",
	).Replace(glob)
}

// Globs is [Glob] for a list that is written out with its braces expanded, and came from size bytes.
func Globs(globs []string, size int) (diag.Problem, bool) {
	total := 0
	for _, glob := range globs {
		if problem, ok := Glob(glob); !ok {
			return problem, false
		}
		total += measureGlob(glob).bytes
	}
	if total > limit.Expanded(size) {
		return diag.Problem{
			Message: fmt.Sprintf("the braces of the globs expand to more than %d times their size", limit.Growth),
			Mend:    "use * in place of some braces",
		}, false
	}
	return diag.Problem{}, true
}

// choices is how many globs a part of one expands to, and their bytes in all.
type choices struct{ count, bytes int }

func (a choices) or(b choices) choices { return choices{a.count + b.count, a.bytes + b.bytes} }

// then stops counting just past the limit, so that nothing overflows.
func (a choices) then(b choices) choices {
	if a.count*b.count > limit.Alternatives {
		return choices{count: limit.Alternatives + 1}
	}
	return choices{a.count * b.count, a.bytes*b.count + b.bytes*a.count}
}

// measureGlob never counts too few. It closes the braces that are left open.
func measureGlob(glob string) choices {
	type group struct{ before, last choices } // around its last comma
	empty, bracket := choices{count: 1}, strings.IndexByte(glob+"[", '[')
	groups := []group{{last: empty}}
	for i := 0; i < len(glob) || len(groups) > 1; i++ {
		switch top := len(groups) - 1; {
		case i >= len(glob), glob[i] == '}' && top > 0:
			groups[top-1].last = groups[top-1].last.then(groups[top].before.or(groups[top].last))
			groups = groups[:top]
		case glob[i] == ',' && top > 0:
			next := empty
			if i > bracket { // this may be no group, as in [!{], and then the choices on both sides multiply
				next.count = groups[top].last.count
			}
			groups[top] = group{groups[top].before.or(groups[top].last), next}
		case glob[i] == '{':
			groups = append(groups, group{last: empty})
		case glob[i] == '\\':
			i++
			fallthrough
		default:
			groups[top].last = groups[top].last.then(choices{1, 1})
		}
	}
	return groups[0].last
}

// Matcher reports whether a hook's matcher is within the limit.
func Matcher(matcher string) (diag.Problem, bool) {
	if len(matcher) > limit.PatternBytes {
		return diag.Problem{
			Message: fmt.Sprintf("a matcher is longer than the limit of %d bytes", limit.PatternBytes),
			Mend:    "use .* for what its names have in common, or split the hook",
		}, false
	}
	return diag.Problem{}, true
}

var errLongExpression = errors.New("the regular expression is too long once it is spelled out")

// Regexp compiles a regular expression, unless its repeats or ranges make it longer than the limit.
func Regexp(expression string) (*regexp.Regexp, error) {
	// Where case is ignored, the parser spells out each character of a range, and one past ASCII may have 100,000.
	isWide := func(r rune) bool { return r > unicode.MaxASCII }
	isUnicode := strings.Contains(expression, `\x{`) || strings.ContainsFunc(expression, isWide)
	hasWideRange := isUnicode && strings.Contains(expression, "(?") && strings.Contains(expression, "[")
	if len(expression) > limit.PatternBytes || hasWideRange {
		return nil, errLongExpression
	}
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if spelledOut(parsed) > limit.PatternBytes {
		return nil, errLongExpression
	}
	return regexp.Compile(expression)
}

// spelledOut cannot overflow, since the parser allows nested repeats a product of 1000.
func spelledOut(parsed *syntax.Regexp) int {
	size := 0
	for _, part := range parsed.Sub {
		size += spelledOut(part)
	}
	if parsed.Op == syntax.OpLiteral {
		size = len(parsed.Rune)
	}
	return max(size, 1) * max(parsed.Min, parsed.Max, 1)
}
