package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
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
	if !isMeant && l.root == e.roots[0] && isSourceText(e.memory, file) {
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

// isSourceText reports whether a file is a declared source, or repeats one.
func isSourceText(files []workspace.MemoryFile, name string) bool {
	at := slices.IndexFunc(files, func(f workspace.MemoryFile) bool { return f.Path == name })
	return at >= 0 && slices.ContainsFunc(files, func(f workspace.MemoryFile) bool {
		return f.IsDeclared && (f.Path == name || f.Path == files[at].SameAs)
	})
}

func importMemory(w *workspace.Workspace) string {
	if w.Root.User {
		return "run `dotpack import --memory --scope user`"
	}
	return "run `dotpack import --memory`"
}

// reportMissedMemory reports the hand-written files that the host does not read. One that has a finding already only
// gains the fix.
func (e *exam) reportMissedMemory() {
	missed := slices.DeleteFunc(e.w.MissedMemory(e.Host, e.memory), func(name string) bool {
		isAbout := func(f Finding) bool { return f.Check == checkHidden && f.File == e.w.Root.Abs(name) }
		at := slices.IndexFunc(e.findings, isAbout)
		if at >= 0 && e.findings[at].Severity == Warning {
			e.findings[at].Mend += "; or " + importMemory(e.w)
		}
		return at >= 0
	})
	if len(missed) > 0 {
		e.report(Warning, checkHidden, nowhere, importMemory(e.w),
			"%s does not read the memory in %s", e.Name, text.Some(missed, maxNamed))
	}
}

// missedByInstalled notes the hosts that are on PATH but not examined, and that would miss hand-written memory.
func missedByInstalled(w *workspace.Workspace, examined []*adapters.Host, files []workspace.MemoryFile) []Finding {
	var names, missed []string
	dirs := programFolders(w)
	for _, host := range w.Registry.Hosts() {
		isExamined := slices.ContainsFunc(examined, func(other *adapters.Host) bool { return other.Name == host.Name })
		if own := w.MissedMemory(host, files); own != nil && !isExamined && lookPath(host.Program, dirs) != "" {
			names, missed = append(names, host.Name), sets.Union(missed, own)
		}
	}
	if names == nil {
		return nil
	}
	return []Finding{{Note, checkHidden, "", diag.Problem{
		Message: "installed hosts would miss the memory in " + text.Some(missed, maxNamed) + ": " + strings.Join(names, ", "),
		Mend:    "if you use them here, add them to hosts, and " + importMemory(w),
	}}}
}

func (e *exam) reportCut(check string, at diag.Position, cut scan.Cut) {
	severity := Error
	if e.Proven == "" { // its documents may be stricter than it is
		severity = Warning
	}
	at.Line = cut.Line
	e.report(severity, check, at, cut.Fix, "%s", cut.Cause)
}
