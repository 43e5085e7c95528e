package pipeline

import (
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// enforceLocks adds the breaches of locks to an outcome.
func enforceLocks(_ *workspace.Workspace, o *Inspection, _ resolve.Request) {
	o.Breaches = append(o.Breaches, o.Resolved.Breaches...)
}
