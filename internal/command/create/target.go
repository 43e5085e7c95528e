package create

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// target is the overlay that gets a new resource.
type target struct {
	dir      string
	declared *schema.Overlay // nil if the declaration does not have it
	source   string          // the resource's path in it
}

// findTarget returns the overlay that is named, else the one around the working directory, else the only one in sight.
// Where there is neither an overlay nor a declaration, the working directory is the overlay.
func findTarget(w *workspace.Workspace, named string) (target, error) {
	declared, err := localOverlays(w)
	if err != nil {
		return target{}, err
	}
	at := func(dir string) target {
		if i := slices.IndexFunc(declared, func(t target) bool { return t.dir == dir }); i >= 0 {
			return declared[i]
		}
		return target{dir: dir}
	}
	if i := slices.IndexFunc(declared, func(t target) bool { return t.declared.Name == named }); i >= 0 {
		return declared[i], nil
	}
	if named != "" {
		dir, info, err := disk.Resolve(w.FS, w.Argument(named))
		if err == nil && (info == nil || !info.IsDir()) {
			err = diag.Problem{
				Message: fmt.Sprintf("%q is neither a folder nor a declared overlay that lies in one", named),
				Mend:    "check the name, or start it with `dotpack new overlay NAME`",
			}
		}
		return at(dir), err
	}
	for dir := w.Dir; ; dir = filepath.Dir(dir) {
		if hasManifest(w, dir) || at(dir).declared != nil && dir != w.Root.Dir {
			return at(dir), nil
		}
		if dir == filepath.Dir(dir) || dir == w.Root.Dir && (w.Repo != nil || w.Declared) {
			break
		}
	}
	// A project may come from a stranger, so a folder outside it is written to only if it is named.
	inSight := slices.DeleteFunc(slices.Clone(declared), func(t target) bool { return !disk.Within(w.Root.Dir, t.dir) })
	entries, _ := w.FS.ReadDir(w.Dir) // what cannot be listed has no overlay to offer
	for _, entry := range entries {
		if t := at(filepath.Join(w.Dir, entry.Name())); entry.IsDir() && t.declared == nil && hasManifest(w, t.dir) {
			inSight = append(inSight, t)
		}
	}
	return onlyOne(w, inSight)
}

func onlyOne(w *workspace.Workspace, targets []target) (target, error) {
	switch {
	case len(targets) == 1:
		return targets[0], nil
	case len(targets) == 0 && !w.Declared:
		return target{dir: w.Dir}, nil
	case len(targets) == 0:
		return target{}, diag.Problem{
			Message: "there is no overlay here to put it in",
			Mend:    "start one with `dotpack new overlay NAME`, or name a folder with --overlay",
		}
	}
	names := make([]string, len(targets))
	for i, t := range targets {
		names[i] = filepath.Base(t.dir)
		if t.declared != nil {
			names[i] = t.declared.Name
		}
	}
	return target{}, diag.Problem{
		Message: "there are several overlays here: " + strings.Join(names, ", "), Mend: "choose one with --overlay",
	}
}

// localOverlays returns the declared overlays whose source is a folder.
func localOverlays(w *workspace.Workspace) ([]target, error) {
	if !w.Declared {
		return nil, nil
	}
	declarations, err := w.Load()
	if err != nil {
		return nil, err
	}
	var targets []target
	personal := cmp.Or(declarations.Personal, &schema.Config{})
	for _, o := range slices.Concat(declarations.Config.Overlays, personal.Overlays) {
		if fetch.IsGit(o.Source) {
			continue
		}
		dir, _, err := disk.Resolve(w.FS, filepath.Join(w.Expand(o.Source), o.Dir))
		if err != nil {
			return nil, err
		}
		targets = append(targets, target{dir: dir, declared: &o})
	}
	return targets, nil
}

func hasManifest(w *workspace.Workspace, dir string) bool {
	return slices.ContainsFunc([]string{"overlay.toml", "overlay.cue", plugin.Folder + "/plugin.json"},
		func(name string) bool { return w.Exists(filepath.Join(dir, name)) })
}

// sourcePath returns where the overlay reads a resource from.
func (t target) sourcePath(w *workspace.Workspace, id schema.ID) (string, error) {
	info := kind.Of(id.Kind())
	usual := resource.SourcePath(id)
	if t.declared == nil || !t.declared.InPlace && t.declared.Paths[info.Kind] == nil {
		// A new folder at the top would hide the one under .agents.
		if !w.Exists(filepath.Join(t.dir, info.Folder)) && w.Exists(filepath.Join(t.dir, ".agents", info.Folder)) {
			return ".agents/" + usual, nil
		}
		return usual, nil
	}
	for _, folder := range t.declared.Paths[info.Kind] {
		if folder = path.Clean(folder); t.takesTemplate(w, info, folder) {
			return folder + strings.TrimPrefix(usual, info.Folder), nil
		}
	}
	fix := "add a folder to its paths, or choose another overlay with --overlay"
	if info.Runs {
		fix = "declare it with `dotpack " + strings.TrimSuffix(info.Field, "s") + " add`, or use --overlay"
	}
	return "", diag.Problem{
		Message: fmt.Sprintf("the paths of the overlay %q have no folder for a new %s", t.declared.Name, info.Kind),
		Mend:    fix,
	}
}

// takesTemplate reports whether one of an overlay's paths is a folder whose files are in the canonical form.
func (t target) takesTemplate(w *workspace.Workspace, info kind.Info, folder string) bool {
	if _, isFile := resource.NameOf(info.Kind, folder); isFile || expansion.IsGlob(folder) {
		return false
	}
	if info.Shape == kind.Tree {
		return !w.Exists(filepath.Join(t.dir, folder, resource.SkillFile))
	}
	isThere := func(p adapters.Place) bool { return w.Root.Abs(p.Path) == filepath.Join(t.dir, folder) }
	return !t.declared.InPlace || slices.ContainsFunc(w.Registry.Hosts(), func(host *adapters.Host) bool {
		return host.Canonical && slices.ContainsFunc(host.Writes(info.Kind, w.Scope, w.Root), isThere)
	})
}
