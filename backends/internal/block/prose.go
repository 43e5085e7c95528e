package block

import (
	"strings"

	"github.com/dotpack/dotpack/backends/internal/splice"
)

// prose follows the Markdown outside the block, far enough to know when a code fence or a comment is open.
type prose struct {
	fence     string // the run of backticks or tildes that opened it
	margin    int    // the column of a fence in a list item; 0 for any other
	inComment bool
	inList    bool
	openedAt  int // the offset of the line that opened the fence or comment
}

// isOpen reports whether a line added at the margin would be part of a fence or comment.
func (p *prose) isOpen() bool { return p.inComment || p.fence != "" && p.margin == 0 }

// quotes takes the next line, and reports whether it is part of a code fence.
func (p *prose) quotes(line string, offset int) bool {
	content := trimEnd(splice.TrimIndent(line))
	indent := len(splice.Indent(line)) + 3*strings.Count(splice.Indent(line), "\t")
	switch {
	case content == "":
		return p.fence != ""
	case p.inComment:
		p.inComment = !strings.Contains(line, "-->")
		return false
	case p.fence != "" && (indent > 0 || p.margin == 0):
		if indent < p.margin+4 && strings.HasPrefix(content, p.fence) && strings.Trim(content, p.fence[:1]) == "" {
			p.fence = ""
		}
		return true
	}
	item, isItem := cutListMarker(content)
	p.inList = isItem && indent < 4 || p.inList && indent > 0
	p.fence, p.margin, p.openedAt = "", 0, offset
	if p.inList {
		p.margin = indent + len(content) - len(item)
	} else if indent >= 4 {
		return false
	}
	p.fence = fenceOf(item)
	p.inComment = !p.inList && strings.HasPrefix(content, "<!--") && !strings.Contains(content, "-->")
	return p.fence != ""
}

func cutListMarker(content string) (rest string, found bool) {
	marker, rest, found := strings.Cut(content, " ")
	delimiter := strings.TrimLeft(marker, "0123456789")
	numbered := delimiter != marker && (delimiter == "." || delimiter == ")")
	if found && (numbered || marker == "-" || marker == "*" || marker == "+") {
		return splice.TrimIndent(rest), true
	}
	return content, false
}

// fenceOf returns the fence that a line opens, or "".
func fenceOf(content string) string {
	if !strings.HasPrefix(content, "```") && !strings.HasPrefix(content, "~~~") {
		return ""
	}
	info := strings.TrimLeft(content, content[:1])
	if content[0] == '`' && strings.Contains(info, "`") {
		return "" // inline code
	}
	return content[:len(content)-len(info)]
}
