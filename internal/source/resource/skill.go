package resource

import (
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Skill reads the SKILL.md of the folder called name. The caller appends the folder's other files.
func (reader Reader) Skill(name string, data []byte) (*schema.Resource, error) {
	parsed, err := parseSkill(reader, name, data)
	if err != nil {
		return nil, err
	}
	return parsed.Resources[0], nil
}

func parseSkill(reader Reader, name string, data []byte) (Parsed, error) {
	return reader.readPage(schema.KindSkill, name, data, func(p *page) {
		p.Files = []schema.File{{Path: SkillFile, Data: data}}
	})
}

func encodeSkill(r *schema.Resource) ([]byte, error) { return r.Files[0].Data, nil }

// Reread gives a skill the text that its SKILL.md now has.
func (reader Reader) Reread(skill *schema.Resource) error {
	r, err := reader.Skill(skill.Name, skill.Files[0].Data)
	if err == nil {
		skill.Description, skill.Body, skill.Fields, skill.HostFields = r.Description, r.Body, r.Fields, r.HostFields
	}
	return err
}

// mapSkillStrings visits nothing, since a skill's text is in its files, which keep their own bytes.
func mapSkillStrings(*schema.Resource, func(string) string) {}

// renameSkill sets the name in SKILL.md, and keeps its other bytes.
func renameSkill(r *schema.Resource, name string) error {
	file := &r.Files[0]
	data, err := frontmatter.Set(file.Data, "name", name)
	if err != nil {
		return err
	}
	// It is no longer the file on disk, so it must never be streamed from there.
	file.Data, file.Hash, file.Source = data, digest.Content(data), ""
	r.Name, r.Fields = name, r.Fields.With("name", value.String(name))
	return nil
}
