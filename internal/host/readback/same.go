package readback

import (
	"bytes"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// StandsFor reports whether a copy in the host's own form means what a rendering of r does,
// so that an import of the copy could have led to r. What reading a source from r's overlay does to it, load must do too.
// For a hook, doubts has the reasons why it may not fire where the rendering would.
func (t *Translator) StandsFor(c Copy, r *schema.Resource, rendered Copy, load func(*schema.Resource)) (ok bool, doubts []string) {
	found, err := t.Read(c)
	if c.Kind == schema.KindHook {
		doubts = found.Notes
	}
	switch {
	case err != nil || found.Left != nil || !t.findsSameProject(found, rendered):
		return false, nil
	case c.Kind == schema.KindSkill:
		return t.sameSkill(found.Resource, r, rendered), nil
	case t.agrees(c, rendered):
		return true, doubts
	}
	// A rendering may add what the copy leaves unsaid, such as a description, or where the overlay's files are.
	load(found.Resource)
	out, err := t.render(found.Resource, c)
	return err == nil && len(out.Wants) == 1 && t.agrees(CopyOf(out.Wants[0]), rendered), doubts
}

// findsSameProject reports whether a hook's commands look for the project nowhere but where a rendering's do.
func (t *Translator) findsSameProject(found Reading, rendered Copy) bool {
	if found.folders == nil {
		return true
	}
	back, err := t.translate(rendered)
	// A command that makes no use of the variable is rendered without it.
	return err == nil && (back.folders == nil || len(sets.Without(found.folders, back.folders)) == 0)
}

// agrees reports whether two copies differ in nothing but their spelling.
func (t *Translator) agrees(c, rendered Copy) bool {
	if c.Form == state.FormFile && bytes.Equal(c.Data, rendered.Data) || c.Form != state.FormFile && value.Equal(c.Value, rendered.Value) {
		return true
	}
	found, err := t.translate(c)
	back, backErr := t.translate(rendered)
	if err != nil || backErr != nil || !sameCore(found.Resource, back.Resource) {
		return false
	}
	if c.Kind == schema.KindHook {
		return back.Left == nil && value.Equal(found.Resource.HostFields[t.host.Name], back.Resource.HostFields[t.host.Name])
	}
	own, added := t.differences(c, rendered)
	return own == nil && t.areDefaults(added)
}

// areDefaults reports whether a rendering has these fields whatever its source says.
func (t *Translator) areDefaults(fields value.Map) bool {
	defaults := slices.Concat(t.host.Agents.Defaults, t.host.Rules.Scoped)
	return !slices.ContainsFunc(fields, func(field value.Field) bool { return !value.Equal(defaults.Get(field.Key), field.Value) })
}

// sameSkill holds a SKILL.md to its source. A field that rendering repairs may be as either has it.
func (t *Translator) sameSkill(found, source *schema.Resource, rendered Copy) bool {
	back, err := t.translate(rendered)
	if err != nil || found.Body != back.Resource.Body || !maps.EqualFunc(found.HostFields, back.Resource.HostFields, sameMap) {
		return false
	}
	return !slices.ContainsFunc(slices.Concat(found.Fields, back.Resource.Fields), func(field value.Field) bool {
		own := found.Fields.Get(field.Key)
		return !value.Equal(own, back.Resource.Fields.Get(field.Key)) && !value.Equal(own, source.Fields.Get(field.Key))
	})
}

func sameMap(a, b value.Map) bool { return value.Equal(a, b) }
