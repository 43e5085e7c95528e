package readback

import (
	"maps"
	"slices"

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

// matchesSkill compares a SKILL.md with its rendering. A field that rendering repairs, such as a missing name,
// may be as the rendering or as the source has it.
func (t *Translator) matchesSkill(found, source *schema.Resource, rendered Copy) bool {
	reading, err := t.readSkill(rendered)
	if err != nil {
		return false
	}
	back := reading.Resource
	sameBlock := func(a, b value.Map) bool { return value.Equal(a, b) }
	differs := func(field value.Field) bool {
		own := found.Fields.Get(field.Key)
		return !value.Equal(own, back.Fields.Get(field.Key)) && !value.Equal(own, source.Fields.Get(field.Key))
	}
	return found.Body == back.Body && maps.EqualFunc(found.HostFields, back.HostFields, sameBlock) &&
		!slices.ContainsFunc(slices.Concat(found.Fields, back.Fields), differs)
}
