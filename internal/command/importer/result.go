package importer

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func (t *trial) result(after *pipeline.Inspection) *Result {
	result := &Result{InPlace: t.options.InPlace, Hosts: t.hosts, Plan: t.Plan, Warnings: t.refusedCopies()}
	result.Memory, result.MemorySources = sets.Without(t.memory(), t.coveredMemory), t.memorySources
	result.Pending = len(after.Changes) + len(after.Conflicts)
	var ignored []string
	for _, v := range t.versions {
		if len(v.copies) > 0 {
			result.Resources = append(result.Resources, t.describe(v))
		}
		if v.first != nil && isUnbridged(v.Resource) {
			result.Unbridged = append(result.Unbridged, v.ID())
		}
		for host, f := range v.copies {
			if f != nil && f.isIgnored && v.overlay != t.inPlace {
				ignored = append(ignored, f.Path)
			}
			if f == nil || f.owners[0] != host {
				continue
			}
			notes := f.Notes
			if t.isSource(v, f) {
				notes = sets.Without(notes, f.IfRewritten)
			}
			for _, note := range notes {
				result.Warnings = append(result.Warnings, diag.Problem{Position: diag.Position{File: f.Path}, Message: note})
			}
		}
	}
	for f, why := range t.unused {
		t.reject(f, why)
	}
	result.Differing = t.differences()
	t.describeRules(result)
	result.Warnings = append(result.Warnings, t.spreadWarnings()...)
	slices.SortStableFunc(result.Resources, func(a, b Resource) int { return cmp.Compare(a.ID, b.ID) })
	result.Unbridged = slices.Compact(slices.Sorted(slices.Values(result.Unbridged)))
	result.Left = t.sorted(t.left)
	result.Warnings = slices.Concat(t.sorted(result.Warnings), t.sourceWarnings(after), ignoredCopies(ignored))
	t.describeRest(result, after)
	return result
}

// sourceWarnings returns what a plan has to say about the new sources, such as that one has hidden text.
func (t *trial) sourceWarnings(after *pipeline.Inspection) []diag.Problem {
	return slices.DeleteFunc(slices.Clone(after.Warnings), func(p diag.Problem) bool { return t.writers[p.File] == nil })
}

func (j *job) sorted(problems []diag.Problem) []diag.Problem {
	for i := range problems {
		problems[i].File = j.w.Display(problems[i].File)
	}
	slices.SortFunc(problems, func(a, b diag.Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(problems)
}

// memory returns the memory files that the declared hosts read, and that have text of the user's.
func (j *job) memory() []string {
	view := j.w.View(j.w.FS, &state.Ledger{})
	var files []string
	for _, a := range j.areas {
		isMemory := kind.Of(a.kind).Shape == kind.Text && len(sets.Among(a.natives, j.hosts)) > 0
		// A name such as .clinerules may also be a folder.
		if isMemory && view.Exists(a.path) && (scan.IsMarkdown(a.path) || view.Text(a.path) != "") {
			files = append(files, a.path)
		}
	}
	return sets.Union(files)
}

// describe returns what the user is told of a version that gains a host.
func (d *draft) describe(v *version) Resource {
	described := Resource{
		ID: v.ID(), Overlay: v.overlay, Source: d.shownSource(v), New: v.first != nil,
		Hosts: v.hosts(), Paths: []string{},
		Except: slices.DeleteFunc(append([]string{}, d.hosts...), func(host string) bool { return d.serves(v.ID(), host) }),
	}
	for _, f := range v.copies {
		if f != nil && !d.isSource(v, f) {
			described.Paths = sets.Union(described.Paths, []string{f.Path})
		}
	}
	if first := d.byID[v.ID()][0]; first != v && described.New {
		how := difference(first.Resource, v.Resource)
		if !d.isOwnOverlay(first.overlay) && first.first == nil {
			how = cmp.Or(how, "where it is declared")
		}
		described.Differs = "from that of " + strings.Join(first.hosts(), ", ") + " in " + cmp.Or(how, "its other fields")
	}
	return described
}

// shownSource returns a version's source, as the user would name it.
func (d *draft) shownSource(v *version) string {
	switch {
	case v.first == nil:
		return d.w.Display(v.Source.File)
	case v.overlay == "":
		return d.w.Display(d.w.Declaration)
	case v.overlay == d.inPlace:
		return d.w.Display(v.first.location)
	}
	return d.w.Display(d.w.Root.Abs(d.sourceOf(v.overlay, v.ID())))
}

// difference names the first part in which two resources with one id differ, if it is a main one. It quotes no value.
func difference(a, b *schema.Resource) string {
	switch x, y := a.Server, b.Server; {
	case !sameFiles(a.Files, b.Files):
		return differingFile(a.Files, b.Files)
	case strings.TrimSpace(a.Body) != strings.TrimSpace(b.Body):
		return "its text"
	case a.Description != b.Description:
		return "its description"
	case !slices.Equal(a.Globs, b.Globs):
		return "its paths"
	case a.Activation != b.Activation:
		return "when it applies"
	case !slices.Equal(sets.Union(a.Tools), sets.Union(b.Tools)),
		!slices.Equal(sets.Union(a.DisallowedTools), sets.Union(b.DisallowedTools)):
		return "its tools"
	case x == nil:
	case x.Command != y.Command || !slices.Equal(x.Args, y.Args):
		return "its command"
	case x.URL != y.URL || x.Transport != y.Transport:
		return "its address"
	case !reflect.DeepEqual(x.Env, y.Env) || !reflect.DeepEqual(x.Headers, y.Headers):
		return "its variables or headers"
	}
	return ""
}
