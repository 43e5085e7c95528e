package resource

import (
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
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
	data, err := frontmatter.Set(r.Files[0].Data, "name", name)
	if err != nil {
		return err
	}
	replaceData(&r.Files[0], data)
	r.Name, r.Fields = name, r.Fields.With("name", value.String(name))
	return nil
}

// replaceData gives a file other bytes than it has on disk, so that it is never streamed from there.
func replaceData(file *schema.File, data []byte) {
	file.Data, file.Hash, file.Source = data, digest.Content(data), ""
}

// rebuildSkill keeps the bytes of what has not changed in SKILL.md.
func rebuildSkill(reader Reader, r *schema.Resource, _ string, parts Parts) error {
	data, err := splicedPage(r.Files[0].Data, parts)
	if err != nil { // its frontmatter is too loose to splice
		data, err = EncodePage(parts.Entries[0], parts.Text)
	}
	if err != nil {
		return err
	}
	now, err := reader.Skill(r.Name, data)
	if err != nil {
		return err
	} else if len(parts.Entries[0]) == 0 && len(now.Fields)+len(now.HostFields) > 0 {
		return errTextAsFields
	}
	r.Description, r.Body, r.Fields, r.HostFields = now.Description, now.Body, now.Fields, now.HostFields
	r.Files[0].Data, r.Files[0].Hash = data, "" // without a hash, it is never streamed from its source
	return nil
}

func splicedPage(source []byte, parts Parts) ([]byte, error) {
	source, err := frontmatter.Edit(source, func(value.Map) value.Map { return parts.Entries[0] })
	if err != nil {
		return nil, err
	}
	head, body, err := frontmatter.Split(source)
	if err != nil || text.LF(body) == parts.Text {
		return source, err
	}
	rest := parts.Text
	if strings.HasSuffix(strings.TrimRight(head, " \t"), "---") {
		rest = "\n" + rest
	}
	if strings.Contains(head+body, "\r\n") {
		rest = strings.ReplaceAll(rest, "\n", "\r\n")
	}
	return []byte(head + rest), nil
}
