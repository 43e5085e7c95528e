package plugin

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/kind"
)

// The files that make a folder a plugin or a marketplace in the canonical form.
const (
	Folder          = ".claude-plugin"
	manifestName    = "plugin.json"
	marketplaceName = "marketplace.json"
	manifestFile    = Folder + "/" + manifestName
	marketplaceFile = Folder + "/" + marketplaceName
)

const (
	githubFolder    = ".github/plugin"
	folderSuffix    = "-plugin"         // as in .codex-plugin
	extensionSuffix = "-extension.json" // as in gemini-extension.json
)

// Style is a family of manifests.
type Style int

// The styles.
const (
	Canonical Style = iota // .claude-plugin/plugin.json
	// Portable is a plugin.json anywhere else: at the root, as Agent Plugins has it, or in a folder such as
	// .codex-plugin. A relative path in its commands starts at the plugin's folder.
	Portable
	// Extension is a file such as gemini-extension.json. It has context, and its timeouts are in milliseconds.
	Extension
)

// Format is the form in which a manifest, and what it leads to, is written.
type Format struct {
	Style Style
	Host  string // the one that its file or folder is called after, if any
}

var canonical = Format{}

// formatOf returns the format of a manifest or a marketplace, by its path from the plugin's folder.
func (d *Discovery) formatOf(file string) Format {
	if word, ok := strings.CutSuffix(file, extensionSuffix); ok {
		return Format{Extension, HostCalled(word, d.hosts)}
	}
	if dir := path.Dir(file); dir != Folder {
		return Format{Portable, HostCalled(strings.TrimSuffix(dir[1:], folderSuffix), d.hosts)}
	}
	return canonical
}

// HostCalled returns the first host whose name is word or starts with it, as gemini-cli does with gemini, or "".
func HostCalled(word string, hosts []string) string {
	if i := slices.IndexFunc(hosts, func(host string) bool { return strings.HasPrefix(host+"-", word+"-") }); i >= 0 {
		return hosts[i]
	}
	return ""
}

func isManifestFolder(name string) bool {
	return strings.HasPrefix(name, ".") && strings.HasSuffix(name, folderSuffix)
}

// MayMark reports whether a file or folder of this name may make the folder that holds it a plugin.
func MayMark(name string) bool {
	return isManifestFolder(name) || name == ".plugin" || name == manifestName || strings.HasSuffix(name, extensionSuffix)
}

// furtherFolders returns the folders of dir, but for [Folder], that may hold a manifest or a marketplace.
func (d *Discovery) furtherFolders(dir string) []string {
	var folders []string
	for _, name := range d.files.List(dir) {
		if isManifestFolder(name) && name != Folder {
			folders = append(folders, name)
		}
	}
	return append(folders, githubFolder, ".plugin", ".")
}

// furtherMarketplaces returns the marketplaces outside [Folder], in the order in which they count.
func (d *Discovery) furtherMarketplaces() []string {
	var files []string
	for _, folder := range slices.Concat([]string{".agents/plugins"}, d.furtherFolders(".")) {
		if file := path.Join(folder, marketplaceName); d.has(file) {
			files = append(files, file)
		}
	}
	return files
}

// furtherManifests returns the manifests of dir outside [Folder], in the order in which they count.
// One that does not parse has no value.
func (d *Discovery) furtherManifests(dir string) []definition {
	var names []string
	for _, folder := range d.furtherFolders(dir) {
		names = append(names, path.Join(folder, manifestName))
	}
	for _, name := range d.files.List(dir) {
		if strings.HasSuffix(name, extensionSuffix) && d.formatOf(name).Host != "" {
			names = append(names, name)
		}
	}
	var found []definition
	for _, name := range names {
		m := definition{Discovery: d, file: path.Join(dir, name), format: d.formatOf(name)}
		if !d.has(m.file) {
			continue
		}
		if m.Node = m.peek(); name != manifestName || d.isForAgents(dir, m.Node) {
			found = append(found, m)
		}
	}
	return found
}

// isForAgents tells a plugin.json at the top of a folder from the many other programs' files of that name.
func (d *Discovery) isForAgents(dir string, manifest decode.Node) bool {
	if schema := manifest.Get("$schema").Text(); schema != "" {
		return strings.Contains(schema, "agent-plugins") || listsComponents(manifest)
	}
	hasFolder := func(info kind.Info) bool {
		return info.PluginKey != "" && info.Shape != kind.Elements && d.has(path.Join(dir, info.Folder))
	}
	hasFiles := len(d.usualFiles(dir, Format{Style: Portable})) > 0 || slices.ContainsFunc(kind.All(), hasFolder)
	return hasFiles || manifest.Get("name").Text() != "" && listsComponents(manifest)
}

// listsComponents reports whether a manifest says where resources lie, or holds servers.
func listsComponents(manifest decode.Node) bool {
	return slices.ContainsFunc(kind.All(), func(info kind.Info) bool {
		return info.PluginKey != "" && slices.ContainsFunc(manifest.Get(info.PluginKey).Items(), func(n decode.Node) bool {
			return strings.ContainsAny(n.Text(), "./") || n.IsMap() && info.Shape == kind.Entries
		})
	})
}

// usualFiles returns the files that the plugin in dir has without listing them, such as its .mcp.json.
func (d *Discovery) usualFiles(dir string, format Format) []*Part {
	var parts []*Part
	for _, info := range kind.All() {
		names := []string{info.PluginFile}
		if format.Style == Portable {
			names = append(names, info.PortableFile)
		}
		for _, name := range names {
			if file := path.Join(dir, name); name != "" && d.has(file) {
				parts = append(parts, &Part{Kind: info.Kind, Path: file, Format: format})
			}
		}
	}
	return parts
}
