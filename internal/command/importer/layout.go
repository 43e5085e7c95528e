package importer

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// folderOf returns where an overlay that imports fill lies.
func (j *job) folderOf(overlay string) string { return j.w.Root.Store + "/overlays/" + overlay }

// sourceFor returns that folder as the declaration names it. The user's declaration lies in the store,
// so the way there names no link's target.
func (j *job) sourceFor(overlay string) string {
	if j.w.Root.User {
		return "./overlays/" + overlay
	}
	return "./" + j.folderOf(overlay)
}

func (j *job) declared(overlay string) *schema.Overlay {
	overlays := j.before.config.Overlays
	if at := slices.IndexFunc(overlays, func(o schema.Overlay) bool { return o.Name == overlay }); at >= 0 {
		return &overlays[at]
	}
	return nil
}

// canFill reports whether an overlay's name is free, or is declared as its own folder in the store,
// read in the usual way.
func (j *job) canFill(overlay string) bool {
	o, folder := j.declared(overlay), j.w.Root.Abs(j.folderOf(overlay))
	if o == nil {
		entries, _ := j.w.FS.ReadDir(folder)
		return len(entries) == 0
	}
	source := j.w.Expand(o.Source)
	isInStore := source == folder || source == j.w.Expand(j.sourceFor(overlay))
	return o.Enabled && isInStore && o.Dir == "" && o.Prefix == "" && o.Include == nil && len(o.Paths) == 0
}

// baseOverlay returns the first name that is fit for the overlay of imported resources.
func (j *job) baseOverlay() string {
	name := "main"
	for n := 1; !j.canFill(name); n++ {
		name = strings.TrimSuffix("imported-"+strconv.Itoa(n), "-1")
	}
	return name
}

// isOwnOverlay reports whether an import may give copies to an overlay's resources.
// Without a name, those are the declaration's entries.
func (j *job) isOwnOverlay(overlay string) bool {
	if overlay == "" {
		return j.options.InPlace
	}
	return overlay == j.inPlace || strings.HasPrefix(overlay+"-", j.base+"-") && j.canFill(overlay)
}

// overlayFor returns the overlay for a new version: the base for the first of an id, else one named after its host.
// In an import in place it is an entry of the declaration, which has one version of an id.
func (d *draft) overlayFor(id schema.ID, host string) (string, bool) {
	if d.options.InPlace {
		isEntry := func(r schema.Resource) bool { return r.ID() == id } // also one that no host gets
		return "", d.byID[id] == nil && !slices.ContainsFunc(d.before.config.Inline, isEntry)
	}
	overlay := d.base
	if d.byID[id] != nil {
		overlay += "-" + host
	}
	return overlay, !d.isPresent(d.sourceOf(overlay, id)) && (overlay == d.base || d.canFill(overlay))
}

func (j *job) sourceOf(overlay string, id schema.ID) string {
	return j.folderOf(overlay) + "/" + resource.SourcePath(id)
}

// sources returns the files of a new version.
func (d *draft) sources(v *version) ([]plan.Write, error) {
	source := d.sourceOf(v.overlay, v.ID())
	files := v.Files
	if kind.Of(v.Kind).Shape != kind.Tree {
		// The canonical host's page is a source as it stands, with its comments and layout.
		host, _ := d.w.Registry.Host(v.first.owners[0])
		data, err := v.first.Data, error(nil)
		if !host.Canonical || data == nil || v.HostFields != nil {
			if data, err = resource.Encode(v.Resource); err != nil {
				return nil, err
			}
		}
		files = []schema.File{{Path: filepath.Base(source), Data: data}}
	}
	writes := make([]plan.Write, len(files))
	for i, file := range files {
		place, err := d.guard.Locate(strings.TrimSuffix(source, filepath.Base(source)) + file.Path)
		if err != nil {
			return nil, err
		}
		writes[i] = plan.Write{Path: place.Path, Content: &file}
	}
	return writes, nil
}

