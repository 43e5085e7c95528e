package lint

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// review turns the examination of one overlay into findings.
type review struct {
	*linter
	*overlay.Examination
}

func (r *review) run(rendered adapters.Output) {
	r.add(Broken, r.Broken...)
	r.add(Slip, r.Slips...)
	r.add(Unread, r.Unread...)
	r.add(Unreached, r.Unreached...)
	r.add(UnusedLock, r.UnusedLocks...)
	for _, aside := range r.Asides {
		aside.Mend = "" // it is for whoever installs the overlay
		r.note(aside)
	}
	if len(r.Needs) > 0 {
		r.note(diag.Problem{
			Message: "the overlays that it needs are not fetched or checked: " + strings.Join(sets.Unique(r.Needs), ", "),
		})
	}
	r.checkInputs()
	if r.Set == nil {
		return
	}
	resources := slices.Concat(r.Set.Resources, r.Set.Guidance)
	r.Resources += len(resources)
	if !r.HasOwn && len(r.Broken)+len(r.Slips)+len(r.Unread) == 0 {
		r.add(Empty, diag.Problem{
			Message: "has no resources and no overlay.toml",
			Mend:    "name the folder of an overlay, or start one with `dotpack new overlay NAME`",
		})
	}
	for _, resource := range resources {
		r.checkLinks(resource)
		r.checkScripts(resource)
		r.checkSkill(resource)
	}
	r.audit(resources)
	r.sortLosses(rendered.Losses)
	for _, warning := range rendered.Warnings {
		// The rest are about the project's files, or about what checkSkill has found.
		if r.isStrict && !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Mend == warning.Mend }) {
			r.note(warning)
		}
	}
}

func (r *review) add(rule Rule, problems ...diag.Problem) {
	for _, problem := range problems {
		if problem, isNew := r.placed(problem); isNew {
			r.Findings = append(r.Findings, Finding{rule, problem})
		}
	}
}

func (r *review) note(problems ...diag.Problem) {
	for _, problem := range problems {
		if problem, isNew := r.placed(problem); isNew {
			r.Notes = append(r.Notes, problem)
		}
	}
}

// placed moves a problem from the project in memory to the overlay's folder.
// It is not new if it has been reported, or will be with an inner overlay.
func (r *review) placed(problem diag.Problem) (_ diag.Problem, isNew bool) {
	if !filepath.IsAbs(problem.File) || !disk.Within(r.Top, problem.File) {
		problem.Position, problem.Excerpt = diag.Position{File: r.Overlay.Dir}, ""
	}
	holds := func(inner string) bool { return disk.Within(filepath.Join(r.Overlay.Dir, inner), problem.File) }
	if r.seen[problem] || slices.ContainsFunc(r.Inner, holds) {
		return problem, false
	}
	r.seen[problem] = true
	return problem, true
}

// read returns the text of one of the repository's files, or nothing if it is not text or not to be read.
func (r *review) read(location string) string {
	data, _ := disk.ReadFile(r.guard, location)
	content, _ := text.Decode(data)
	return content
}

// about returns a problem with a resource, at the first line of a file that has a text.
func (r *review) about(resource *schema.Resource, file, written, fix, format string, args ...any) diag.Problem {
	at := diag.Position{File: file}
	if file == resource.Source.File {
		at.Line = resource.Source.Line
	}
	if before, _, found := strings.Cut(r.read(file), written); found {
		at.Line = strings.Count(before, "\n") + 1
	}
	return diag.Problem{Position: at, Resource: string(resource.ID()), Message: fmt.Sprintf(format, args...), Mend: fix}
}

func (r *review) checkSkill(skill *schema.Resource) {
	if kind.Of(skill.Kind).Shape != kind.Tree {
		return
	}
	for _, d := range kind.SkillDeviations(skill.Name, skill.Fields) {
		r.add(SkillSpec, r.about(skill, skill.Source.File, "", d.Fix, "has %s, against the Agent Skills specification", d.What))
	}
}

// audit looks for hidden text and secrets in all that would be installed.
func (r *review) audit(resources []*schema.Resource) {
	var hidden []audit.Report
	var files []string
	for _, resource := range resources {
		hidden = append(hidden, audit.HiddenIn(r.w.FS, resource)...)
		r.add(Secret, slices.Concat(audit.Secrets(resource), audit.SecretsInFields(resource))...)
		files = append(files, resource.Source.File)
		for _, file := range resource.Files {
			files = append(files, file.Source)
		}
	}
	for _, want := range r.Set.Files {
		hidden, files = append(hidden, audit.HiddenInFile(r.w.FS, want.Resource, want.File)...), append(files, want.File.Source)
	}
	for i, row := range r.Prompts {
		id, at := schema.NewID(schema.KindOverlay, r.Name), diag.Position{File: r.FileOfPrompt(i)}
		hidden = append(hidden, audit.HiddenInText(r.w.FS, id, at, strings.Join(row.Lines, "\n"))...)
	}
	seen := map[diag.Position]bool{} // the overlay's installed copy holds its resources' files again
	for _, report := range hidden {
		if report.IsShort && !seen[report.Position] {
			r.note(report.Problem)
		} else if !report.IsShort && !seen[report.Position] {
			r.add(HiddenText, report.Problem)
		}
		seen[report.Position] = true
	}
	files = slices.DeleteFunc(sets.Unique(files), func(file string) bool {
		return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Rule == Secret && f.File == file })
	})
	tokenIn := func(file string) []diag.Problem { return audit.TokenIn(file, []byte(r.read(file))) }
	r.add(Secret, slices.Concat(parallel.Map(files, tokenIn)...)...)
}

// sortLosses makes a finding of each resource and guard that a named host loses, and keeps the other losses.
func (r *review) sortLosses(losses []adapters.Loss) {
	sources := map[schema.ID]diag.Position{}
	for _, resource := range slices.Concat(r.Set.Resources, r.Set.Guidance) {
		sources[resource.ID()] = resource.Source
	}
	for _, loss := range losses {
		loss.What = audit.MaskText(loss.What)
		if !r.isStrict || !loss.Omitted && loss.Code != adapters.LossGuard {
			r.Losses = append(r.Losses, loss)
			continue
		}
		rule, format := LostGuard, "%s does not hold on %s: %s"
		if loss.Omitted {
			rule, format = LeftOut, "%s is left out for %s: %s"
		}
		r.add(rule, diag.Problem{
			Position: sources[loss.Resource], Resource: string(loss.Resource),
			Message: fmt.Sprintf(format, loss.Resource, loss.Host, loss.What),
			Mend:    "do without what that host lacks, or take it out of --hosts",
		})
	}
}
