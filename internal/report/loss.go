package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/text"
	"github.com/dotpack/dotpack/internal/workspace"
)

// Warnings returns an outcome's warnings, with its losses grouped so that they can be read.
func (p *Printer) Warnings(o *workspace.Outcome) []diag.Problem {
	return p.displayed(slices.Concat(o.Warnings, p.losses(o)))
}

// Advise prints an outcome's warnings.
func (p *Printer) Advise(o *workspace.Outcome) {
	p.Warn(p.Warnings(o)...)
	if o.AllowsLoss && len(o.Losses) > 0 && !p.Verbose {
		p.Notice(fmt.Sprintf("note: losses allowed by lossy: \"allow\": %d (-v lists them)", len(o.Losses)))
	}
}

// Steps prints what the user must still do in each host, since installed is not active.
func (p *Printer) Steps(o *workspace.Outcome) {
	seen := map[string]bool{}
	for _, step := range o.Steps {
		if line := "next, in " + step.Host + ": " + step.Text; !seen[line] {
			seen[line] = true
			p.Notice(line)
		}
	}
}

type lossGroup struct {
	what             string
	omitted          bool
	hosts, resources []string
}

// losses gives one warning for each thing that is lost, naming together the hosts that lose it from the same resources.
func (p *Printer) losses(o *workspace.Outcome) []diag.Problem {
	if o.AllowsLoss && !p.Verbose {
		return nil
	}
	var perHost []*lossGroup
	index := map[string]*lossGroup{}
	for _, loss := range o.Losses {
		key := fmt.Sprint(loss.Omitted, loss.Host, "\x00", loss.What)
		if index[key] == nil {
			index[key] = &lossGroup{what: loss.What, omitted: loss.Omitted, hosts: []string{loss.Host}}
			perHost = append(perHost, index[key])
		}
		index[key].resources = append(index[key].resources, string(loss.Resource))
	}
	var groups []*lossGroup
	for _, g := range perHost {
		g.resources = slices.Compact(slices.Sorted(slices.Values(g.resources)))
		if i := slices.IndexFunc(groups, func(other *lossGroup) bool {
			return other.what == g.what && other.omitted == g.omitted && slices.Equal(other.resources, g.resources)
		}); i >= 0 {
			groups[i].hosts = append(groups[i].hosts, g.hosts...)
		} else {
			groups = append(groups, g)
		}
	}
	warnings := make([]diag.Problem, len(groups))
	for i, g := range groups {
		warnings[i] = g.warning(p.Verbose)
	}
	slices.SortStableFunc(warnings, func(a, b diag.Problem) int { return strings.Compare(a.Message, b.Message) })
	return warnings
}

func (g lossGroup) warning(each bool) diag.Problem {
	shown := 3
	if each {
		shown = len(g.resources)
	}
	hosts, resources := strings.Join(slices.Sorted(slices.Values(g.hosts)), ", "), text.Some(g.resources, shown)
	warning := diag.Problem{Message: fmt.Sprintf("lost on %s: %s (%s)", hosts, g.what, resources)}
	if g.omitted {
		warning.Message = fmt.Sprintf("left out for %s: %s (%s)", hosts, resources, g.what)
	}
	if len(g.resources) == 1 {
		warning.Resource = g.resources[0]
	}
	return warning
}
