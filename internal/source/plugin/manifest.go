package plugin

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// unsupportedKeys are the keys of a manifest for which dotpack has no kind.
var unsupportedKeys = map[Style][]string{
	Canonical: {"lspServers", "outputStyles", "channels", "dependencies", "themes", "monitors"},
	Portable:  {"lspServers", "apps", "variables", "extensions"},
	Extension: {"excludeTools", "settings", "themes"},
}

// commandFields are the keys of a manifest's command, each with its key in frontmatter.
var commandFields = [][2]string{
	{"description", "description"}, {"argumentHint", "argument-hint"},
	{"model", "model"}, {"allowedTools", "allowed-tools"},
}

// definition is a manifest, a marketplace, or one entry of a marketplace.
type definition struct {
	*Discovery
	decode.Node
	plugin *Plugin // nil for a marketplace
	file   string
	format Format
}

func (m definition) decode() (decode.Node, error) {
	if !m.has(m.file) {
		return decode.Node{}, nil
	}
	data, err := m.files.Read(m.file)
	if err != nil {
		return decode.Node{}, err
	}
	root, err := decode.JSONC(data)
	if err == nil && !root.IsMap() {
		err = m.problem(m.file, root.Line, `write it as {"name": "…"}`,
			"holds %s, where a map belongs", value.Describe(root.Value))
	}
	return root, err
}

// peek returns the file's content, or an absent node if it is missing or broken.
func (m definition) peek() decode.Node {
	if root, err := m.decode(); err == nil {
		return root
	}
	return decode.Node{}
}

// read is [definition.peek] that reports a broken file.
func (m definition) read() decode.Node {
	root, err := m.decode()
	if err == nil {
		return root
	}
	for _, found := range diag.All(diag.InFile(m.files.Locate(m.file), err)) {
		m.report("", true, found)
	}
	return decode.Node{}
}

func (m definition) report(k schema.Kind, isMistake bool, found diag.Problem) {
	isCanonical := m.format.Style == Canonical
	hasCanonical := m.plugin != nil && m.plugin.IsCanonical || m.plugin == nil && m.has(marketplaceFile)
	m.Problems = append(m.Problems, Problem{
		Problem: found, Plugin: m.plugin, Kind: k,
		IsFault: isMistake && isCanonical && (m.plugin == nil || !m.plugin.IsFurther),
		IsAside: hasCanonical && !isCanonical,
	})
}

func (m definition) fail(k schema.Kind, n decode.Node, fix, format string, args ...any) {
	m.report(k, true, m.problem(m.file, n.Line, fix, format, args...))
}

// keyOf returns the key under which a format lists a kind, or "".
func (f Format) keyOf(info kind.Info) string {
	if f.Style == Portable && info.Shape == kind.Page {
		return info.Folder
	}
	return info.PluginKey
}

// components reads the keys that a manifest and a marketplace's entry share.
func (m definition) components() {
	for _, info := range kind.All() {
		key := m.format.keyOf(info)
		if key == "" || m.Get(key).Value == nil {
			continue
		}
		if info.Shape == kind.Page && m.format.Style == Canonical { // anything else adds to the usual folder
			m.plugin.Replaced[info.Kind] = true
		}
		for _, item := range m.Get(key).Items() {
			m.component(info, item)
		}
	}
	m.options()
	for _, key := range unsupportedKeys[m.format.Style] {
		if len(m.Get(key).Items()) > 0 && (m.format.Style == Canonical || !m.plugin.IsCanonical) {
			m.plugin.Unsupported = append(m.plugin.Unsupported, key)
		}
	}
}

func (m definition) component(info kind.Info, item decode.Node) {
	extension := strings.ToLower(path.Ext(item.Text()))
	switch {
	case item.IsMap() && info.Runs:
		m.addPart(Part{Kind: info.Kind, Path: m.file, Inline: item})
	case item.IsMap() && info.Kind == schema.KindCommand:
		for name, command := range item.Fields() {
			m.command(name, command)
		}
	case info.Shape == kind.Entries && (extension == ".mcpb" || extension == ".dxt"):
		m.report(info.Kind, false, m.problem(m.file, item.Line, "unpack it, and declare its server in dotpack.cue",
			"the server in the bundle %q is left out, since dotpack unpacks no bundle", item.Text()))
	default:
		if part, ok := m.listedPart(info.Kind, item); ok {
			m.addPart(part)
		}
	}
}

// command reads one field of a map of commands, which has either a file or the text itself.
func (m definition) command(name string, n decode.Node) {
	part, ok := Part{Kind: schema.KindCommand, Path: m.file, Inline: n.Get("content")}, true
	if source := n.Get("source"); (source.Value == nil) == (part.Inline.Text() == "") {
		m.fail(part.Kind, n, `give it either "source", a path, or "content", its text`,
			"the command %q must have exactly one of source and content", name)
		return
	} else if source.Value != nil {
		part, ok = m.listedPart(part.Kind, source)
	}
	if part.Name = resource.SafeName(name); part.Name == "" {
		m.fail(part.Kind, n, "give it a name of letters, digits and hyphens", "%q cannot be the name of a command", name)
		return
	}
	for _, keys := range commandFields {
		if v := n.Get(keys[0]).Value; v != nil {
			part.Fields = part.Fields.With(keys[1], v)
		}
	}
	if ok {
		m.addPart(part)
	}
}

