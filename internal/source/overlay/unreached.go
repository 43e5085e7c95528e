package overlay

import (
	"fmt"
	"path"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/schema"
)

// obstacle is why a skill's link cannot reach its target once installed.
type obstacle int

const (
	reachable obstacle = iota
	excluded
	barred
	tooMany
	frontPage
	holdsSkills
	taken
)

// unreached collects the references that will lead nowhere, so that each cause is one warning.
type unreached struct {
	missing   groups[missingKey]
	dead      groups[deadKey]
	pageLinks group
	unset     group
	scripts   group
}

type missingKey struct {
	referent
	hosts string // those that lack it, if others have it
}

type deadKey struct {
	location string
	obstacle
}

// group is the references that have one cause.
type group struct {
	first          diag.Position
	holders, texts []string // the resources or files that have them, and the references; both may repeat
}

func (g *group) add(d *document, reference string) { g.addAt(d, 0, reference) }

func (g *group) addAt(d *document, line int, reference string) {
	if g.holders == nil {
		g.first = inFile(d.location)
		if d.installed != "" { // the lines of a page's body are not those of its file
			g.first.Line = line
		}
	}
	g.holders, g.texts = append(g.holders, string(d.owner.ID())), append(g.texts, reference)
}

// groups keeps the order in which its keys came.
type groups[K comparable] struct {
	keys  []K
	byKey map[K]*group
}

func (g *groups[K]) of(key K) *group {
	if g.byKey == nil {
		g.byKey = map[K]*group{}
	}
	if g.byKey[key] == nil {
		g.keys, g.byKey[key] = append(g.keys, key), &group{}
	}
	return g.byKey[key]
}

// need notes a resource that a document refers to, unless some overlay installs one with its id for the same hosts.
func (k *keeper) need(d *document, line int, to referent) {
	installed, lacking := k.known.installed[to.id], d.owner.Hosts
	for _, it := range installed {
		lacking = sets.Without(lacking, it.Hosts)
	}
	if len(lacking) == 0 {
		return
	}
	key := missingKey{referent: to}
	if installed != nil {
		key.hosts = some(lacking)
	}
	k.missing.of(key).addAt(d, line, "")
}

func (k *keeper) noteDead(d *document, t target, why obstacle) {
	k.dead.of(deadKey{d.location, why}).addAt(d, t.Line, t.Path)
}

// pageLinksOf returns the links of an agent, a command or a rule that resolve in its source. A host gives those no
// folder to start from. It is safe for concurrent use.
func (k *keeper) pageLinksOf(it *item) []string {
	if it.from.file == nil || kind.Of(it.Kind).Shape != kind.Page {
		return nil
	}
	var links []string
	own := k.pathOf(it.from.file)
	for link := range markdown.Links(it.Body) {
		t := target{Link: link, path: path.Join(path.Dir(own), link.Path)}
		if t.entry, _ = k.around.look(t.path); t.entry != nil && link.After == "" && !t.isExample() && t.path != own {
			links = append(links, link.Path)
		}
	}
	return links
}

// noteScript finds the scoped names in what is no Markdown, which is never changed.
func (k *keeper) noteScript(location string, data []byte) {
	if digest.IsBinary(data) {
		return
	}
	for m := range k.names.mentions(data) {
		if _, found := k.names.resolve(data, m); !found || k.names.isGuess(m) {
			continue
		}
		g := &k.scripts
		if g.holders == nil {
			g.first = diag.Position{File: location, Line: text.PositionAt(data, m.start).Line}
		}
		if name := pathFrom(k.around.dir, k.inSource(location)); len(g.holders) == 0 || g.holders[len(g.holders)-1] != name {
			g.holders = append(g.holders, name)
		}
		g.texts = append(g.texts, m.plugin+":"+m.name)
	}
}

func (k *keeper) warnOfUnreached() {
	for _, key := range k.missing.keys {
		g := k.missing.byKey[key]
		found := problem(g.first, k.fixForMissing(key), "%s is needed by %s, but is not installed", key.id, listed(g.holders))
		if key.hosts != "" {
			found.Message += " for " + key.hosts
		}
		k.warnings = append(k.warnings, found)
	}
	for _, key := range k.dead.keys {
		g := k.dead.byKey[key]
		cause, fix := k.explain(key.obstacle)
		k.warn(g.first, fix, "these links lead nowhere once installed, since %s: %s", cause, listed(g.texts))
	}
	if g := k.pageLinks; g.holders != nil {
		k.warnOnChange(g.first, k.fixInSource("write "+Variable+"/ before a path from the overlay's root"),
			"only a skill's relative links are kept, so those of %s may lead nowhere once installed: %s",
			listed(g.holders), listed(g.texts))
	}
	if g := k.unset; g.holders != nil {
		k.warn(g.first, "exclude what depends on it, or install the plugin with its host's own command",
			"only a plugin system supplies %s, so it is not filled in for %s", listed(g.texts), listed(g.holders))
	}
	for e, data := range k.hookScripts() {
		k.noteScript(e.location, data)
	}
	if g := k.scripts; g.holders != nil {
		k.warnOnChange(g.first, k.fixInSource(`write "name" in place of "plugin:name"`),
			"scripts are not rewritten, so a model cannot call %s by the name given in %s", listed(g.texts), listed(g.holders))
	}
}

// listed is [some] without repeats.
func listed(names []string) string { return some(sets.Unique(names)) }

func (k *keeper) fixInSource(fix string) string {
	if k.Remote {
		return "if that matters, use a copy of the source, and " + fix
	}
	return fix
}

func (k *keeper) fixForMissing(key missingKey) string {
	l := key.overlay
	switch {
	case key.item == nil:
		return fmt.Sprintf("declare another overlay with this source and dir: %q", key.dir)
	case key.hosts != "":
		return fmt.Sprintf("give both the same hosts, with the except and hosts of the overlay %q", l.Name)
	case key.item.isExcluded:
		return fmt.Sprintf("take it out of the exclude or except of the overlay %q", l.Name)
	case key.item.broken != nil:
		return "its source has a fault, which has to be fixed first"
	case l.declared.Include == nil:
		return l.fixBySetting(fmt.Sprintf(`include: ["*", %q]`, key.id))
	}
	return "put it in include, as `dotpack add " + shell.Join(l.Name, "--only", string(key.id)) + "` does"
}

func (k *keeper) explain(why obstacle) (cause, fix string) {
	wholeCopy := k.fixBySetting(`files: "dir"`) + ", and they lead into its installed copy"
	switch {
	case k.declared.Files == schema.FilesDir && k.around.dir != ".":
		wholeCopy = "widen the overlay's dir, so that its installed copy has what they lead to"
	case k.declared.Files == schema.FilesDir:
		wholeCopy = "narrow the overlay's exclude, so that its installed copy has what they lead to"
	}
	switch why {
	case excluded:
		return "exclude leaves out what they lead to", fmt.Sprintf("narrow the exclude of the overlay %q", k.Name)
	case barred:
		return "they lead to what is never copied, such as a file that git ignores or a link out of the source",
			k.fixInSource("link to a committed file of the source")
	case tooMany:
		return fmt.Sprintf("a skill takes in at most %d shared files and %d MiB",
			limit.SharedFiles, limit.SharedBytes>>20), wholeCopy
	case frontPage:
		return "a skill that links to its source's README takes in only that page", wholeCopy
	case holdsSkills:
		return "a folder that holds skills cannot go inside one", wholeCopy
	case taken, reachable:
	}
	return "the skill has a file of its own in that place under " + SharedFolder, wholeCopy
}
