package capture

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/state"
)

// refuseLocked is the refusal to capture an edit of what is locked, or nil.
func (c *captureRun) refuseLocked(claim *state.Claim) error {
	k := c.resolved.LockOn(claim)
	if k == nil {
		return nil
	}
	fix := "make the change in the overlay " + k.Overlay + " itself, and undo it here with `dotpack apply --force`"
	return k.Breach(diag.Position{}, fix, "capture would change it")
}
