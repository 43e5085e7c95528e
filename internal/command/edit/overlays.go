// Package edit changes a declaration for init, add and remove, and picks the overlays for update.
package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
)

// AddOverlay declares an overlay, once the result is known to plan, and returns that plan.
// A local source is given from the working directory. An empty name is filled in from the source.
// An overlay that brings hooks gets the bridge mode "auto", unless one holds already.
func AddOverlay(ctx context.Context, w *workspace.Workspace, o *schema.Overlay) (*pipeline.Outcome, error) {
	if err := checkSource(w, o); err != nil {
		return nil, err
	}
	folder := o.Source
	if !fetch.IsGit(o.Source) {
		folder, o.Source = w.Argument(o.Source), declaredPath(w, o.Source)
	}
	o.Name = cmp.Or(o.Name, fetch.DefaultName(folder+"/"+o.Dir))
	write, outcome, err := planWith(ctx, w, *o)
	if err == nil && bringsHooksWithoutMode(outcome.Resolved.Layers[0], o.Name) {
		o.Bridge = schema.BridgeAuto
		write, outcome, err = planWith(ctx, w, *o)
	}
	if err != nil {
		return nil, err
	}
	return &outcome.Outcome, reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
}

// bringsHooksWithoutMode reports whether an overlay, or one that it requires, has a hook for which no mode holds.
func bringsHooksWithoutMode(layer *resolve.Layer, name string) bool {
	names := []string{name}
	for i := 0; i < len(names); i++ {
		for _, o := range layer.Overlays {
			if o.Name == names[i] {
				names = append(names, sets.Without(o.Requires, names)...)
			}
		}
	}
	return slices.ContainsFunc(layer.Resources, func(r *schema.Resource) bool {
		return len(r.Hooks) > 0 && r.Bridge == "" && slices.Contains(names, r.Overlay)
	})
}

// planWith returns the write that declares an overlay, and the plan after it.
func planWith(
	ctx context.Context, w *workspace.Workspace, o schema.Overlay,
) (plan.Write, *pipeline.Inspection, error) {
	write, err := w.Rewrite(w.Declaration, func(data []byte) ([]byte, error) { return declaration.AddOverlay(data, o) })
	if err != nil {
		return write, nil, err
	}
	outcome, err := pipeline.Inspect(ctx, w.With(write), resolve.Request{})
	if err != nil {
		err = errors.Join(err, unchanged("overlay "+o.Name+" was not added"))
	}
	return write, outcome, err
}

// checkSource explains the usual mistakes in a source from the command line.
func checkSource(w *workspace.Workspace, o *schema.Overlay) error {
	isGit := fetch.IsGit(o.Source)
	repository, page, isPage := strings.Cut(o.Source, "/tree/")
	switch {
	case fetch.Redact(o.Source) != o.Source:
		return diag.Problem{
			Message: "that URL holds credentials, which would be committed with " + workspace.DeclarationName,
			Mend:    "add " + fetch.Redact(o.Source) + ", and give them to git through a credential helper",
		}
	case isPage && strings.HasPrefix(repository, "https://github.com/") && strings.Count(repository, "/") == 4:
		ref, dir, _ := strings.Cut(strings.TrimSuffix(page, "/"), "/")
		words := []string{"dotpack add", shell.Word(repository), "--ref", shell.Word(ref)}
		if dir != "" {
			words = append(words, "--dir", shell.Word(dir))
		}
		return diag.Problem{
			Message: "that is the address of a web page, not of a repository",
			Mend:    "try `" + strings.Join(words, " ") + "`",
		}
	case isGit:
		return nil
	case o.Source == "" || !w.Exists(w.Argument(o.Source)):
		fix := "give a folder, github:owner/repo or a git URL"
		owner, name, _ := strings.Cut(o.Source, "/")
		if owner != "" && name != "" && !strings.ContainsAny(owner, ".~") && !strings.Contains(name, "/") {
			fix = "check the path; for a repository on GitHub, write github:" + o.Source
		}
		return diag.Problem{Message: fmt.Sprintf("there is no folder %q", o.Source), Mend: fix}
	case o.Ref != "":
		return diag.Problem{Message: "a local folder has no ref", Mend: "drop --ref, or give the source as a file:// URL"}
	}
	return nil
}

// declaredPath returns a path from the command line as the declaration spells it.
func declaredPath(w *workspace.Workspace, argument string) string {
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
