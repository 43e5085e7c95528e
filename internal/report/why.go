package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/plan"
)

// WhyJSON prints explanations as one object.
func (p *Printer) WhyJSON(found []inventory.Explanation) error {
	for _, e := range found {
		for i := range e.Places {
			e.Places[i].Mend = p.hint(e.Places[i].Mend)
		}
	}
	return p.JSON(struct {
		Version int                     `json:"version"`
		Matches []inventory.Explanation `json:"matches"`
	}{Version, found})
}

// Why prints explanations in full, or as a table where a folder or a shared file has many.
func (p *Printer) Why(found []inventory.Explanation) {
	if len(found) > maxAlike && !p.Verbose {
		rows := [][]string{{"ID", "STATE", "OVERLAY", "DECLARED"}}
		for _, e := range found {
			e.Declaration.Column = 0
			rows = append(rows, []string{string(e.ID), string(e.State), e.Overlay, e.Declaration.String()})
		}
		p.table(rows)
		p.Notice("`dotpack why ID` explains one of these, and -v all of them")
		return
	}
	for i, e := range found {
		if i > 0 {
			p.write("\n")
		}
		p.explanation(e)
	}
}

func (p *Printer) explanation(e inventory.Explanation) {
	field := func(label string, lines ...string) {
		for _, line := range lines {
			if line != "" {
				p.field(label, line)
				label = ""
			}
		}
	}
	title := string(e.ID)
	if title == "" {
		title, e.Places = e.Places[0].Path, nil
	}
	p.write(p.paint(bold, oneLine(title)) + "  " + p.paint(stateColors[e.State], string(e.State)) + "\n")
	e.Declaration.Column = 0
	field("note", p.hint(e.Note))
	field("declared", e.Declaration.String())
	if e.Origin != "" {
		e.Overlay += ", from " + origin(e.Origin, e.Ref, e.Commit)
	}
	field("overlay", e.Overlay)
	field("required by", strings.Join(e.RequiredBy, ", "))
	field("source", e.Source.String())
	if e.Patched {
		field("patched", "by its overlay's entry")
	}
	field("locked by", e.LockedBy)
	field("licence", licenseLine(e.License))
	field("added", commitLine(e.Added))
	field("last changed", commitLine(e.Changed))
	field("hosts", strings.Join(e.Hosts, ", "))
	for _, command := range e.Runs {
		p.line("%s", wrapExactly(fieldLabel("runs")+oneLine(command), p.WidthOut, len(fieldLabel(""))))
	}
	places, fixes := p.placeLines(e)
	field("places", places...)
	field("fix", fixes...)
	for _, loser := range e.Shadows {
		field("shadows", "the one from "+loser)
	}
	field("lost", lossLines(e.Losses)...)
}

func licenseLine(license *inventory.License) string {
	switch {
	case license == nil:
		return ""
	case license.File == "":
		return cmp.Or(license.Name, "none is stated")
	case license.Name == "":
		return "see " + license.File
	}
	return license.Name + " (" + license.File + ")"
}

func commitLine(c gitrepo.Commit) string {
	if c.ID == "" {
		return ""
	}
	day, _, _ := strings.Cut(c.Date, "T")
	return fmt.Sprintf("%s by %s in %s: %s", day, c.Author, shortCommit(c.ID), c.Subject)
}

// placeLines sums up by folder the files of a skill that are in one state.
func (p *Printer) placeLines(e inventory.Explanation) (lines, fixes []string) {
	var remarks multimap
	changes := map[string][]plan.Change{}
	for _, place := range e.Places {
		remark := "  [" + string(place.State)
		if place.Cause != "" {
			remark += ": " + string(place.Cause)
		}
		remark += "]"
		if len(place.Hosts) > 0 {
			remark += " for " + strings.Join(place.Hosts, ", ")
		}
		remarks.add(remark)
		subject := plan.Subject{Path: place.Path, Key: place.Key, Resource: e.ID, Overlay: e.Overlay}
		changes[remark] = append(changes[remark], plan.Change{Subject: subject})
		if fix := p.hint(place.Mend); fix != "" && !slices.Contains(fixes, fix) {
			fixes = append(fixes, fix)
		}
	}
	for _, remark := range remarks.keys {
		g := group{changes: changes[remark]}
		places := g.places(p.Verbose)
		if g.isItemized() && (p.Verbose || len(g.changes) <= maxAlike) {
			places = g.distinct(func(c plan.Change) []string { return []string{placeOf(c.Subject)} })
		}
		for _, place := range places {
			lines = append(lines, strings.TrimSpace(place)+remark)
		}
	}
	return lines, fixes
}

func lossLines(losses []inventory.Loss) []string {
	var hosts multimap
	for _, loss := range losses {
		what := loss.What
		if loss.Omitted {
			what = "all of it (" + what + ")"
		}
		hosts.add(what, loss.Host)
	}
	var lines []string
	for _, what := range hosts.keys {
		lines = append(lines, fmt.Sprintf("%s, on %s", what, strings.Join(sets.Union(hosts.values[what]), ", ")))
	}
	return lines
}
