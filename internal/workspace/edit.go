package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/declaration"
	"github.com/dotpack/dotpack/internal/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source"
	"github.com/dotpack/dotpack/internal/suggest"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
)

// Rewrite returns the write that edits a file which nothing owns, such as a declaration or a source.
// The edit gets nil if the file is absent.
func (w *Workspace) Rewrite(location string, edit func(data []byte) ([]byte, error)) (plan.Write, error) {
	path, ok := w.Root.Rel(location)
	if !ok {
		return plan.Write{}, diag.Problem{
			Position: diag.Position{File: location}, Message: "lies outside the project, so dotpack will not write there", Mend: "edit it by hand",
		}
	}
	place, err := disk.NewGuard(w.FS, w.Root).Locate(path)
	if err != nil {
		return plan.Write{}, err
	}
	write := plan.Write{Path: place.Path}
	var data []byte
	if place.Info != nil {
		if data, err = disk.ReadFile(w.FS, place.Location); err != nil {
			return plan.Write{}, err
		}
		write.Before = digest.Exact(data)
	}
	data, err = edit(data)
	write.Content = &schema.File{Data: data}
	return write, diag.InFile(location, err)
}

// With returns the workspace as it would be after the writes.
func (w *Workspace) With(writes ...plan.Write) *Workspace {
	after := *w
	after.FS = w.Preview(writes)
	after.Declared = after.exists(after.Declaration)
	return &after
}

// DetectHosts returns the hosts that have left files here.
func (w *Workspace) DetectHosts() []string {
	var found []string
	for _, host := range w.Registry.Hosts() {
		if slices.ContainsFunc(host.Markers, func(marker string) bool {
			return strings.HasPrefix(marker, "~/") == w.Root.User && w.exists(w.Root.Abs(host.Path(marker, w.Root)))
		}) {
			found = append(found, host.Name)
		}
	}
	return found
}

// Init writes a first declaration and changes nothing else. It returns the hosts that it declares:
// the given ones, else those found here, else the one whose form resources are written in.
func (w *Workspace) Init(hosts []string) ([]string, error) {
	if len(hosts) == 0 {
		hosts = w.DetectHosts()
	}
	for _, host := range w.Registry.Hosts() {
		if len(hosts) == 0 && host.Canonical {
			hosts = []string{host.Name}
			w.Notice("found no host's files here; `dotpack hosts` lists those that you can add")
		}
	}
	known := w.Registry.Names()
	for _, host := range hosts {
		if !slices.Contains(known, host) {
			return nil, diag.Problem{Message: fmt.Sprintf("there is no host %q", host), Mend: suggest.Mend(host, known, "choose from "+strings.Join(known, ", "))}
		}
	}
	write, err := w.Rewrite(w.Declaration, func(data []byte) ([]byte, error) {
		if data != nil {
			return nil, diag.Problem{Message: "exists already", Mend: "edit it, then run `dotpack plan`"}
		}
		return declaration.Starter(hosts), nil
	})
	if err != nil {
		return nil, err
	}
	return hosts, reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
}

// AddOverlay declares an overlay, once the result is known to plan, and returns that plan.
// A local source is given from the working directory.
func (w *Workspace) AddOverlay(ctx context.Context, o schema.Overlay) (*Outcome, error) {
	switch {
	case source.Redact(o.Source) != o.Source:
		return nil, diag.Problem{
			Message: "that URL holds credentials, which would be committed with " + DeclarationName,
			Mend:    "add " + source.Redact(o.Source) + ", and give them to git through a credential helper",
		}
	case !source.IsGit(o.Source) && !strings.HasPrefix(o.Source, "~"):
		if relative, err := filepath.Rel(filepath.Dir(w.Declaration), w.expandFrom(w.Dir, o.Source)); err == nil {
			if o.Source = filepath.ToSlash(relative); !strings.HasPrefix(o.Source+"/", "../") && o.Source != "." {
				o.Source = "./" + o.Source
			}
		}
	}
	write, err := w.Rewrite(w.Declaration, func(data []byte) ([]byte, error) { return declaration.AddOverlay(data, o) })
	if err != nil {
		return nil, err
	}
	outcome, err := w.With(write).Plan(ctx, Request{})
	if err != nil {
		return nil, err
	}
	return outcome, reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
}

// RemoveOverlay takes an overlay out of the declaration. Its files stay until the next apply.
func (w *Workspace) RemoveOverlay(name string) error {
	write, err := w.Rewrite(w.Declaration, func(data []byte) ([]byte, error) { return declaration.RemoveOverlay(w.Declaration, data, name) })
	if err != nil {
		return err
	}
	return reconcile.Edit(w.Root, &plan.Plan{Writes: []plan.Write{write}})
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
