package migrate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// conversion collects the overlays that one tool's sources become.
type conversion struct {
	Result
	tool      string
	cleans    bool // the tool's output is to be removed
	w         *workspace.Workspace
	reader    resource.Reader
	guard     *disk.Guard
	readGuard *disk.ReadGuard

	// config and declared are what the declaration has before the conversion.
	config   *schema.Config
	declared map[schema.ID]*schema.Resource

	overlays []schema.Overlay
	base     string // the declaration's base, if one was written
	ids      map[schema.ID]bool
	stems    map[string]bool // of the JSON sources, in lower case
	// featureOff lists the hosts for which the tool has switched off the feature that is being converted.
	featureOff []string
	ignored    map[string]bool // the files of skills that git ignores
	errs       []error

	mainName string            // of the overlay that gets the sources, if that name is free
	commits  map[string]string // the first pins, by overlay
	// earlier holds the tool's resources that are declared already, and sources the locations of its files.
	earlier map[schema.ID]bool
	sources map[string]bool
	pages   map[schema.ID]toolPage
	// ownsCopies is set if the tool's output is recorded as it stands, so that none of it is in dotpack's way.
	ownsCopies bool
}

func newConversion(ctx context.Context, w *workspace.Workspace, tool string, cleans bool) (*conversion, error) {
	c := &conversion{
		w: w, tool: tool, cleans: cleans, config: &schema.Config{}, mainName: "main",
		guard: disk.NewGuard(w.FS, w.Root), readGuard: disk.NewReadGuard(w.FS),
		declared: map[schema.ID]*schema.Resource{}, ids: map[schema.ID]bool{}, stems: map[string]bool{},
		commits: map[string]string{}, earlier: map[schema.ID]bool{}, sources: map[string]bool{},
		pages: map[schema.ID]toolPage{},
	}
	for _, host := range w.Registry.Hosts() {
		c.reader.HostNames = append(c.reader.HostNames, host.Name)
	}
	if !w.Declared {
		return c, nil
	}
	resolved, err := resolve.Resolve(ctx, w, resolve.Request{})
	if err != nil {
		return nil, err
	}
	c.config = resolved.Layers[0].Config
	for _, r := range resolved.Layers[0].Resources {
		c.declared[r.ID()] = r
	}
	return c, nil
}

// leave reports something that is not converted, or that the user still has to do.
func (c *conversion) leave(location, fix, format string, args ...any) {
	c.Left = append(c.Left, problem(location, fix, fmt.Sprintf(format, args...)))
}

func problem(location, fix, message string) diag.Problem {
	return diag.Problem{Position: diag.Position{File: location}, Message: message, Mend: fix}
}

// leaveBroken reports a source that cannot be read. The others are still converted.
func (c *conversion) leaveBroken(location string, err error) {
	c.Left = append(c.Left, diag.All(diag.InFile(location, err))...)
}

func (c *conversion) overlayPath(name string) string {
	return path.Join(c.w.Root.Store, "overlays", name)
}

// declaredPath spells a path as the declaration does.
func (c *conversion) declaredPath(name string) string {
	relative, _ := filepath.Rel(filepath.Dir(c.w.Declaration), c.w.Root.Abs(name)) // both are absolute
	return "./" + filepath.ToSlash(relative)
}

func (c *conversion) isTaken(name string) bool {
	return c.exists(c.w.Root.Abs(c.overlayPath(name))) || c.isDeclared(name)
}

func (c *conversion) isDeclared(name string) bool {
	return slices.ContainsFunc(c.config.Overlays, func(o schema.Overlay) bool { return o.Name == name })
}

func (c *conversion) overlayName() string {
	name := c.mainName
	for n := 1; c.isTaken(name); n++ {
		name = numbered(c.tool, n)
	}
	return name
}

// overlayFor returns the main overlay, or with a host the one for that host's own variants of resources.
func (c *conversion) overlayFor(host string) *schema.Overlay {
	name := c.overlayName()
	o := schema.Overlay{Name: name, Except: map[string][]string{}, Setup: true, Enabled: true}
	if host != "" {
		o.Name, o.Hosts = name+"-"+host, []string{host}
	}
	at := slices.IndexFunc(c.overlays, func(other schema.Overlay) bool { return other.Name == o.Name })
	if at < 0 {
		o.Source = c.declaredPath(c.overlayPath(o.Name))
		at, c.overlays = len(c.overlays), append(c.overlays, o)
	}
	return &c.overlays[at]
}

func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	return fmt.Sprintf("%s-%d", name, n)
}

// source is one converted resource.
type source struct {
	id    schema.ID
	from  string        // the location of the tool's file
	hosts []string      // nil for all
	files []schema.File // with paths below the overlay
	// variant marks a resource that one host gets in place of another of the same id.
	variant bool
}

func (c *conversion) add(s source) {
	if s.hosts != nil && !slices.ContainsFunc(s.hosts, c.isHost) {
		c.leave(s.from, "declare a host that it is meant for, and copy it into an overlay",
			"%s is for none of the converted hosts", s.id)
		return
	}
	switch {
	case c.declared[s.id] != nil:
		c.earlier[s.id] = true
		if !c.cleans || !s.variant && !c.isDeclaredAs(s) {
			c.leaveDeclared(s.from, s.id)
		}
		return
	case c.ids[s.id] && !s.variant:
		c.leave(s.from, "give it another name, and copy it into an overlay", "another source is called %s too", s.id)
		return
	}
	var o *schema.Overlay
	if c.ids[s.id] {
		o = c.overlayFor(s.hosts[0])
	} else {
		o = c.overlayFor("")
		c.noteConverted(s.id)
		if others := c.othersThan(s.hosts); len(others) > 0 {
			o.Except[declaration.Pattern(s.id)] = others
		}
	}
	if s.id.Kind() == schema.KindHook && c.w.Declared && c.config.Bridge == "" {
		o.Bridge = schema.BridgeAuto
	}
	if len(c.featureOff) > 0 {
		o.Except[string(s.id.Kind())+"/**"] = c.featureOff
	}
	for _, file := range s.files {
		c.create(path.Join(c.overlayPath(o.Name), file.Path), file)
	}
}

// isDeclaredAs reports whether the declared resource of a source's id has that source's text.
func (c *conversion) isDeclaredAs(s source) bool {
	return plain(c.textOf(c.declared[s.id].Source.File)) == plain(string(s.files[0].Data))
}

func (c *conversion) leaveDeclared(location string, id schema.ID) {
	c.leave(location, "compare the two, and keep the declared one up to date", "%s is declared already", id)
}

func (c *conversion) noteConverted(id schema.ID) {
	c.ids[id] = true
	c.Resources = append(c.Resources, id)
}

// isConverted reports whether a resource has come from the tool, in this run or before.
func (c *conversion) isConverted(id schema.ID) bool { return c.ids[id] || c.earlier[id] }

// declare adds the write of the declaration, unless nothing was converted.
func (c *conversion) declare() error {
	if err := errors.Join(c.errs...); err != nil || len(c.overlays) == 0 && c.base == "" {
		return err
	}
	writes, _, err := c.w.EditDeclaration(false, func(e *declaration.Editor) error {
		if e.IsNew() {
			e.Start(c.Hosts)
		} else if err := e.AddHosts(c.undeclaredHosts()); err != nil {
			return err
		}
		for _, o := range c.overlays {
			if err := e.AddOverlay(o); err != nil {
				return err
			}
		}
		if c.base != "" {
			return e.AddBase(c.base)
		}
		return nil
	})
	c.Writes = append(c.Writes, writes...)
	return err
}
