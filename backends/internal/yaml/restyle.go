package yaml

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dotpack/dotpack/backends/internal/flow"
	"github.com/dotpack/dotpack/backends/internal/splice"
	"github.com/dotpack/dotpack/value"
)

// inStyleOf spells a string as a block scalar if the one that it replaces is one, and that form can hold it.
// Quotes are not kept, since the result would then depend on what dotpack wrote before.
func (e *editor) inStyleOf(old entry, want value.Value) (string, bool) {
	_, wasText := old.Value.(value.String)
	content, isText := want.(value.String)
	text := string(content)
	isOdd := func(r rune) bool {
		return r != '\n' && r != ' ' && (flow.NeedsEscape(r) && r != '"' && r != '\\' || unicode.IsSpace(r))
	}
	hasValue := old.from == old.Start && old.Start != old.End // and no anchor or tag
	if !wasText || !isText || !hasValue || !utf8.ValidString(text) || strings.ContainsFunc(text, isOdd) {
		return "", false
	}
	if spelled := e.Src[old.Start:old.End]; spelled[0] == '|' || spelled[0] == '>' {
		return e.blockScalar(spelled, text)
	}
	return "", false
}

// blockScalar keeps the header's comment and the indent of the old lines.
func (e *editor) blockScalar(spelled, text string) (string, bool) {
	header, lines, _ := strings.Cut(spelled, "\n")
	comment := strings.TrimRight(strings.TrimPrefix(header[1:], "-"), "\r")
	indent := splice.Indent(lines)
	body, endsLine := strings.CutSuffix(text, "\n")
	firstLine, _, _ := strings.Cut(lines, "\n")
	isUsual := (comment == "" || comment[0] == ' ') && indent != "" && !splice.Blank(firstLine)
	isTrimmed := body != "" && body[0] != ' ' && body[0] != '\n' && strings.TrimRight(body, " \n") == body
	fits := isTrimmed && (header[0] == '|' || !strings.Contains(body, "\n"))
	if !isUsual || !fits || endsLine && e.unterminated {
		return "", false
	}
	var out strings.Builder
	out.WriteString(header[:1])
	if !endsLine {
		out.WriteString("-")
	}
	out.WriteString(comment)
	for line := range strings.SplitSeq(body, "\n") {
		out.WriteString(e.EOL)
		if line != "" {
			out.WriteString(indent + line)
		}
	}
	return out.String(), true
}
