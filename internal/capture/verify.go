package capture

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/internal/resource"
	"github.com/dotpack/dotpack/internal/reverse"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

var errRefusedMore = errors.New("the draft has a resource that must be left out")

// verify renders the drafted sources. The next apply overwrites each edited copy, so its rendering must mean what that copy does.
func (c *capturing) verify(ctx context.Context, d *draft, edits map[schema.ID][]*edit) (map[schema.ID][]*state.Want, error) {
	wants := c.wants
	if len(d.files) > 0 {
		resolved, err := c.w.With(d.writes()...).Resolve(ctx, workspace.Request{Check: true})
		if err != nil {
			return nil, errors.Join(diag.Problem{Message: "with the edits captured the sources would not load, so nothing was changed"}, err)
		}
		wants = wantsByID(resolved)
	}
	var verdict error
	for id, own := range edits {
		for _, e := range own {
			if c.refused[id] == nil && !e.isDeletion() && c.standIn(e, wants) == nil {
				c.refused[id] = diag.Problem{Message: "the edit would not come back the same from its source", Mend: keepMend(e)}
				verdict = errRefusedMore
			}
		}
	}
	return wants, verdict
}

// standIn returns the want that means what an edited copy does, or nil.
func (c *capturing) standIn(e *edit, wants map[schema.ID][]*state.Want) *state.Want {
	for _, want := range c.wantsAt(wants, e.claim) {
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
		return err == nil && same(reverse.ServerEntry(before), reverse.ServerEntry(after))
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

// record returns the claim that makes an edited copy ours as it stands. Its hash is empty if the file is gone.
func (c *capturing) record(e *edit, wants map[schema.ID][]*state.Want) state.Claim {
	claim := *e.claim
	if e.isDeletion() {
		return state.Claim{}
	}
	want := c.standIn(e, wants)
	switch claim.Form {
	case state.FormFile:
		if claim.Hash = e.file.Hash; e.added {
			claim.Executable, claim.Made = e.file.Executable, claim.Made+strings.Count(strings.TrimPrefix(claim.Path, e.copy+"/"), "/")
		}
	case state.FormSection:
		claim.Hash, claim.Lines = digest.Exact([]byte(e.text)), strings.Count(e.text, "\n")+1
	case state.FormElement:
		claim.Hash = digest.Value(e.value)
	case state.FormEntry:
		claim.Hash, claim.Fields = ownPart(e.value, slices.Concat(claim.Fields, leaves(want.Value, nil)))
	}
	// What was imported keeps the host's own form, which now stands for the new rendering.
	if claim.Rendered = ""; claim.Origin == state.Imported && claim.Hash != hashOf(want) {
		claim.Rendered = hashOf(want)
	}
	return claim
}

// ownPart returns the hash and the leaves of what in an entry lies at or below the owned paths.
func ownPart(entry value.Value, owned []value.Path) (string, []value.Path) {
	fields := slices.DeleteFunc(leaves(entry, nil), func(leaf value.Path) bool {
		return !slices.ContainsFunc(owned, func(own value.Path) bool {
			shorter := min(len(own), len(leaf))
			return slices.Equal(own[:shorter], leaf[:shorter])
		})
	})
	if len(fields) == 0 {
		return digest.Value(entry), nil
	}
	slices.SortFunc(fields, slices.Compare)
	var part value.Map
	for _, leaf := range fields {
		part = setAt(part, leaf, asMap(entry).At(leaf))
	}
	return digest.Value(part), fields
}

func leaves(v value.Value, at value.Path) []value.Path {
	var all []value.Path
	for _, field := range asMap(v) {
		all = append(all, leaves(field.Value, append(slices.Clip(at), field.Key))...)
	}
	if all == nil && at != nil {
		return []value.Path{at}
	}
	return all
}
