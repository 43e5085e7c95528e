package capture

import "github.com/dotpack/dotpack/state"

// refuseLocked is the refusal to capture an edit of what is locked, or nil.
func (c *captureRun) refuseLocked(*state.Claim) error { return nil }
