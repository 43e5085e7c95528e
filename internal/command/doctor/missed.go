package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// handWritten is the memory that people keep in the hosts' own files.
type handWritten struct {
	w        *workspace.Workspace
	files    []workspace.MemoryFile
	declared []string // the hosts
}

func findHandWritten(w *workspace.Workspace) handWritten {
	m := handWritten{w: w, files: w.MemoryFiles()}
	if declared, err := w.Load(); err == nil {
		m.declared = w.Registry.Expand(cmp.Or(declared.Personal, declared.Config).Hosts)
	}
	return m
}

// isGiven reports whether a plan gives a host the text of a file. If that is still to be applied, it is drift.
func (m handWritten) isGiven(host, name string) bool {
	at := slices.IndexFunc(m.files, func(f workspace.MemoryFile) bool { return f.Path == name })
	return at >= 0 && slices.Contains(m.declared, host) && slices.ContainsFunc(m.files, func(f workspace.MemoryFile) bool {
		return f.IsDeclared && (f.Path == name || f.Path == m.files[at].SameAs)
	})
}

// missedBy returns the files that a host misses, and what gives them to it.
func (m handWritten) missedBy(host *adapters.Host) (missed []string, fix string) {
	var steps []string
	for _, f := range m.w.MissedMemory(host, m.files) {
		if !m.isGiven(host.Name, f.Path) {
			missed = append(missed, f.Path)
		}
		if !f.IsDeclared {
			steps = []string{"run `dotpack import --memory" + scopeFlag(m.w) + "`"}
		}
	}
	if !slices.Contains(m.declared, host.Name) {
		steps = append(steps, "add "+host.Name+" to hosts")
	}
	return missed, strings.Join(append(steps, "run `dotpack apply"+scopeFlag(m.w)+"`"), ", then ")
}

// reportMissedMemory reports the files that the host misses. One that has a finding already only gains the fix.
func (e *exam) reportMissedMemory(all []*loaded) {
	missed, fix := e.memory.missedBy(e.Host)
	missed = slices.DeleteFunc(missed, func(name string) bool {
		isIt := func(l *loaded) bool { return l.found.Location == e.w.Root.Abs(name) }
		if slices.ContainsFunc(all, isIt) { // as by a setting of the user's
			return true
		}
		isAbout := func(f Finding) bool { return f.Check == checkHidden && f.File == e.w.Root.Abs(name) }
		at := slices.IndexFunc(e.findings, isAbout)
		if at >= 0 && e.findings[at].Severity == Warning {
			e.findings[at].Mend += "; or " + fix
		}
		return at >= 0
	})
	if len(missed) > 0 {
		e.report(Warning, checkHidden, nowhere, fix, "%s does not read the memory in %s", e.Name, text.Some(missed, maxNamed))
	}
}

// missedByInstalled notes the hosts that are on PATH but not examined, and that would miss a file.
func (m handWritten) missedByInstalled(examined []*adapters.Host) []Finding {
	var findings []Finding
	dirs := programFolders(m.w)
	for _, host := range m.w.Registry.Hosts() {
		isExamined := slices.ContainsFunc(examined, func(other *adapters.Host) bool { return other.Name == host.Name })
		if isExamined || host.Program == "" || lookPath(host.Program, dirs) == "" {
			continue
		}
		if missed, fix := m.missedBy(host); missed != nil {
			findings = append(findings, Finding{Note, checkHidden, "", diag.Problem{
				Message: host.Name + " is installed, and would miss the memory in " + text.Some(missed, maxNamed),
				Mend:    "if you use it here, " + fix,
			}})
		}
	}
	return findings
}
