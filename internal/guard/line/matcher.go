package line

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
)

// Lookahead starts a matcher that leaves tools out. It is the only lookaround that the bridge understands.
const Lookahead = "^(?!"

// IsList reports whether a matcher is a list of names, and no regular expression.
func IsList(matcher string) bool { return strings.Trim(matcher, alphanumerics+"_-|, ") == "" }

// Compile returns the test that a matcher is on Claude Code.
func Compile(matcher string) (func(string) bool, error) {
	if matcher == "" || matcher == "*" {
		return func(string) bool { return true }, nil
	}
	if IsList(matcher) {
		words := strings.FieldsFunc(matcher, func(c rune) bool { return c == '|' || c == ',' || c == ' ' })
		return func(name string) bool { return slices.Contains(words, name) }, nil
	}
	expression, err := expansion.Regexp(matcher)
	if err == nil {
		return expression.MatchString, nil
	}
	// Go has no lookahead, so it becomes a second expression.
	if rest, looksAhead := strings.CutPrefix(matcher, Lookahead); looksAhead {
		for i := range rest {
			if rest[i] != ')' {
				continue
			}
			if unwanted, err := expansion.Regexp("^(?:" + rest[:i+1]); err == nil {
				wanted, err := Compile("^" + rest[i+1:])
				return func(name string) bool { return !unwanted.MatchString(name) && wanted(name) }, err
			}
		}
	}
	return nil, fmt.Errorf("its matcher cannot be read: %w", err)
}
