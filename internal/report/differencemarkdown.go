package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/diff"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// diffMarker lets a job find its earlier comment, and update that.
const diffMarker = "<!-- dotpack:diff -->"

const (
	// maxSectionBytes keeps one section from taking the room of all that follow.
	maxSectionBytes = maxCommentBytes / 4
	// maxOpenLines is the length past which a section is folded, unless it is among the first few.
	maxOpenLines     = 30
	unfoldedSections = 3
)

// DifferencesMarkdown prints differences as a comment for a pull request. All that is not our own words lies in
// a fenced block or a code span. Where it must be cut, every project keeps its most important sections.
func (p *Printer) DifferencesMarkdown(diffs []*diff.Diff, failure error) {
	head := diffMarker + "\n### dotpack diff\n\n"
	compared := slices.DeleteFunc(slices.Clone(diffs), func(d *diff.Diff) bool { return d.Project.HasFailed() })
	if len(compared) > 0 && (failure == nil || slices.ContainsFunc(compared, (*diff.Diff).Differs)) {
		head += fmt.Sprintf("**%s** since %s.\n", diffVerdict(compared), codeSpan(shortCommit(compared[0].Commit)))
	}
	room, omitted := maxCommentBytes-len(head), 0
	render := func(heading string, section diffSection, mayFold bool) string {
		block, left := fencedSection(section, min(room-len(heading), maxSectionBytes), mayFold)
		if omitted += left; block == "" {
			return ""
		}
		room -= len(heading + block)
		return heading + block
	}
	errors := diffSection{title: "Could not be compared"}
	for _, problem := range p.displayed(diag.All(failure)) {
		for _, line := range linesOf(indented(problem, 0)) {
			errors.lines = append(errors.lines, "! "+clipped(line))
		}
	}
	head += render("", errors, false)

	sections, bodies := make([][]diffSection, len(compared)), make([]string, len(compared))
	for i, d := range compared {
		sections[i] = p.diffSections(d)
	}
	for rank := 0; len(compared) > 0 && rank < len(sections[0]); rank++ {
		for i, d := range compared {
			heading := ""
			if bodies[i] == "" && d.Project.Dir != "" {
				heading = "\n#### " + Escape(codeSpan(path.Join(d.Project.Dir, workspace.DeclarationName))) + "\n"
			}
			bodies[i] += render(heading, sections[i][rank], rank >= unfoldedSections)
		}
	}
	p.write(head + strings.Join(bodies, ""))
	if omitted > 0 {
		p.line("\nThis leaves out %s; `dotpack diff -v` shows all.", text.Count(omitted, "line"))
	}
}

// fencedSection returns as much of a section as fits in room, and how many lines it leaves out.
func fencedSection(section diffSection, room int, mayFold bool) (block string, omitted int) {
	const frameBytes = 100 // more than the markup around the title and the fences
	var body strings.Builder
	fence, kept := "```", 0
	for _, line := range section.lines {
		line, longer := Escape(line)+"\n", fence
		for strings.Contains(line, longer) {
			longer += "`"
		}
		if body.Len()+len(line)+2*len(longer)+len(section.title)+frameBytes > room {
			break
		}
		body.WriteString(line)
		fence, kept = longer, kept+1
	}
	block, omitted = fence+"diff\n"+body.String()+fence+"\n", len(section.lines)-kept
	switch {
	case kept == 0:
		return "", omitted
	case mayFold && kept > maxOpenLines:
		return "\n<details><summary><b>" + section.title + "</b></summary>\n\n" + block + "\n</details>\n", omitted
	}
	return "\n**" + section.title + "**\n\n" + block, omitted
}
