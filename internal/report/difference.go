package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/diff"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// The lines of a difference that are shown without -v.
const (
	maxFileLines    = 60
	maxSectionLines = 300
	maxPlainFiles   = 10
)

// diffSection is one part of a difference. Each line is escaped, and starts with a sign, a space or our own words.
type diffSection struct {
	title  string
	lines  []string
	isCode bool // it has commands or the text of files
}

// Differences prints what agents gain and lose in each project.
func (p *Printer) Differences(diffs []*diff.Diff, ref string) {
	for _, d := range diffs {
		if d.Project.HasFailed() || p.Quiet && !d.Differs() {
			continue
		}
		p.heading(d.Project)
		for _, section := range p.diffSections(d) {
			if len(section.lines) > 0 {
				p.diffSection(section)
			}
		}
		p.line("%s since %s.", diffVerdict([]*diff.Diff{d}), oneLine(commitName(ref, d.Commit)))
	}
}

func (p *Printer) diffSection(section diffSection) {
	signs := map[byte]color{'+': green, '-': red, '~': yellow}
	var out strings.Builder
	out.WriteString(p.paint(bold, section.title+":") + "\n")
	for _, line := range section.lines {
		if line = "  " + p.paint(signs[strings.TrimLeft(line+".", " ")[0]], line); section.isCode {
			line = wrapExactly(line, p.WidthOut, 4)
		}
		out.WriteString(line + "\n")
	}
	p.write(out.String() + "\n")
}

func commitName(ref, commit string) string {
	if strings.HasPrefix(commit, ref) {
		return shortCommit(commit)
	}
	return ref + " (" + shortCommit(commit) + ")"
}

func diffVerdict(diffs []*diff.Diff) string {
	switch {
	case slices.ContainsFunc(diffs, (*diff.Diff).Widens):
		return "An agent's rights have widened"
	case slices.ContainsFunc(diffs, (*diff.Diff).Differs):
		return "What agents get has changed"
	}
	return "Nothing that dotpack manages has changed"
}

// diffSections returns the same sections for every difference, the most important first. Any may be empty.
func (p *Printer) diffSections(d *diff.Diff) []diffSection {
	var widening, rights, fields []string
	for _, r := range d.Rights {
		line := signed(r) + "  " + p.origin(ownerName(r.Resource), r.Hosts, d)
		if r.Widens != "" {
			widening = append(widening, line+": "+r.Widens)
		} else {
			rights = append(rights, line)
		}
	}
	for _, f := range d.Fields {
		if f.Widens != "" {
			widening = append(widening, fieldLine(f)+": "+f.Widens)
		} else {
			fields = append(fields, fieldLine(f))
		}
	}
	sections := []diffSection{
		{title: "Notes", lines: p.diffNotes(d)},
		{title: "Widens an agent's rights", lines: widening},
		{title: "Will newly run", lines: p.commandLines(d), isCode: true},
		{title: "Pins", lines: p.pinLines(d.Pins)},
		{title: "Permissions and settings", lines: rights},
		{title: "Resources", lines: p.resourceLines(d)},
		{title: "Inputs, patches, trust, locks and policy", lines: fields},
		{title: "Standing cost in tokens (estimated)", lines: p.costLines(d.Costs)},
		{title: "Scripts", lines: p.scriptLines(d.Scripts), isCode: true},
		{title: "Changed text", lines: p.textLines(d), isCode: true},
	}
	for i := range sections {
		sections[i].lines = p.firstOf(sections[i].lines, maxSectionLines)
		for j, line := range sections[i].lines {
			if line = oneLine(line); !p.Verbose {
				line = withoutMiddle(line)
			}
			sections[i].lines[j] = line
		}
	}
	return sections
}

// withoutMiddle shortens a long line, and says so. Its end stays, which has the resource and the hosts.
func withoutMiddle(line string) string {
	const head, tail = 700, 300
	runes := []rune(line)
	if len(runes) <= head+tail {
		return line
	}
	return fmt.Sprintf("%s [%s left out; -v shows all] %s",
		string(runes[:head]), text.Count(len(runes)-head-tail, "character"), string(runes[len(runes)-tail:]))
}

