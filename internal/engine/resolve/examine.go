package resolve

import (
	"cmp"
	"context"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
)

// Examination is that of an overlay, with what auditing and rendering it have found.
type Examination struct {
	*overlay.Examination
	Hidden   []audit.Report // a file may be among them twice: in a resource, and in the overlay's installed copy
	Secrets  []diag.Problem
	Losses   []adapters.Loss
	Warnings []diag.Problem // of rendering
}

// Examine is [Resolve] for a declaration of one local overlay, by [overlay.Examine]. It fetches nothing.
// What git ignores is left out, as in a clone, and so are the generated files, if that function is set.
func Examine(ctx context.Context, w *workspace.Workspace, generated func(location string) bool) (*Examination, error) {
	r, declarations, err := startResolving(w, Request{Sources: Cached})
	if err != nil {
		return nil, err
	}
	l, err := r.openLayer(ctx, declarations.Config, false)
	if err != nil {
		return nil, err
	}
	l.input.Ignores, l.input.Output.Generated = r.ignores, generated
	e := &Examination{}
	e.Examination, err = overlay.Examine(l.input, overlay.Destination{Root: w.Root})
	if err := cmp.Or(r.ignores.Err(), err); err != nil || e.Set == nil {
		return e, err
	}
	chooseBridgeModes(l.Config, e.Set)
	l.Set = *e.Set
	for _, found := range r.auditLayer(l) {
		e.Hidden, e.Secrets = append(e.Hidden, found.hidden...), append(e.Secrets, found.secrets...)
		e.Broken = append(e.Broken, diag.All(found.unmerged)...)
	}
	_, err = r.renderSet(r.renderInput(l, e.Set, l.Hosts), e.Set)
	e.Broken, e.Losses, e.Warnings = append(e.Broken, diag.All(err)...), r.Losses, r.Warnings
	return e, nil
}
