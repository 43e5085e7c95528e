package resolve

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// auditSources audits what is about to be installed, and stops at a source that a merge left in conflict.
func (r *resolver) auditSources() error {
	var problems []error
	for _, l := range r.Layers {
		subjects := slices.Concat(l.Resources, l.Guidance, promptLines(l), plainFiles(l))
		hidden, secrets := make([][]diag.Problem, len(subjects)), make([][]diag.Problem, len(subjects))
		problems = append(problems, parallel.Each(len(subjects), func(i int) error {
			hidden[i], secrets[i] = audit.HiddenIn(r.w.FS, subjects[i]), audit.Secrets(subjects[i])
			if l.overlay(subjects[i].Overlay).Remote {
				return nil
			}
			return r.unmerged(subjects[i])
		}))
		// An overlay's installed copy holds its resources' files again.
		seen := map[diag.Position]bool{}
		for i, subject := range subjects {
			r.Warnings = append(r.Warnings, secrets[i]...)
			for _, problem := range hidden[i] {
				if !seen[problem.Position] {
					seen[problem.Position] = true
					r.reportHidden(l, subject, problem)
				}
			}
		}
	}
	return errors.Join(problems...)
}

// promptLines returns the prompt rows of a layer's manifests in the shape that the audit takes.
func promptLines(l *Layer) []*schema.Resource {
	var manifests []*schema.Resource
	for _, o := range l.Overlays {
		for _, row := range o.Prompts {
			manifests = append(manifests, &schema.Resource{
				Kind: schema.KindOverlay, Name: o.Name, Overlay: o.Name,
				Source: diag.Position{File: filepath.Join(o.Dir, "overlay.toml")}, Body: strings.Join(row.Lines, "\n"),
			})
		}
	}
	return manifests
}

// plainFiles returns a layer's plain files in the shape that the audit takes.
func plainFiles(l *Layer) []*schema.Resource {
	files := make([]*schema.Resource, len(l.Files))
	for i, want := range l.Files {
		want.File.Path = filepath.Base(want.File.Source)
		files[i] = &schema.Resource{
			Kind: want.Resource.Kind(), Name: want.Resource.Name(), Overlay: want.Overlay,
			Source: diag.Position{File: want.File.Source}, Files: []schema.File{want.File},
		}
	}
	return files
}

func (l *Layer) overlay(name string) overlay.Overlay {
	if i := slices.IndexFunc(l.Overlays, func(o overlay.Overlay) bool { return o.Name == name }); i >= 0 {
		return l.Overlays[i]
	}
	return overlay.Overlay{}
}

func isUnavailable(o overlay.Overlay) bool { return o.Frozen }

// reportHidden warns of hidden text that the declaration has not accepted. From a git source it stops an apply.
func (r *resolver) reportHidden(l *Layer, subject *schema.Resource, problem diag.Problem) {
	from := l.overlay(subject.Overlay)
	declared := from.Name
	if from.Via != "" {
		declared = from.Via
	}
	inOverlay, _ := filepath.Rel(from.Dir, problem.File)
	for _, entry := range l.Config.Overlays {
		if entry.Name == declared && slices.ContainsFunc(entry.AcceptHiddenText, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, string(subject.ID())) || doublestar.MatchUnvalidated(pattern, filepath.ToSlash(inOverlay))
		}) {
			return
		}
	}
	if from.Remote {
		problem.Mend = "read the file; if the text is harmless, add `acceptHiddenText: [\"" + string(subject.ID()) + "\"]` to overlay " + declared
		r.Refusals = append(r.Refusals, problem)
	}
	r.Warnings = append(r.Warnings, problem)
}

// unmerged returns an error if a resource's source still has conflict markers, which would otherwise reach every host.
func (r *resolver) unmerged(resource *schema.Resource) error {
	files := resource.Files
	if len(files) == 0 && conflict.InMarkdown([]byte(resource.Body)) > 0 {
		data, _ := disk.ReadFile(r.w.FS, resource.Source.File)
		files = []schema.File{{Source: resource.Source.File, Data: data}}
	}
	for _, file := range files {
		if line := conflict.InMarkdown(file.Data); line > 0 {
			return diag.Problem{
				Position: diag.Position{File: file.Source, Line: line}, Resource: string(resource.ID()),
				Message: "a merge left a conflict in this source",
				Mend:    "resolve it, or put it in a code fence if it is an example",
			}
		}
	}
	return nil
}