func (p *Printer) firstOf(lines []string, most int) []string {
	if len(lines) <= most || p.Verbose {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("  and %s (-v shows all)", text.Count(len(lines)-most, "more line")))
}

func ownerName(id schema.ID) string { return string(cmp.Or(id, "not managed")) }

// origin says in brackets where something comes from, and which hosts it is about.
func (p *Printer) origin(from string, hosts []string, d *diff.Diff) string {
	if len(hosts) == 0 {
		return "(" + from + ")"
	}
	return "(" + from + "; " + p.hostWords(hosts, d.Hosts) + ")"
}

func (p *Printer) diffNotes(d *diff.Diff) []string {
	var lines []string
	if !d.InStep {
		lines = append(lines, "! "+p.hintIn(d.Project.Dir,
			"The work tree is not in step, so this is what agents get once it is. `dotpack check` says why."))
	}
	for _, note := range d.Notes {
		lines = append(lines, "! "+audit.MaskConnections(note))
	}
	return lines
}

func (p *Printer) commandLines(d *diff.Diff) []string {
	var lines []string
	for _, c := range d.Commands {
		command := c.Command
		if c.When != "" {
			command = c.When + ": " + command
		}
		lines = append(lines, "+ "+command+"  "+p.origin(ownerName(c.Resource), c.Hosts, d))
	}
	return lines
}

func (p *Printer) pinLines(pins []diff.Pin) []string {
	var lines []string
	for _, pin := range pins {
		source, ref := pin.Source, cmp.Or(pin.Ref, "default branch")
		if pin.FormerSource != "" {
			source = pin.FormerSource + " -> " + source
		}
		if pin.FormerRef != nil {
			ref = cmp.Or(*pin.FormerRef, "default branch") + " -> " + ref
		}
		if len(pin.NeededBy) > 0 {
			ref += ", needed by " + strings.Join(pin.NeededBy, " and ")
		}
		commits := beforeAndAfter(shortCommit(pin.From.Commit), shortCommit(pin.To.Commit))
		if pin.Action == plan.Create {
			commits += " " + pin.To.Tag
		}
		lines = append(lines, strings.TrimSpace(
			fmt.Sprintf("%s %s (%s, %s): %s", symbols[pin.Action], pin.Overlay, source, ref, commits)))
		if pin.Action == plan.Update && pin.FormerSource == "" && pin.From.Commit != pin.To.Commit {
			var history strings.Builder
			(&Printer{Out: &history, Verbose: p.Verbose}).pinHistory(edit.PinHistory{History: pin.History, Failure: pin.Failure})
			lines = append(lines, linesOf(history.String())...)
		}
	}
	return lines
}

func beforeAndAfter(before, after string) string {
	if before == "" || after == "" || before == after {
		return cmp.Or(before, after)
	}
	return before + " -> " + after
}

