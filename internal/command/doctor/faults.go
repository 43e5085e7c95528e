package doctor

import (
	"cmp"
	"path"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// reportInvalid reports in one finding what is wrong inside a thing. Its other faults are those of its file or
// folder, which are reported once for all that is there.
func (e *exam) reportInvalid(l *loaded, faults []scan.Fault) {
	var causes, fixes []string
	for _, fault := range faults {
		if fault.Code == scan.Invalid {
			causes, fixes = append(causes, fault.Cause), append(fixes, fault.Fix)
		}
	}
	if causes == nil {
		return
	}
	severity, result := Error, "drops it"
	if e.Checks.Reading[l.Kind].Fatal {
		result = "does not start"
	} else if l.found.Place.Foreign { // it was put there for another host
		severity = Warning
	}
	if l.Resource != "" {
		why := "dotpack why" + scopeFlag(l.root.w) + " " + shell.Word(string(l.Resource))
		fixes = append(fixes, "dotpack manages it, so see `"+why+"`")
	}
	e.report(severity, checkRejected, l.at(), strings.Join(fixes, "; "),
		"%s %s %s, so %s %s", l.Kind, l.Name, strings.Join(causes, " and "), e.Name, result)
	e.findings[len(e.findings)-1].Resource = string(l.Resource)
}

func (e *exam) reportIgnored(l *loaded) {
	for _, key := range l.found.Ignored {
		e.report(Warning, checkIgnored, l.at(), "remove it, or use the host's own spelling",
			"%s %s has the key %s, which %s ignores", l.Kind, l.Name, key, e.Name)
	}
	for _, doubt := range l.found.Doubts {
		e.report(Warning, checkIgnored, l.at(), doubt.Fix, "%s %s %s", l.Kind, l.Name, doubt.Cause)
	}
}

// reportDeviations checks a skill against the specification. That is about no one host, so each is said once.
func (e *exam) reportDeviations(l *loaded) {
	if l.Kind != schema.KindSkill {
		return
	}
	for _, d := range kind.SkillDeviations(l.found.Name, l.entry) {
		message := "skill " + l.found.Name + " has " + d.What + ", against the Agent Skills specification"
		problem := diag.Problem{Position: l.at(), Message: message, Mend: d.Fix, Resource: string(l.Resource)}
		e.findings = append(e.findings, Finding{Severity: Warning, Check: checkSpec, Problem: problem})
	}
}

// reportInner reports the skills that lie inside others, which the host lists as skills of their own.
func (e *exam) reportInner(listing *scan.Listing) {
	if !e.Checks.Reading[listing.Place.Kind].Inner {
		return
	}
	outer := map[string]string{}
	for _, item := range listing.Items { // the upper ones come first
		folder := path.Dir(item.Path)
		for dir := path.Dir(folder); len(dir) > len(listing.Place.Path); dir = path.Dir(dir) {
			if outer[dir] != "" {
				e.report(Warning, checkSpec, e.describe(item).at(), "rename that file, or make it a skill of its own",
					"lies inside skill %s, and is one more skill to %s", outer[dir], e.Name)
				break
			}
		}
		outer[folder] = item.Name
	}
}

// reportFiles reports the faults of whole files and folders.
func (e *exam) reportFiles(place scan.Place, faults ...scan.FileFault) {
	for _, fault := range faults {
		at := diag.Position{File: fault.Root.Abs(fault.Path)}
		switch fault.Code {
		case scan.Unreadable:
			for _, problem := range diag.All(fault.Err) {
				at.Line, at.Column = problem.Line, problem.Column
				fix := cmp.Or(problem.Mend, "fix the file, or remove it")
				e.report(Error, checkRejected, at, fix, "cannot be read: %s", scan.Reason(problem))
			}
		case scan.Rejected:
			e.report(Error, checkRejected, at, fault.Fix, "%s, for which %s rejects the whole file", fault.Cause, e.Name)
		case scan.UnknownType:
			e.report(Warning, checkRejected, at, fault.Fix, "has a type of hook for which %s ignores the whole file", e.Name)
		case scan.Hidden:
			e.report(Error, checkHidden, at, fault.Fix, "is not read, since %s is there", fault.Other)
		case scan.OtherEvent:
			e.report(Error, checkRejected, at, fault.Fix, "%s, so they never run", fault.Cause)
		case scan.OtherKey:
			e.report(Warning, checkIgnored, at, "declare them in dotpack.cue, which writes them under "+place.Key.String(),
				"%s, which %s ignores", fault.Cause, e.Name)
		case scan.ImportedTwice:
			e.report(Warning, checkTwice, at, "remove the import, and let dotpack point other hosts at that file",
				"imports %s, so %s reads that twice", e.display(fault.Root, fault.Other), e.Name)
		case scan.PastLimit:
			e.reportCut(checkLimit, at, fault.Cut)
		case scan.DroppedText:
			e.reportCut(checkRejected, at, fault.Cut)
		case scan.NotAMap, scan.Invalid, scan.OtherSuffix, scan.InSubfolder:
			e.report(Warning, checkIgnored, at, fault.Fix, "%s, so %s loads nothing from there", fault.Cause, e.Name)
		}
	}
}

// reportUnopened reports the pages that lie in a host's own folder, and that it never opens.
// A folder of hooks is spared, since their scripts lie there too.
func (e *exam) reportUnopened(listing *scan.Listing) {
	place := listing.Place
	if place.Foreign || kind.Of(place.Kind).Shape != kind.Page {
		return
	}
	report := func(code scan.Code, reads, fix string) {
		var names []string
		for _, item := range listing.Items {
			if item.Has(code) && (code == scan.InSubfolder || scan.IsMarkdown(item.Path)) {
				names = append(names, strings.TrimPrefix(item.Path, place.Path+"/"))
			}
		}
		if names != nil {
			e.report(Warning, checkIgnored, diag.Position{File: place.Root.Abs(place.Path)}, fix,
				"%s reads %s here, so it misses %s", e.Name, reads, text.Some(names, maxNamed))
		}
	}
	report(scan.OtherSuffix, "only files that end in "+e.Format(place.Kind).Suffix,
		"convert them, or let dotpack install them from an overlay")
	report(scan.InSubfolder, "no subfolders", "move them up into "+e.display(place.Root, place.Path))
}
