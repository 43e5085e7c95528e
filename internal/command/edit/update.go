package edit

import (
	"fmt"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
)

// Updating returns the test for [resolve.Request.Update] that picks the named overlays, or with no names all.
func Updating(w *workspace.Workspace, names []string) (func(string) bool, error) {
	known, err := GitOverlays(w)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("no overlay named %q has a git source", name),
				Mend:    text.Suggest(name, known, "a local overlay has no pin, and `dotpack apply` installs its changes"),
			}
		}
	}
	return func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }, nil
}
