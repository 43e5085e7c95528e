package plugin

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/value"
)

const portableSchemas = "https://agent-plugins.org/schemas/1.0.0/"

// Name returns what a format is called on the command line, such as gemini-extension.
func (f Format) Name() string {
	switch f.Style {
	case Canonical:
		return Folder[1:]
	case Portable:
		return "agent" + folderSuffix
	default:
		return strings.TrimSuffix(f.Manifest(), ".json")
	}
}

// Manifest returns the path of a format's manifest.
func (f Format) Manifest() string {
	switch f.Style {
	case Canonical:
		return manifestFile
	case Portable:
		return manifestName
	default:
		return f.word() + extensionSuffix
	}
}

func (f Format) word() string {
	word, _, _ := strings.Cut(f.Host, "-")
	return word
}

// Root returns the reference to the plugin's folder.
func (f Format) Root() string {
	return "${" + [...]string{Canonical: RootVariable, Portable: "PLUGIN_ROOT", Extension: "extensionPath"}[f.Style] + "}"
}

// InHome returns the folder, from the home, in which a host installs the extension of a name.
func (f Format) InHome(name string) string { return "/." + f.word() + "/extensions/" + name }

// Place returns the file or folder from which a kind is loaded, or "" if the format has none.
func (f Format) Place(info kind.Info) string {
	switch isExtension := f.Style == Extension; {
	case info.Shape == kind.Tree:
		return info.Folder
	case f.Style == Portable && info.Shape == kind.Entries:
		return info.PortableFile
	case f.Style == Portable, info.Folder == "", info.PluginKey == "" && !isExtension:
		return ""
	case info.PluginKey == "":
		return strings.ToUpper(f.word()) + ".md"
	case info.Shape == kind.Entries && isExtension:
		return f.Manifest()
	}
	return cmp.Or(info.PluginFile, info.Folder)
}

// Describes reports whether a file, by its path in a plugin, is a manifest or a marketplace of any format.
func Describes(file string) bool {
	first, _, _ := strings.Cut(file, "/")
	return MayMark(first) || first == PackFolder || file == marketplaceName || path.Dir(file) == githubFolder
}

// Heads returns the fields with which the format's own files start, by path. about has the keys of overlay.toml, or of
// another manifest, with a name that every format takes.
func (f Format) Heads(about value.Map) map[string]value.Map {
	if name := pick.Text(about.Get("author")); name != "" {
		about = about.With("author", value.Map{pick.TextField("name", name)})
	}
	manifest := texts(about, "name", "version", "description")
	if f.Style == Extension { // it must have a version
		return map[string]value.Map{f.Manifest(): manifest.With("version", value.String(
			cmp.Or(pick.Text(about.Get("version")), "0.0.0")))}
	}
	entry := manifest.Without("version").With("source", value.String("./"))
	owner := texts(about, "name")
	if author := texts(pick.Map(about.Get("author")), "name", "email", "url"); author.Get("name") != nil {
		manifest, owner = manifest.With("author", author), author.Without("url")
	}
	manifest = slices.Concat(manifest, texts(about, "homepage", "repository", "license"))
	if keywords := pick.Texts(about.Get("keywords")); len(keywords) > 0 {
		manifest = manifest.With("keywords", value.Strings(keywords...))
	}
	if f.Style == Portable {
		head := func(name string) value.Map {
			return value.Map{pick.TextField("$schema", portableSchemas+name+".schema.json")}
		}
		return map[string]value.Map{
			manifestName: append(head("plugin"), manifest...), "mcp.json": head("mcp").With("mcpServers", value.Map{}),
		}
	}
	marketplace := texts(about, "name", "description").With("owner", owner).With("plugins", value.List{entry})
	return map[string]value.Map{manifestFile: manifest, marketplaceFile: marketplace}
}

// texts returns those of the keys that hold text.
func texts(fields value.Map, keys ...string) value.Map {
	var found value.Map
	for _, key := range keys {
		if text := pick.Text(fields.Get(key)); text != "" {
			found = append(found, pick.TextField(key, text))
		}
	}
	return found
}
