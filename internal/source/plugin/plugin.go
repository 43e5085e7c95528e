// Package plugin reads the manifests of plugins and marketplaces, and says where their resources lie.
// It does not parse those resources, and does no I/O of its own.
package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// The files that make a folder a plugin or a marketplace.
const (
	Folder          = ".claude-plugin"
	manifestFile    = Folder + "/plugin.json"
	marketplaceFile = Folder + "/marketplace.json"
)

// unsupportedKeys are the keys of a manifest for which dotpack has no kind.
var unsupportedKeys = []string{
	"lspServers", "outputStyles", "userConfig", "channels", "dependencies", "themes", "monitors",
}

// Files is an overlay's content, by slash path from its root.
type Files interface {
	// Locate returns the absolute location of a file or folder, or "" if there is none.
	Locate(name string) string
	Read(name string) ([]byte, error)
}

// Plugin is one plugin. Its paths start at the overlay's root.
type Plugin struct {
	Name        string // may be empty for the plugin at the root
	Description string
	Dir         string
	IsListed    bool // by a marketplace
	// Paths are the files and folders that hold a kind. For hooks and servers they include the usual file.
	Paths map[schema.Kind][]string
	// Replaced marks the kinds whose usual folder is not read.
	Replaced map[schema.Kind]bool
	Inline   []Inline
}

// Inline is hooks or servers that are written in a manifest.
type Inline struct {
	Kind schema.Kind
	File string // the manifest's location
	Node decode.Node
}

// Discover returns the plugin at the root, if there is one, and a marketplace's local plugins.
// Beside an error it returns all that is sound.
func Discover(files Files) ([]*Plugin, []Entry, []diag.Problem, error) {
	d := discovery{files: files}
	if marketplace := d.read(marketplaceFile); marketplace.IsMap() {
		d.marketplace(marketplace)
	}
	listed := slices.ContainsFunc(d.plugins, func(p *Plugin) bool { return p.Dir == "." })
	// Beside a marketplace, a bare file of servers is for that repository's contributors.
	bare := !d.has(marketplaceFile) && len(d.usualFiles(".")) > 0
	if !listed && (bare || d.has(manifestFile)) {
		d.add(".", decode.Node{})
	}
	return d.plugins, d.entries, d.summary(), errors.Join(d.errs...)
}

type discovery struct {
	files       Files
	plugins     []*Plugin
	entries     []Entry
	remote      []string // the names of entries that live elsewhere
	unsupported []string // keys, files and folders with no kind
	errs        []error
}

func (d *discovery) has(name string) bool { return d.files.Locate(name) != "" }

// read returns a manifest, or an absent node.
func (d *discovery) read(name string) decode.Node {
	if !d.has(name) {
		return decode.Node{}
	}
	var root decode.Node
	data, err := d.files.Read(name)
	if err == nil {
		root, err = decode.JSONC(data)
	}
	if err != nil {
		d.errs = append(d.errs, diag.InFile(d.files.Locate(name), err))
	} else if !root.IsMap() {
		d.fail(name, root, `write it as {"name": "…"}`, "holds %s, where a map belongs", value.Describe(root.Value))
	}
	return root
}

func (d *discovery) marketplace(root decode.Node) {
	for _, entry := range root.Get("plugins").Items() {
		name, source := entry.Get("name").Text(), entry.Get("source")
		if source.IsMap() {
			d.remote, d.entries = append(d.remote, name), append(d.entries, remoteEntry(entry))
			continue
		}
		if source.Text() == "" {
			d.fail(marketplaceFile, entry, `add "source": "./its/folder"`, "the plugin %q has no source", name)
			continue
		}
		base := root.Get("metadata").Get("pluginRoot").Text()
		if strings.HasPrefix(source.Text(), ".") && d.has(path.Clean(source.Text())) {
			base = "."
		}
		if dir, ok := d.path(marketplaceFile, base, source); ok {
			d.add(dir, entry)
		}
	}
}

