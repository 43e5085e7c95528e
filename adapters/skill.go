package adapters

import (
	"cmp"
	"path"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const (
	skillFile = "SKILL.md"
	manualKey = "disable-model-invocation"
)

var skillCodec = codec{
	render:   (*job).draftSkill,
	validate: func(*Host) bool { return true }, // every host takes the same form
	canShare: (*job).isPortable,
}

func (j *job) draftSkill(d *draft) error {
	if j.skill == nil {
		if err := j.repairSkill(); err != nil {
			return diag.InFile(j.Resource.Source.File, err)
		}
	}
	j.avoidSecondCopy(d)
	j.preferOwnFolder(d)
	files, fields, err := j.withHostBlocks(d)
	if err != nil {
		return diag.InFile(j.Resource.Source.File, err)
	}
	j.setSkill(d, files, fields)
	if d.Canonical {
		d.notePromptRuns(j.Resource.Body)
	}
	if j.skill.shortened {
		d.lose(LossFeature, "the end of a long description")
	}
	j.loseGuards(d, func(key string) bool { return key == "hooks" && d.Skills.RunsHooks })
	return nil
}

// guardKeys are the fields by which a skill or a command restrains the agent while it is in use.
var guardKeys = []string{"hooks", "disallowed-tools", "disallowedTools"}

// loseGuards names those of the resource's guards that the host ignores.
func (j *job) loseGuards(d *draft, obeys func(key string) bool) {
	for _, key := range guardKeys {
		v := j.Resource.Fields.Get(key)
		if len(pick.Map(v))+len(pick.Texts(v)) > 0 && !d.Canonical && !obeys(key) {
			d.losses = slices.DeleteFunc(d.losses, func(l loss) bool { return l == lostField(key) })
			d.loseGuard(lostField(key).what)
		}
	}
}

// setSkill makes the draft a skill, whose frontmatter has fields. It is refused if the host would drop it.
func (j *job) setSkill(d *draft, files []schema.File, fields value.Map) {
	name := j.names[j.Resource.ID()]
	d.storedAs, d.files, d.folder, d.skillFields = schema.KindSkill, files, d.place.Path+"/"+name, fields
	d.page, d.pageFields = skillFile, fields
	d.noteRuns()
	if d.imported {
		d.folder = path.Dir(d.place.Path)
	} else if fault := d.skillFault(name, fields); fault != "" {
		d.refuse(LossFeature, "a skill with "+fault)
		j.droppedBy = append(j.droppedBy, d.Name)
	}
}

// skillFault says why the host would drop a skill that no repair can help. It completes "the skill has".
func (h *Host) skillFault(folder string, fields value.Map) string {
	if fault := h.Skills.NameFault(pick.Text(fields.Get("name")), folder); fault != "" {
		return cmp.Or(h.Skills.NameFault(folder, folder), fault)
	}
	if h.Skills.SpecFields {
		for _, deviation := range kind.OptionalFieldDeviations(fields) {
			return deviation.What
		}
	}
	for _, field := range h.Checks.Reading[schema.KindSkill].Fields {
		if v := fields.Get(field.Name); v != nil && !field.Fits(v) {
			return "a value for " + field.Name + " that it refuses"
		}
	}
	return ""
}

// listSkills names a project's folder of skills in the setting of a host that reads only those listed there.
func (j *job) listSkills(d *draft) {
	if key := d.Locations[d.storedAs].ListedIn; key != nil && j.Scope != schema.ScopeUser {
		isListed := slices.ContainsFunc(j.Project, func(w state.Want) bool { return slices.Equal(w.Key, key) })
		if file := d.resolved[schema.KindServer].Path; file != "" && !isListed {
			claim := hostClaim(d.target, state.FormElement, Place{file, key})
			j.wants = append(j.wants, state.Want{Claim: claim, Value: value.String(path.Dir(d.folder))})
		}
	}
}

// keepManual keeps the model from calling, by itself, a skill that is meant for the user to call:
// one that says so, or a command that is stored as a skill.
func (j *job) keepManual(d *draft) {
	r := j.Resource
	asksForIt, _ := kind.Flag(r.Fields.Get(manualKey))
	isManual := d.storedAs == schema.KindSkill && (asksForIt || r.Kind != d.storedAs)
	switch table := d.Skills; {
	case !isManual || table.Manual || d.imported:
	case table.ManualFile == "":
		if asksForIt {
			j.report(d.Name, lostField(manualKey))
		}
	case !slices.ContainsFunc(r.Files, func(f schema.File) bool { return f.Path == table.ManualFile }):
		j.addFile(path.Join(d.folder, table.ManualFile), schema.File{Data: []byte(table.ManualText)}, []string{d.Name})
	}
}
