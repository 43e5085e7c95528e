package overlay

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// Places knows the hosts' folders, where an overlay in place has its sources. It is called concurrently.
type Places interface {
	// IsOwned reports whether the file at a real location is dotpack's or a host's to write, and so is no source.
	IsOwned(location string) bool
	// FormAt returns how to read what lies at a location, links unresolved. It is nil outside the hosts' places.
	FormAt(k schema.Kind, location string) *HostForm
}

// HostForm is how a file in a host's place is read.
type HostForm struct {
	Name string // the resource's; empty if the host does not open the file
	// Read is nil if the file is in canonical form.
	Read func(data []byte) (*schema.Resource, error)
}

// InPlace is what is known of the files of an overlay in place.
type InPlace struct {
	Paths map[schema.Kind][]string           // the locations that are declared
	Found map[schema.Kind]map[schema.ID]bool // selected or not
	// Sources has the real file of each selected source, broken or not, and all that it takes up: a skill's folder.
	Sources map[string]string
	// InHostForm has the sources that are not in canonical form.
	InHostForm []schema.ID
	Broken     []schema.ID // the copies of these stay as they are
}

// openInPlace reads no manifest, and keeps dotpack's copies out of the tree.
func (l *loader) openInPlace() error {
	d := l.declared
	if l.Remote || l.Dependency != nil || l.in.Output.Dir != "" && l.Dir != l.in.Output.Dir {
		return problem(l.at("inPlace"), `write source: ".", or "~" in the user scope, with no dir; or remove inPlace`,
			"the overlay %q is in place, but its source is not the project or the home", l.Name)
	}
	if d.Prefix != "" {
		return problem(l.at("prefix"), "remove prefix", "a source in place keeps the name that its host knows")
	}
	if d.Files != "" && d.Files != schema.FilesNone {
		return problem(l.at("files"), "remove files", "an overlay in place has no plain files")
	}
	l.InPlace = &InPlace{
		Paths: map[schema.Kind][]string{}, Found: map[schema.Kind]map[schema.ID]bool{}, Sources: map[string]string{},
	}
	l.Files, l.layout.Discovery = schema.FilesNone, &plugin.Discovery{}
	l.rank()
	return nil
}

// findInPlace searches only the declared paths.
func (f *finder) findInPlace() {
	for _, info := range kind.All() {
		patterns := f.declared.Paths[info.Kind]
		f.InPlace.Found[info.Kind] = map[schema.ID]bool{}
		for _, name := range patterns {
			f.InPlace.Paths[info.Kind] = append(f.InPlace.Paths[info.Kind], filepath.Join(f.Dir, name))
		}
		switch {
		case patterns == nil, info.Shape == kind.Text:
		case info.IsWholeFiles():
			for i, pattern := range patterns {
				f.inPlacePath(info, pattern, f.at("paths", string(info.Kind), strconv.Itoa(i)))
			}
		default:
			f.fail(problem(f.at("paths", string(info.Kind)),
				"declare them under "+info.Field+", as `dotpack import --in-place` does",
				"the kind %s lies in files that dotpack edits, so it cannot be a source in place", info.Kind))
		}
	}
	// Two ways to one file are one source, which has the name and the form of the way without a link.
	direct := map[string]*candidate{}
	for _, c := range f.candidates {
		if first := direct[c.file.location]; first == nil || first.file.linked && !c.file.linked {
			direct[c.file.location] = c
		}
	}
	f.candidates = slices.DeleteFunc(f.candidates, func(c *candidate) bool { return direct[c.file.location] != c })
	f.findMemoryInPlace() // one file may be the memory of several folders
}

