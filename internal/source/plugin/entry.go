package plugin

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Entry is one plugin of a marketplace, as the fields of an overlay that installs just it.
type Entry struct {
	Name, Description string
	// Source and Ref are empty if it lives in this source, or in one of its submodules. Source is as the marketplace
	// gives it, so it may be a local path. Ref is the entry's sha if it has one, else its ref.
	Source, Ref string
	Dir         string // from the overlay's root, or from the root of Source; empty for that root
	// Paths is what only the marketplace's entry says about where its resources lie.
	Paths map[schema.Kind][]string
	// Include is set where Dir and Paths do not single it out, as when entries share one folder.
	Include        []string
	Unsupported    string // why it cannot be chosen
	IsOffByDefault bool
}

// EntryOf returns a plugin of this source as an entry. If its folder and paths would install anything else than the
// plugin, it returns neither, and false: the caller must then set Include.
func (d *Discovery) EntryOf(p *Plugin) (Entry, bool) {
	e := Entry{Name: p.Name, Description: p.Description, IsOffByDefault: p.IsOffByDefault}
	if p.Dir == "." {
		isOther := func(other *Plugin) bool { return other != p && (other.IsListed || !other.IsFurther) }
		return e, !slices.ContainsFunc(d.Plugins, isOther)
	}
	if p.needsEntry {
		return e, false
	}
	e.Dir = p.Dir
	for _, k := range p.entryKinds {
		if usual := kind.Of(k).Folder; !p.Replaced[k] && d.has(path.Join(p.Dir, usual)) {
			e.addPath(k, usual)
		}
		for _, part := range p.Parts {
			name, isInside := strings.CutPrefix(part.Path+"/", p.Dir+"/")
			switch {
			case part.Kind != k:
			case !isInside || part.Name != "":
				return Entry{Name: e.Name, Description: e.Description, IsOffByDefault: e.IsOffByDefault}, false
			default:
				e.addPath(k, path.Clean(name))
			}
		}
	}
	for k, paths := range e.Paths {
		if slices.Equal(paths, []string{kind.Of(k).Folder}) {
			delete(e.Paths, k)
		}
	}
	return e, true
}

// addPath adds a path, unless it lies in a folder that the entry has.
func (e *Entry) addPath(k schema.Kind, name string) {
	holds := func(dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }
	if e.Paths == nil {
		e.Paths = map[schema.Kind][]string{}
	}
	if !slices.ContainsFunc(e.Paths[k], holds) {
		e.Paths[k] = append(e.Paths[k], name)
	}
}

func describedBy(entry decode.Node) Entry {
	return Entry{
		Name: entry.Get("name").Text(), Description: entry.Get("description").Text(),
		IsOffByDefault: isOffByDefault(entry, decode.Node{}),
	}
}

// remoteEntry reads an entry whose source is another repository, or a package.
func remoteEntry(entry decode.Node) Entry {
	e, source := describedBy(entry), entry.Get("source")
	e.Source = cmp.Or(source.Text(), source.Get("url").Text(), source.Get("repo").Text())
	if owner, _, _ := strings.Cut(e.Source, "/"); strings.Count(e.Source, "/") == 1 && owner != "" &&
		!strings.ContainsAny(owner, `.:~\`) {
		e.Source = "github:" + e.Source
	}
	e.Ref = cmp.Or(source.Get("sha").Text(), source.Get("ref").Text())
	if dir := path.Clean(source.Get("path").Text()); dir != "." {
		e.Dir = dir
	}
	switch form := source.Get("source").Text(); {
	case !slices.Contains([]string{"", "github", "url", "git", "git-subdir"}, form):
		e.Source, e.Unsupported = "", fmt.Sprintf("its source is of the type %q, and dotpack fetches only from git", form)
	case e.Source == "":
		e.Unsupported = "its source names no repository"
	case e.Dir != "" && !fs.ValidPath(e.Dir):
		e.Unsupported = fmt.Sprintf("its path %q leads out of its repository", e.Dir)
	default:
		e.readPaths(entry)
	}
	return e
}

// readPaths takes from a remote plugin's entry where its resources lie.
func (e *Entry) readPaths(entry decode.Node) {
	isStrict := entry.Get("strict").Value != value.Bool(false)
	for _, info := range kind.All() {
		if info.PluginKey == "" {
			continue
		}
		for _, item := range entry.Get(info.PluginKey).Items() {
			switch name := path.Clean(withoutVariable(item.Text())); {
			case item.Text() == "":
				e.Unsupported = fmt.Sprintf("its %s are written in the marketplace, and not in its repository", info.PluginKey)
			case !fs.ValidPath(name):
				e.Unsupported = fmt.Sprintf("its path %q leads out of the plugin", item.Text())
			case name == info.PluginFile:
			case info.Shape == kind.Tree && isStrict && strings.HasPrefix(name+"/", info.Folder+"/"):
				e.addPath(info.Kind, info.Folder) // listed skills add to the usual folder
			default:
				e.addPath(info.Kind, name)
			}
		}
		if slices.Equal(e.Paths[info.Kind], []string{info.Folder}) {
			delete(e.Paths, info.Kind)
		}
	}
}
