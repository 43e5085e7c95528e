package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
)

const (
	standingCost = "Standing cost in tokens (estimated): "
	// maxHostsWithFigures is the most hosts for which a line gives figures; for more it gives their range.
	maxHostsWithFigures = 6
)

// tokenChanges returns the line that gives each host's standing cost before and after a plan, if one differs.
func (p *Printer) tokenChanges(sizes []pipeline.Size) string {
	if !slices.ContainsFunc(sizes, func(s pipeline.Size) bool { return s.TokensBefore != s.TokensAfter }) {
		return ""
	}
	var hosts []string
	var before, after []int
	for _, size := range sizes {
		hosts, before, after = append(hosts, size.Host), append(before, size.TokensBefore), append(after, size.TokensAfter)
	}
	return standingCost + p.figuresByHost(hosts, before, after) + "\n"
}

// tokensByHost returns a line with each host's figure, unless all are zero.
func (p *Printer) tokensByHost(title string, hosts []string, tokens map[string]int) string {
	figures := make([]int, len(hosts))
	for i, host := range hosts {
		figures[i] = tokens[host]
	}
	if !slices.ContainsFunc(figures, func(n int) bool { return n > 0 }) {
		return ""
	}
	return title + p.figuresByHost(hosts, figures) + "\n"
}

// figuresByHost names together the hosts with the same figures. Each stage has one figure for each host.
func (p *Printer) figuresByHost(hosts []string, stages ...[]int) string {
	join := func(spell func(figures []int) string) string {
		words := make([]string, len(stages))
		for i, figures := range stages {
			words[i] = spell(figures)
		}
		return strings.Join(words, " -> ")
	}
	var alike multimap
	for i, host := range hosts {
		alike.add(join(func(figures []int) string { return strconv.Itoa(figures[i]) }), host)
	}
	if len(alike.keys) > 1 && len(hosts) > maxHostsWithFigures && !p.Verbose {
		return fmt.Sprintf("%s on %s (-v lists them)", join(span), text.Count(len(hosts), "host"))
	}
	parts := make([]string, len(alike.keys))
	for i, figures := range alike.keys {
		parts[i] = p.hostWords(alike.values[figures], hosts) + " " + figures
	}
	return strings.Join(parts, "; ")
}

func span(figures []int) string {
	if least, most := slices.Min(figures), slices.Max(figures); least != most {
		return fmt.Sprintf("%d to %d", least, most)
	}
	return strconv.Itoa(figures[0])
}
