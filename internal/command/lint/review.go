package lint

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

// review turns the examination of one overlay into findings.
type review struct {
	*linter
	*resolve.Examination
}

func (r *review) run() {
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
	for _, report := range r.Hidden {
		report.Resource = "" // without it, a file's two reports are one
		if report.IsShort {
			r.note(report.Problem)
		} else {
			r.add(HiddenText, report.Problem)
		}
	}
	r.checkSecrets(resources)
	r.sortLosses(resources)
	for _, warning := range r.Warnings {
		// They are about hosts that go together, or repeat what checkSkill has found.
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
	at.Line = cmp.Or(scan.LineOf([]byte(r.read(file)), written), at.Line)
	return diag.Problem{Position: at, Resource: string(resource.ID()), Message: fmt.Sprintf(format, args...), Mend: fix}
}

func (r *review) checkSkill(skill *schema.Resource) {
	if kind.Of(skill.Kind).Shape != kind.Tree {
		return
	}
	for _, d := range kind.SkillDeviations(skill.Name, skill.Fields) {
		const format = "has %s, against the Agent Skills specification"
		r.add(SkillSpec, r.about(skill, skill.Source.File, "", d.Fix, format, d.What))
	}
}

// checkSecrets adds to the engine's audit of hooks and servers that of frontmatter, and of the files to be copied.
func (r *review) checkSecrets(resources []*schema.Resource) {
	r.add(Secret, r.Secrets...)
	var files []string
	for _, resource := range resources {
		r.add(Secret, audit.SecretsInFields(resource)...)
		files = append(files, resource.Source.File)
		for _, file := range resource.Files {
			files = append(files, file.Source)
		}
	}
	for _, want := range r.Set.Files {
		files = append(files, want.File.Source)
	}
	files = sets.Unique(files)
	for i, line := range parallel.Map(files, func(file string) int { return audit.KnownSecretLine(r.read(file)) }) {
		found := diag.Problem{
			Position: diag.Position{File: files[i], Line: line},
			Message:  "holds what looks like an access token or a private key",
			Mend:     "remove it, and replace it if it was committed; in an example, write xxxxxx in its place",
		}
		switch isKnown := func(f Finding) bool { return f.Rule == Secret && f.File == found.File }; {
		case line == 0 || slices.ContainsFunc(r.Findings, isKnown):
		case isTest(strings.TrimPrefix(found.File, r.Overlay.Dir)): // tests need what looks real
			r.note(found)
		default:
			r.add(Secret, found)
		}
	}
}

func isTest(path string) bool {
	words := strings.FieldsFunc(path, func(r rune) bool { return !unicode.IsLetter(r) })
	return len(sets.Among(words, []string{"test", "tests", "testdata", "fixtures"})) > 0
}

// sortLosses makes a finding of each resource and guard that a named host loses, and keeps the other losses.
func (r *review) sortLosses(resources []*schema.Resource) {
	sources := map[schema.ID]diag.Position{}
	for _, resource := range resources {
		sources[resource.ID()] = resource.Source
	}
	for _, loss := range r.Losses {
		loss.What = audit.MaskText(loss.What)
		if !r.isStrict || !loss.Omitted && loss.Code != adapters.LossGuard {
			r.Result.Losses = append(r.Result.Losses, loss)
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
