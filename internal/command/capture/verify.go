package capture

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var errRefusedMore = errors.New("the draft has a resource that must be left out")

// verify renders the drafted sources. The next apply overwrites each edited copy, so its rendering must mean what that copy does.
func (c *capturing) verify(ctx context.Context, d *draft, edits map[schema.ID][]*edit) (*wantIndex, error) {
	wants := c.wants
	if len(d.files) > 0 {
		resolved, err := resolve.Resolve(ctx, c.w.With(d.writes()...), resolve.Request{Purpose: resolve.ForCheck})
		if err != nil {
			return nil, errors.Join(diag.Problem{Message: "with the edits captured the sources would not load, so nothing was changed"}, err)
		}
		wants = wantsByID(resolved)
	}
	var verdict error
	for id, own := range edits {
		for _, e := range own {
			if c.refused[id] == nil && !e.isDeletion() && c.standIn(e, wants) == nil {
				c.refused[id] = diag.Problem{Message: "the edit would not come back the same from its source", Mend: keepFix(e)}
				verdict = errRefusedMore
			}
		}
	}
	return wants, verdict
}

// standIn returns the want that means what an edited copy does, or nil.
func (c *capturing) standIn(e *edit, wants *wantIndex) *state.Want {
	for _, want := range c.wantsAt(wants, e.claim).near(e.value) {
		if c.agrees(e, want) {
			return want
		}
	}
	return nil
}

func (c *capturing) agrees(e *edit, want *state.Want) bool {
	switch kind := e.claim.Resource.Kind(); {
	case e.claim.Form == state.FormSection:
		return slices.Equal(strings.Fields(want.Text), strings.Fields(e.text))
	case e.file != nil && e.file.Hash == hashOf(want):
		return true
	case kind == schema.KindServer:
		before, after, err := c.readServer(e, want)
		return err == nil && same(resource.ServerEntry(before), resource.ServerEntry(after))
	case kind == schema.KindHook:
		before, after, err := c.read(e, want)
		return err == nil && slices.EqualFunc(hookFields(before), hookFields(after), func(a, b value.Map) bool { return same(a, b) })
	case e.claim.Plain, kind == schema.KindSkill && !strings.EqualFold(path.Base(want.Path), resource.SkillFile):
		return false
	}
	before, after, err := c.readPages(e, want)
	// A rendering may supply what a host demands and the copy lacks, such as a description.
	return err == nil && core(before.Body) == core(after.Body) && !slices.ContainsFunc(changedKeys(before.Fields, after.Fields), func(key string) bool {
		return after.Fields.Get(key) != nil || key != "description" && key != "name"
	})
}
