package decode

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"strings"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

// YAMLDocuments parses the documents of src, one at a time. Each has one node of content.
// An error ends them. It is a *[SyntaxError], or a [diag.Problem] for a text that is not safe to parse.
func YAMLDocuments(src string) iter.Seq2[*yaml.Node, error] {
	return func(yield func(*yaml.Node, error) bool) {
		if err := checkDirectives(src); err != nil {
			yield(nil, err)
			return
		}
		stream := yaml.NewDecoder(strings.NewReader(src))
		for {
			document := new(yaml.Node)
			switch err := stream.Decode(document); {
			case errors.Is(err, io.EOF):
				return
			case err != nil:
				yield(nil, yamlError(src, stream, err))
				return
			case !yield(document, nil):
				return
			}
		}
	}
}

// YAMLPosition returns where a parsed node starts.
func YAMLPosition(node *yaml.Node) diag.Position {
	return diag.Position{Line: node.Line, Column: node.Column}
}

// yamlError classifies an error of the parser, which has only a message to go by.
func yamlError(src string, stream *yaml.Decoder, err error) *SyntaxError {
	failure := &SyntaxError{
		At:         mark(stream, "parser", "problem_mark"),
		Cause:      strings.TrimPrefix(err.Error(), "yaml: "),
		ParserLine: 1, // which the parser leaves out
	}
	if _, err := fmt.Sscanf(failure.Cause, "line %d:", &failure.ParserLine); err == nil {
		_, failure.Cause, _ = strings.Cut(failure.Cause, ": ")
	}
	switch cause := failure.Cause; {
	case strings.HasPrefix(cause, "exceeded max depth"):
		failure.Fault = TooDeep
	case strings.HasPrefix(cause, "unknown anchor"):
		failure.Fault, failure.At = UnknownAnchor, mark(stream, "event", "start_mark")
	case cause == "found unexpected end of stream", cause == "could not find expected ':'":
		failure.At = mark(stream, "parser", "context_mark") // where the token began
	case cause == "control characters are not allowed": // found while reading ahead, so it has no mark
		failure.At = text.PositionAt([]byte(src), strings.IndexFunc(src, isForbiddenInYAML))
	}
	return failure
}

func isForbiddenInYAML(r rune) bool {
	return unicode.IsControl(r) && !strings.ContainsRune("\t\r\n\u0085", r) || r == 0xfffe || r == 0xffff
}

// mark reads a position from the parser's state, since its errors have no column.
func mark(stream *yaml.Decoder, holder, name string) diag.Position {
	found := reflect.ValueOf(stream)
	for _, field := range []string{"parser", holder, name} {
		if found = reflect.Indirect(found).FieldByName(field); !found.IsValid() {
			return diag.Position{}
		}
	}
	return diag.Position{
		Line:   int(found.FieldByName("line").Int()) + 1,
		Column: int(found.FieldByName("column").Int()) + 1,
	}
}
