package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/host/scan"
)

// hiddenMemory reports a memory file that the host misses. The file that it reads instead is empty if there is none.
func (e *exam) hiddenMemory(l *loaded, instead string) {
	root, file := l.root.w.Root, l.found.Path
	isMeant := l.root.sections[l.found.Location][e.Name]
	isProse := func(word string) bool { return word[0] != '@' }
	if !isMeant && !slices.ContainsFunc(strings.Fields(l.root.view.Text(file)), isProse) {
		return // it only points other hosts somewhere
	}
	if !isMeant && l.root == e.roots[0] && e.memory.isGiven(e.Name, file) {
		return // the plan gives the host its text
	}
	severity := Warning
	if isMeant {
		severity = Error
	}
	fix := "if " + e.Name + " needs its text, keep all of it in one of the two files"
	if importer := cmp.Or(instead, e.Memory.Pointer); e.Memory.Imports && !root.User && importer != "" {
		up := strings.Repeat("../", strings.Count(importer, "/"))
		fix = "add the line `@" + up + file + "` to " + e.display(root, importer)
	}
	if instead == "" {
		e.report(severity, checkHidden, l.at(), fix, "is not read by %s, since nothing points it there", e.Name)
		return
	}
	e.report(severity, checkHidden, l.at(), fix,
		"is not read by %s, which reads %s instead", e.Name, e.display(root, instead))
}

func (e *exam) reportCut(check string, at diag.Position, cut scan.Cut) {
	severity := Error
	if e.Proven == "" { // its documents may be stricter than it is
		severity = Warning
	}
	at.Line = cut.Line
	e.report(severity, check, at, cut.Fix, "%s", cut.Cause)
}
