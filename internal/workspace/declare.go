package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/declaration"
	"github.com/dotpack/dotpack/internal/source"
	"github.com/dotpack/dotpack/internal/suggest"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
)

// AddOverlay declares an overlay, once the result is known to plan, and returns that plan.
// A local source is given from the working directory. An empty name is filled in from the source.
func (w *Workspace) AddOverlay(ctx context.Context, o *schema.Overlay) (*Outcome, error) {
	isGit, folder := source.IsGit(o.Source), o.Source
	switch {
	case source.Redact(o.Source) != o.Source:
		return nil, diag.Problem{
			Message: "that URL holds credentials, which would be committed with " + DeclarationName,
			Mend:    "add " + source.Redact(o.Source) + ", and give them to git through a credential helper",
		}
	case !isGit && o.Ref != "":
		return nil, diag.Problem{Message: "a local folder has no ref", Mend: "drop --ref, or give the source as a file:// URL"}
	case !isGit:
		folder = w.Argument(o.Source)
		o.Source = w.declaredPath(o.Source)
	}
	o.Name = cmp.Or(o.Name, source.DefaultName(folder+"/"+o.Dir))
	write, err := w.Rewrite(w.Declaration, func(data []byte) ([]byte, error) { return declaration.AddOverlay(data, *o) })
	if err != nil {
		return nil, err
	}
	outcome, err := w.With(write).Plan(ctx, Request{})
	if err != nil {
		return nil, errors.Join(err, unchanged("overlay "+o.Name+" was not added"))
	}
	return outcome, reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
}

// declaredPath returns a path from the command line as the declaration spells it.
func (w *Workspace) declaredPath(argument string) string {
	relative, err := filepath.Rel(filepath.Dir(w.Declaration), w.Argument(argument))
	if err != nil || strings.HasPrefix(argument, "~") {
		return argument
	}
	if relative = filepath.ToSlash(relative); relative == "." || strings.HasPrefix(relative+"/", "../") {
		return relative
	}
	return "./" + relative
}

// unchanged follows problems whose positions are in a declaration that was never written.
func unchanged(what string) error {
	return diag.Problem{Message: what + ", and the declaration is as it was"}
}

// RemoveOverlay takes an overlay out of the declaration that has it, and returns that file and the plan.
// Its files stay until the next apply. It refuses to break a project that plans, but lets one that
// is broken be mended an overlay at a time: then the file comes with the error that is left.
func (w *Workspace) RemoveOverlay(ctx context.Context, name string) (file string, _ *Outcome, _ error) {
	file = w.declarationOf(name)
	write, err := w.Rewrite(file, func(data []byte) ([]byte, error) { return declaration.RemoveOverlay(file, data, name) })
	if err != nil {
		return "", nil, err
	}
	outcome, planErr := w.With(write).Plan(ctx, Request{})
	if planErr != nil {
		if _, err := w.Plan(ctx, Request{}); err == nil || ctx.Err() != nil {
			return "", nil, errors.Join(planErr, unchanged("overlay "+name+" was not removed"))
		}
	}
	if err := reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}}); err != nil {
		return "", nil, err
	}
	return file, outcome, planErr
}

// declarationOf returns the personal declaration if it has the overlay, and else the shared one.
func (w *Workspace) declarationOf(overlay string) string {
	declarations, _ := w.Load() // one that does not load can still be edited
	isNamed := func(o schema.Overlay) bool { return o.Name == overlay }
	if declarations.Personal != nil && slices.ContainsFunc(declarations.Personal.Overlays, isNamed) {
		return filepath.Join(w.Root.Dir, PersonalName)
	}
	return w.Declaration
}

// GitOverlays returns the names of the declared overlays that have a pin to move.
func (w *Workspace) GitOverlays() ([]string, error) {
	return w.overlayNames(func(o schema.Overlay) bool { return source.IsGit(o.Source) })
}

// OverlayNames returns the names of the declared overlays.
func (w *Workspace) OverlayNames() ([]string, error) {
	return w.overlayNames(func(schema.Overlay) bool { return true })
}

func (w *Workspace) overlayNames(wanted func(schema.Overlay) bool) ([]string, error) {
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

// Updating returns the test for [Request.Update] that picks the named overlays, or with no names all.
func (w *Workspace) Updating(names []string) (func(string) bool, error) {
	known, err := w.GitOverlays()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, diag.Problem{
				Message: fmt.Sprintf("no overlay named %q has a git source", name),
				Mend:    suggest.Mend(name, known, "a local overlay has no pin, and `dotpack apply` installs its changes"),
			}
		}
	}
	return func(name string) bool { return len(names) == 0 || slices.Contains(names, name) }, nil
}
