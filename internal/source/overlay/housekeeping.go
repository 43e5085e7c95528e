package overlay

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// housekeepingFolders are what a repository keeps for its contributors, at its top or at a plugin's.
var housekeepingFolders = []string{"test", "tests", "__tests__", "e2e", "evals", "benchmarks", "doc", "docs", "website"}

// longestGlob is where a list of names in braces is split, so that a declaration's lines stay readable.
const longestGlob = 100

// Housekeeping returns globs for exclude that keep an overlay's whole copy to what its resources may need. They
// cover its repository's tests, documents and dot files, the sources of resources, and the plugins that need no
// file, but nothing that is referred to. They name the installed copy, so that they never reach into a skill.
//
// in is that of the catalog's [Survey], and declared says what is chosen. Such globs in its exclude are disregarded.
// An overlay that cannot be installed gets none.
func Housekeeping(in Input, root state.Root, declared schema.Overlay, catalog *Catalog) []string {
	name := declared.Name
	declared.Exclude = slices.DeleteFunc(slices.Clone(declared.Exclude), func(glob string) bool {
		return strings.HasPrefix(glob, copyGlob(name))
	})
	content, err := Read(in.withOnly(declared))
	if err != nil {
		return nil
	}
	set, err := content.Place(Destination{Root: root})
	if err != nil {
		return nil
	}
	// A setup script may use any file, and an overlay without resources is there for its files.
	if o := set.Overlays[0]; o.Files != schema.FilesDir || o.HasSetup || len(catalog.Offers) == 0 {
		return nil
	}
	c := wholeCopy{fsys: in.FS, name: name, files: map[string]schema.File{}}
	c.resources = slices.Concat(set.Resources, set.Guidance)
	for _, want := range set.Files {
		c.files[want.File.Path] = want.File
	}
	for _, entry := range catalog.Plugins {
		if entry.Source == "" && entry.Dir != "" {
			c.roots = append(c.roots, entry.Dir)
		}
	}
	// What a plan demands of exclude must hold, even where the wider search finds nothing.
	var demanded []string
	for _, group := range script.Find(in.FS, Runners(c.resources), set.Files) {
		for i := 0; group.Named && i < len(group.Paths); i++ {
			demanded = append(demanded, strings.TrimPrefix(group.Paths[i], set.Overlays[0].Installed+"/"))
		}
	}
	return covering(copyGlob(name), "", slices.Sorted(maps.Keys(c.files)), c.spareFiles(catalog, demanded))
}

// copyGlob returns the start of a glob over the files of an overlay's whole copy.
func copyGlob(overlay string) string {
	return expansion.Literal(string(fileID(copiesFolder, overlay))) + "/"
}

// sourceFinder returns a function that gives the outermost skill or page that a file is or lies in, or "".
func (c wholeCopy) sourceFinder(catalog *Catalog) func(name string) string {
	sources := map[string]bool{}
	for _, offer := range catalog.Offers {
		sources[offer.Path] = !runs(offer.Resource) // a manifest may be the source of those
	}
	for name := range c.files {
		if slices.Contains(resource.SkillFiles, path.Base(name)) && !c.isRoot(path.Dir(name)) {
			sources[path.Dir(name)] = true
		}
	}
	return func(name string) (source string) {
		for ; !c.isRoot(name); name = path.Dir(name) {
			if sources[name] {
				source = name
			}
		}
		return source
	}
}

// spareFiles returns the files that need not be installed.
func (c wholeCopy) spareFiles(catalog *Catalog, demanded []string) map[string]bool {
	sourceOf, spare := c.sourceFinder(catalog), map[string]bool{}
	for name := range c.files {
		spare[name] = isHousekeeping(strings.TrimPrefix(name, c.rootOf(name)+"/")) || sourceOf(name) != ""
	}

	found, usedRoots := c.referrals()
	for _, name := range demanded {
		found.Script(name)
	}
	// A script loads files in ways that no word shows: those of its skill, or else of its folder. So does a program
	// that is given a root.
	homes := map[string]bool{}
	for _, name := range found.Scripts() {
		homes[cmp.Or(sourceOf(name), path.Dir(name))] = true
	}
	for name := range c.files {
		if !script.IsDocument(name) && c.mayBeLoaded(name, spare[name], homes, usedRoots) {
			found.Script(name)
		}
	}

	for name := range found.Files {
		usedRoots = append(usedRoots, c.rootOf(name))
	}
	usedRoots = sets.Unique(usedRoots)
	_, hasManifest := c.files[manifestFile]
	_, hasCUE := c.files[cueFile]
	for name := range c.files {
		_, isReferred := found.Files[name]
		root := c.rootOf(name)
		isUnused := !hasManifest && !hasCUE && !slices.Contains(usedRoots, root) && (root != "." || !isLicence(name))
		spare[name] = (spare[name] || isUnused) && !isReferred && !c.isBinding(name, catalog.Terms)
	}
	return spare
}