func (m definition) addPart(part Part) {
	p := m.plugin
	isSame := func(other *Part) bool {
		return other.Kind == part.Kind && other.Path == part.Path && other.Name == part.Name
	}
	if part.IsInline() || !slices.ContainsFunc(p.Parts, isSame) {
		part.Format, part.IsFurther = m.format, m.format.Style != Canonical
		p.Parts = append(p.Parts, &part)
	}
}

// entryComponents is [definition.components] for a marketplace's entry. It notes what the plugin's folder does not say.
func (m definition) entryComponents() {
	p, before := m.plugin, len(m.plugin.Parts)
	m.components()
	for _, part := range p.Parts[before:] {
		p.needsEntry = p.needsEntry || kind.Of(part.Kind).Runs || part.Name != ""
		if !slices.Contains(p.entryKinds, part.Kind) {
			p.entryKinds = append(p.entryKinds, part.Kind)
		}
	}
}

// furtherComponents reads a manifest outside [Folder]. A plugin's manifests for several hosts each have their own
// form of the same hooks, so only the first counts.
func (m definition) furtherComponents() {
	p, before := m.plugin, len(m.plugin.Parts)
	if m.Value == nil {
		m.read()
	}
	isHooks := func(part *Part) bool { return kind.Of(part.Kind).Shape == kind.Elements }
	hadHooks := slices.ContainsFunc(p.Parts, isHooks)
	m.components()
	for _, part := range m.usualFiles(p.Dir, m.format) {
		if m.Get(kind.Of(part.Kind).PluginKey).Value == nil {
			m.addPart(*part)
		}
	}
	if m.format.Style == Extension {
		m.extensionFiles()
	}
	if hadHooks {
		p.Parts = append(p.Parts[:before], slices.DeleteFunc(p.Parts[before:], isHooks)...)
	}
}

// extensionFiles adds an extension's context, and its commands in its host's own form.
func (m definition) extensionFiles() {
	p, listed := m.plugin, m.Get("contextFileName").Items()
	name := resource.SafeName(cmp.Or(m.Get("name").Text(), p.Name))
	word := strings.TrimSuffix(path.Base(m.file), extensionSuffix)
	if usual := path.Join(p.Dir, strings.ToUpper(word)+".md"); listed == nil && m.has(usual) {
		m.addPart(Part{Kind: schema.KindMemory, Path: usual, Name: cmp.Or(name, word)})
	}
	for _, item := range listed {
		if part, ok := m.listedPart(schema.KindMemory, item); ok {
			part.Name = cmp.Or(name, word)
			if len(listed) > 1 {
				stem, _ := resource.NameOf(part.Kind, part.Path)
				part.Name += "-" + resource.SafeName(stem)
			}
			m.addPart(part)
		}
	}
	if p.IsCanonical {
		return
	}
	if pattern := path.Join(p.Dir, kind.Of(schema.KindCommand).Folder); m.has(pattern) {
		m.addPart(Part{Kind: schema.KindCommand, Path: pattern})
	}
	if m.has(path.Join(p.Dir, "policies")) {
		p.Unsupported = append(p.Unsupported, "policies/")
	}
}

// listedPart returns the part at a path that a manifest names.
func (m definition) listedPart(k schema.Kind, n decode.Node) (Part, bool) {
	name, ok := m.inside(k, m.plugin.Dir, n)
	if !ok || m.has(name) {
		return Part{Kind: k, Path: name}, ok
	}
	if m.format.Style == Portable && strings.Contains(name, "*") && doublestar.ValidatePattern(name) {
		return Part{Kind: k, Path: name, IsGlob: true}, true
	}
	// Tools that write manifests for each host name the usual folder whether or not it is there.
	if m.format.Style == Canonical || name != path.Join(m.plugin.Dir, kind.Of(k).Folder) {
		m.failMissing(k, n)
	}
	return Part{}, false
}

func (m definition) failMissing(k schema.Kind, n decode.Node) {
	m.fail(k, n, "correct the path, or remove it", "the path %q does not exist", withoutVariable(n.Text()))
}

// inside returns a path that is written relative to dir, unless it leaves the overlay.
func (m definition) inside(k schema.Kind, dir string, n decode.Node) (string, bool) {
	written := withoutVariable(n.Text())
	name := path.Join(dir, written)
	switch {
	case written == "":
		m.fail(k, n, `write a path such as "./commands"`, "found %s, where a path belongs", value.Describe(n.Value))
	case path.IsAbs(written) || !fs.ValidPath(name):
		m.fail(k, n, "use a path inside the overlay", "the path %q leads out of the overlay", written)
	default:
		return name, true
	}
	return "", false
}

// withoutVariable puts "." for the variable with which a path may start, such as ${CLAUDE_PLUGIN_ROOT}.
func withoutVariable(written string) string {
	variable, rest, ok := strings.Cut(written, "}")
	if ok && strings.HasPrefix(variable, "${") && strings.HasSuffix(variable, "PLUGIN_ROOT") {
		return "." + rest
	}
	return written
}
