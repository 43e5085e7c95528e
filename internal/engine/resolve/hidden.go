package resolve

import (
	"context"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// HiddenChanges returns a warning for each resource that an update changes, and that no host gets because another of
// its id shadows it. w is the workspace before the update.
func (r *Resolved) HiddenChanges(ctx context.Context, w *workspace.Workspace) []diag.Problem {
	var warnings []diag.Problem
	for _, l := range r.Layers {
		shadows := slices.DeleteFunc(slices.Clone(l.Shadows), func(shadow overlay.Shadow) bool {
			return !l.overlay(shadow.Loser).Remote || shadow.Resource.Kind() == schema.KindFile
		})
		if len(shadows) == 0 || len(r.Moves) == 0 {
			continue
		}
		now, err := overlay.Read(l.input)
		var before *overlay.Content
		if err == nil {
			before, err = readAsPinned(ctx, w, l.Personal)
		}
		for _, shadow := range shadows {
			if err != nil {
				warnings = append(warnings, l.hiddenChange(shadow, "may have changed (its old version cannot be read)"))
			} else if now.ChangedSince(before, shadow) {
				warnings = append(warnings, l.hiddenChange(shadow, "has changed"))
			}
		}
	}
	return warnings
}

func readAsPinned(ctx context.Context, w *workspace.Workspace, personal bool) (*overlay.Content, error) {
	r, declarations, err := startResolving(w, Request{})
	if err != nil {
		return nil, err
	}
	config := declarations.Config
	if personal {
		config = declarations.Personal
	}
	l, err := r.openLayer(ctx, config, personal)
	if err != nil {
		return nil, err
	}
	return overlay.Read(l.input)
}

// hiddenChange is placed at the resource that shadows, which is the one to bring up to date.
func (l *Layer) hiddenChange(shadow overlay.Shadow, what string) diag.Problem {
	winner, id := "the declaration's", string(shadow.Resource)
	if shadow.Winner != "" {
		winner = "that of overlay " + shadow.Winner
	}
	warning := []diag.Problem{{
		Resource: id, Message: id + " of overlay " + shadow.Loser + " " + what + ", but " + winner + " shadows it",
		Mend: "carry the change over, or replace the copy by a `patch` on overlay " + shadow.Loser +
			", which lets later changes arrive",
	}}
	for _, resource := range l.Resources {
		if resource.ID() == shadow.Resource && resource.Overlay == shadow.Winner {
			warning[0].Position = resource.Source
		}
	}
	l.nameRemoteFiles(warning)
	return warning[0]
}
