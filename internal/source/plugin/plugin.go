// Package plugin reads the manifests of plugins and marketplaces, and says where their resources lie. It also words the
// manifests of a packed overlay. It parses no resource, and does no I/O of its own.
package plugin

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Files is an overlay's content, by slash path from its root.
type Files interface {
	// Locate returns the absolute location of a file or folder, or "" if there is none.
	Locate(name string) string
	Read(name string) ([]byte, error)
	// List returns the names in a folder, sorted.
	List(dir string) []string
}

// Plugin is one plugin. Its paths start at the overlay's root.
type Plugin struct {
	Name        string // may be empty for the plugin at the root
	Description string
	Dir         string
	Parts       []*Part
	Options     []Option
	// Replaced marks the kinds whose usual folder is not read.
	Replaced map[schema.Kind]bool
	// Unsupported are its keys, files and folders for which dotpack has no kind.
	Unsupported []string
	PackedAs    Format // zero unless `dotpack pack` wrote it

	IsCanonical    bool // a manifest or a marketplace in [Folder] describes it
	IsListed       bool // by a marketplace
	IsFurther      bool // only another marketplace, or a search, leads to it
	IsOffByDefault bool

	// entryKinds are the kinds that its entry in the marketplace speaks of, and needsEntry is set if paths cannot
	// say the same.
	entryKinds []schema.Kind
	needsEntry bool
}

// Part is a file, a folder, a glob or a piece of a manifest that holds resources of one kind.
type Part struct {
	Kind   schema.Kind  // empty for what is known, but not to be read
	Path   string       // of the manifest, if Inline is set
	Inline decode.Node  // hooks, servers, or the text of a command
	Name   string       // of its one resource, if the manifest gives that
	Fields value.Map    // what the manifest sets in a command's frontmatter
	Hooks  []PackedHook // what a pack's record says of its handlers
	Format Format
	IsGlob bool
	// IsFurther marks what only a manifest outside [Folder] leads to.
	IsFurther bool
}

// IsInline reports whether the part is written in a manifest.
func (p *Part) IsInline() bool { return p.Inline.Value != nil }

// Problem is something that a manifest names, and that is not read.
type Problem struct {
	diag.Problem
	Plugin *Plugin     // nil if it is about no plugin that was found
	Kind   schema.Kind // empty if it may concern any kind
	// IsFault is set for a mistake in a file of [Folder]. Anything else is only a warning.
	IsFault bool
	// IsAside is set for a file that only repeats, for another host, what one in [Folder] says.
	IsAside bool
}

// Discovery is the plugins of one overlay. Beside its problems it holds all that is sound.
type Discovery struct {
	Plugins   []*Plugin
	Elsewhere []Entry // the marketplaces' plugins whose files are not in this source
	Problems  []Problem
	// Marketplace is the path of the first marketplace, or empty.
	Marketplace string

	files Files
	hosts []string
	byDir map[string]*Plugin // the first in each folder
}

// Discover returns the plugin at the root, if there is one, and those of the marketplaces there.
// hosts are the names of all hosts, after which the folders and files of manifests are called.
func Discover(files Files, hosts []string) *Discovery {
	d := &Discovery{files: files, hosts: hosts, byDir: map[string]*Plugin{}}
	hasMarketplace := d.has(marketplaceFile)
	d.marketplace(marketplaceFile)
	if d.byDir["."] == nil {
		// Beside a marketplace, a bare file of servers is for that repository's contributors.
		isBare := !hasMarketplace && len(d.usualFiles(".", canonical)) > 0
		if isOwn := isBare || d.has(manifestFile); isOwn || len(d.furtherManifests(".")) > 0 {
			d.add(".", listing{}).IsFurther = hasMarketplace && !isOwn
		}
	}
	for _, file := range d.furtherMarketplaces() {
		d.marketplace(file)
	}
	d.findRootAmongEntries()
	if own := slices.DeleteFunc(slices.Clone(d.Plugins), isFurther); len(own) == 1 && own[0].Dir == "." {
		own[0].IsOffByDefault = false // whoever declares it has switched it on
	}
	return d
}