func linesOf(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' }) }

func (p *Printer) resourceLines(d *diff.Diff) []string {
	var lines, files []string
	for _, r := range d.Resources {
		var facts []string
		add := func(label string, hosts []string) {
			if len(hosts) > 0 {
				facts = append(facts, label+p.hostWords(hosts, d.Hosts))
			}
		}
		if r.Action == plan.Update {
			add("changed on ", r.Changed)
			add("new on ", r.Gained)
			add("gone from ", r.Lost)
		} else {
			add("", slices.Concat(r.Gained, r.Lost))
		}
		facts = slices.Insert(facts, 0, cmp.Or(r.Overlay, "declared"))
		line := symbols[r.Action] + " " + string(r.ID) + "  (" + strings.Join(facts, "; ") + ")"
		if r.ID.Kind() == schema.KindFile {
			files = append(files, line)
		} else {
			lines = append(lines, line)
		}
	}
	return append(lines, p.firstOf(files, maxPlainFiles)...)
}

func fieldLine(f diff.Field) string {
	line := symbols[f.Action] + " " + strings.TrimSpace(f.Field+" "+f.Name)
	if values := beforeAndAfter(f.Before, f.After); values != "" {
		line += ": " + values
	}
	return line + "  (" + cmp.Or(f.Overlay, "declared") + ")"
}

func (p *Printer) costLines(costs []diff.Cost) []string {
	var alike multimap
	var hosts, lines []string
	for _, c := range costs {
		if hosts = append(hosts, c.Host); c.Before != c.After {
			alike.add(fmt.Sprintf("%d -> %d (%+d)", c.Before, c.After, c.After-c.Before), c.Host)
		}
	}
	for _, figures := range alike.keys {
		lines = append(lines, "~ "+p.hostWords(alike.values[figures], hosts)+": "+figures)
	}
	return lines
}

// scriptLines names every script before it gives any text, which a bound may cut.
func (p *Printer) scriptLines(scripts []diff.Script) []string {
	var lines, texts []string
	for _, s := range scripts {
		line := symbols[s.Action] + " " + s.Path
		if len(s.RunBy) > 0 {
			var ids []string
			for _, id := range s.RunBy {
				ids = append(ids, string(id))
			}
			line += "  (run by " + text.Some(ids, maxAlike) + ")"
		}
		if lines = append(lines, line); s.Action != plan.Delete {
			texts = append(texts, p.editLines(s.Edit)...)
		}
	}
	return append(lines, texts...)
}

// textLines has the text of a policy, and of the resources that change. With -v it has that of the others too.
// The installed copy of a policy is not shown again.
func (p *Printer) textLines(d *diff.Diff) []string {
	var edits, ofFiles []pipeline.Edit
	for _, f := range d.Fields {
		if f.Edit != nil && (f.Action == plan.Update || p.Verbose) {
			edits = append(edits, *f.Edit)
		}
	}
	for _, r := range d.Resources {
		switch {
		case r.Action != plan.Update && !p.Verbose:
		case r.ID.Kind() == schema.KindFile:
			ofFiles = append(ofFiles, r.Edits...)
		default:
			edits = append(edits, r.Edits...)
		}
	}
	var lines []string
	seen := map[[2]string]bool{}
	for i, e := range slices.Concat(edits, ofFiles) {
		key := [2]string{disk.ContentHash(e.Before), disk.ContentHash(e.After)}
		if i < len(edits) || !seen[key] {
			seen[key], lines = true, append(lines, p.editLines(e)...)
		}
	}
	return lines
}

func (p *Printer) editLines(e pipeline.Edit) []string {
	return append([]string{"=== " + e.Path}, p.firstOf(hunks(e), maxFileLines)...)
}

// hunks returns the lines of a unified diff without its header, with secrets masked.
func hunks(e pipeline.Edit) []string {
	var lines []string
	switch {
	case !isShown(e.After), e.After == nil && !isShown(e.Before):
		return []string{"  its text is binary, large or not at hand"}
	case !isShown(e.Before):
		e.Before, lines = nil, []string{"  its old text is not at hand; this is all of the new"}
	}
	if e.Before != nil && e.After != nil && e.Before.Executable != e.After.Executable {
		lines = append(lines, fmt.Sprintf("  executable: %t -> %t", e.Before.Executable, e.After.Executable))
	}
	// A checkout's line endings are no difference.
	withLF := func(file *schema.File) *schema.File {
		if file == nil {
			return nil
		}
		return &schema.File{Data: []byte(text.LF(string(file.Data)))}
	}
	patch, _ := diffText([]pipeline.Edit{{Before: withLF(e.Before), After: withLF(e.After)}}, "") // it writes to memory
	if _, body, found := strings.Cut(patch, "\n@@"); found {
		lines = append(lines, linesOf("@@"+body)...)
	}
	return lines
}
