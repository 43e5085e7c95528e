package report

import (
	"fmt"
	"strings"

	"github.com/dotpack/dotpack/internal/base/markdown"
)

// Bounds on a comment. GitHub refuses one of more than 65,536 characters.
const (
	maxCommentBytes = 60_000
	maxCommentRows  = 100
)

// Markdown prints findings as a comment for a pull request.
func (p *Printer) Markdown(found Findings) {
	findings := found.all
	var out strings.Builder
	// The marker lets a job find its earlier comment, and update that.
	fmt.Fprintf(&out, "<!-- dotpack:%[1]s -->\n### dotpack %[1]s\n\n%s\n", found.command, found.verdict)
	for i, f := range findings {
		var item strings.Builder
		if i == 0 || f.level() != findings[i-1].level() {
			item.WriteString("\n")
			if f.rule == ruleWarning {
				item.WriteString("#### Warnings\n\n")
			}
		}
		item.WriteString("- **" + f.rule + "**")
		f = f.located()
		if f.File != "" {
			item.WriteString(" in " + codeSpan(f.String()))
		}
		item.WriteString("\n  - " + codeSpan(f.Message) + "\n")
		if f.Mend != "" {
			item.WriteString("  - fix: " + codeSpan(f.Mend) + "\n")
		}
		if i == maxCommentRows || out.Len()+item.Len() > maxCommentBytes {
			fmt.Fprintf(&out, "\n%d more are not shown; `dotpack %s` lists them.\n", len(findings)-i, found.command)
			break
		}
		out.WriteString(item.String())
	}
	p.write(out.String())
}

// codeSpan is the one form in which text stays text.
// Elsewhere a forge makes links, mentions and commands of it, escaped or not.
func codeSpan(s string) string { return markdown.Code(clipped(oneLine(s))) }
