package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/lint"
)

// Lint prints the findings, and on stderr the notes.
func (p *Printer) Lint(r *lint.Result) {
	for _, note := range p.lintNotes(r) {
		if note.File != "" {
			note.File = pathFrom(r.Dir, note.File)
		}
		if !p.Quiet {
			p.problems(faint, "note:", []diag.Problem{note})
		}
	}
	for _, f := range r.Findings {
		f.File = pathFrom(r.Dir, f.File)
		p.write(p.paint(red, string(f.Rule)+":") + " " + indented(p.worded(f.Problem), p.WidthOut) + "\n")
	}
	if len(r.Findings) > 0 || !p.Quiet {
		p.line("%s", lintVerdict(r))
	}
}

// lintNotes returns the notes, and then the losses: each of them with -v, and else their sums.
func (p *Printer) lintNotes(r *lint.Result) []diag.Problem {
	var omitted, guards, partial []adapters.Loss
	for _, loss := range foldedRules(r.Losses) {
		switch {
		case loss.Omitted:
			omitted = append(omitted, loss)
		case loss.Code == adapters.LossGuard:
			guards = append(guards, loss)
		default:
			partial = append(partial, loss)
		}
	}
	if p.Verbose {
		return slices.Concat(r.Notes, p.grouped(omitted, "left out for %[1]s: %[3]s (%[2]s)"),
			p.grouped(slices.Concat(guards, partial), "lost on %s: %s (%s)"))
	}
	sums := slices.Concat(
		byHostAndKind(omitted, "left out for"), byHostAndKind(guards, "not enforced on"),
		byHostAndKind(partial, "with something lost on"))
	if len(sums) > 0 {
		const hint = "-v lists each loss; with --hosts, what is left out or not enforced is a finding"
		sums = append(sums, diag.Problem{Message: hint})
	}
	return append(p.abridged(r.Notes), sums...)
}

// byHostAndKind gives one line for each kind, with the hosts that have losses of it.
func byHostAndKind(losses []adapters.Loss, how string) []diag.Problem {
	var ids, hosts multimap
	for _, loss := range losses {
		ids.add(string(loss.Resource.Kind()), string(loss.Resource))
		hosts.add(string(loss.Resource.Kind()), loss.Host)
	}
	var lines []diag.Problem
	for _, kind := range sets.Union(ids.keys) {
		count, names := text.Count(len(sets.Union(ids.values[kind])), kind), sets.Union(hosts.values[kind])
		lines = append(lines, diag.Problem{Message: count + " " + how + " " + text.Some(names, maxHosts)})
	}
	return lines
}

func lintVerdict(r *lint.Result) string {
	found := "No findings"
	if len(r.Findings) > 0 {
		found = text.Count(len(r.Findings), "finding")
	}
	return fmt.Sprintf("%s in %s with %s, rendered for %s.", found, text.Count(len(r.Overlays), "overlay"),
		text.Count(r.Resources, "resource"), text.Count(len(r.Hosts), "host"))
}

// pathFrom returns a location as a path from a folder.
func pathFrom(dir, location string) string {
	path, _ := filepath.Rel(dir, location) // on Windows, there is none to another drive
	return filepath.ToSlash(cmp.Or(path, location))
}

// LintJSON prints the result with its paths from the top of the repository.
func (p *Printer) LintJSON(r *lint.Result) error {
	overlays, findings, notes, losses := []string{}, []lint.Finding{}, []diag.Problem{}, []object{}
	for _, location := range r.Overlays {
		overlays = append(overlays, pathFrom(r.Top, location))
	}
	for _, f := range r.Findings {
		f.File = pathFrom(r.Top, f.File)
		findings = append(findings, lint.Finding{Rule: f.Rule, Problem: p.worded(f.Problem)})
	}
	for _, note := range r.Notes {
		note.File = pathFrom(r.Top, note.File)
		notes = append(notes, p.worded(note))
	}
	for _, loss := range r.Losses {
		losses = append(losses, object{
			"resource": loss.Resource, "host": loss.Host, "what": loss.What, "omitted": loss.Omitted, "code": loss.Code,
		})
	}
	return p.JSON(object{
		"version": Version, "overlays": overlays, "hosts": r.Hosts, "resources": r.Resources,
		"findings": findings, "notes": notes, "losses": losses,
	})
}

// LintFindings returns a lint's findings for CI, or the failure that kept it from having a result.
func (p *Printer) LintFindings(r *lint.Result, failure error) Findings {
	if failure != nil {
		return Findings{command: "lint", all: p.findings(nil, failure), verdict: "The lint failed.", hasFailed: true}
	}
	found := Findings{command: "lint", verdict: lintVerdict(r)}
	for _, f := range r.Findings {
		f.File = pathFrom(r.Top, f.File)
		found.all = append(found.all, finding{Problem: p.worded(f.Problem), rule: string(f.Rule)})
	}
	return found
}
