package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/source/audit"
)

// Warnings returns an outcome's warnings, with its losses grouped so that they can be read.
func (p *Printer) Warnings(o *pipeline.Outcome) []diag.Problem {
	return p.displayed(slices.Concat(o.Warnings, p.losses(o)))
}

// Advise prints an outcome's warnings.
func (p *Printer) Advise(o *pipeline.Outcome) {
	p.Warn(p.abridged(p.Warnings(o))...)
	allowed, accepted := 0, 0
	for _, loss := range o.Losses {
		if loss.Accepted {
			accepted++
		} else if o.AllowsLoss && loss.Code != adapters.LossGuard {
			allowed++
		}
	}
	if allowed > 0 && !p.Verbose {
		p.Notice(fmt.Sprintf("note: losses allowed by lossy: \"allow\": %d (-v lists them)", allowed))
	}
	if accepted > 0 && !p.Verbose {
		p.Notice(fmt.Sprintf("note: accepted losses: %d (-v lists them)", accepted))
	}
}

// abridged gives neighbours that share a fix that fix once, and only counts those past the first few.
func (p *Printer) abridged(warnings []diag.Problem) []diag.Problem {
	var shown []diag.Problem
	for len(warnings) > 0 {
		fix, count := warnings[0].Mend, 1
		for fix != "" && count < len(warnings) && warnings[count].Mend == fix {
			count++
		}
		alike := slices.Clone(warnings[:count])
		if count > maxAlike+1 && !p.Verbose {
			rest := fmt.Sprintf("and %d more like these (-v lists them)", count-maxAlike)
			alike = append(alike[:maxAlike], diag.Problem{Message: rest, Mend: fix})
		}
		for i := range len(alike) - 1 {
			alike[i].Mend = ""
		}
		shown, warnings = append(shown, alike...), warnings[count:]
	}
	return shown
}

// Steps prints what the user must still do in each host, since installed is not active.
func (p *Printer) Steps(o *pipeline.Outcome) {
	var hosts multimap
	for _, step := range o.Steps {
		hosts.add(step.Text, step.Host)
	}
	for _, step := range hosts.keys {
		p.Notice("next, in " + strings.Join(sets.Union(hosts.values[step]), ", ") + ": " + step)
	}
}

// losses warns of each resource that is left out, then of each thing that is lost. Many are summed up by kind,
// and so are the answers that a hook may never give. A lost guard is always named.
func (p *Printer) losses(o *pipeline.Outcome) []diag.Problem {
	var omitted, guards, partial, answers []adapters.Loss
	for _, loss := range foldedRules(o.Losses) {
		switch {
		case (o.AllowsLoss || loss.Accepted) && !p.Verbose && loss.Code != adapters.LossGuard:
		case loss.Omitted:
			omitted = append(omitted, loss)
		case loss.Code == adapters.LossGuard:
			guards = append(guards, loss)
		case loss.Code == adapters.LossAnswer && !p.Verbose:
			answers = append(answers, loss)
		default:
			partial = append(partial, loss)
		}
	}
	const lost = "lost on %s: %s (%s)"
	details := p.grouped(partial, lost)
	if len(details) > maxAlike && !p.Verbose {
		details = byKind(partial)
	}
	return slices.Concat(
		p.grouped(omitted, "left out for %[1]s: %[3]s (%[2]s)"), p.grouped(guards, lost), details, byKind(answers))
}

// grouped gives one warning for each thing that is lost, naming together the hosts that lose it
// from the same resources. The format takes the hosts, the thing and the resources.
func (p *Printer) grouped(losses []adapters.Loss, format string) []diag.Problem {
	const separator, byThem = "\x00", " by these hosts"
	var resources, hosts multimap
	for _, loss := range losses {
		resources.add(loss.Host+separator+strings.Replace(loss.What, " by "+loss.Host, byThem, 1), string(loss.Resource))
	}
	for _, key := range resources.keys {
		host, what, _ := strings.Cut(key, separator)
		ids := strings.Join(sets.Union(resources.values[key]), separator)
		hosts.add(text.Printable(what)+separator+ids, host)
	}
	var warnings []diag.Problem
	for _, key := range hosts.keys {
		parts := strings.Split(key, separator)
		what, ids, shown := audit.MaskText(parts[0]), parts[1:], 3
		if p.Verbose {
			shown = len(ids)
		}
		names := strings.Join(sets.Union(hosts.values[key]), ", ")
		if len(hosts.values[key]) == 1 {
			what = strings.Replace(what, byThem, " by "+names, 1)
		}
		warning := diag.Problem{Message: fmt.Sprintf(format, names, what, text.Some(ids, shown))}
		if len(ids) == 1 {
			warning.Resource = ids[0]
		}
		warnings = append(warnings, warning)
	}
	slices.SortStableFunc(warnings, func(a, b diag.Problem) int { return strings.Compare(a.Message, b.Message) })
	return warnings
}

// byKind gives one warning for each kind, naming first the things that most resources lose.
func byKind(losses []adapters.Loss) []diag.Problem {
	var ids, hosts multimap
	things := map[string]*multimap{}
	for _, loss := range losses {
		kind := string(loss.Resource.Kind())
		if things[kind] == nil {
			things[kind] = &multimap{}
		}
		ids.add(kind, string(loss.Resource))
		hosts.add(kind, loss.Host)
		things[kind].add(audit.MaskText(loss.What), string(loss.Resource))
	}
	var warnings []diag.Problem
	for _, kind := range sets.Union(ids.keys) {
		whats, counts := things[kind].keys, map[string]int{}
		for _, what := range whats {
			counts[what] = len(sets.Union(things[kind].values[what]))
		}
		slices.SortFunc(whats, func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
		for i, what := range whats {
			whats[i] = fmt.Sprintf("%s (%d)", what, counts[what])
		}
		names := text.Some(sets.Union(hosts.values[kind]), maxHosts)
		resources := text.Count(len(sets.Union(ids.values[kind])), kind)
		warnings = append(warnings, diag.Problem{
			Message: fmt.Sprintf("lost on %s, from %s: %s", names, resources, text.Some(whats, 4)),
			Mend:    "-v lists each loss, and `dotpack why ID` those of one resource",
		})
	}
	return warnings
}
