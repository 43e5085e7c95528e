package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/importer"
	"github.com/dotpack/dotpack/internal/command/migrate"
)

// perReason is how many items or lines are shown for one reason unless the output is verbose.
const perReason = 6

func (p *Printer) fewLines(lines []string) []string {
	if p.Verbose || len(lines) <= perReason+1 {
		return lines
	}
	return append(lines[:perReason:perReason], fmt.Sprintf("and %d more; -v lists them", len(lines)-perReason))
}

// scopedCommands returns commands that fit the scope.
func (p *Printer) scopedCommands(commands []string) []string {
	lines := make([]string, len(commands))
	for i, command := range commands {
		lines[i] = strings.Trim(p.hint("`"+command+"`"), "`")
	}
	return lines
}

func (p *Printer) wordedGroups(groups []importer.Untaken) []importer.Untaken {
	worded := make([]importer.Untaken, len(groups))
	for i, group := range groups {
		group.Mend, group.Commands = p.hint(group.Mend), p.scopedCommands(group.Commands)
		worded[i] = group
	}
	return worded
}

// wordedUses returns other tools' uses in their JSON form.
func (p *Printer) wordedUses(uses []migrate.Use) []migrate.Use {
	worded := make([]migrate.Use, len(uses))
	for i, use := range uses {
		use.Commands, use.Left = p.scopedCommands(use.Commands), p.displayed(use.Left)
		worded[i] = use
	}
	return worded
}

// otherTools prints how to take over from the other tools that are in use.
func (p *Printer) otherTools(uses []migrate.Use) {
	if p.Quiet {
		return
	}
	for _, use := range uses {
		advice := "An import of hosts' files takes only its output; this takes its sources:"
		if use.Tool == migrate.APM {
			advice = "To keep its packages, run these instead of an import of hosts' files:"
		}
		p.write(p.paint(bold, oneLine(fmt.Sprintf("Found %s (%s).", use.Tool, use.Path))) + " " + advice + "\n")
		for _, command := range p.scopedCommands(use.Commands) {
			p.Verbatim("  " + oneLine(command))
		}
		for _, line := range p.byReason(use.Left) {
			p.line("  %s", oneLine(line))
		}
		if use.Tool == migrate.APM {
			p.line("%s", p.hint("Then see `dotpack plan`; `dotpack apply --force` takes over the files that apm deployed."))
		}
		p.line("")
	}
}

// byReason returns the lines for some problems: each message once with its places, and each fix once after them.
func (p *Printer) byReason(problems []diag.Problem) []string {
	type reason struct{ message, fix string }
	var fixes, lines []string
	messages, places := map[string][]string{}, map[reason][]diag.Position{}
	for _, problem := range p.displayed(problems) {
		if messages[problem.Mend] == nil && problem.Mend != "" {
			fixes = append(fixes, problem.Mend)
		}
		key := reason{problem.Message, problem.Mend}
		if places[key] == nil {
			messages[key.fix] = append(messages[key.fix], key.message)
		}
		places[key] = append(places[key], problem.Position)
	}
	for _, fix := range append(fixes, "") { // those without one come last, so that they seem to share none
		var group []string
		for _, message := range messages[fix] {
			at := places[reason{message, fix}]
			group = append(group, diag.Problem{Position: at[0], Message: message}.Error())
			var others []string
			for _, place := range at[1:] {
				others = append(others, place.String())
			}
			if p.Verbose && others != nil {
				group = append(group, "  also: "+strings.Join(others, ", "))
			} else if others != nil {
				group = append(group, "  also: "+text.Some(others, 2))
			}
		}
		if lines = append(lines, p.fewLines(group)...); fix != "" {
			lines = append(lines, "  fix: "+fix)
		}
	}
	return lines
}

// importUntaken prints each reason with its items and its fix.
func (p *Printer) importUntaken(r *importer.Result) {
	memory := importer.Untaken{
		Reason: "Hand-written memory, which stays yours", Items: r.Memory, Mend: importer.MemoryFix,
	}
	var groups []importer.Untaken
	for _, group := range r.Untaken {
		if group.Mend == memory.Mend {
			memory.Items = slices.Concat(memory.Items, group.Items)
		} else {
			groups, memory.Items = append(groups, group), sets.Without(memory.Items, group.Items)
		}
	}
	for _, group := range p.wordedGroups(append(groups, memory)) {
		if len(group.Items) == 0 {
			continue
		}
		p.write(p.paint(bold, group.Reason+":") + "\n")
		for _, item := range p.fewLines(group.Items) {
			p.remark(plain, "", item)
		}
		p.line("    fix: %s", group.Mend)
		for _, command := range p.fewLines(group.Commands) {
			p.Verbatim("      " + oneLine(command))
		}
		p.line("")
	}
}