// declare adds the hosts to the declaration, and keeps each resource to the hosts that have it.
func (d *draft) declare(e *declaration.Editor) (err error) {
	if e.IsNew() && (d.options.InPlace || d.options.Memory) {
		e.StartBare(d.hosts)
	} else if e.IsNew() {
		e.Start(d.hosts)
	} else if err = e.AddHosts(sets.Without(d.hosts, d.before.hosts)); err != nil {
		return err
	}
	byOverlay := map[string][]*version{}
	for _, v := range d.versions {
		byOverlay[v.overlay] = append(byOverlay[v.overlay], v)
	}
	if err = d.declareInPlace(e, byOverlay[d.inPlace]); err != nil {
		return err
	}
	delete(byOverlay, d.inPlace)
	for _, name := range slices.Sorted(maps.Keys(byOverlay)) {
		var mode schema.Bridge
		if d.startsBridge(name) {
			mode = schema.BridgeAuto
		}
		switch o, versions := d.declared(name), byOverlay[name]; {
		case name == "":
			err = d.narrowEntries(e, versions)
		case o != nil:
			before, after := hostFields(*o), hostFields(d.narrowed(*o, versions))
			if mode != "" {
				after = after.With("bridge", value.String(mode))
			}
			err = e.EditEntry(value.Path{"overlays", name}, before, after)
		case versions[0].first != nil: // any other is there because an overlay requires it
			o := schema.Overlay{Name: name, Source: d.sourceFor(name), Bridge: mode, Setup: true, Enabled: true}
			if name != d.base {
				o.Hosts = []string{} // a host that is added later gets the base's version
			}
			err = e.AddOverlay(d.narrowed(o, versions))
		}
		if err != nil {
			return err
		}
	}
	if d.options.InPlace {
		if err := d.declareEntries(e); err != nil {
			return err
		}
	}
	return d.declareRules(e)
}

// narrowed returns an overlay whose hosts and exceptions give each version just its hosts.
func (d *draft) narrowed(o schema.Overlay, versions []*version) schema.Overlay {
	expand := d.w.Registry.Expand
	reached, reachedBefore := d.hosts, d.before.hosts
	if o.Hosts != nil {
		reachedBefore = sets.Among(reachedBefore, expand(o.Hosts))
		for _, v := range versions {
			o.Hosts = append(slices.Clip(o.Hosts), sets.Without(v.hosts(), expand(o.Hosts))...)
		}
		reached = sets.Among(reached, expand(o.Hosts))
	}
	except := map[string][]string{}
	maps.Copy(except, o.Except)
	for _, v := range versions {
		glob, lacking := declaration.Pattern(v.ID()), sets.Without(reached, v.hosts())
		if v.first == nil {
			lacking = sets.Without(lacking, reachedBefore)
		}
		if d.options.Memory && o.InPlace && !kind.Of(v.Kind).IsWholeFiles() { // the flag asks that new hosts get the memory
			lacking = nil
		}
		listed := expand(except[glob])
		if wanted := sets.Union(sets.Without(listed, v.hosts()), lacking); len(wanted) == 0 {
			delete(except, glob)
		} else if !slices.Equal(wanted, listed) {
			except[glob] = wanted
		}
	}
	o.Except = except
	return o
}

func hostFields(o schema.Overlay) value.Map {
	var fields, except value.Map
	if o.Hosts != nil {
		fields = fields.With("hosts", value.Strings(o.Hosts...))
	}
	for _, glob := range slices.Sorted(maps.Keys(o.Except)) {
		except = append(except, value.Field{Key: glob, Value: value.Strings(o.Except[glob]...)})
	}
	return fields.With("except", except)
}

// narrowEntries keeps the declaration's own servers and hooks to the hosts that have them.
func (d *draft) narrowEntries(e *declaration.Editor, versions []*version) error {
	for _, v := range versions {
		at := slices.IndexFunc(d.before.config.Inline, func(r schema.Resource) bool { return r.ID() == v.ID() })
		if at < 0 || v.Permissions != nil || v.Settings != nil { // settleReach decides for permissions
			continue
		}
		written := d.before.config.Inline[at].Hosts
		gained := sets.Without(v.hosts(), d.w.Registry.Expand(written))
		if len(gained) == 0 || written == nil && len(gained) == len(d.hosts) {
			continue
		}
		before, after := reach{hosts: written}, reach{hosts: slices.Concat(written, gained)}
		if err := e.EditEntry(value.Path{kind.Of(v.Kind).Field, v.Name}, before.fields(), after.fields()); err != nil {
			return err
		}
	}
	return nil
}
