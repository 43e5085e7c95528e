package capture

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var errNewRefusal = errors.New("the draft has a resource that must be left out")

// verify renders the drafted sources. The next apply overwrites each edited copy, so the rendering must mean what
// that copy does.
func (c *captureRun) verify(ctx context.Context, d *draft, edits map[schema.ID][]*edit) (*wantIndex, error) {
	wants := c.wants
	if len(d.files) > 0 {
		resolved, err := resolve.Resolve(ctx, c.w.With(d.writes()...), resolve.Request{Purpose: resolve.ForCheck})
		if err != nil {
			const cause = "with the edits captured the sources would not load, so nothing was changed"
			return nil, errors.Join(diag.Problem{Message: cause}, err)
		}
		wants = wantsByID(resolved)
	}
	var refused error
	for id, own := range edits {
		for _, e := range own {
			if c.refused[id] == nil && !e.isDeletion() && c.matchingWant(e, wants) == nil {
				c.refused[id] = refusal("the edit would not come back the same from its source", keepFix(e))
				refused = errNewRefusal
			}
		}
	}
	return wants, refused
}

// matchingWant returns the desired claim that means what an edited copy does, or nil.
func (c *captureRun) matchingWant(e *edit, wants *wantIndex) *state.Want {
	for _, want := range c.wantsAt(wants, e.claim).near(e.value) {
		if c.agrees(e, want) {
			return want
		}
	}
	return nil
}

// agrees compares every field. The equality of readback would not do: it passes over those that an import can put
// into a block for one host, and an edit of such a field would be lost.
func (c *captureRun) agrees(e *edit, want *state.Want) bool {
	switch shape := kind.Of(e.claim.Resource.Kind()).Shape; {
	case e.claim.Form == state.FormSection:
		return slices.Equal(strings.Fields(want.Text), strings.Fields(e.text))
	case e.file != nil && e.file.Hash == claims.Hash(want):
		return true
	case e.claim.Resource.Kind() == schema.KindSetting:
		return value.Equal(want.Value, e.value)
	case shape == kind.Entries:
		isSame, _ := c.sameServer(e, want)
		return isSame
	case shape == kind.Elements:
		return c.sameHooks(e, want)
	case e.claim.Plain, shape == kind.Tree && !strings.EqualFold(path.Base(want.Path), resource.SkillFile):
		return false
	}
	return c.samePage(e, want)
}
