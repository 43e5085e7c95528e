// Package doctor says what each host will load here, and what is wrong with it. It words what package scan finds,
// and adds what depends on this machine: programs, variables and consent. It names no host, prints nothing, and
// writes only a scratch home for the programs that it asks for their version.
package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/define"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // something that is configured does not work
	Warning Severity = "warning" // it works, but not as meant, or not yet
	Note    Severity = "note"    // dotpack cannot tell
)

// Finding is one thing that is wrong, with its fix.
type Finding struct {
	Severity Severity `json:"severity"`
	Check    string   `json:"check"`
	Host     string   `json:"host,omitempty"`
	diag.Problem
}

// The checks that a finding can come from.
const (
	checkInstalled = "installed"
	checkRejected  = "rejected"
	checkIgnored   = "ignored"
	checkTwice     = "twice"
	checkHidden    = "hidden"
	checkLimit     = "limit"
	checkCommand   = "command"
	checkVariable  = "variable"
	checkTrust     = "trust"
	checkDrift     = "drift"
	checkGuard     = "guard"
	checkSubfolder = "subfolder"
	checkSpec      = "spec"
)

// Item is one thing that a host loads.
type Item struct {
	Kind  schema.Kind  `json:"kind"`
	Name  string       `json:"name"`
	Scope schema.Scope `json:"scope"`
	Path  string       `json:"path"`
	// Resource is set if dotpack manages the thing, or a part of it.
	Resource schema.ID `json:"resource,omitempty"`
	// Waiting is set if the host's own record shows that the user has yet to approve it.
	Waiting bool `json:"waiting,omitempty"`
}

// Host is what one host will do here.
type Host struct {
	Name      string `json:"name"`
	Installed bool   `json:"installed"`
	Version   string `json:"version,omitempty"`
	Proven    string `json:"proven,omitempty"`
	Loads     []Item `json:"loads"`
}

// Report is the result of an examination. Its lists are never nil.
type Report struct {
	Hosts    []Host    `json:"hosts"`
	Findings []Finding `json:"findings"`
}

// Count returns the number of findings of one severity.
func (r *Report) Count(severity Severity) int {
	count := 0
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// Examine looks at the named hosts; without names, at the declared ones, or else at those whose files are found.
func Examine(ctx context.Context, w *workspace.Workspace, names []string) (*Report, error) {
	roots, findings := openRoots(w)
	areNamed := len(names) > 0
	if !areNamed {
		names = hostsOf(w, roots)
	}
	hosts, err := define.Select(w.Registry, names)
	if brokenHosts := w.HostsErr(); brokenHosts != nil && (err != nil || len(hosts) == 0) {
		return nil, brokenHosts // the host that is meant may be one of these
	}
	if err != nil {
		return nil, err
	}
	if len(hosts) == 0 {
		if _, err := w.Load(); err != nil && w.Declared {
			return nil, err
		}
		return nil, diag.Problem{
			Message: "no host is declared here, and none has files here",
			Mend:    "name one, as `dotpack hosts` lists them, or run `dotpack init`",
		}
	}
	programs := make(chan []program, 1)
	go func() { programs <- findPrograms(ctx, w, hosts) }()

	report := &Report{Findings: append(findings, drift(ctx, w, roots[0])...)}
	var home []state.Root
	if len(roots) > 1 {
		home = append(home, roots[1].w.Root)
	}
	files := scan.Open(w.FS, w.Registry, w.Root, home...)
	files.Inner = true
	memory := findHandWritten(w)
	if !areNamed {
		report.Findings = append(report.Findings, memory.missedByInstalled(hosts)...)
	}
	for _, host := range hosts {
		e := exam{Host: host, w: w, roots: roots, files: files, memory: memory}
		report.Hosts = append(report.Hosts, Host{Name: host.Name, Proven: host.Proven, Loads: e.run()})
		report.Findings = append(report.Findings, e.findings...)
	}
	for i, found := range <-programs {
		report.Hosts[i].Installed, report.Hosts[i].Version = found.location != "", found.version
		report.Findings = append(report.Findings, found.findings(hosts[i])...)
	}
	report.Findings = sortFindings(report.Findings, w)
	return report, ctx.Err()
}

// hostsOf returns the declared hosts. Where no declaration loads, it goes by the files that are there.
func hostsOf(w *workspace.Workspace, roots []*rootState) []string {
	if declared, err := w.Load(); err == nil {
		return cmp.Or(declared.Personal, declared.Config).Hosts
	}
	var names []string
	for _, host := range w.Registry.Hosts() {
		for _, s := range roots {
			isThere := func(marker string) bool { return s.has(host, marker) }
			if s.serves[host.Name] || slices.ContainsFunc(host.Markers, isThere) {
				names = append(names, host.Name)
			}
		}
	}
	return names
}

// drift reports what an apply would do, or why it could not. It uses no network.
func drift(ctx context.Context, w *workspace.Workspace, root *rootState) []Finding {
	if !w.Declared {
		return failures(w.HostsErr())
	}
	o, err := pipeline.Plan(ctx, w, resolve.Request{Purpose: resolve.ForCheck, Sources: resolve.Cached})
	if err != nil {
		return failures(err)
	}
	root.inPlace = o.InPlace
	var findings []Finding
	if len(o.Changes) > 0 {
		var ids []string
		for _, change := range o.Changes {
			ids = append(ids, string(change.Resource))
		}
		findings = append(findings, Finding{Warning, checkDrift, "", diag.Problem{
			Message: "changes are pending for " + text.Some(sets.Union(ids), maxNamed),
			Mend:    fmt.Sprintf("run `dotpack plan%s` to see them, and `dotpack apply%[1]s`", scopeFlag(w)),
		}})
	}
	for _, c := range o.Conflicts {
		findings = append(findings, Finding{Warning, checkDrift, "", diag.Problem{
			Position: diag.Position{File: c.Path},
			Message:  fmt.Sprintf("%s: %s", c.Resource, c.Cause),
			Mend:     c.Mend,
			Resource: string(c.Resource),
		}})
	}
	return findings
}

func failures(err error) []Finding {
	var findings []Finding
	for _, problem := range diag.All(err) {
		problem.Message = "dotpack cannot plan: " + problem.Message
		problem.Mend = cmp.Or(problem.Mend, "run `dotpack plan`")
		findings = append(findings, Finding{Error, checkDrift, "", problem})
	}
	return findings
}

// sortFindings sorts findings by host and severity, with their files as the user would name them, each once.
func sortFindings(findings []Finding, w *workspace.Workspace) []Finding {
	sorted, seen := []Finding{}, map[Finding]bool{}
	for _, finding := range findings {
		// A line of a host's file may hold a secret.
		finding.File, finding.Excerpt = w.Display(finding.File), ""
		if !seen[finding] {
			seen[finding], sorted = true, append(sorted, finding)
		}
	}
	order := []Severity{Error, Warning, Note}
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		return cmp.Or(strings.Compare(a.Host, b.Host), slices.Index(order, a.Severity)-slices.Index(order, b.Severity))
	})
	return sorted
}
