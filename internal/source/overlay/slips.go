package overlay

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/decode"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// mistakenFolders has the names that people give a kind's folder, and that are not near the right one.
var mistakenFolders = map[string]string{
	"subagents": "agents", "memories": "memory", "mcp": "mcp-servers", "mcps": "mcp-servers", "servers": "mcp-servers",
}

// proofreader looks for the files and folders that a slip in their name keeps from being read.
// It goes by the listings that the search has made, and opens only what has a suspect name.
type proofreader struct {
	*loader
	apart *tree   // what is wrong in a file that is not read is no fault of the overlay
	known pathSet // the paths that are read, or passed over on purpose, and the folders above them
}

// warnOfSlips reports the slips in the sources that were chosen, and in the names of what was not found.
func (l *loader) warnOfSlips(chosen, passedOver []*item) {
	p, seen := proofreader{loader: l, apart: l.tree.apart(), known: pathSet{}}, map[*candidate]bool{}
	for i, it := range slices.Concat(chosen, passedOver) {
		isChosen := i < len(chosen)
		if isChosen || it.isExcluded || !it.from.isStray {
			p.known.add(it.from.path())
		}
		if isChosen && !seen[it.from] {
			seen[it.from] = true
			for _, slip := range it.from.Slips {
				slip.File = it.from.location()
				l.warnOfSlip(slip)
			}
		}
	}
	// A project's own folders, and a skill's, may have any name.
	isWhole := func(it *item) bool { return it.from.path() == "." }
	if l.declared.Include != nil || len(l.declared.Paths) > 0 || l.tree.own.holdsRoot || l.in.Only != nil ||
		slices.ContainsFunc(chosen, isWhole) {
		return
	}
	roots := []string{"."}
	for _, it := range chosen {
		roots = append(roots, it.from.pluginDir())
	}
	for _, found := range l.layout.Plugins {
		for _, part := range found.Parts {
			p.known[part.Path] = true
		}
	}
	for _, name := range sets.Unique(roots) {
		if root, _ := l.tree.look(name); root != nil {
			p.inRoot(root)
		}
	}
}

func (l *loader) warnOfSlip(slip diag.Problem) {
	l.layout.slips = append(l.layout.slips, slip)
	l.warnOnChange(slip.Position, slip.Mend, "%s", slip.Message)
}

// suggest reports e, unless it is read or exclude has declined it.
func (p proofreader) suggest(e *entry, meant string) {
	isDeclined := func(glob *pattern) bool { return Matches(glob.glob, fileID(e.path)) }
	if !p.known[e.path] && !p.tree.bars(e) && !slices.ContainsFunc(p.selection.exclude, isDeclined) {
		p.warnOfSlip(problem(inFile(e.location), resource.DidYouMean(meant), "is not read under this name"))
	}
}

// inRoot looks at the top of the overlay, or of one of its plugins.
func (p proofreader) inRoot(root *entry) {
	for _, e := range root.children {
		name := e.name()
		if !e.dir && root == p.tree.root && p.manifest.location == "" && name != cueFile && isLikeManifest(name) {
			p.suggest(e, manifestFile)
		}
		for _, info := range kind.All() {
			switch {
			case info.Folder == "":
			case !e.dir:
				if _, isSource := resource.NameOf(info.Kind, name); isSource && info.Runs {
					p.suggest(e, info.Folder+"/"+name)
				}
			case name == info.Folder:
				p.inFolder(info, e)
			case mistakenFolders[name] == info.Folder || resource.Mistyped(name, []string{info.Folder}) != "":
				if name[0] != '.' && p.holdsOnly(info, e) {
					p.suggest(e, info.Folder)
				}
			}
		}
	}
}

func isLikeManifest(name string) bool {
	isData := slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name))
	return isData && stemOf(name) == stemOf(manifestFile) || resource.Mistyped(name, []string{manifestFile}) != ""
}

func stemOf(name string) string {
	stem, _, _ := strings.Cut(name, ".")
	return stem
}

