package overlay

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/schema"
)

// How many folders deep the search goes. To name what is left out, less will do, but for folders called skills.
const (
	searchDepth = 6
	namingDepth = 3
)

// packageFolder holds the resources that a package of Microsoft's APM has for its users.
const packageFolder = ".apm"

var (
	// builtFolders hold what a tool installed or built, and are not searched.
	builtFolders = []string{"node_modules", "dist", "build", ".venv", "venv", ".tox", ".next", ".cache"}
	// lastFolders are searched only in a source that has no other skill.
	lastFolders = []string{"fixtures", "__fixtures__", "testdata", "vendor", "target"}
	// sampleFolders hold skills that are rarely meant to be installed.
	sampleFolders = append([]string{
		"test", "tests", "__tests__", "evals", "example", "examples", "template", "templates",
	}, lastFolders...)
)

// search looks at the folders that the usual places and the manifests did not lead to.
type search struct {
	*finder
	// apart is a tree of its own, since what is wrong in a folder that holds no resource is no fault of the overlay.
	apart *tree
	depth int

	skills, plugins []string // their folders
	visited         []*entry
	later           []*entry
}

// searchElsewhere adds the plugins and skills that lie outside the usual places, and notes what else looks like a
// resource.
func (f *finder) searchElsewhere() {
	isDefault := f.takesOtherLayouts()
	s := search{finder: f, apart: f.tree.apart(), depth: searchDepth}
	switch _, hasPaths := f.declared.Paths[schema.KindSkill]; {
	case hasPaths || f.searched["."]:
		return
	case isDefault || f.in.isSurvey || f.selection.namesOthersThan(f.candidates, f.declared.Prefix):
	case f.declared.Include != nil:
		return
	default:
		s.depth = namingDepth
	}
	s.from([]*entry{s.apart.root})
	if s.skills == nil && !slices.ContainsFunc(f.candidates, isSkill) {
		s.from(s.later)
	}
	for _, dir := range s.plugins {
		if p := f.layout.AddUnlisted(dir); p != nil {
			f.addFurther(p, isDefault && !isSample(dir))
		}
	}
	slices.SortStableFunc(s.skills, byLikelihood)
	for _, c := range f.added(s.addStrays) {
		c.isStray, c.isOptional = true, !isDefault || isSample(c.path())
	}
	if !f.tree.own.holdsRoot { // there they are the project's own, which `dotpack list --unmanaged` shows
		s.noteUnread(isDefault)
	}
}

// takesOtherLayouts reports whether what lies outside the usual places is installed without being named.
// It is not where the source or the declaration has already said what to install.
func (f *finder) takesOtherLayouts() bool {
	isChosen := func(c *candidate) bool {
		isDescribed := c.plugin != nil && (c.plugin.IsCanonical || c.plugin.IsListed)
		return !c.isOptional && (isSkill(c) || isDescribed || f.tree.own.holdsRoot)
	}
	return f.manifest.location == "" && len(f.declared.Paths) == 0 && !slices.ContainsFunc(f.candidates, isChosen)
}

func isSkill(c *candidate) bool { return c.kind == schema.KindSkill }

// addFurther adds a plugin that only another marketplace, or the search, leads to.
func (f *finder) addFurther(p *plugin.Plugin, isDefault bool) {
	for _, info := range kind.All() {
		if _, isDeclared := f.declared.Paths[info.Kind]; info.Folder == "" || isDeclared {
			continue
		}
		for _, c := range f.added(func() { f.inPlugin(info, p) }) {
			c.isOptional = c.isOptional || !isDefault
		}
	}
}

// apart returns a tree of the same files, whose problems and limits are its own.
func (t *tree) apart() *tree {
	return &tree{
		fsys: t.fsys, guard: t.guard, source: t.source, own: t.own, maxFiles: t.maxFiles, repeats: &repeats{},
		root:    &entry{path: ".", location: t.root.location, dir: true},
		ignores: t.ignores, keepsIgnored: t.keepsIgnored, ignored: map[*entry]*diag.Position{},
	}
}

// from searches the folders, and those below them, a level at a time.
func (s *search) from(level []*entry) {
	for len(level) > 0 && s.apart.count.Load() <= s.apart.maxFiles {
		parallel.Do(len(level), func(i int) {
			_, _ = s.apart.list(level[i]) // a folder that cannot be listed offers nothing
		})
		var next []*entry
		for _, dir := range level {
			next = append(next, s.visit(dir)...)
		}
		level = next
	}
}

// visit notes what a folder is, and returns the folders in it to search.
func (s *search) visit(dir *entry) []*entry {
	isRoot, isLink := dir.parent == nil, dir.linked
	if !isRoot && !isLink && slices.ContainsFunc(dir.children, func(e *entry) bool { return plugin.MayMark(e.name()) }) {
		s.plugins = append(s.plugins, dir.path)
	}
	if s.apart.skillFile(dir) != nil {
		s.skills = append(s.skills, dir.path)
		if !isRoot {
			return nil
		}
	}
	if isLink || slices.Contains(builtFolders, dir.name()) {
		return nil
	}
	s.visited = append(s.visited, dir)
	var next []*entry
	for _, e := range dir.children {
		switch {
		case !e.dir || e.unusable != nil || s.searched[e.path] || !s.enters(e) || !s.apart.admits(e):
		case slices.Contains(lastFolders, dir.name()):
			s.later = append(s.later, e)
		default:
			next = append(next, e)
		}
	}
	return next
}

func (s *search) enters(e *entry) bool {
	if s.tree.own.holdsRoot {
		// The project's other folders may be many, and hold what others have installed.
		top, rest, _ := strings.Cut(e.path, "/")
		isKnown := top == packageFolder || top == ".github" ||
			top[0] == '.' && plugin.HostCalled(top[1:], slices.Concat(s.in.HostNames, []string{"agents"})) != ""
		return isKnown && (rest == "" || strings.HasPrefix(rest+"/", skillsFolder+"/")) && e.depth <= searchDepth
	}
	if plugin.MayMark(e.name()) && e.name()[0] == '.' && !s.in.isSurvey { // it holds only manifests
		return false
	}
	isInSkills := strings.Contains("/"+e.path, "/"+skillsFolder+"/")
	return e.depth <= s.depth || isInSkills && e.depth <= searchDepth
}

func (s *search) addStrays() {
	for _, name := range s.skills {
		if dir := s.tree.find(name); dir != nil && s.tree.skillFile(dir) != nil {
			s.addSkill(dir, nil)
		}
	}
	for _, info := range kind.All() {
		if _, isDeclared := s.declared.Paths[info.Kind]; info.Shape != kind.Page || isDeclared {
			continue
		}
		if dir := s.tree.find(path.Join(packageFolder, cmp.Or(info.OtherFolder, info.Folder))); dir != nil && dir.dir {
			s.inFolder(info, dir, nil)
		}
	}
}

// isSample reports whether a path lies among tests, examples or the like.
func isSample(name string) bool {
	above := strings.Split(path.Dir(name), "/")
	return slices.ContainsFunc(above, func(folder string) bool { return slices.Contains(sampleFolders, folder) })
}

// byLikelihood puts first the folder that is most likely the original among copies of a skill.
func byLikelihood(a, b string) int {
	rank := func(name string) int {
		n := 2 * strings.Count(name, "/")
		if isHidden(name) {
			n++
		}
		if isSample(name) {
			n += 2 * searchDepth
		}
		return n
	}
	return cmp.Compare(rank(a), rank(b))
}

func isHidden(name string) bool { return strings.Contains("/"+name, "/.") }
