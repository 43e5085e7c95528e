package capture

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// An overlay's source serves other declarations too, so it must get neither this one's patches nor its inputs.

// refuseTailored refuses an edit that cannot be told from those. For any other, it tells the trial what to keep out.
func (d *draft) refuseTailored(e *edit, r *schema.Resource, o *overlay.Overlay) error {
	if r == nil || o == nil {
		return nil
	}
	const then = ", then run `dotpack apply --force`"
	shape := kind.Of(r.Kind).Shape
	isOtherFile := shape == kind.Tree && !strings.EqualFold(path.Base(e.claim.Path), resource.SkillFile)
	d.trial.bound = o.Bound[r.ID()]
	switch {
	// An import in place writes patches by itself. There verify refuses the edits that the patch would undo.
	case slices.Contains(o.Patched, r.ID()) && !isOtherFile && o.InPlace == nil:
		return refusal("the declaration patches it", "make the edit in that patch, or in "+d.sourceName(e, r)+then)
	case filepath.Ext(r.Source.File) == ".cue":
		return refusal("the overlay computes it in CUE", "make the edit in "+d.sourceName(e, r)+then)
	case d.trial.bound != nil && (shape == kind.Entries || shape == kind.Elements):
		return errHoldsInput
	}
	return nil
}

var errHoldsInput = refusal("its source would get the value of an input",
	"change the input in the overlay's with, or make the edit in the source; then run `dotpack apply --force`")

// refuseValues refuses a change to a source that loses a line with a reference to an input, or gains its value.
func (t *trial) refuseValues(before, after []byte) error {
	if t.bound == nil {
		return nil
	}
	old, _ := text.Decode(before) // what is no text has no references
	now, _ := text.Decode(after)
	const shortest = 3 // a shorter value turns up by chance
	for _, given := range t.bound {
		if len(given) >= shortest && strings.Count(now, given) > strings.Count(old, given) {
			return errHoldsInput
		}
	}
	kept := map[string]int{}
	for line := range strings.SplitSeq(now, "\n") {
		kept[line]++
	}
	for line := range strings.SplitSeq(old, "\n") {
		if kept[line]--; kept[line] < 0 && overlay.MentionsInput(line) {
			return errHoldsInput
		}
	}
	return nil
}
