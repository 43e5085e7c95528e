package yaml

import (
	"reflect"
	"strings"

	goyaml "gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/tree"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

func syntaxError(src string, stream *goyaml.Decoder, err error) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(cause, "line ") {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	at := mark(stream, "parser", "problem_mark")
	switch {
	case strings.HasPrefix(cause, "exceeded max depth"):
		return tree.TooDeep(at)
	case strings.HasPrefix(cause, "unknown anchor"): // the parser quotes it, and it may be a password that starts with *
		at, cause = mark(stream, "event", "start_mark"), "an alias has no anchor; a string that starts with * needs quotes"
	case cause == "found unexpected end of stream", cause == "could not find expected ':'": // the fault is where the token began
		at = mark(stream, "parser", "context_mark")
	case cause == "control characters are not allowed": // found while reading ahead, so it has no mark
		at = tree.At(src, strings.IndexFunc(src, isControl))
	}
	return tree.Invalid("YAML", at, cause)
}

func isControl(r rune) bool {
	return flow.NeedsEscape(r) && !strings.ContainsRune(spaces, r) && !text.IsBOM(r)
}

// mark reads a position from the parser's state. Its errors have no column, and often the line of an outer value.
func mark(stream *goyaml.Decoder, holder, name string) diag.Position {
	found := reflect.ValueOf(stream)
	for _, field := range []string{"parser", holder, name} {
		if found = reflect.Indirect(found).FieldByName(field); !found.IsValid() {
			return diag.Position{}
		}
	}
	return diag.Position{Line: int(found.FieldByName("line").Int()) + 1, Column: int(found.FieldByName("column").Int()) + 1}
}