func (f *finder) inPlacePath(info kind.Info, written string, at diag.Position) {
	name := path.Clean(written)
	if !fs.ValidPath(name) || name == "." || expansion.IsGlob(name) && f.tree.find(name) == nil {
		f.fail(problem(at, `name a folder or a file without wildcards, such as ".agents/skills"`,
			"%q is not a path inside the overlay", written))
		return
	}
	top, refused := f.tree.find(name), len(f.tree.refused)
	if top == nil {
		if f.formAt(info.Kind, name) == nil {
			f.warn(at, "correct the path, or remove it",
				"there is no %q, and no host keeps the kind %s there", written, info.Kind)
		}
		return
	}
	isSkill := func(e *entry) bool { return info.Shape == kind.Tree && e.dir && f.tree.skillFile(e) != nil }
	isShown := func(e *entry) bool { return e == top || !strings.HasPrefix(e.name(), ".") }
	all := []*entry{top}
	if top.dir && !isSkill(top) {
		all = f.tree.walk(top, func(e *entry) bool { return isShown(e) && !isSkill(e) })
	}
	for _, e := range all {
		switch {
		case !isShown(e):
		case isSkill(e):
			f.candidates = append(f.candidates, &candidate{kind: info.Kind, file: f.tree.skillFile(e), name: e.name()})
		case e == top && info.Shape == kind.Tree && e == f.tree.skillFile(e.parent):
			f.candidates = append(f.candidates, &candidate{kind: info.Kind, file: e, name: e.parent.name()})
		case !e.dir && info.Shape == kind.Page:
			f.addPageInPlace(info.Kind, e, top)
		}
	}
	f.tree.refused = append(f.tree.refused[:refused], slices.DeleteFunc(f.tree.refused[refused:], func(e *entry) bool {
		own, _ := resource.NameOf(info.Kind, e.below(top))
		return matching(f.selection.exclude, schema.NewID(info.Kind, own), schema.NewID(info.Kind, e.name())) != nil
	})...)
}

func (f *finder) formAt(k schema.Kind, name string) *HostForm {
	if f.in.Places == nil {
		return nil
	}
	return f.in.Places.FormAt(k, filepath.Join(f.Dir, name))
}

func (f *finder) addPageInPlace(k schema.Kind, e, top *entry) {
	c := &candidate{kind: k, file: e, name: e.name()}
	if e != top {
		c.name = e.below(top)
	}
	if form := f.formAt(k, e.path); form != nil {
		c.name, c.read = form.Name+kind.Of(k).Suffix(), form.Read
	}
	if _, isSource := resource.NameOf(k, c.name); isSource {
		f.candidates = append(f.candidates, c)
	}
}

func parseHostForm(c *candidate, data []byte) (resource.Parsed, error) {
	r, err := c.read(data)
	if err != nil {
		return resource.Parsed{}, err
	}
	return resource.Parsed{Resources: []*schema.Resource{r}}, nil
}

// firstOfEach returns the first source of each id. None is renamed, since its host goes on using its name.
func (l *loader) firstOfEach(candidates []*candidate) []*item {
	var kept []*item
	first := map[schema.ID]*candidate{}
	for _, c := range candidates {
		for _, it := range c.items() {
			if id := it.ID(); first[id] == nil || first[id] == c {
				first[id], l.InPlace.Found[it.Kind][id], kept = c, true, append(kept, it)
			}
		}
	}
	return kept
}

// noteInPlace records a selected source. A broken one is only a warning: an agent may be halfway through writing it.
func (l *loader) noteInPlace(id schema.ID, it *item) {
	switch kind.Of(it.Kind).Shape {
	case kind.Tree:
		l.InPlace.Sources[it.from.location()] = it.from.file.parent.location
	case kind.Page:
		l.InPlace.Sources[it.from.location()] = it.from.location()
		if it.from.read != nil {
			l.InPlace.InHostForm = append(l.InPlace.InHostForm, id)
		}
	default: // a memory file may hold the managed block
	}
	for _, found := range diag.All(it.broken) {
		found.Resource, found.Message = string(id), found.Message+"; until that is fixed, other hosts keep what they have"
		l.warnings, l.InPlace.Broken = append(l.warnings, found), append(l.InPlace.Broken, id)
	}
}

// isPrivateName reports whether a file in a skill in place holds one person's variables, and so is never copied.
// In the home, no rule of git says so.
func isPrivateName(name string) bool { return name == ".env" || name == ".env.local" }
