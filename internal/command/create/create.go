// Package create writes the first files of an overlay or a resource, from templates.
package create

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/reconcile"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// templates has a folder for an overlay, and one for each kind that has sources. The file called source is the
// resource's own. Any other keeps its path in the overlay.
//
//go:embed templates
var templates embed.FS

// placeholder stands for the name, in a template and in its path.
const placeholder = "NAME"

// Result is what is new, and not yet written.
type Result struct {
	ID      schema.ID
	Overlay string   // the location of its folder
	Files   []string // locations
	// IsDeclared says that the declaration has the overlay, so that an apply installs what is new.
	IsDeclared bool

	root   state.Root
	writes []plan.Write
}

// Write creates the files, all or none.
func (r *Result) Write() error { return reconcile.Edit(r.root, &plan.Plan{Writes: r.writes}) }

// Kinds returns the kinds that have a template.
func Kinds() []kind.Info {
	var kinds []kind.Info
	for _, info := range kind.All() {
		if info.Folder != "" {
			kinds = append(kinds, info)
		}
	}
	return kinds
}

// New starts a resource in overlay, which is a declared overlay's name or a folder; if it is empty, the working
// directory decides. For a new overlay, the id's name is its folder, which may hold other files.
func New(w *workspace.Workspace, id schema.ID, overlay string) (*Result, error) {
	if id.Kind() == schema.KindOverlay && id.Name() != "" {
		return newOverlay(w, w.Argument(id.Name()), overlay)
	}
	if err := checkName(id); err != nil {
		return nil, err
	}
	to, err := findTarget(w, overlay)
	if err == nil {
		to.source, err = to.sourcePath(w, id)
	}
	if err != nil {
		return nil, err
	}
	return fill(w, id, to)
}

func newOverlay(w *workspace.Workspace, dir, parent string) (*Result, error) {
	if parent != "" {
		return nil, diag.Problem{Message: "--overlay is for a resource", Mend: "drop it, and give the folder as the name"}
	}
	id := schema.NewID(schema.KindOverlay, filepath.Base(dir))
	if w.Exists(dir) { // as a repository's, its name is not for us to choose
		id = schema.NewID(schema.KindOverlay, cmp.Or(kind.PortableName(id.Name()), "overlay"))
	}
	if err := checkName(id); err != nil {
		return nil, err
	}
	return fill(w, id, target{dir: dir})
}

// checkName allows the names that every host and plugin format takes.
func checkName(id schema.ID) error {
	words := []string{id.Name()}
	if kind.Of(id.Kind()).Nested {
		words = strings.Split(id.Name(), "/")
	}
	isUnfit := func(word string) bool { return word == "" || word != kind.PortableName(word) }
	if !slices.ContainsFunc(words, isUnfit) {
		return nil
	}
	return diag.Problem{
		Message: fmt.Sprintf("not every host takes the name %q", id.Name()),
		Mend: fmt.Sprintf("use up to %d lower-case letters, digits and single hyphens, as in %s",
			kind.LongestSkillName, cmp.Or(kind.PortableName(id.Name()), "my-"+string(id.Kind()))),
	}
}

// fill plans the files of a template, and refuses to replace any.
func fill(w *workspace.Workspace, id schema.ID, to target) (*Result, error) {
	dir, _, err := disk.Resolve(w.FS, to.dir)
	if err != nil {
		return nil, err
	}
	r := &Result{ID: id, Overlay: dir, IsDeclared: to.declared != nil, root: state.Root{Dir: dir, User: w.Root.User}}
	for !w.Exists(r.root.Dir) {
		r.root.Dir = filepath.Dir(r.root.Dir)
	}
	folder := path.Join("templates", string(id.Kind()))
	return r, fs.WalkDir(templates, folder, func(template string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.ReplaceAll(strings.TrimPrefix(template, folder+"/"), placeholder, id.Name())
		if name == "source" {
			name = to.source
		}
		data, err := expand(template, id.Name())
		if err != nil {
			return err
		}
		return r.add(w, filepath.Join(dir, name), data)
	})
}

func expand(template, name string) ([]byte, error) {
	data, err := templates.ReadFile(template)
	isNamed := bytes.HasPrefix(data, []byte("---\nname: "))
	data = bytes.ReplaceAll(data, []byte(placeholder), []byte(name))
	if err == nil && isNamed { // a name such as 404 or no needs quotes
		return frontmatter.Set(data, "name", name)
	}
	return data, err
}

func (r *Result) add(w *workspace.Workspace, location string, data []byte) error {
	name, _ := r.root.Rel(location)
	place, err := disk.NewGuard(w.FS, r.root).Locate(name)
	if err != nil {
		return err
	}
	if place.Info != nil {
		return diag.Problem{
			Position: diag.Position{File: location}, Message: "exists already", Mend: "edit it, or choose another name",
		}
	}
	content := &schema.File{Data: data, Executable: bytes.HasPrefix(data, []byte("#!"))}
	r.Files, r.writes = append(r.Files, location), append(r.writes, plan.Write{Path: place.Path, Content: content})
	return nil
}