// isBinding reports whether a file states the overlay's terms, or is locked by them.
func (c wholeCopy) isBinding(name string, terms Terms) bool {
	return name == cueFile || name == path.Clean(terms.Policy) || terms.Locks(fileID(name)) ||
		terms.Locks(fileID(copiesFolder, c.name, name))
}

// mayBeLoaded reports whether a file lies in the home of a script, or in a root that a program is given.
// A script at the top of a root has only that level for its home.
func (c wholeCopy) mayBeLoaded(name string, isSpare bool, homes map[string]bool, givenRoots []string) bool {
	dir := path.Dir(name)
	if c.isRoot(dir) { // dot files such as .npmrc count, but git's would hide or change the copy
		return (homes[dir] || slices.Contains(givenRoots, dir)) && !strings.HasPrefix(path.Base(name), ".git")
	}
	for ; !c.isRoot(dir); dir = path.Dir(dir) {
		if homes[dir] {
			return true
		}
	}
	return !isSpare && slices.Contains(givenRoots, dir)
}

// isHousekeeping takes a path from the root of an overlay or a plugin. A document there with its name in capitals,
// such as CONTRIBUTING.md or AGENTS.md, is by custom about the repository.
func isHousekeeping(name string) bool {
	first, _, isBelow := strings.Cut(name, "/")
	stem, _, _ := strings.Cut(first, ".")
	if isBelow {
		return stem == "" || slices.Contains(housekeepingFolders, strings.ToLower(first))
	}
	return stem == "" || script.IsDocument(name) && stem == strings.ToUpper(stem) && !isLicence(name)
}

func isLicence(name string) bool {
	isStart := func(start string) bool { return strings.HasPrefix(strings.ToLower(name), start) }
	return slices.ContainsFunc([]string{"license", "licence", "copying", "notice", "third_party"}, isStart)
}

// covering returns few globs that match the spare files of a folder, and no others. front is the folder as a glob,
// and dir as the start of each of paths, which are sorted.
func covering(front, dir string, paths []string, spare map[string]bool) []string {
	var files, folders, deeper []string
	isNeeded := func(name string) bool { return !spare[name] }
	isDotted := func(name string) bool { return name[len(dir)] == '.' }
	hasNeededDots := slices.ContainsFunc(paths, func(name string) bool { return isDotted(name) && isNeeded(name) })
	var globs []string
	if !hasNeededDots && slices.ContainsFunc(paths, isDotted) {
		globs, paths = []string{front + ".*"}, slices.DeleteFunc(slices.Clone(paths), isDotted)
	}
	for len(paths) > 0 {
		first, _, isFolder := strings.Cut(paths[0][len(dir):], "/")
		count := 1
		for isFolder && count < len(paths) && strings.HasPrefix(paths[count], dir+first+"/") {
			count++
		}
		inside, literal := paths[:count], expansion.Literal(first)
		switch isWhole := !slices.ContainsFunc(inside, isNeeded); {
		case isWhole && isFolder:
			folders = append(folders, literal)
		case isWhole:
			files = append(files, literal)
		case isFolder:
			deeper = append(deeper, covering(front+literal+"/", dir+first+"/", inside, spare)...)
		}
		paths = paths[count:]
	}
	return slices.Concat(globs, inBraces(front, files, ""), inBraces(front, folders, "/**"), deeper)
}

// inBraces returns globs such as front{a,b}back, which together have every name.
func inBraces(front string, names []string, back string) []string {
	var globs []string
	for len(names) > 0 {
		count := 1
		for count < len(names) && len(front+strings.Join(names[:count+1], ",")+back) < longestGlob {
			count++
		}
		choices := strings.Join(names[:count], ",")
		if count > 1 {
			choices = "{" + choices + "}"
		}
		globs, names = append(globs, front+choices+back), names[count:]
	}
	return globs
}
