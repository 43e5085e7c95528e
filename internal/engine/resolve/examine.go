package resolve

import (
	"cmp"
	"context"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// Examine is [Resolve] for a declaration of one local overlay, by [overlay.Examine]. It fetches and audits nothing.
// What git ignores is left out, as in a clone.
func Examine(ctx context.Context, w *workspace.Workspace) (*overlay.Examination, adapters.Output, error) {
	var none adapters.Output
	r, declarations, err := startResolving(w, Request{Sources: Cached})
	if err != nil {
		return nil, none, err
	}
	l, err := r.openLayer(ctx, declarations.Config, false)
	if err != nil {
		return nil, none, err
	}
	l.input.Ignores = r.ignores
	e, err := overlay.Examine(l.input, overlay.Destination{Root: w.Root})
	if err := cmp.Or(r.ignores.Err(), err); err != nil || e.Set == nil {
		return e, none, err
	}
	guards := lockedGuards(e.Set)
	inheritBridge(l.Config, e.Set)
	keepBridged(l.Config, e.Set, guards)
	_, err = r.renderSet(r.renderInput(l, e.Set, l.Hosts), e.Set)
	return e, adapters.Output{Losses: r.Losses, Warnings: r.Warnings}, err
}
