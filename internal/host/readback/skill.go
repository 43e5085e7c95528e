package readback

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var skillCodec = codec{
	read:            (*Translator).readSkill,
	equal:           equalPages,
	matchesVerbatim: (*Translator).matchesSkill,
}

func (t *Translator) readSkill(c Copy) (Reading, error) {
	r, err := t.reader.Skill(c.Name, c.Data)
	return Reading{Resource: r}, err
}

// ReadsSkillField reports whether a field of a SKILL.md changes what the host does.
func (t *Translator) ReadsSkillField(key string) bool {
	switch key {
	case "description":
		return true
	case "name", "license", "compatibility", "metadata": // a skill without a name has its folder's
		return false
	case "disable-model-invocation":
		return t.host.Skills.Manual
	case "hooks":
		return t.host.Canonical || t.host.Skills.RunsHooks
	}
	return t.host.Canonical
}

// matchesSkill compares a SKILL.md with its rendering. A field that rendering repairs, such as a missing name,
// may be as the rendering or as the source has it, and one that the host does not read may be missing.
func (t *Translator) matchesSkill(found, source *schema.Resource, rendered Copy) bool {
	reading, err := t.readSkill(rendered)
	if err != nil {
		return false
	}
	back := reading.Resource
	sameBlock := func(a, b value.Map) bool { return value.Equal(a, b) }
	differs := func(field value.Field) bool {
		own := found.Fields.Get(field.Key)
		if own == nil && !t.ReadsSkillField(field.Key) {
			return false
		}
		return !value.Equal(own, back.Fields.Get(field.Key)) && !value.Equal(own, source.Fields.Get(field.Key))
	}
	return strings.TrimSpace(found.Body) == strings.TrimSpace(back.Body) &&
		maps.EqualFunc(found.HostFields, back.HostFields, sameBlock) &&
		!slices.ContainsFunc(slices.Concat(found.Fields, back.Fields), differs)
}
