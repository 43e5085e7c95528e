package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// Prose returns a text without its code and its HTML comments, in which a host follows no import.
func Prose(text string) string {
	var prose strings.Builder
	fence, quotedFence := Fence{CommonMark: true}, Fence{CommonMark: true}
	inParagraph := false // an indented line that continues a paragraph is no code
	for line := range strings.Lines(text) {
		isCode := fence.Quotes(line)
		content := strings.TrimLeft(line, " \t")
		if strings.HasPrefix(content, ">") {
			isCode = quotedFence.Quotes(strings.TrimLeft(content, "> ")) || isCode
		} else {
			quotedFence = Fence{CommonMark: true}
		}
		isIndented := width(line[:len(line)-len(content)]) >= 4 && !fence.inList && !strings.Contains(line, "-->")
		if isCode || isIndented && !inParagraph {
			line = "\n"
		}
		prose.WriteString(line)
		inParagraph = strings.TrimSpace(line) != "" && !strings.HasPrefix(content, "#")
	}
	return spanOrComment().ReplaceAllString(prose.String(), " ")
}

// spanOrComment matches a code span within a line, or an HTML comment.
var spanOrComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("``.+?``|`[^`\n]+`|(?s:<!--.*?-->)")
})
