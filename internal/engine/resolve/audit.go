package resolve

import (
	"cmp"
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
	"github.com/dotpack/dotpack/state"
)

// audited is what the audit found in one resource, prompt row or plain file.
type audited struct {
	id       schema.ID
	overlay  string
	hidden   []audit.Report
	secrets  []diag.Problem
	unmerged error // only looked for in a local source, where the user can resolve it
}

// hiddenPlace is where hidden text starts. A short run there does not stand for a longer one.
type hiddenPlace struct {
	diag.Position
	isShort bool
}

// auditSources audits what is about to be installed, and stops at a source that a merge left in conflict.
func (r *resolver) auditSources() error {
	var problems []error
	for _, l := range r.Layers {
		seen := map[hiddenPlace]bool{} // an overlay's installed copy holds its resources' files again
		for _, found := range r.auditLayer(l) {
			r.Warnings = append(r.Warnings, found.secrets...)
			for _, report := range found.hidden {
				if at := (hiddenPlace{report.Position, report.IsShort}); !seen[at] {
					seen[at] = true
					r.reportHidden(l, found, report)
				}
			}
			problems = append(problems, found.unmerged)
		}
	}
	return errors.Join(problems...)
}

func (r *resolver) auditLayer(l *Layer) []audited {
	resources := slices.Concat(l.Resources, l.Guidance)
	return slices.Concat(
		parallel.Map(resources, func(resource *schema.Resource) audited { return r.auditResource(l, resource) }),
		r.auditPrompts(l),
		parallel.Map(l.Files, func(want state.Want) audited { return r.auditPlainFile(l, want) }),
	)
}

func (r *resolver) auditResource(l *Layer, resource *schema.Resource) audited {
	found := audited{
		id: resource.ID(), overlay: resource.Overlay,
		hidden: audit.HiddenIn(r.w.FS, resource), secrets: audit.Secrets(resource),
	}
	switch {
	case l.overlay(resource.Overlay).Remote:
	case len(resource.Files) > 0:
		found.unmerged = unmergedFile(found.id, resource.Files...)
	default:
		found.unmerged = r.unmergedText(found.id, resource.Source.File, resource.Body)
	}
	return found
}

// auditPrompts audits the prompt rows of a layer's manifests.
func (r *resolver) auditPrompts(l *Layer) []audited {
	var all []audited
	for _, o := range l.Overlays {
		for i, row := range o.Prompts {
			id, manifest := schema.NewID(schema.KindOverlay, o.Name), o.FileOfPrompt(i)
			lines := strings.Join(row.Lines, "\n")
			found := audited{id: id, overlay: o.Name}
			found.hidden = audit.HiddenInText(r.w.FS, id, diag.Position{File: manifest}, lines)
			if !o.Remote {
				found.unmerged = r.unmergedText(id, manifest, lines)
			}
			all = append(all, found)
		}
	}
	return all
}

func (r *resolver) auditPlainFile(l *Layer, want state.Want) audited {
	file := want.File
	file.Path = filepath.Base(file.Source)
	found := audited{id: want.Resource, overlay: want.Overlay, hidden: audit.HiddenInFile(r.w.FS, want.Resource, file)}
	if !l.overlay(want.Overlay).Remote {
		found.unmerged = unmergedFile(want.Resource, file)
	}
	return found
}

func (l *Layer) overlay(name string) overlay.Overlay {
	if i := slices.IndexFunc(l.Overlays, func(o overlay.Overlay) bool { return o.Name == name }); i >= 0 {
		return l.Overlays[i]
	}
	return overlay.Overlay{}
}

func isUnavailable(o overlay.Overlay) bool { return o.Unavailable }

// reportHidden warns of hidden text that the declaration has not accepted. From a git source it stops an apply,
// unless it is too short to carry a message.
func (r *resolver) reportHidden(l *Layer, found audited, report audit.Report) {
	from, id, problem := l.overlay(found.overlay), string(found.id), report.Problem
	declared := cmp.Or(from.Via, from.Name)
	inOverlay, _ := filepath.Rel(from.Dir, problem.File)
	accepts := func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, id) ||
			doublestar.MatchUnvalidated(pattern, filepath.ToSlash(inOverlay))
	}
	for _, entry := range l.Config.Overlays {
		if entry.Name == declared && slices.ContainsFunc(entry.AcceptHiddenText, accepts) {
			return
		}
	}
	if from.Remote {
		problem.Mend = "read the file; if the text is harmless, add `acceptHiddenText: [\"" + id + "\"]` " +
			"to overlay " + declared
		if !report.IsShort {
			r.Refusals = append(r.Refusals, problem)
		}
	}
	r.Warnings = append(r.Warnings, problem)
}

// unmergedText is [unmergedFile] for text that was parsed from a source. It reads the source again to name the line.
func (r *resolver) unmergedText(id schema.ID, source, text string) error {
	if conflict.InMarkdown([]byte(text)) == 0 {
		return nil
	}
	data, _ := disk.ReadFile(r.w.FS, source)
	return unmergedFile(id, schema.File{Source: source, Data: data})
}

// unmergedFile returns an error for the first file with conflict markers, which would otherwise reach every host.
func unmergedFile(id schema.ID, files ...schema.File) error {
	for _, file := range files {
		if line := conflict.InMarkdown(file.Data); line > 0 {
			return diag.Problem{
				Position: diag.Position{File: file.Source, Line: line}, Resource: string(id),
				Message: "a merge left a conflict in this source",
				Mend:    "resolve it, or put it in a code fence if it is an example",
			}
		}
	}
	return nil
}
