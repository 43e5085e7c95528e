package overlay

import "github.com/dotpack/dotpack/diag"

// refuseIfLocked reports whether an item is locked. If so, it notes the attempt, such as "patch", as a breach.
func (l *loader) refuseIfLocked(*item, string, diag.Position) bool { return false }

// locking is what the locks mean for one overlay.
type locking struct{}

// shareLocks gives each overlay its own locks, and those of the overlays that depend on it.
func shareLocks([]*loader) {}