func isFurther(p *Plugin) bool { return p.IsFurther }

// AddUnlisted adds the plugin in a folder that no marketplace lists. It returns nil if there is no new one.
func (d *Discovery) AddUnlisted(dir string) *Plugin {
	holdsManifests := strings.HasPrefix(path.Base(dir), ".") || strings.HasSuffix("/"+dir, "/"+githubFolder)
	if holdsManifests || d.byDir[dir] != nil || !d.has(path.Join(dir, manifestFile)) && len(d.furtherManifests(dir)) == 0 {
		return nil
	}
	return d.add(dir, listing{isFurther: true})
}

// listing is how a plugin was found. The zero value is for the one at the root.
type listing struct {
	file      string // of the marketplace
	entry     decode.Node
	isFurther bool
}

// add records the plugin in dir, as its manifests and its entry in a marketplace describe it.
func (d *Discovery) add(dir string, by listing) *Plugin {
	p := &Plugin{
		Dir: dir, Replaced: map[schema.Kind]bool{},
		IsListed: by.file != "", IsFurther: by.isFurther,
		IsCanonical: by.file == marketplaceFile || d.has(path.Join(dir, manifestFile)),
	}
	d.Plugins, d.byDir[dir] = append(d.Plugins, p), cmp.Or(d.byDir[dir], p)
	own := definition{Discovery: d, plugin: p, file: path.Join(dir, manifestFile), format: canonical}
	entry := definition{Discovery: d, plugin: p, file: by.file, format: d.formatOf(by.file), Node: by.entry}
	var further []definition
	isStrict := by.entry.Get("strict").Value != value.Bool(false)
	if isStrict {
		own.Node = own.read()
		further = d.furtherManifests(dir)
	}
	first := own
	if !p.IsCanonical && len(further) > 0 {
		first = further[0]
	}
	p.Name = cmp.Or(entry.Get("name").Text(), first.Get("name").Text(), strings.Trim(path.Base(dir), "."))
	p.Description = cmp.Or(first.Get("description").Text(), entry.Get("description").Text())
	p.IsOffByDefault = isOffByDefault(entry.Node, own.Node)

	for _, part := range d.usualFiles(dir, canonical) {
		part.Format = first.format
		p.Parts = append(p.Parts, part)
	}
	own.components()
	entry.entryComponents()
	p.needsEntry = p.needsEntry || !isStrict && d.has(own.file) && listsComponents(own.peek())
	// Entries that share the marketplace's root divide its skills among them.
	p.Replaced[schema.KindSkill] = dir == "." && entry.Get("skills").Value != nil
	for _, manifest := range further {
		manifest.plugin = p
		manifest.furtherComponents()
	}
	if first.format.Style == Canonical {
		d.noteUnsupportedFiles(p)
	}
	d.readRecord(p, first.format)
	return p
}

// isOffByDefault reports whether a plugin is meant to stay off until it is chosen. Its entry has the last word.
func isOffByDefault(entry, manifest decode.Node) bool {
	if isOn, isSet := entry.Get("defaultEnabled").Value.(value.Bool); isSet {
		return !bool(isOn)
	}
	isWithheld := entry.Get("policy").Get("installation").Text() == "NOT_AVAILABLE"
	return isWithheld || manifest.Get("defaultEnabled").Value == value.Bool(false)
}

func (d *Discovery) noteUnsupportedFiles(p *Plugin) {
	for _, name := range []string{".lsp.json", "output-styles/", "workflows/", "themes/", "monitors/", "settings.json"} {
		if d.has(path.Join(p.Dir, name)) {
			p.Unsupported = append(p.Unsupported, name)
		}
	}
	if d.has(path.Join(p.Dir, "bin")) {
		p.Unsupported = append(p.Unsupported, "bin/ on the PATH")
	}
}

func (d *Discovery) has(name string) bool { return d.files.Locate(name) != "" }

func (d *Discovery) problem(file string, line int, fix, format string, args ...any) diag.Problem {
	at := diag.Position{File: d.files.Locate(file), Line: line}
	return diag.Problem{Position: at, Message: fmt.Sprintf(format, args...), Mend: fix}
}