// add records the plugin in dir, as its manifest and its entry in the marketplace describe it.
func (d *discovery) add(dir string, entry decode.Node) {
	var manifest decode.Node
	if entry.Get("strict").Value != value.Bool(false) {
		manifest = d.read(path.Join(dir, manifestFile))
	}
	p := &Plugin{
		Name:        cmp.Or(entry.Get("name").Text(), manifest.Get("name").Text(), strings.Trim(path.Base(dir), ".")),
		Description: cmp.Or(manifest.Get("description").Text(), entry.Get("description").Text()),
		Dir:         dir,
		IsListed:    entry.IsMap(),
		Paths:       d.usualFiles(dir),
		Replaced:    map[schema.Kind]bool{},
	}
	d.components(p, path.Join(dir, manifestFile), manifest)
	d.components(p, marketplaceFile, entry)
	// Entries that share the marketplace's root divide its skills among them.
	p.Replaced[schema.KindSkill] = dir == "." && entry.Get("skills").Value != nil
	for _, name := range []string{".lsp.json", "output-styles/", "workflows/", "themes/", "monitors/", "settings.json"} {
		if d.has(path.Join(dir, name)) {
			d.unsupported = append(d.unsupported, name)
		}
	}
	if d.has(path.Join(dir, "bin")) {
		d.unsupported = append(d.unsupported, "bin/ on the PATH")
	}
	d.plugins = append(d.plugins, p)
}

// usualFiles returns the files that the plugin in dir has without listing them, such as its .mcp.json.
func (d *discovery) usualFiles(dir string) map[schema.Kind][]string {
	files := map[schema.Kind][]string{}
	for _, info := range kind.All() {
		if name := path.Join(dir, info.PluginFile); info.PluginFile != "" && d.has(name) {
			files[info.Kind] = []string{name}
		}
	}
	return files
}

// components reads the keys that a manifest and a marketplace's entry share.
func (d *discovery) components(p *Plugin, file string, definition decode.Node) {
	for _, info := range kind.All() {
		listed := definition.Get(info.PluginKey)
		if info.PluginKey == "" || listed.Value == nil {
			continue
		}
		if info.Shape == kind.Page { // listed pages replace the usual folder; anything else adds to it
			p.Replaced[info.Kind] = true
		}
		for _, item := range listed.Items() {
			if item.IsMap() && (info.Shape == kind.Entries || info.Shape == kind.Elements) {
				p.Inline = append(p.Inline, Inline{Kind: info.Kind, File: d.files.Locate(file), Node: item})
			} else if name, ok := d.path(file, p.Dir, item); ok && !slices.Contains(p.Paths[info.Kind], name) {
				p.Paths[info.Kind] = append(p.Paths[info.Kind], name)
			}
		}
	}
	for _, key := range unsupportedKeys {
		if len(definition.Get(key).Items()) > 0 {
			d.unsupported = append(d.unsupported, key)
		}
	}
}

// path returns the existing path that a manifest names, relative to dir.
func (d *discovery) path(file, dir string, n decode.Node) (string, bool) {
	written := strings.Replace(n.Text(), "${"+RootVariable+"}", ".", 1)
	name := path.Join(dir, written)
	switch {
	case written == "":
		d.fail(file, n, `write a path such as "./commands"`, "found %s, where a path belongs", value.Describe(n.Value))
	case path.IsAbs(written) || !fs.ValidPath(name):
		d.fail(file, n, "use a path inside the overlay", "the path %q leads out of the overlay", written)
	case !d.has(name):
		d.fail(file, n, "correct the path, or remove it", "the path %q does not exist", written)
	default:
		return name, true
	}
	return "", false
}

func (d *discovery) fail(file string, n decode.Node, fix, format string, args ...any) {
	at := diag.Position{File: d.files.Locate(file), Line: n.Line}
	d.errs = append(d.errs, diag.Problem{Position: at, Message: fmt.Sprintf(format, args...), Mend: fix})
}

// summary reports once what is left out, however many plugins have it.
func (d *discovery) summary() []diag.Problem {
	var warnings []diag.Problem
	if len(d.remote) > 0 {
		warnings = append(warnings, diag.Problem{
			Position: diag.Position{File: d.files.Locate(marketplaceFile)},
			Message:  "the marketplace's plugins that live in other repositories are left out: " + text.Some(d.remote, 3),
			Mend:     "declare each one that you want as an overlay of its own",
		})
	}
	if len(d.unsupported) > 0 {
		slices.Sort(d.unsupported)
		parts := strings.Join(slices.Compact(d.unsupported), ", ")
		file := cmp.Or(d.files.Locate(marketplaceFile), d.files.Locate(manifestFile), d.files.Locate("."))
		warnings = append(warnings, diag.Problem{
			Position: diag.Position{File: file},
			Message:  "these parts of a plugin have no kind in dotpack, and are left out: " + parts,
			Mend:     "if you need them, install the plugin with its host's own command",
		})
	}
	return warnings
}
