package pack

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const manifestFile = "overlay.toml"

// store is where the overlay is placed on paper. No source has this path, so that it can be found in text again.
const store = ".store-of-the-pack"

// read places the overlay as `add` would, with only the plain files that its resources may need.
func (p *packer) read() error {
	p.readAbout()
	declared := schema.Overlay{Name: p.Name, Source: ".", Files: schema.FilesDir, Enabled: true}
	in, ignores := resolve.InputAlone(p.w, declared, p.host.Name), p.w.NewIgnores(p.w.FS)
	// The overlay's own marketplace may list the pack before it is written.
	packed := disk.Preview(in.FS, map[string]*schema.File{filepath.Join(p.out, plugin.PackRecord): {}})
	in.FS, in.Ignores = withoutPacks{packed, p.w.Dir}, ignores
	catalog, err := p.survey(in)
	if err != nil {
		return err
	}
	root := state.Root{Dir: p.w.Dir, Store: store}
	withoutSetup := in // since nothing runs it, it needs no file
	withoutSetup.FS = disk.Preview(in.FS, map[string]*schema.File{root.Abs("setup"): nil, root.Abs("setup.py"): nil})
	in.Config.Overlays[0].Exclude = overlay.Housekeeping(withoutSetup, root, in.Config.Overlays[0], catalog)
	content, err := overlay.ReadAlone(in)
	if err != nil {
		return err
	}
	isOfAnother := func(offer overlay.Offer) bool { return cmp.Or(offer.Plugin, p.Name) != p.Name }
	if p.format.Style == plugin.Canonical && !slices.ContainsFunc(catalog.Offers, isOfAnother) {
		content.KeepScopedNames()
	}
	if p.set, err = content.Place(overlay.Destination{Root: root}); err != nil || ignores.Err() != nil {
		return cmp.Or(ignores.Err(), err)
	}
	if len(catalog.Offers) == 0 && catalog.Guidance == nil {
		return problem(p.w.Dir, "name an overlay's folder; `dotpack new overlay NAME` starts one", "has nothing to pack")
	}
	p.Warnings = append(p.Warnings, p.set.Warnings...)
	p.loseTerms(catalog)
	return nil
}

// readAbout takes each key from the first manifest that has it. The overlay's reader reports one that is broken.
func (p *packer) readAbout() {
	for _, name := range []string{manifestFile, plugin.Format{}.Manifest(), p.format.Manifest()} {
		data, _ := p.w.ReadFile(filepath.Join(p.w.Dir, name))
		format, _ := backends.For(name)
		fields, _ := format.Decode(data)
		for _, field := range fields {
			if p.about.Get(field.Key) == nil {
				p.about = append(p.about, field)
			}
		}
	}
	given := pick.Text(p.about.Get("name"))
	if p.Name = cmp.Or(kind.PortableName(cmp.Or(given, filepath.Base(p.w.Dir))), "overlay"); p.Name != given {
		p.Warnings = append(p.Warnings, problem(filepath.Join(p.w.Dir, manifestFile),
			`write name = "`+p.Name+`" there`, "gives no name of small letters, digits and hyphens, so the pack is called %s",
			p.Name))
	}
	p.about = p.about.With("name", value.String(p.Name))
}

// survey gives the overlay the values of --with, one at a time, since one may bring about another input.
func (p *packer) survey(in overlay.Input) (*overlay.Catalog, error) {
	catalog, err := overlay.Survey(in)
	for _, flag := range p.With {
		if err != nil {
			return nil, err
		}
		key, written, ok := strings.Cut(flag, "=")
		if !ok || key == "" { // what was given is not shown, since it may be a secret
			return nil, problem("", "write one such as --with team=payments", "--with takes KEY=VALUE")
		}
		var parameter overlay.Parameter
		parameter.Path = strings.Split(key, ".")
		for _, known := range catalog.Parameters {
			if _, _, ok := known.Parse(key, written); ok {
				parameter = known
			}
		}
		path, v, _ := parameter.Parse(key, written)
		if parameter.Variable != "" || audit.HoldsSecret(path[len(path)-1], v) {
			return nil, problem("", "have the overlay take it from an environment variable",
				"the value for %s looks like a secret, so it is not packed", key)
		}
		in.Config.Overlays[0].With = pick.WithAt(in.Config.Overlays[0].With, path, v)
		catalog, err = overlay.Survey(in)
	}
	if err != nil {
		return nil, err
	}
	errs := []error{catalog.WrongInputs}
	for _, input := range catalog.Parameters {
		if input.IsMissing && input.Plugin == "" {
			errs = append(errs, problem("", "give --with "+shell.Word(input.Name()+"=VALUE"),
				"the overlay %q needs the input %s: %s", p.Name, input.Name(), input.Constraint))
		}
	}
	return catalog, errors.Join(errs...)
}

// loseTerms reports what an overlay has beside the resources that are read by default.
func (p *packer) loseTerms(catalog *overlay.Catalog) {
	o, id := p.set.Overlays[0], schema.NewID(schema.KindOverlay, p.Name)
	needed := pick.Texts(p.about.Get("requires"))
	for _, dependency := range catalog.Dependencies {
		needed = append(needed, dependency.Name)
	}
	for _, name := range needed {
		p.lose(id, adapters.LossFeature, "its dependency "+name+", which needs a pack of its own")
	}
	for _, input := range catalog.Parameters {
		p.lose(id, adapters.LossFeature, "the input "+input.Name()+", which whoever installs the pack cannot set")
	}
	if o.HasSetup {
		p.lose(id, adapters.LossFeature, "its setup script, which nothing runs")
	}
	if len(o.Prompts) > 0 {
		p.lose(id, adapters.LossFeature, "its prompt rows")
	}
	if len(catalog.Locked) > 0 || catalog.Policy != "" {
		p.lose(id, adapters.LossGuard, "its locks and its policy")
	}
	for _, offer := range catalog.Offers {
		if !slices.ContainsFunc(p.set.Resources, func(r *schema.Resource) bool { return r.ID() == offer.ID() }) {
			p.omit(offer.ID(), cmp.Or(guardCode(offer.Resource), adapters.LossFeature),
				"a resource that is for other hosts, or is installed only on request")
		}
	}
}

// withoutPacks shows the packs below a folder as empty, since they are no sources.
type withoutPacks struct {
	disk.FS
	dir string
}

func (f withoutPacks) ReadDir(location string) ([]fs.DirEntry, error) {
	entries, err := f.FS.ReadDir(location)
	if location != f.dir && disk.Lists(entries)(plugin.PackFolder) {
		return nil, nil
	}
	return entries, err
}
