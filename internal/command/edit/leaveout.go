package edit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
)

// provided is a resource, a manifest's guidance or a plain file, with where it comes from.
type provided struct {
	id      schema.ID
	overlay string // empty for the declaration itself
	layer   *resolve.Layer
	at      diag.Position
}

func providedBy(resolved *resolve.Resolved) []provided {
	var all []provided
	for _, l := range resolved.Layers {
		for _, r := range slices.Concat(l.Resources, l.Guidance) {
			all = append(all, provided{r.ID(), r.Overlay, l, r.Source})
		}
		for _, file := range l.Files {
			all = append(all, provided{id: file.Resource, overlay: file.Overlay, layer: l})
		}
	}
	return all
}

// isIn reports whether the same overlay, or the same declaration, still provides it.
func (p provided) isIn(all []provided) bool {
	return slices.ContainsFunc(all, func(other provided) bool {
		return other.id == p.id && other.overlay == p.overlay && other.layer.Personal == p.layer.Personal
	})
}

// leaveOut takes an overlay's resource out of include, or else puts it in exclude.
func (r *removal) leaveOut(ctx context.Context, p provided) error {
	at := slices.IndexFunc(p.layer.Config.Overlays, func(o schema.Overlay) bool { return o.Name == p.overlay })
	if at < 0 {
		return p.explainOrigin()
	}
	declared, where := p.layer.Config.Overlays[at], " of overlay "+p.overlay+" in "
	r.leftOut = append(r.leftOut, p)
	unprefixed := schema.NewID(p.id.Kind(), strings.TrimPrefix(p.id.Name(), declared.Prefix))
	items := sets.Among(declared.Include, []string{declaration.Pattern(p.id), declaration.Pattern(unprefixed)})
	if len(items) > 0 {
		file, err := r.declare(p.layer.Personal, func(e *declaration.Editor) (err error) {
			for i := 0; i < len(items) && err == nil; i++ {
				err = e.RemoveFromOverlayList(p.overlay, "include", items[i])
			}
			return err
		})
		if err != nil {
			return err
		}
		r.Done = append(r.Done, "took "+string(p.id)+" out of the include"+where+file)
		// Another pattern may match it too. If this fails, so does the plan.
		if after, err := resolve.Resolve(ctx, r.w.With(r.writes...), r.request); err != nil || !p.isIn(providedBy(after)) {
			return ctx.Err()
		}
	}
	file, err := r.declare(p.layer.Personal, func(e *declaration.Editor) error {
		return e.AddToOverlayList(p.overlay, "exclude", []string{declaration.Pattern(p.id)})
	})
	r.Done = append(r.Done, "added "+string(p.id)+" to the exclude"+where+file)
	return err
}

// explainOrigin is the error for a resource that has neither an entry nor a declared overlay.
func (p provided) explainOrigin() error {
	for _, o := range p.layer.Overlays {
		if o.Name == p.overlay && o.Via != "" {
			return diag.Problem{
				Position: p.layer.Config.Locate("overlays", o.Via),
				Message:  fmt.Sprintf("%s comes from overlay %q, which only %q requires", p.id, o.Name, o.Via),
				Mend:     "declare " + o.Name + " itself with `dotpack add`, then remove the resource",
			}
		}
	}
	return diag.Problem{
		Position: p.at, Message: string(p.id) + " has no entry of its own, and follows from this", Mend: "edit it by hand",
	}
}

// review fails if something that was left out is still there, and notes what the removals lead to.
func (r *removal) review(after *resolve.Resolved, names []string) error {
	all := providedBy(after)
	for _, p := range r.leftOut {
		if p.isIn(all) {
			return diag.Problem{
				Position: p.layer.Config.Locate("overlays", p.overlay),
				Message:  "exclude cannot leave out " + string(p.id),
				Mend:     "remove the whole overlay with `dotpack remove " + shell.Word(p.overlay) + "`",
			}
		}
		isOfOverlay := func(other provided) bool { return other.overlay == p.overlay }
		note := "nothing of overlay " + p.overlay + " is left; `dotpack remove " + shell.Word(p.overlay) + "` drops it"
		if !slices.ContainsFunc(all, isOfOverlay) && !slices.Contains(names, p.overlay) && !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
	for _, name := range names {
		if i := slices.IndexFunc(all, func(p provided) bool { return string(p.id) == name }); i >= 0 {
			from := "overlay " + all[i].overlay
			if all[i].overlay == "" {
				from = r.w.Display(r.fileOf(all[i].layer.Personal))
			}
			r.Notes = append(r.Notes, from+" also has "+name+", which now takes its place; remove it again to leave that out")
		}
	}
	return nil
}
