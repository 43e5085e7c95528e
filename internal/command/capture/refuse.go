package capture

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// This file refuses the edits that must not reach their source.

// refuseCustomized refuses an edit that cannot be told from the declaration's patches and inputs, since an overlay's
// source serves other declarations too. For any other edit, it tells the trial which values to keep out.
func (d *draft) refuseCustomized(e *edit, r *schema.Resource, o *overlay.Overlay) error {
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

// refuseLocked is the refusal to capture an edit of what is locked, or nil.
func (c *captureRun) refuseLocked(claim *state.Claim) error {
	lock := c.resolved.LockOn(claim)
	if lock == nil {
		return nil
	}
	fix := "make the change in the overlay " + lock.Overlay + " itself, and undo it here with `dotpack apply --force`"
	return lock.Breach(diag.Position{}, fix, "capture would change it")
}

// refuseRule is the answer to an edit of a permission rule. A host's form of a rule does not say what it should be
// on the others, and a guess could weaken a denial on all of them.
func (d *draft) refuseRule(e *edit, r *schema.Resource) error {
	return refusal("a rule is not read back from one host's form",
		"change permissions in "+d.sourceName(e, r)+" if the edit should stay, then run `dotpack apply --force`")
}

const secretFix = "put the value in an environment variable, refer to it by name, and run this again"

// refuseSecret looks at the lines that an edit brings into a source.
func refuseSecret(old, now []byte) error {
	known := map[string]bool{}
	for line := range strings.Lines(text.LF(string(old))) {
		known[strings.TrimSpace(line)] = true
	}
	content := text.LF(string(now))
	masked := strings.Split(audit.MaskText(content), "\n")
	for i, line := range strings.Split(content, "\n") {
		if i < len(masked) && masked[i] != line && !known[strings.TrimSpace(line)] {
			return refusal("the edit holds a literal secret", secretFix+"; if it is no secret, edit the source yourself")
		}
	}
	return nil
}

// newSecret refuses a server or hook that has gained a literal secret.
func newSecret(before, after *schema.Resource) error {
	known := audit.Secrets(before)
	for _, secret := range audit.Secrets(after) {
		if !slices.Contains(known, secret) {
			return refusal(secret.Message, secret.Mend)
		}
	}
	return nil
}
