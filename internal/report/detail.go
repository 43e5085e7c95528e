package report

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// isItemized reports whether the group is about rules or settings, which are listed by themselves and not by place.
func (g group) isItemized() bool { return scan.IsItemized(g.changes[0].Resource.Kind()) }

// details returns the group's rules and settings: those that widen an agent's rights, and the others.
func (g group) details(all []pipeline.Detail) (widening, others []pipeline.Detail) {
	for _, detail := range all {
		switch {
		case detail.Resource != g.changes[0].Resource:
		case detail.Widens != "":
			widening = append(widening, detail)
		default:
			others = append(others, detail)
		}
	}
	return widening, others
}

func signed(detail pipeline.Detail) string { return symbols[detail.Action] + " " + detail.What }

// details prints a group's rules and settings. Those that widen rights are never only counted, nor cut short.
func (l *listing) details(g group, all []pipeline.Detail) {
	widening, others := g.details(all)
	var hosts []string
	for _, detail := range slices.Concat(widening, others) {
		hosts = sets.Union(hosts, detail.Hosts)
	}
	line := func(detail pipeline.Detail) string {
		if missing := sets.Without(hosts, detail.Hosts); len(missing) > 0 && len(missing) < len(detail.Hosts) {
			return signed(detail) + ", but for " + strings.Join(missing, ", ")
		} else if len(missing) > 0 {
			return signed(detail) + ", for " + strings.Join(detail.Hosts, ", ")
		}
		return signed(detail)
	}
	write := func(c color, line string) { l.out.WriteString(l.indent() + l.paint(c, oneLine(line)) + "\n") }
	for i, detail := range others {
		if i == maxAlike && !l.Verbose {
			write(faint, fmt.Sprintf("and %d more (-v lists them)", len(others)-i))
			break
		}
		write(faint, clipped(line(detail)))
	}
	for _, detail := range widening {
		write(yellow, "widens: "+line(detail)+" ("+detail.Widens+")")
	}
}

// detailsInBrief sums up a group's rules and settings, to end a finding's message.
func (g group) detailsInBrief(all []pipeline.Detail) string {
	brief := func(label string, details []pipeline.Detail, most int) string {
		if len(details) == 0 {
			return ""
		}
		var lines []string
		for _, detail := range details {
			lines = append(lines, signed(detail))
		}
		return "; " + label + text.Some(lines, most)
	}
	widening, others := g.details(all)
	return brief("widens an agent's rights: ", widening, maxAlike) + brief("", others, 4)
}

// withoutRepeats keeps one of the equal changes that the rules or items of one list give.
func withoutRepeats(changes []plan.Change) []plan.Change {
	return slices.CompactFunc(slices.Clone(changes), func(a, b plan.Change) bool {
		return scan.IsItemized(a.Resource.Kind()) && reflect.DeepEqual(a, b)
	})
}

// foldedRules joins the losses of rules that a host loses for one reason, so that 200 of them take one line.
// Each rule is still named.
func foldedRules(losses []adapters.Loss) []adapters.Loss {
	var folded []adapters.Loss
	var rules multimap
	index := map[string]int{}
	for _, loss := range losses {
		// The reason follows the rule's closing bracket, or else the name of its tool.
		end := strings.LastIndex(loss.What, "), ") + 1
		if end == 0 {
			end = strings.Index(loss.What, ", ")
		}
		if end < 0 || loss.Resource.Kind() != schema.KindPermission {
			folded = append(folded, loss)
			continue
		}
		rule := loss.What[:end]
		loss.What = loss.What[end:]
		key := fmt.Sprint(loss)
		if _, known := index[key]; !known {
			index[key], folded = len(folded), append(folded, loss)
		}
		rules.add(key, rule)
	}
	for key, at := range index {
		folded[at].What = strings.Join(rules.values[key], ", ") + folded[at].What
	}
	return folded
}

// byFolder sums up the files of one folder, if there are more than two.
func byFolder(files []string) []string {
	var folders multimap
	for _, file := range files {
		folders.add(path.Dir(file), file)
	}
	var places []string
	for _, folder := range folders.keys {
		if own := folders.values[folder]; len(own) > 2 {
			places = append(places, folder+"/ ("+text.Count(len(own), "file")+")")
		} else {
			places = append(places, own...)
		}
	}
	return places
}
