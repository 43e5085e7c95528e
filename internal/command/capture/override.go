package capture

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// explainOverride says how a local overlay can take the place of one from git, for the edited resource.
func (d *draft) explainOverride(e *edit, o *overlay.Overlay) error {
	id := e.claim.Resource
	problem := diag.Problem{Message: fmt.Sprintf("it comes from the git source of the overlay %q", o.Name)}
	if e.claim.Plain || id.Kind() == schema.KindOverlay {
		problem.Mend = "keep the edit with `dotpack forget " + shell.Word(string(id)) + "`, " +
			"or point the overlay's source at a fork that has it"
		return problem
	}
	name := "overrides"
	dir := d.w.Root.Abs(path.Join(d.w.Root.Store, "overlays", name))
	relative, _ := filepath.Rel(filepath.Dir(d.w.Declaration), dir) // both are absolute
	declare := fmt.Sprintf(", add `overlays: %s: {source: %q, priority: %d}` to the declaration",
		name, "./"+filepath.ToSlash(relative), o.Rank.Priority+1)
	for _, l := range d.resolved.Layers {
		for _, other := range l.Overlays {
			if !other.Remote && other.Rank.Priority > o.Rank.Priority && (!l.Personal || e.claim.Personal) {
				dir, declare = other.Dir, ""
			} else if !other.Remote && other.Name == name && declare != "" {
				dir, declare = other.Dir, fmt.Sprintf(", give the overlay %q `priority: %d`", name, o.Rank.Priority+1)
			}
		}
	}
	to := d.w.Display(filepath.Join(dir, resource.SourcePath(id)))
	step := "write your version of " + string(id) + " to " + to
	switch host := d.hostOf(e.claim); {
	case kind.Of(id.Kind()).Shape == kind.Tree:
		step = "copy " + e.copy + " to " + strings.TrimSuffix(filepath.ToSlash(to), "/"+resource.SkillFile)
	case e.claim.Form == state.FormFile && host != nil && host.Canonical:
		step = "copy " + e.copy + " to " + to
	}
	problem.Mend = "to override it, " + step + declare + ", and run `dotpack apply --force`; " +
		"or give the overlay a patch, with which it still gets later changes"
	return problem
}
