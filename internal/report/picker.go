package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// mostResources is how many resources the picker numbers before it shows only the plugins that they are in.
const mostResources = 40

// pickerRow is one numbered line, and what it chooses.
type pickerRow struct {
	title, tokens, description string
	id, plugin                 string // one of them
}

// Picker returns what lets a person choose from a listing, on stderr. ask gives a line that was typed, or false at
// the end of input. To give up is [pipeline.ErrDeclined].
func (p *Printer) Picker(ask func(prompt string) (string, bool)) edit.Picker {
	return func(l *edit.Listing, check func(edit.Choice) error) (edit.Choice, error) {
		rows := pickerRows(l)
		p.OnStderr().menu(l, rows)
		for {
			line, ok := ask("Add: ")
			if !ok || line == "q" {
				return edit.Choice{}, pipeline.ErrDeclined
			}
			choice, err := parseChoice(line, rows)
			if err == nil {
				err = check(choice)
			}
			if err == nil {
				return choice, nil
			}
			p.Error(err)
		}
	}
}

// pickerRows offers the plugins, then the resources that are not declared yet.
func pickerRows(l *edit.Listing) []pickerRow {
	var rows []pickerRow
	local, remote := splitPlugins(l)
	for _, plugin := range slices.Concat(local, remote) {
		row := pickerRow{title: markedPlugin(plugin), tokens: "?", description: plugin.Description, plugin: plugin.Name}
		if plugin.Source == "" {
			row.tokens = tokenRange(l.Sum(plugin.Has), l.Hosts)
		}
		if plugin.Obstacle == "" {
			rows = append(rows, row)
		}
	}
	for _, r := range l.Resources {
		if !r.IsDeclared && (len(l.Resources) <= mostResources || !isInOneOf(local, r)) {
			rows = append(rows, pickerRow{
				title: markedID(r), tokens: tokenRange(r.Tokens, l.Hosts), description: whatItDoes(r.Resource),
				id: string(r.ID()),
			})
		}
	}
	return rows
}

func (p *Printer) menu(l *edit.Listing, rows []pickerRow) {
	p.paragraph(bold, "", sourceOf(l)+" has "+contents(l)+".")
	digits, titles, tokens := len(strconv.Itoa(len(rows))), 0, len("tokens")
	for _, row := range rows {
		titles, tokens = max(titles, min(width(row.title), longestTitle)), max(tokens, len(row.tokens))
	}
	titles = min(titles, p.screenWidth()-digits-tokens-4)
	p.write(fmt.Sprintf("%*s\n", digits+2+titles+2+tokens, "tokens"))
	for i, row := range rows {
		// A long title takes the room that a short figure leaves.
		line := fmt.Sprintf("%*d  %s  ", digits, i+1, oneLine(row.title))
		line = pad(line, digits+2+titles+2+tokens-len(row.tokens)) + row.tokens + "  "
		line += p.paint(faint, shortened(row.description, p.screenWidth()-cells(line)))
		p.write(wrap(line, p.WidthOut, digits+4) + "\n")
	}
	help := "Type numbers or names, such as 1 3-5, or q to stop."
	if len(l.Resources) > 0 {
		help += " Enter alone takes all that is in this source (" + tokenRange(l.Total(), l.Hosts) + " standing tokens)."
	}
	p.write("\n")
	p.paragraph(plain, "", help)
}

func parseChoice(line string, rows []pickerRow) (edit.Choice, error) {
	words := edit.SplitWords(strings.Fields(line))
	choice := edit.Choice{IsWhole: len(words) == 0}
	for _, word := range words {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(to)
		switch {
		case word == "all":
			choice.IsWhole = true
		case firstErr != nil || lastErr != nil:
			choice.Only = append(choice.Only, word)
		case first < 1 || last < first || last > len(rows):
			return choice, diag.Problem{Message: fmt.Sprintf("%s is not among the lines 1-%d", word, len(rows))}
		default:
			for _, row := range rows[first-1 : last] {
				if row.plugin != "" {
					choice.Plugins = append(choice.Plugins, row.plugin)
				} else {
					choice.Only = append(choice.Only, row.id)
				}
			}
		}
	}
	return choice, nil
}

// Asker returns what lets a person give the value of an input, on stderr, as [Printer.Picker] does a choice.
func (p *Printer) Asker(ask func(prompt string) (string, bool)) edit.Asker {
	return func(overlayName string, in overlay.Parameter, accept func(string) error) error {
		screen := p.OnStderr()
		screen.paragraph(bold, "", "The overlay "+overlayName+" needs an input.")
		screen.parameter(in)
		if in.Plugin != "" {
			screen.paragraph(faint, "    ", "Enter alone leaves out what needs it.")
		}
		for {
			answer, ok := ask(oneLine(in.Name()) + ": ")
			if !ok {
				return pipeline.ErrDeclined
			}
			err := accept(answer)
			if err == nil {
				return nil
			}
			p.Error(err)
		}
	}
}
