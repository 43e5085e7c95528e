package adapters

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters/internal/yamltext"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// repairedSkill is a skill that meets the demands of its hosts. They all start from the same bytes, since their
// folders may be links to one another.
type repairedSkill struct {
	files     []schema.File
	fields    value.Map // its frontmatter
	shortened bool
}

// demands joins what some hosts ask of a SKILL.md, but for its name.
func demands(hosts []*target) Skills {
	var all Skills
	for _, t := range hosts {
		s := t.Skills
		all.NeedsDescription = all.NeedsDescription || s.NeedsDescription
		all.StrictYAML = all.StrictYAML || s.StrictYAML
		all.NoBOM = all.NoBOM || s.NoBOM
		all.Manual = all.Manual || s.Manual && !t.Canonical // only that one takes yes for true
		if s.MaxDescription > 0 {
			all.MaxDescription = min(cmp.Or(all.MaxDescription, s.MaxDescription), s.MaxDescription)
		}
	}
	return all
}

func (j *job) repairSkill() error {
	r := j.Resource
	j.skill = &repairedSkill{files: r.Files, fields: r.Fields}
	if len(r.Files) == 0 || r.Files[0].Data == nil {
		return nil
	}
	mark, content, err := text.Editable(r.Files[0].Data)
	if err != nil {
		return err
	}
	hosts := slices.DeleteFunc(slices.Clone(j.targets), func(t *target) bool { return !j.isFor(t) })
	all := demands(hosts)
	if all.NoBOM {
		mark = ""
	}
	for _, change := range j.skillChanges(hosts, all) {
		data, err := setField([]byte(content), change)
		if err != nil {
			return err
		}
		content, j.skill.fields = string(data), j.skill.fields.With(change.Key, change.Value)
	}
	if !all.StrictYAML {
		oddities := frontmatter.Oddities(mark + content)
		if slices.ContainsFunc(hosts, func(t *target) bool { return !t.ReadsSkillWith(oddities) }) {
			mark, all.StrictYAML = "", true
		}
	}
	if all.StrictYAML {
		if content, err = strictFrontmatter(content); err != nil {
			return err
		}
	}
	j.skill.files = withSkillFile(r.Files, []byte(mark+content))
	return nil
}

// withSkillFile returns a skill's files with other bytes for its SKILL.md.
func withSkillFile(files []schema.File, data []byte) []schema.File {
	if slices.Equal(files[0].Data, data) {
		return files
	}
	return slices.Concat([]schema.File{{Path: skillFile, Executable: files[0].Executable, Data: data}}, files[1:])
}

// skillName returns the name that most of the hosts take: as the skill states it, its folder's, or that made plain.
func (j *job) skillName(hosts []*target) string {
	folder, stated := j.names[j.Resource.ID()], pick.Text(j.Resource.Fields.Get("name"))
	plain := kind.PortableName(folder)
	refusals := func(name string) (count int) {
		for _, t := range hosts {
			// The canonical host goes by the folder. Most others would load only one of two skills with one name.
			isTaken := !t.Canonical && name == stated && name != folder && j.skillsByName()[name] > 1
			if isTaken || t.Skills.NameFault(name, folder) != "" {
				count++
			}
		}
		return count
	}
	if refusals(stated) == 0 {
		return stated
	}
	names := []string{stated, folder, cmp.Or(plain, "skill-"+fingerprint(folder))}
	return slices.MinFunc(names, func(a, b string) int { return refusals(a) - refusals(b) })
}

// countSkillNames counts the skills that go by each name, as that of their folder or in their frontmatter.
func (r *renderer) countSkillNames() map[string]int {
	counts, seen := map[string]int{}, map[schema.ID]bool{}
	for _, skill := range r.Resources {
		if id := skill.ID(); skill.Kind == schema.KindSkill && !seen[id] {
			seen[id] = true
			for _, name := range slices.Compact([]string{r.names[id], pick.Text(skill.Fields.Get("name"))}) {
				counts[name]++
			}
		}
	}
	delete(counts, "")
	return counts
}

// skillChanges returns the fields that must be set.
func (j *job) skillChanges(hosts []*target, all Skills) value.Map {
	r := j.Resource
	var changes value.Map
	if name := j.skillName(hosts); name != pick.Text(r.Fields.Get("name")) {
		changes = append(changes, pick.TextField("name", name))
	}
	for _, key := range []string{manualKey, "user-invocable"} {
		if isOn, ok := kind.Flag(r.Fields.Get(key)); ok && all.Manual && r.Fields.Get(key) != value.Bool(isOn) {
			changes = append(changes, value.Field{Key: key, Value: value.Bool(isOn)})
		}
	}
	description := describe(r)
	if limit := all.MaxDescription; limit > 0 && cut(description, limit) != description {
		j.skill.shortened = true
		return append(changes, pick.TextField("description", cut(description, limit)))
	}
	if all.NeedsDescription && strings.TrimSpace(pick.Text(r.Fields.Get("description"))) == "" {
		changes = append(changes, pick.TextField("description", description))
	}
	return changes
}

// strictFrontmatter rewrites the fields that a host could not parse.
func strictFrontmatter(content string) (string, error) {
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
