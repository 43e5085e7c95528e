package tree

import (
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/value"
)

// At returns the position of an offset in src.
func At(src string, offset int) diag.Position { return text.PositionAt([]byte(src), offset) }

// Name returns a path for use in a message.
func Name(path value.Path) string {
	if len(path) == 0 {
		return "the document"
	}
	return path.String()
}

// Invalid is a syntax error. The cause must not quote the source, which may hold a secret.
func Invalid(format string, at diag.Position, cause string) error {
	return diag.Problem{
		Position: at,
		Message:  fmt.Sprintf("is not valid %s: %s", format, cause),
		Mend:     "correct the syntax there, then run the command again",
	}
}

// Unparsed words the error of a parser.
func Unparsed(format string, failure *decode.SyntaxError) error {
	cause := failure.Cause
	switch failure.Fault {
	case decode.Malformed:
	case decode.TooDeep:
		return TooDeep(failure.At)
	case decode.Unclosed:
		cause = "a bracket, string or comment is never closed"
	case decode.BadLiteral:
		cause = "a malformed string or number, or a word without double quotes"
	case decode.UnknownAnchor:
		cause = "an alias has no anchor; a string that starts with * needs quotes"
	}
	return Invalid(format, failure.At, cause)
}

// NotMap refuses a document whose top level is found.
func NotMap(at diag.Position, found value.Value) error {
	return diag.Problem{
		Position: at,
		Message:  fmt.Sprintf("the top level is %s, not a map of settings", value.Describe(found)),
		Mend:     "make the top level a map with string keys",
	}
}

// TooDeep refuses a document that nests past the limit.
func TooDeep(at diag.Position) error {
	return diag.Problem{
		Position: at,
		Message:  fmt.Sprintf("values nest more than %d deep", limit.Depth),
		Mend:     "flatten the document",
	}
}

// Refusal is an edit that cannot be made without harm.
func Refusal(at diag.Position, cause string) error {
	return diag.Problem{
		Position: at,
		Message:  cause,
		Mend:     "write that part in a plainer form, or make the change by hand",
	}
}
