package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/plan"
)

var (
	symbols = map[plan.Action]string{
		plan.Create: "+", plan.Update: "~", plan.Delete: "-", plan.Adopt: "=", plan.Record: "=",
	}
	colors = map[plan.Action]color{
		plan.Create: green, plan.Update: yellow, plan.Delete: red, plan.Adopt: cyan, plan.Record: cyan,
	}
)

const (
	longestTitle = 36 // keeps one long id from pushing every line to the right
	longPlan     = 30 // the resources beyond which a plan is folded, to keep it to a few screens
	maxAlike     = 10 // the lines of one sort that are listed without -v
)

// The columns that titles leave on a terminal: the fewest for any plan, and enough for every plan.
const (
	leastForPlaces = 36
	ampleForPlaces = 72
)

const runsLabel = "runs: "

// Changes prints what a plan does, a resource at a time, then what it leaves alone, then the breaches.
// causes adds why each is pending.
func (p *Printer) Changes(o *pipeline.Outcome, causes bool) {
	groups := groupChanges(o.Changes)
	list := listing{Printer: p, isLong: len(groups) > longPlan && !p.Verbose}
	for _, g := range groups {
		list.fit(g.title)
	}
	for _, conflict := range o.Conflicts {
		list.fit(string(conflict.Resource))
	}
	for _, script := range o.Setup {
		list.fit("setup of " + script.Overlay)
	}
	if p.WidthOut > 0 && !list.hasRoomFor(groups) {
		list.column = 0 // each title gets a line of its own
	}
	for _, g := range groups {
		list.group(g, causes)
		list.details(g, o.Details)
	}
	for i := 0; i < len(o.Conflicts); {
		i += list.conflicts(o.Conflicts[i:])
	}
	for _, script := range o.Setup {
		runs := []string{"runs " + script.Installed + "/" + script.File}
		list.entry(yellow, ">", "setup of "+script.Overlay, runs)
		list.below("what it does is not undone by revert", wrap)
	}
	list.remarks(len(o.Skips), "skipped", func(i int) string {
		return fmt.Sprintf("skip (%s) %s", o.Skips[i].Reason, o.Skips[i].Path)
	})
	list.sources(o.Sources)
	if !o.InStep() {
		list.shadows(o)
		list.sizes(o.Sizes)
	}
	if list.out.Len() > 0 {
		p.write(list.out.String() + "\n")
	}
	p.breaches(o)
}

// listing lays out entries in two columns.
type listing struct {
	*Printer
	out    strings.Builder
	column int
	isLong bool
}

func (l *listing) fit(title string) { l.column = max(l.column, min(width(title), longestTitle)) }

// hasRoomFor reports whether a terminal can show the places beside the titles.
func (l *listing) hasRoomFor(groups []group) bool {
	room := l.WidthOut - len(l.indent())
	isTooWide := func(place string) bool { return width(place) > room }
	return room >= ampleForPlaces || room >= leastForPlaces && !slices.ContainsFunc(groups, func(g group) bool {
		return slices.ContainsFunc(g.places(l.Verbose), isTooWide)
	})
}

func (l *listing) indent() string { return spaces(l.column + 4) }

func (l *listing) entry(c color, symbol, title string, places []string) {
	indent := l.indent()
	lead := l.paint(c, symbol+" "+pad(oneLine(title), l.column)) + "  "
	if width(title) > l.column {
		l.out.WriteString(strings.TrimSuffix(lead, "  ") + "\n")
		lead = indent
	}
	for _, place := range places {
		l.out.WriteString(wrap(lead+oneLine(place), l.WidthOut, len(indent)+2) + "\n")
		lead = indent
	}
}

