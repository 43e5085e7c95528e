package edit

import (
	"slices"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
)

// GitOverlays returns the names of the declared overlays that have a pin to move.
func GitOverlays(w *workspace.Workspace) ([]string, error) {
	return overlayNames(w, func(o schema.Overlay) bool { return fetch.IsGit(o.Source) })
}

// OverlayNames returns the names of the declared overlays.
func OverlayNames(w *workspace.Workspace) ([]string, error) {
	return overlayNames(w, func(schema.Overlay) bool { return true })
}

func overlayNames(w *workspace.Workspace, wanted func(schema.Overlay) bool) ([]string, error) {
	declarations, err := w.Load()
	if err != nil {
		return nil, err
	}
	overlays := declarations.Config.Overlays
	if declarations.Personal != nil {
		overlays = slices.Concat(overlays, declarations.Personal.Overlays)
	}
	var names []string
	for _, o := range overlays {
		if wanted(o) {
			names = append(names, o.Name)
		}
	}
	return names, nil
}
