package adapters

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// catalogEntry is the room that a skill takes in the list of a host that limits it.
type catalogEntry struct {
	host *target
	size int
}

// noteSkills keeps what [renderer.skillWarnings] needs of a job's copies.
func (j *job) noteSkills() {
	j.deviations = j.skillDeviations()
	for _, t := range j.targets {
		if c := j.copyFor(t); c != nil && t.Skills.MaxCatalog > 0 {
			size := len(pick.Text(c.skillFields.Get("name"))) + len(pick.Text(c.skillFields.Get("description")))
			j.catalog = append(j.catalog, catalogEntry{t, size})
		}
	}
}

// skillWarnings names what is odd about the skills as they are installed, although each of their hosts loads them.
func (r *renderer) skillWarnings(jobs []job) []diag.Problem {
	var found []kind.Deviation
	ids := map[kind.Deviation][]string{}
	for i := range jobs {
		for _, d := range jobs[i].deviations {
			if ids[d] == nil {
				found = append(found, d)
			}
			ids[d] = append(ids[d], string(jobs[i].Resource.ID()))
		}
	}
	var warnings []diag.Problem
	for _, d := range found {
		const named = 3
		skills := slices.Compact(ids[d])
		warning := diag.Problem{Message: text.Some(skills, named) + ": " + d.What, Mend: d.Fix}
		if len(skills) == 1 {
			warning.Resource = skills[0]
		}
		warnings = append(warnings, warning)
	}
	return append(warnings, r.catalogWarnings(jobs)...)
}

func (j *job) skillDeviations() []kind.Deviation {
	if j.skill == nil || len(j.copies) == 0 {
		return nil
	}
	found := kind.SkillDeviations(j.names[j.Resource.ID()], j.skill.fields)
	for i := range found {
		found[i].What += ", against the Agent Skills specification"
	}
	isInner := func(f schema.File) bool { return f.Path != skillFile && path.Base(f.Path) == skillFile }
	if !slices.ContainsFunc(j.skill.files, isInner) {
		return found
	}
	var hosts []string
	for _, t := range j.targets {
		if j.copyFor(t) != nil && t.Checks.Reading[schema.KindSkill].Inner {
			hosts = append(hosts, t.Name)
		}
	}
	if hosts == nil {
		return found
	}
	return append(found, kind.Deviation{
		What: "a further " + skillFile + " inside, which is one more skill to " + strings.Join(hosts, ", "),
		Fix:  "rename that file, or make it a skill of its own",
	})
}

func (j *job) copyFor(t *target) *installed {
	for _, c := range j.copies {
		if slices.Contains(c.hosts, t.Name) {
			return c
		}
	}
	return nil
}

// catalogWarnings names the hosts whose list of skills is too long to hold them all.
func (r *renderer) catalogWarnings(jobs []job) []diag.Problem {
	var warnings []diag.Problem
	for _, t := range r.targets {
		size := 0
		for i := range jobs {
			for _, entry := range jobs[i].catalog {
				if entry.host == t {
					size += entry.size
				}
			}
		}
		if size > t.Skills.MaxCatalog {
			warnings = append(warnings, diag.Problem{
				Message: fmt.Sprintf("the skills' names and descriptions take %s, and %s lists only as many as fit in %s",
					text.Bytes(size), t.Name, text.Bytes(t.Skills.MaxCatalog)),
				Mend: "shorten the descriptions, or exclude some skills",
			})
		}
	}
	return warnings
}
