package overlay

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// layout is what the search of an overlay learned besides its candidates.
type layout struct {
	*plugin.Discovery // its problems include those of the search
	// unread has the problems that a survey lists.
	unread []diag.Problem
	// slips and asides are among the warnings. An aside names what is left out, as its author may have meant.
	slips, asides []diag.Problem
}

// note records something of a kind that is not read, in a plugin or outside any.
func (l *loader) note(k schema.Kind, p *plugin.Plugin, found diag.Problem) {
	l.layout.Problems = append(l.layout.Problems, plugin.Problem{Problem: found, Kind: k, Plugin: p})
}

// noteUnread names the folders and files at the top, and in a dot folder there, that look like resources.
// Those in a dot folder are for the source's contributors, unless it has nothing in the usual places.
func (s *search) noteUnread(isDefault bool) {
	read := map[string]bool{}
	for _, c := range s.candidates {
		read[c.path()] = true
	}
	if s.in.isSurvey { // no plan shows them
		s.noteInnerOverlays()
	}
	for _, dir := range s.visited {
		if dir.depth == 2 && dir.name() == plugin.Folder && s.apart.child(dir, "marketplace.json") != nil {
			fix := s.fixBySetting(fmt.Sprintf("dir: %q", dir.parent.path))
			s.layout.unread = append(s.layout.unread,
				problem(inFile(dir.location), fix, "holds a marketplace, which is read only at an overlay's root"))
		}
		for _, info := range kind.All() {
			if _, isDeclared := s.declared.Paths[info.Kind]; isDeclared || s.searched[dir.path] {
				continue
			}
			var names []string
			for _, e := range dir.children {
				if !e.dir && !read[e.path] && looksLike(info, e) && s.apart.admits(e) {
					names = append(names, e.path)
				}
			}
			if names != nil {
				s.noteFiles(info, dir, names, isDefault)
			}
		}
	}
}

// noteInnerOverlays names the folders that have a manifest, as in a repository of overlays.
func (s *search) noteInnerOverlays() {
	var dirs []string
	for _, dir := range s.visited {
		if dir.depth > 0 && s.apart.firstFile(dir, []string{manifestFile, cueFile}) != nil && !isSample(dir.path) {
			dirs = append(dirs, dir.path)
		}
	}
	if dirs != nil {
		fix := "add one with --dir " + shell.Word(path.Join(s.declared.Dir, dirs[0]))
		s.layout.unread = append(s.layout.unread, problem(inFile(s.Dir), fix,
			"these folders are overlays of their own: %s", strings.Join(dirs, ", ")))
	}
}

func (s *search) noteFiles(info kind.Info, dir *entry, names []string, isDefault bool) {
	place := dir.path
	if info.Runs {
		place = names[0]
	}
	hasOwn := slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.kind == info.Kind && !c.isOptional })
	isAside := hasOwn || isHidden(place) && !isDefault && !strings.HasPrefix(place, packageFolder+"/") ||
		dir.path == info.Folder // a manifest has put others in its place
	fix := "to install them, " + s.fixBySetting(fmt.Sprintf("paths: %q: [%q]", info.Kind, place))
	found := problem(inFile(dir.location), fix,
		"these files look like the kind %s, and lie where it is not read: %s", info.Kind, some(names))
	if isAside || s.declared.Include != nil {
		s.layout.unread = append(s.layout.unread, found)
	} else {
		s.note(info.Kind, nil, found)
	}
}

// looksLike reports whether a file near the top has the place and the name of a source of a kind.
func looksLike(info kind.Info, e *entry) bool {
	dir, name := e.parent, e.name()
	isNearTop := func(dir *entry) bool { return dir.depth == 0 || dir.depth == 1 && isHidden(dir.path) }
	if info.Runs {
		isUsual := name == info.PortableFile || name == path.Base(info.PluginFile)
		isInFolder := dir.path == path.Join(packageFolder, info.Folder) && path.Ext(name) == ".json"
		return isUsual && isNearTop(dir) || isInFolder
	}
	if _, isSource := resource.NameOf(info.Kind, name); !isSource || dir.depth == 0 || !isNearTop(dir.parent) {
		return false
	}
	isInOther := dir.name() == info.OtherFolder && strings.HasSuffix(name, info.Suffixes[0])
	return isInOther || dir.name() == info.Folder && (info.Shape == kind.Page || dir.parent.name() == ".agents")
}

