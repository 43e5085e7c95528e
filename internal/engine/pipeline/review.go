package pipeline

import (
	"path/filepath"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Source is what a plan has to say about a place that it read.
type Source struct {
	Name string `json:"name"` // such as "overlay kit" or "the base"
	// Outside is its real location, if that lies outside the project.
	Outside string `json:"outside,omitempty"`
	// Ignored are the files that are left out because its git ignores them. A folder ends in a slash.
	Ignored []string `json:"ignored,omitempty"`
	// Broken says that its manifest cannot be read, so that it stays as it was last applied.
	Broken bool `json:"broken,omitempty"`
}

// brokenManifest is the cause of a drift that no apply fixes.
const brokenManifest plan.Cause = "manifest cannot be read"

// reviewSources adds to an outcome what follows from where it was read, and from what git will carry to other clones.
func reviewSources(w *workspace.Workspace, o *Inspection, request resolve.Request, ignores *gitrepo.Ignores) error {
	for _, from := range o.Resolved.Origins {
		if source := describe(w, from); source.Outside != "" || source.Ignored != nil || source.Broken {
			o.Sources = append(o.Sources, source)
		}
		if request.Purpose == resolve.ForCheck && from.Overlay.IsBroken() {
			o.Conflicts = append(o.Conflicts, brokenConflict(w, from.Overlay))
		}
	}
	if request.Purpose != resolve.ForApply {
		return nil
	}
	warnings, err := missingInClones(w, o, ignores)
	o.Warnings = append(o.Warnings, warnings...)
	return err
}

func describe(w *workspace.Workspace, from resolve.Origin) Source {
	source := Source{Name: from.What, Broken: from.Overlay.IsBroken()}
	if !w.Root.User && !from.Overlay.Remote && !disk.Within(w.Root.Dir, from.Location) {
		source.Outside = from.Location
	}
	for _, ignored := range from.Overlay.Ignored {
		name := w.Display(ignored.Location)
		if ignored.IsDir {
			name += "/"
		}
		source.Ignored = append(source.Ignored, name)
	}
	return source
}

// brokenConflict keeps a check from passing an overlay that it could not compare with anything.
func brokenConflict(w *workspace.Workspace, o overlay.Overlay) plan.Conflict {
	manifest, fix := filepath.Join(o.Dir, o.BrokenFile), "correct the file, then run `dotpack apply`"
	if o.Remote {
		manifest, fix = w.Declaration, "have its authors correct "+o.BrokenFile+", then run `dotpack update`"
	}
	return plan.Conflict{
		Subject: plan.Subject{
			Path:     w.Display(manifest),
			Resource: schema.NewID(schema.KindOverlay, o.Name),
			Overlay:  o.Name,
			Hosts:    append([]string{}, o.Hosts...),
		},
		Cause: brokenManifest,
		Mend:  fix,
	}
}