// below adds a faint text to the last entry. Its further lines start where a command does after "runs: ".
func (l *listing) below(content string, wrap func(line string, columns, hang int) string) {
	indent := l.indent()
	lines := indent + l.paint(faint, strings.ReplaceAll(content, "\n", "\n"+indent+spaces(len(runsLabel))))
	l.out.WriteString(eachLine(lines, func(line string) string { return wrap(line, l.WidthOut, len(indent)+2) }) + "\n")
}

func (l *listing) group(g group, causes bool) {
	action, places, commands := g.action(), g.places(l.Verbose), g.commands()
	if l.isLong {
		places = folded(places)
	} else if joined := strings.Join(places, ", "); g.isBundle() && !l.Verbose && fits(l.indent()+joined, l.WidthOut) {
		places = []string{joined}
	}
	var remarks []string
	if action == plan.Adopt {
		remarks = append(remarks, "adopted: already there")
	}
	if action == plan.Record {
		remarks = append(remarks, "ledger only")
	}
	if causes {
		remarks = append(remarks, g.causes()...)
	}
	if len(remarks) > 0 {
		places[0] += "  [" + strings.Join(remarks, ", ") + "]"
	}
	l.entry(colors[action], symbols[action], g.title, places)
	for _, note := range g.notes() {
		l.below(l.hint(note), wrap)
	}
	for _, command := range commands {
		l.below(runsLabel+command, wrapExactly)
	}
	for i, fixes := 0, g.fixes(); causes && i < len(fixes); i++ {
		l.below("fix: "+oneLine(l.hint(fixes[i])), wrap)
	}
}

// conflicts prints the leading conflicts that share a resource and a cause, and returns how many that is.
func (l *listing) conflicts(conflicts []plan.Conflict) int {
	first := conflicts[0]
	var places []string
	for _, conflict := range conflicts {
		if conflict.Resource != first.Resource || conflict.Cause != first.Cause {
			break
		}
		places = append(places, placeOf(conflict.Subject))
	}
	count := len(places)
	places[0] += "  [" + string(first.Cause) + "]"
	if count > 4 && !l.Verbose {
		places = append(places[:3], fmt.Sprintf("and %d more", count-3))
	}
	l.entry(red, "!", string(first.Resource), places)
	l.below("fix: "+oneLine(l.hint(first.Mend)), wrap)
	return count
}

// remarks prints the first few of some faint lines, and counts the rest.
func (l *listing) remarks(count int, sort string, line func(i int) string) {
	for i := range count {
		if i == maxAlike && !l.Verbose {
			l.out.WriteString(l.paint(faint, fmt.Sprintf("  and %d more %s (-v lists them)", count-i, sort)) + "\n")
			return
		}
		l.out.WriteString(l.paint(faint, "  "+oneLine(line(i))) + "\n")
	}
}

func (l *listing) shadows(o *pipeline.Outcome) {
	l.remarks(len(o.Shadows), "shadowed", func(i int) string {
		shadow := o.Shadows[i]
		winner := cmp.Or(shadow.Winner, "the declaration")
		return fmt.Sprintf("%s from %s shadows the one from %s", shadow.Resource, winner, shadow.Loser)
	})
}

// sizes prints how the plan changes what the hosts load on every start.
func (l *listing) sizes(sizes []pipeline.Size) {
	if lines := byteChanges(sizes) + l.tokenChanges(sizes); lines != "" {
		l.out.WriteString("\n" + lines)
	}
}

// byteChanges names together the hosts that load the same amount of memory.
func byteChanges(sizes []pipeline.Size) string {
	if !slices.ContainsFunc(sizes, func(s pipeline.Size) bool { return s.Before != s.After }) {
		return ""
	}
	var hosts multimap
	for _, size := range sizes {
		hosts.add(text.Bytes(size.Before)+" -> "+text.Bytes(size.After), size.Host)
	}
	var parts []string
	for _, growth := range hosts.keys {
		parts = append(parts, strings.Join(hosts.values[growth], ", ")+" "+growth)
	}
	return "Always-on text: " + strings.Join(parts, "; ") + "\n"
}