// reportLayout reports what was not read or is not installed, as far as it concerns what was chosen.
func (l *loader) reportLayout(chosen, passedOver []*item) {
	used := map[*plugin.Plugin]bool{} // false for a plugin of which nothing is chosen
	for _, it := range slices.Concat(passedOver, chosen) {
		for _, p := range it.from.plugins() {
			used[p] = false
		}
	}
	for _, it := range chosen {
		for _, p := range it.from.plugins() {
			used[p] = true
		}
	}
	isWanted := func(p *plugin.Plugin) bool {
		isUsed, hasItems := used[p]
		return p == nil || isUsed || !hasItems && !p.IsFurther && !p.IsOffByDefault
	}
	l.warnOfSlips(chosen, passedOver)
	if l.declared.Include == nil {
		before := len(l.warnings)
		l.warnOfElsewhere()
		l.warnOfUnsupported(isWanted)
		l.warnOfOptional(passedOver)
		l.layout.asides = slices.Clone(l.warnings[before:])
	} else if !l.selection.mayWantMore("") {
		l.tree.refused = nil // they were met in looking for resources, and all that were named are found
	}
	for _, found := range l.layout.Problems {
		l.layout.unread = append(l.layout.unread, found.Problem)
		concerns := isWanted(found.Plugin) || found.IsFault && !l.Remote
		if l.declared.Include != nil {
			mayBeInstalled := found.Plugin == nil || !found.Plugin.IsFurther || used[found.Plugin]
			concerns = mayBeInstalled && l.selection.mayWantMore(found.Kind) || found.Kind == "" && used[found.Plugin]
		}
		switch {
		case !concerns || found.IsAside:
		case found.IsFault:
			l.reject("", found.Problem)
		default:
			l.warnings = append(l.warnings, found.Problem)
		}
	}
}

func (l *loader) warnOfElsewhere() {
	var names []string
	for _, e := range l.layout.Elsewhere {
		names = append(names, e.Name)
	}
	if names != nil {
		l.warn(l.inFirstOf(l.layout.Marketplace), "add each one that you want with `dotpack add SOURCE --plugin NAME`",
			"the marketplace's plugins that live in other repositories are left out: %s", some(names))
	}
}

// warnOfUnsupported reports once what dotpack has no kind for, however many plugins have it.
func (l *loader) warnOfUnsupported(isWanted func(*plugin.Plugin) bool) {
	var parts []string
	for _, p := range l.layout.Plugins {
		if isWanted(p) {
			parts = append(parts, p.Unsupported...)
		}
	}
	if parts == nil {
		return
	}
	found := problem(l.inFirstOf(l.layout.Marketplace, plugin.Folder+"/plugin.json"),
		"if you need them, install the plugin with its host's own command",
		"these parts of a plugin have no kind in dotpack, and are left out: %s", strings.Join(sets.Union(parts), ", "))
	l.warnings, l.layout.unread = append(l.warnings, found), append(l.layout.unread, found)
}

// inFirstOf returns the first of these files that the overlay has, or else its folder.
func (l *loader) inFirstOf(names ...string) diag.Position {
	for _, name := range names {
		if e := l.tree.find(name); name != "" && e != nil {
			return inFile(e.location)
		}
	}
	return inFile(l.Dir)
}

// warnOfOptional names what is installed only on request, unless exclude has declined it.
func (l *loader) warnOfOptional(passedOver []*item) {
	var ids, plugins []string
	var first string
	for _, it := range passedOver {
		switch id := string(l.idOf(it)); {
		case it.onlyProblems || it.isExcluded || onlyImportsSkills(it):
		case it.from.isOptional:
			ids = append(ids, id)
		default:
			plugins = append(plugins, it.from.plugin.Name)
			if first == "" {
				first = id
			}
		}
	}
	if ids != nil {
		include := l.fixBySetting(fmt.Sprintf(`include: ["*", %q]`, ids[0]))
		l.warnOnChange(l.at(), "to install one, "+include+"; else add them to exclude",
			"the overlay %q has more outside its usual places, which is left out: %s",
			l.Name, some(ids))
	}
	if plugins != nil {
		fix := fmt.Sprintf("add one with `dotpack add SOURCE --plugin NAME`; else add ids such as %q to exclude", first)
		l.warn(l.at(), fix,
			"these plugins of the overlay %q are off by default, and are left out: %s", l.Name, some(sets.Unique(plugins)))
	}
}
