package adapters

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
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

// repairedSkill is a skill that meets the demands of all its hosts. They all get the same bytes, since their
// folders may be links to one another.
type repairedSkill struct {
	files     []schema.File
	shortened bool
}

func (j *job) draftSkill(d *draft) error {
	if j.skill == nil {
		if err := j.repairSkill(); err != nil {
			return diag.InFile(j.Resource.Source.File, err)
		}
	}
	j.setSkill(d, j.skill.files)
	if j.skill.shortened {
		d.lose(LossFeature, "the end of a long description")
	}
	if j.hasHostFields(d) {
		d.lose(LossField, "fields for one host, in a skill")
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

func (j *job) setSkill(d *draft, files []schema.File) {
	d.storedAs, d.files, d.folder = schema.KindSkill, files, d.place.Path+"/"+j.names[j.Resource.ID()]
	if d.imported {
		d.folder = path.Dir(d.place.Path)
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

// demands joins what the resource's hosts ask of a SKILL.md.
func (j *job) demands() Skills {
	var all Skills
	for _, t := range j.targets {
		if s := t.Skills; j.isFor(t) {
			all.NeedsName = all.NeedsName || s.NeedsName
			all.NeedsDescription = all.NeedsDescription || s.NeedsDescription
			all.NameIsFolder = all.NameIsFolder || s.NameIsFolder
			all.PlainName = all.PlainName || s.PlainName
			all.StrictYAML = all.StrictYAML || s.StrictYAML
			all.NoBOM = all.NoBOM || s.NoBOM
			all.Manual = all.Manual || s.Manual && !t.Canonical // only that one takes yes for true
			if s.MaxDescription > 0 {
				all.MaxDescription = min(cmp.Or(all.MaxDescription, s.MaxDescription), s.MaxDescription)
			}
		}
	}
	return all
}

func (j *job) repairSkill() error {
	r, demands := j.Resource, j.demands()
	j.skill = &repairedSkill{files: r.Files}
	if len(r.Files) == 0 || r.Files[0].Data == nil {
		return nil
	}
	original := r.Files[0].Data
	mark, content, err := text.Editable(original)
	if err != nil {
		return err
	}
	if demands.NoBOM {
		mark = ""
	}
	content, err = fixFrontmatter(content, j.skillChanges(demands), demands)
	if err != nil {
		return err
	}
	content = mark + content
	if content != string(original) {
		j.skill.files = slices.Clone(r.Files)
		j.skill.files[0] = schema.File{Path: skillFile, Executable: r.Files[0].Executable, Data: []byte(content)}
	}
	return nil
}

// takesName reports whether the host can use the name that a resource's frontmatter states, if any.
func (s Skills) takesName(r *schema.Resource) bool {
	name, _ := r.Fields.Get("name").(value.String)
	return !s.PlainName || pattern(`^[\pL\pN_:.-]*$`).MatchString(string(name))
}

// skillChanges returns the fields that must be set.
func (j *job) skillChanges(demands Skills) value.Map {
	r, folder := j.Resource, j.names[j.Resource.ID()]
	var changes value.Map
	name, _ := r.Fields.Get("name").(value.String)
	if demands.NeedsName && name == "" || demands.NameIsFolder && string(name) != folder || !demands.takesName(r) {
		changes = append(changes, pick.TextField("name", folder))
	}
	for _, key := range []string{manualKey, "user-invocable"} {
		if isOn, ok := kind.Flag(r.Fields.Get(key)); ok && demands.Manual && r.Fields.Get(key) != value.Bool(isOn) {
			changes = append(changes, value.Field{Key: key, Value: value.Bool(isOn)})
		}
	}
	written, _ := r.Fields.Get("description").(value.String)
	description := describe(r)
	if limit := demands.MaxDescription; limit > 0 && cut(description, limit) != description {
		j.skill.shortened = true
		return append(changes, pick.TextField("description", cut(description, limit)))
	}
	if demands.NeedsDescription && strings.TrimSpace(string(written)) == "" {
		changes = append(changes, pick.TextField("description", description))
	}
	return changes
}

// fixFrontmatter sets the changed fields, and rewrites those that a host could not parse.
func fixFrontmatter(content string, changes value.Map, demands Skills) (string, error) {
	for _, change := range changes {
		data, err := setField([]byte(content), change)
		if err != nil {
			return "", err
		}
		content = string(data)
	}
	atStart := strings.HasPrefix(content, "---\n") || strings.HasPrefix(content, "---\r\n")
	if !demands.StrictYAML && (atStart || !demands.NeedsDescription) {
		return content, nil
	}
	document, err := frontmatter.Parse(text.LF(content))
	if err != nil || document.Strict || !document.Present {
		return content, err
	}
	fixed := requote(text.LF(content), document)
	again, err := frontmatter.Parse(fixed)
	if err != nil || !again.Strict || !value.Equal(again.Fields, document.Fields) {
		fixed = string(yamltext.Markdown(document.Fields, document.Body))
	}
	if strings.Contains(content, "\r\n") {
		fixed = strings.ReplaceAll(fixed, "\n", "\r\n")
	}
	return fixed, nil
}

func setField(data []byte, field value.Field) ([]byte, error) {
	if isOn, isFlag := field.Value.(value.Bool); isFlag {
		return frontmatter.SetFlag(data, field.Key, bool(isOn))
	}
	return frontmatter.Set(data, field.Key, pick.Text(field.Value))
}

// requote rewrites each top-level field that is not YAML by itself, and keeps the lines of the others.
func requote(content string, document frontmatter.Document) string {
	head := strings.TrimSuffix(content, document.Body)
	var entries []string
	for line := range strings.Lines(head) {
		key, _, _ := strings.Cut(line, ":")
		if entries == nil || document.Fields.Get(key) != nil || strings.HasPrefix(line, "---") {
			entries = append(entries, "")
		}
		entries[len(entries)-1] += line
	}
	for i, entry := range entries {
		key, _, _ := strings.Cut(entry, ":")
		if v := document.Fields.Get(key); v != nil {
			if alone, err := frontmatter.Parse("---\n" + entry + "---\n"); err != nil || !alone.Strict {
				entries[i] = yamltext.Fields(value.Map{{Key: key, Value: v}})
			}
		}
	}
	return strings.Join(entries, "") + document.Body
}