// inFolder looks at what a kind's own folder has besides its sources.
func (p proofreader) inFolder(info kind.Info, dir *entry) {
	for _, e := range dir.children {
		name := e.name()
		_, isSource := resource.NameOf(info.Kind, name)
		switch extension := path.Ext(name); {
		case p.known[e.path] || isSource || name[0] == '.' || strings.EqualFold(stemOf(name), "README"):
		case info.Shape == kind.Tree:
			p.inSkillsFolder(e)
		case e.dir:
		case !info.Runs && slices.Contains([]string{".markdown", ".mdx", ".mdc", ".txt", ""}, extension) && p.isPage(e),
			info.Runs && resource.Mistyped(name[len(stemOf(name)):], info.Suffixes) != "",
			info.Runs && strings.HasPrefix(name, stemOf(name)+strings.TrimSuffix(info.Suffix(), "json")+"y"),
			info.Shape == kind.Elements && p.holdsHooks(e):
			p.suggest(e, stemOf(name)+info.Suffix())
		}
	}
}

// inSkillsFolder looks at an entry of the folder of skills that is no skill.
func (p proofreader) inSkillsFolder(e *entry) {
	if !e.dir && path.Ext(e.path) == ".md" && !slices.Contains(resource.SkillFiles, e.name()) && p.isPage(e) {
		p.suggest(e, stemOf(e.name())+"/"+resource.SkillFile)
	}
	for _, file := range e.children {
		name := file.name()
		isNear := strings.EqualFold(stemOf(name), stemOf(resource.SkillFile)) ||
			resource.Mistyped(name, resource.SkillFiles[:1]) != ""
		if !file.dir && !slices.Contains(resource.SkillFiles, name) && (isNear || name == e.name()+".md" && p.isPage(file)) {
			p.suggest(file, resource.SkillFile)
		}
	}
}

// holdsOnly reports whether a folder has sources of a kind, and no sign of being for something else, such as code.
func (p proofreader) holdsOnly(info kind.Info, dir *entry) bool {
	if dir, _ = p.apart.look(dir.path); dir == nil {
		return false
	}
	children, _ := p.apart.list(dir) // a folder that cannot be listed offers nothing
	isSource := func(e *entry) bool {
		_, isNamed := resource.NameOf(info.Kind, e.path)
		return isNamed || info.Shape == kind.Tree && p.apart.skillFile(e) != nil
	}
	isOther := func(e *entry) bool { return !e.dir && !info.Runs && path.Ext(e.path) != ".md" && !isSource(e) }
	return slices.ContainsFunc(children, isSource) && !slices.ContainsFunc(children, isOther)
}

// isPage reports whether a file has frontmatter with a description, or with the globs of a rule.
func (p proofreader) isPage(e *entry) bool {
	source, _ := text.Decode(p.read(e))
	document, _ := frontmatter.Parse(source)
	return document.Fields.Get("description") != nil || document.Fields.Get("paths") != nil
}

// holdsHooks reports whether a JSON file would read as hooks. One that is named after a host is for that host,
// and one with a further ending, such as settings.example.json, is a sample.
func (p proofreader) holdsHooks(e *entry) bool {
	isHost := func(word string) bool { return plugin.HostCalled(word, p.in.HostNames) != "" }
	words := strings.FieldsFunc(e.name(), func(r rune) bool { return strings.ContainsRune("-_.", r) })
	ending := strings.TrimPrefix(e.name(), stemOf(e.name()))
	if ending != ".json" && ending != ".jsonc" || slices.ContainsFunc(words, isHost) {
		return false
	}
	root, _ := decode.JSONC(p.read(e))
	parsed, _ := resource.Reader{}.ParseEach(schema.KindHook, "", root)
	return len(parsed.Resources) > 0
}

// read returns nothing for a file that may not or cannot be read.
func (p proofreader) read(e *entry) []byte {
	if p.tree.bars(e) {
		return nil
	}
	data, _ := p.apart.bytes(e)
	return data
}
