package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Remove takes overlays, by name, and resources, by id, out of the declarations that have them. It refuses to
// break a project that plans, but lets one that is broken be fixed an overlay or an entry at a time.
func Remove(ctx context.Context, w *workspace.Workspace, request resolve.Request, names []string) (*Amendment, error) {
	r := removal{Amendment: &Amendment{w: w}, request: request}
	var gone []string
	for i, name := range names {
		var err error
		switch {
		case slices.Contains(names[:i], name):
			continue
		case strings.Contains(name, "/"): // which no overlay's name has
			err, gone = r.removeResource(ctx, schema.ID(name)), append(gone, name)
		default:
			err, gone = r.removeOverlay(ctx, name), append(gone, "overlay "+name)
		}
		if err != nil {
			return nil, err
		}
	}
	after, planErr := r.plan(ctx, request)
	r.PlanErr = planErr
	if planErr == nil {
		return r.Amendment, r.review(after, names)
	}
	if _, err := pipeline.Plan(ctx, w, request); err == nil || ctx.Err() != nil {
		verb := " was"
		if len(gone) > 1 {
			verb = " were"
		}
		return nil, errors.Join(planErr, unchanged(strings.Join(gone, ", ")+verb+" not removed"))
	}
	return r.Amendment, nil
}

// Removable returns the names and ids that a shell may offer. It reads no source.
func Removable(w *workspace.Workspace) ([]string, error) {
	names, err := OverlayNames(w)
	if err != nil {
		return nil, err
	}
	declarations, _ := w.Load() // it has just loaded
	var ids []string
	for _, config := range []*schema.Config{declarations.Config, declarations.Personal} {
		for i := 0; config != nil && i < len(config.Inline); i++ {
			ids = append(ids, string(config.Inline[i].ID()))
		}
	}
	ledger, err := w.ReadLedger()
	if err != nil {
		return nil, err
	}
	for _, claim := range ledger.Claims() {
		if kind.Of(claim.Resource.Kind()).Shape != 0 {
			ids = append(ids, string(claim.Resource))
		}
	}
	return append(names, sets.Union(ids)...), nil
}

type removal struct {
	*Amendment
	request resolve.Request
	before  *resolve.Resolved // once it is needed
	leftOut []provided
}

// resolved returns what the declarations called for before any removal.
func (r *removal) resolved(ctx context.Context) (_ *resolve.Resolved, err error) {
	if r.before == nil {
		r.before, err = resolve.Resolve(ctx, r.w, r.request)
	}
	return r.before, err
}

func (r *removal) removeOverlay(ctx context.Context, name string) error {
	isPersonal, isDeclared := r.declarationOf(value.Path{"overlays", name})
	if !isDeclared {
		if ids := r.idsNamed(ctx, name); len(ids) > 0 {
			return diag.Problem{
				Position: diag.Position{File: r.w.Declaration},
				Message:  fmt.Sprintf("no overlay is named %q", name),
				Mend:     "a resource goes by its id: run `dotpack remove " + strings.Join(ids, "` or `dotpack remove ") + "`",
			}
		}
	}
	file, err := r.declare(isPersonal, func(e *declaration.Editor) error { return e.RemoveOverlay(name) })
	r.Done = append(r.Done, "removed overlay "+name+" from "+file)
	return err
}

func (r *removal) idsNamed(ctx context.Context, name string) (ids []string) {
	before, err := r.resolved(ctx)
	if err != nil {
		return nil
	}
	for _, p := range providedBy(before) {
		if p.id.Name() == name {
			ids = append(ids, shell.Word(string(p.id)))
		}
	}
	return sets.Union(ids)
}

func (r *removal) removeResource(ctx context.Context, id schema.ID) error {
	if path := entryPath(id); path != nil {
		if isPersonal, isDeclared := r.declarationOf(path); isDeclared {
			file, err := r.declare(isPersonal, func(e *declaration.Editor) error { return e.RemoveEntry(path, id) })
			r.Done = append(r.Done, "removed "+string(id)+" from "+file)
			return err
		}
	}
	before, err := r.resolved(ctx)
	if err != nil {
		return errors.Join(err, unchanged(string(id)+" was not removed"))
	}
	all := providedBy(before)
	var ids []string
	for _, p := range slices.Backward(all) { // the personal one wins
		if p.id == id {
			if lock := before.LockOn(&state.Claim{Resource: id, Personal: p.layer.Personal}); lock != nil {
				return lock.Refusal("remove")
			}
			return r.leaveOut(ctx, p)
		}
		ids = append(ids, string(p.id))
	}
	// A source may have dropped what include still names.
	for _, l := range slices.Backward(before.Layers) {
		for _, o := range l.Config.Overlays {
			if slices.Contains(o.Include, declaration.Pattern(id)) {
				return r.leaveOut(ctx, provided{id: id, overlay: o.Name, layer: l})
			}
		}
	}
	return diag.Problem{
		Position: diag.Position{File: r.w.Declaration},
		Message:  fmt.Sprintf("nothing that is declared has the id %q", id),
		Mend:     text.Suggest(string(id), ids, "`dotpack list` shows the ids, and the names of the overlays"),
	}
}

// entryPath returns where a declaration would have a resource itself, or nil.
func entryPath(id schema.ID) value.Path {
	switch info := kind.Of(id.Kind()); {
	case id.Kind() == schema.KindAgent:
		return value.Path{"agents", id.Name()}
	case info.Field == "":
		return nil
	case info.Folder != "":
		return value.Path{info.Field, id.Name()}
	default: // such as permission/declared and setting/declared/HOST
		if parts := strings.Split(id.Name(), "/"); parts[0] == "declared" && len(parts) <= 2 {
			return append(value.Path{info.Field}, parts[1:]...)
		}
		return nil
	}
}

// declarationOf says whether the personal declaration has the field, and whether that or the shared one does.
func (r *removal) declarationOf(path value.Path) (isPersonal, isDeclared bool) {
	for _, personal := range []bool{true, false} {
		if editor, err := r.w.Editor(personal); err == nil && !editor.IsNew() && editor.Declares(path) {
			return personal, true
		}
	}
	return false, false
}

func (r *removal) fileOf(isPersonal bool) string {
	if isPersonal {
		return r.w.PersonalFile()
	}
	return r.w.Declaration
}
