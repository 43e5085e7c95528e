package overlay

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

var skillsFolder = kind.Of(schema.KindSkill).Folder

func (t *tree) skillFile(dir *entry) *entry { return t.firstFile(dir, resource.SkillFiles) }

// isOneSkill reports whether the whole overlay is a single skill.
func (f *finder) isOneSkill() bool {
	isPlain := f.manifest.location == "" && len(f.declared.Paths) == 0 && f.tree.find(plugin.Folder) == nil
	return isPlain && f.isRootSkill(f.tree.root)
}

// isRootSkill reports whether root has a SKILL.md, and no folder of further skills.
func (f *finder) isRootSkill(root *entry) bool {
	if f.tree.skillFile(root) == nil {
		return false
	}
	skills := f.tree.child(root, skillsFolder)
	return skills == nil || !skills.dir || len(f.skillsBelow(skills)) == 0
}

// takeSkills adds what a SKILL.md, a skill's folder or a folder of skills holds.
func (f *finder) takeSkills(e *entry, p *plugin.Plugin) {
	switch {
	case !e.dir:
		if e == f.tree.skillFile(e.parent) {
			f.addSkill(e.parent, p)
		}
	case f.tree.skillFile(e) != nil:
		f.addSkill(e, p)
	default:
		f.addSkillsBelow(e, p)
	}
}

func (f *finder) addSkillsBelow(dir *entry, p *plugin.Plugin) {
	f.searched[dir.path] = true
	for _, skill := range f.skillsBelow(dir) {
		f.addSkill(skill, p)
	}
	if stray := f.tree.skillFile(dir); stray != nil {
		f.note(schema.KindSkill, p, problem(inFile(stray.location), "move it into a folder that has the skill's name",
			"lies directly in the folder of skills, so it is left out"))
	}
}

// skillsBelow returns the outermost folders below dir that are skills. One inside another stays a part of it.
func (f *finder) skillsBelow(dir *entry) []*entry {
	isNoSkill := func(e *entry) bool { return f.tree.skillFile(e) == nil }
	return slices.DeleteFunc(f.tree.walk(dir, isNoSkill), isNoSkill)
}

func (f *finder) addSkill(dir *entry, p *plugin.Plugin) {
	f.searched[dir.path] = true
	f.add(candidate{kind: schema.KindSkill, file: f.tree.skillFile(dir), name: f.folderName(dir), plugin: p})
}

// parseSkill keeps the hash and mode of SKILL.md, which is copied as well as parsed.
func (l *loader) parseSkill(reader resource.Reader, c *candidate) (resource.Parsed, error) {
	file, err := l.tree.content(c.file)
	if err == nil && file.Data == nil {
		file.Data, err = l.tree.bytes(c.file)
	}
	if err != nil {
		return resource.Parsed{}, err
	}
	parsed, err := reader.Parse(c.kind, c.name, file.Data)
	file.Path = resource.SkillFile
	for _, r := range parsed.Resources {
		r.Files[0] = file
		if r.Name == "" {
			r.Name = cmp.Or(resource.SafeName(pick.Text(r.Fields.Get("name"))), l.Name)
		}
	}
	return parsed, err
}

// isInSkill reports whether a file belongs to a skill in the overlay's folder of skills.
func (t *tree) isInSkill(e *entry) bool {
	if !strings.HasPrefix(e.path, skillsFolder+"/") {
		return false
	}
	for dir := e.parent; dir.depth > 1; dir = dir.parent {
		if t.skillFile(dir) != nil {
			return true
		}
	}
	return false
}
