package overlay

import (
	"bytes"
	"cmp"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// This file finds scoped names, such as kit:build, by which a plugin system calls what a plugin holds.

// callable is a skill, a command or an agent, with the names that it has in its plugin.
type callable struct {
	*item
	names [3]string // with colons between folders; some may be empty or the same
}

// isCallable reports whether a plugin may hold a kind, and a model or a user calls that by name.
func isCallable(info kind.Info) bool { return info.PluginKey != "" && !info.Runs }

// callables must precede selection, which renames.
func callables(items []*item) []callable {
	var all []callable
	for _, it := range items {
		if !isCallable(kind.Of(it.Kind)) {
			continue
		}
		file := it.from.name
		if !it.from.isFolder() {
			file = strings.TrimSuffix(file, path.Ext(file))
		}
		all = append(all, callable{it, [...]string{scoped(it.Name), scoped(file), pick.Text(it.Fields.Get("name"))}})
	}
	return all
}

// scoped spells a nested name as the canonical host calls it.
func scoped(name string) string { return strings.ReplaceAll(name, "/", ":") }

// directory is what all the overlays hold, since one may refer to another.
type directory struct {
	// plugins are by source, then by name, with the strongest overlay's members last. A name reaches no other source,
	// which may be unavailable in one checkout and not in the next.
	plugins   map[string]map[string][]member
	installed map[schema.ID][]*item
	paths     map[*item]pathSet // of the skills that were asked about

	// What their skills have taken in so far.
	sharedFiles int
	sharedBytes int64
}

// member is a callable of some overlay.
type member struct {
	*callable
	overlay *loader
}

func newDirectory(loaders []*loader) *directory {
	d := &directory{
		plugins: map[string]map[string][]member{}, installed: map[schema.ID][]*item{}, paths: map[*item]pathSet{},
	}
	for _, l := range loaders {
		if d.plugins[l.Root] == nil {
			d.plugins[l.Root] = map[string][]member{}
		}
		plugins := d.plugins[l.Root]
		for i, c := range l.callables {
			for _, from := range c.from.plugins() {
				plugins[from.Name] = append(plugins[from.Name], member{&l.callables[i], l})
			}
		}
		for _, it := range l.items {
			d.installed[it.ID()] = append(d.installed[it.ID()], it)
		}
	}
	return d
}

// has reports whether an item is selected.
func (d *directory) has(it *item) bool { return slices.Contains(d.installed[it.ID()], it) }

// scopedNames knows the scoped names that one overlay may use.
type scopedNames struct {
	source  surroundings
	known   *directory
	plugins map[string]*scope
	listed  func() map[string]bool // the plugins of the marketplace that holds the overlay
}

// scope is what the name of a plugin stands for.
type scope struct {
	members []member // those of the overlay itself come first
	dir     string   // in the source, if the plugin has more than the overlay holds
	basis   basis
	byName  map[string][]member // made when it is first needed
}

// basis is why a word is taken for the name of a plugin.
type basis int

const (
	byFolder   basis = iota // counts only if the source confirms it
	byOverlay               // a guess, for resources that no manifest names
	byManifest              // of a plugin or a marketplace
)

func (p *placer) newScopedNames(source surroundings) *scopedNames {
	n := &scopedNames{source: source, known: p.known, plugins: map[string]*scope{}}
	n.listed = sync.OnceValue(source.listedPlugins)
	of := func(plugin string) *scope {
		if n.plugins[plugin] == nil {
			n.plugins[plugin] = &scope{}
		}
		return n.plugins[plugin]
	}
	enclosing, enclosingDir := source.enclosingPlugin()
	for i, c := range p.callables {
		for _, plugin := range p.pluginNames(c.from, enclosing, source.dir) {
			of(plugin).members = append(of(plugin).members, member{&p.callables[i], p.loader})
		}
		if enclosing == "" && (c.from.plugin == nil || c.from.plugin.Name == "") {
			of(p.Name).basis = byOverlay
		}
	}
	for plugin, members := range p.known.plugins[p.Root] {
		s := of(plugin)
		s.basis = byManifest
		for _, m := range slices.Backward(members) {
			if m.overlay != p.loader {
				s.members = append(s.members, m)
			}
		}
	}
	if source.outer != nil {
		own := cmp.Or(enclosingDir, source.dir)
		beside, _ := source.outer.look(path.Dir(own))
		for i := 0; beside != nil && own != "." && i < len(beside.children); i++ {
			if e := beside.children[i]; e.dir && e.path != source.dir {
				of(e.name()).dir = e.path
			}
		}
	}
	of(enclosing).basis = byManifest
	if enclosingDir != source.dir {
		of(enclosing).dir = enclosingDir
	}
	for i := 0; p.in.Only != nil && i < len(p.in.Only.PluginNames); i++ {
		of(p.in.Only.PluginNames[i])
	}
	delete(n.plugins, "")
	return n
}

// pluginNames returns the names that may stand before a candidate's own. dir is the overlay's, in its source.
func (l *loader) pluginNames(c *candidate, enclosing, dir string) []string {
	var names []string
	for _, from := range c.plugins() {
		names = append(names, from.Name)
	}
	switch {
	case c.plugin != nil && c.plugin.Dir != ".":
	case c.plugin != nil && c.plugin.Name != "":
		names = append(names, enclosing, l.Name)
	default:
		names = []string{enclosing, l.Name}
		if above, _, found := strings.Cut(path.Join(dir, c.path()), "/"+kind.Of(c.kind).Folder+"/"); found {
			names = append(names, path.Base(above))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// scopeOf returns what a name stands for. Only a name that some text uses is looked up in the source's manifests.
func (n *scopedNames) scopeOf(plugin string) *scope {
	s := n.plugins[plugin]
	if s.byName != nil {
		return s
	}
	s.byName = map[string][]member{}
	for _, member := range s.members {
		for _, name := range member.names {
			s.byName[name] = append(s.byName[name], member)
		}
	}
	if s.basis != byManifest && (n.listed()[plugin] || s.dir != "" && n.source.hasPluginManifest(s.dir)) {
		s.basis = byManifest
	}
	return s
}

// mention is text of the form plugin:name, where plugin is known.
type mention struct {
	start, end   int
	plugin, name string
}

// mentions is safe for concurrent use, and allocates nothing for a text that has none.
func (n *scopedNames) mentions(text []byte) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		for at := 0; at < len(text); at++ {
			next := bytes.IndexByte(text[at:], ':')
			if at += next; next < 0 || at+1 == len(text) {
				return
			}
			if !isNameByte(text[at+1]) {
				continue
			}
			start, found := n.pluginBefore(text[:at])
			if !found {
				continue
			}
			end := at + 1
			for end < len(text) && (isNameByte(text[end]) || text[end] == ':' || text[end] == '.') {
				end++
			}
			name := bytes.TrimRight(text[at+1:end], ":._")
			if !yield(mention{start, at + 1 + len(name), string(text[start:at]), string(name)}) {
				return
			}
			at = end - 1
		}
	}
}

// pluginBefore returns where the name of a known plugin starts, if text ends in one that is a word of its own.
func (n *scopedNames) pluginBefore(text []byte) (start int, found bool) {
	start = len(text)
	for start > 0 && (isNameByte(text[start-1]) || text[start-1] == '.') {
		start--
	}
	if start > 0 && text[start-1] == '@' && bytes.HasPrefix(text[start:], []byte("agent-")) {
		start += len("agent-") // as a user names an agent
	}
	for start < len(text) && (text[start] == '_' || text[start] == '.') { // emphasis, or an ellipsis
		start++
	}
	if n.plugins[string(text[start:])] == nil {
		return 0, false
	}
	before := text[:start]
	ends := func(suffix string) bool { return bytes.HasSuffix(before, []byte(suffix)) }
	// Such as the image acme/kit:build, but not the command /kit:build.
	isInPath := start > 1 && ends("/") && (isNameByte(text[start-2]) || text[start-2] == '/')
	isInName := start > 1 && ends(":") && isNameByte(text[start-2])
	return start, !isInPath && !isInName && !isProgramsName(lineBefore(text, start))
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '_'
}

func isNameRune(r rune) bool { return r < 0x80 && isNameByte(byte(r)) }

// referent is the resource that a reference means.
type referent struct {
	id      schema.ID // as it is installed, or would be
	item    *item     // nil if no overlay has it
	overlay *loader
	dir     string // if no overlay has it, the folder of the source that does
}

// resolve returns what a mention means.
func (n *scopedNames) resolve(text []byte, m mention) (referent, bool) {
	s := n.scopeOf(m.plugin)
	if s.basis == byFolder {
		return referent{}, false
	}
	if namesakes := s.byName[m.name]; namesakes != nil {
		best := n.choose(namesakes, text[:m.start])
		return referent{id: best.overlay.idOf(best.item), item: best.item, overlay: best.overlay}, true
	}
	if s.dir != "" && m.name != "" && s.basis == byManifest {
		for _, info := range slices.DeleteFunc(kind.All(), func(info kind.Info) bool { return !isCallable(info) }) {
			id := schema.NewID(info.Kind, strings.ReplaceAll(m.name, ":", "/"))
			if e, _ := n.source.look(path.Join(s.dir, resource.SourcePath(id))); e != nil {
				return referent{id: id, dir: s.dir}, true
			}
		}
	}
	return referent{}, false
}

func (n *scopedNames) isGuess(m mention) bool { return n.scopeOf(m.plugin).basis != byManifest }

// choose takes a skill, else a command, unless the words before ask for an agent. Among equals it takes one that is
// installed, else one that would be by default.
func (n *scopedNames) choose(namesakes []member, before []byte) member {
	const near = 20
	before = bytes.ToLower(before[max(len(before)-near, 0):])
	asksForAgent := bytes.Contains(before, []byte("agent")) && !bytes.HasSuffix(before, []byte("/"))
	byKind := func(m member) int {
		switch {
		case m.Kind != schema.KindAgent:
			return slices.Index(schema.Kinds(), m.Kind)
		case asksForAgent:
			return -1
		}
		return len(schema.Kinds())
	}
	byUse := func(m member) int {
		switch {
		case n.known.has(m.item):
			return 0
		case !m.from.isOptional:
			return 1
		}
		return 2
	}
	return slices.MinFunc(namesakes, func(a, b member) int { return cmp.Or(byKind(a)-byKind(b), byUse(a)-byUse(b)) })
}

// rename puts the installed name in place of each scoped name, and passes each that it finds to note.
func (n *scopedNames) rename(text string, note func(at int, rewrite Rewrite, to referent)) string {
	var out strings.Builder
	data, done := []byte(text), 0
	code := sync.OnceValue(func() []codeRange { return codeIn(text) })
	for m := range n.mentions(data) {
		to, found := n.resolve(data, m)
		isGuess := n.isGuess(m)
		if !found || isGuess && !meansResource(data, m, code()) {
			continue
		}
		written, name := text[m.start:m.end], scoped(to.id.Name())
		isWord := isGuess || strings.HasSuffix(written, ":"+name)
		note(m.start, Rewrite{Source: written, Installed: name, IsName: true, IsWord: isWord}, to)
		out.WriteString(text[done:m.start] + name)
		done = m.end
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
