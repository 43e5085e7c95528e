package plugin

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/decode"
)

// marketplace adds the plugins that a file lists. Of several marketplaces, the first to list a name or a folder counts.
func (d *Discovery) marketplace(file string) {
	m := definition{Discovery: d, file: file, format: d.formatOf(file)}
	if file == marketplaceName { // other programs have such a file too
		m.Node = m.peek()
	} else {
		m.Node = m.read()
	}
	earlier := map[string]bool{}
	for _, p := range d.Plugins {
		earlier[p.Name] = p.IsListed
	}
	for _, e := range d.Elsewhere {
		earlier[e.Name] = true
	}
	for _, entry := range m.Get("plugins").Items() {
		name := entry.Get("name").Text()
		isOtherForm := file != marketplaceFile && (name == "" || entry.Get("source").Value == nil)
		if isOtherForm || earlier[name] {
			continue
		}
		if d.Marketplace == "" {
			d.Marketplace = file
		}
		m.entry(entry)
	}
}

func (m definition) entry(entry decode.Node) {
	name, source := entry.Get("name").Text(), entry.Get("source")
	folder, isLocal := m.localFolder(source)
	switch {
	case !isLocal:
		m.Elsewhere = append(m.Elsewhere, remoteEntry(entry))
		return
	case folder.Text() == "":
		m.fail("", entry, `add "source": "./its/folder"`, "the plugin %q has no source", name)
		return
	}
	base := m.Get("metadata").Get("pluginRoot").Text()
	written := path.Clean(folder.Text())
	if m.has(written) && (strings.HasPrefix(folder.Text(), ".") || !m.has(path.Join(base, written))) {
		base = "."
	}
	dir, ok := m.inside("", base, folder)
	by := listing{file: m.file, entry: entry, isFurther: m.format.Style != Canonical || source.IsMap()}
	switch known := m.byDir[dir]; {
	case !ok:
	case m.isInSubmodule(dir):
		e := describedBy(entry)
		e.Dir = dir
		m.Elsewhere = append(m.Elsewhere, e)
	case !m.has(dir):
		m.failMissing("", folder)
	case by.isFurther && known != nil && (!known.IsListed || !listsComponents(entry)):
		if !known.IsListed && name != "" && !known.IsCanonical {
			known.Name = name
		}
		known.IsListed = true
	default:
		m.add(dir, by)
	}
}

// localFolder returns the path that an entry's source names, unless that is another repository or a package.
func (m definition) localFolder(source decode.Node) (decode.Node, bool) {
	if !source.IsMap() {
		return source, !isAddress(source.Text())
	}
	form, url := source.Get("source").Text(), source.Get("url")
	switch {
	case form == "local", form == "" && url.Value == nil && source.Get("repo").Value == nil:
		return source.Get("path"), true
	case url.Text() != "" && path.Clean(url.Text()) == ".":
		if folder := source.Get("path"); folder.Text() != "" {
			return folder, true
		}
		return url, true
	}
	return source, false
}

func isAddress(source string) bool {
	return strings.Contains(source, "://") || strings.HasPrefix(source, "git@") || strings.HasPrefix(source, "github:")
}

// isInSubmodule reports whether dir lacks its files because it lies in a submodule.
func (d *Discovery) isInSubmodule(dir string) bool {
	const file = ".gitmodules"
	if len(d.files.List(dir)) > 0 || !d.has(file) {
		return false
	}
	data, _ := d.files.Read(file) // without it, the folder is reported as missing
	for line := range strings.Lines(string(data)) {
		key, folder, _ := strings.Cut(line, "=")
		folder = strings.Trim(folder, "\" \t\r\n")
		if strings.TrimSpace(key) == "path" && strings.HasPrefix(dir+"/", folder+"/") {
			return true
		}
	}
	return false
}

// findRootAmongEntries is for a repository that is one plugin, and whose marketplace names it by its own address.
func (d *Discovery) findRootAmongEntries() {
	root := d.byDir["."]
	if root == nil || root.IsListed || root.Name == "" {
		return
	}
	if i := slices.IndexFunc(d.Elsewhere, func(e Entry) bool { return e.Name == root.Name && e.Dir == "" }); i >= 0 {
		root.IsListed, d.Elsewhere = true, slices.Delete(d.Elsewhere, i, i+1)
	}
}
