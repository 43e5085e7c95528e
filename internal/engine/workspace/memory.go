package workspace

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/expansion"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// MemoryFile is a memory file with text outside the managed block.
type MemoryFile struct {
	Path, Dir  string
	IsDeclared bool // an overlay in place has it as a source
	// SameAs is the file that it links to, equals or only imports.
	SameAs string
	// Why and Fix are set if it should not become a source.
	Why, Fix string

	text, real string
	isNearCopy bool
}

// IsNew reports whether the file could become a source.
func (f MemoryFile) IsNew() bool { return !f.IsDeclared && f.SameAs == "" && f.Why == "" }

// MemoryFiles returns the hand-written memory files of any host, but for personal ones.
func (w *Workspace) MemoryFiles() []MemoryFile {
	view, guard := w.View(w.FS, &state.Ledger{}), disk.NewGuard(w.FS, w.Root)
	declared, ignores := w.declaredMemory(), w.NewIgnores(w.FS)
	isIgnored := func(location string) bool { return ignores.Rule(location, false) != nil && !ignores.Tracks(location) }
	var files []MemoryFile
	for _, name := range w.memoryPaths() {
		f := MemoryFile{Path: name, IsDeclared: slices.Contains(declared, strings.TrimPrefix(name, "~/"))}
		if !w.Root.User {
			f.Dir = kind.MemoryDir(name)
		}
		place, err := guard.Locate(name)
		if err != nil || !w.Root.User && place.Path != name && isIgnored(place.Location) {
			f.Why, f.Fix = "is a link out of the project, or to a file that git ignores", "replace the link with a copy"
		} else if f.text, f.real = strings.TrimSpace(text.LF(view.Text(name))), place.Path; f.text == "" {
			continue
		} else if !f.IsDeclared && isSample(view, f.Dir) {
			f.Why, f.Fix = "seems to be a sample, or another project's", "if hosts should get it, add it to paths: memory"
		}
		files = append(files, f)
	}
	// Of files with one text, the source is a declared one, else one that is no link, else the first by name.
	rank := func(f MemoryFile) int {
		return slices.Index([]bool{f.IsDeclared, f.real == f.Path, true}, true)
	}
	slices.SortStableFunc(files, func(a, b MemoryFile) int {
		return cmp.Or(rank(a)-rank(b), strings.Count(a.Path, "/")-strings.Count(b.Path, "/"))
	})
	compareMemory(files, func(name string) []string { return w.importsOf(view, name) })
	slices.SortFunc(files, func(a, b MemoryFile) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// MissedMemory returns the files that are sources or could be, and whose text a host does not load.
func (w *Workspace) MissedMemory(host *adapters.Host, files []MemoryFile) []MemoryFile {
	if len(host.Writes(schema.KindMemory, w.Scope, w.Root)) == 0 {
		return nil
	}
	view := w.View(w.FS, &state.Ledger{})
	var missed []MemoryFile
	for _, f := range files {
		hasText := func(name string) bool { return strings.Contains(text.LF(string(view.Bytes(name))), f.text) }
		loaded := host.MemoryIn(f.Dir, w.Scope, w.Root, view, view.IsPresent)
		if (f.IsNew() || f.IsDeclared || f.isNearCopy && loaded == nil) && !slices.ContainsFunc(loaded, hasText) {
			missed = append(missed, f)
		}
	}
	return missed
}

func (w *Workspace) declaredMemory() (paths []string) {
	if declared, err := w.Load(); err == nil { // its callers report a declaration that does not load
		for _, o := range declared.Config.Overlays {
			for i := 0; o.InPlace && i < len(o.Paths[schema.KindMemory]); i++ {
				paths = append(paths, path.Clean(expansion.Unescaped(o.Paths[schema.KindMemory][i])))
			}
		}
	}
	return paths
}

// memoryPaths returns the paths under which some host would load a memory file, sorted.
func (w *Workspace) memoryPaths() []string {
	var names, personal, paths []string
	for _, host := range w.Registry.Hosts() {
		names = append(names, slices.Concat(host.Memory.Tiers...)...)
		personal = append(personal, host.Locations[schema.KindMemory].Local...)
		for _, name := range slices.Concat(host.Memory.UserTiers...) {
			// A persona is no text for other hosts, and a source must lie in the home.
			if inHome, ok := w.Root.Rel(w.Root.Abs(host.Path(name, w.Root))); ok && !host.Memory.Persona {
				paths = append(paths, inHome)
			}
		}
	}
	if w.Root.User {
		return slices.DeleteFunc(sets.Union(paths), func(name string) bool { return !strings.HasPrefix(name, "~/") })
	}
	names = sets.Without(sets.Union(names), personal)
	paths, _ = w.ProjectFiles()
	return slices.DeleteFunc(paths, func(name string) bool {
		dir := kind.MemoryDir(name)
		// In a subfolder, a name such as .rules is more likely something else. A hidden folder is some tool's.
		return !slices.Contains(names, strings.TrimPrefix(name, dir+"/")) || strings.Contains("/"+dir, "/.") ||
			dir != "" && path.Ext(name) != ".md" || !kind.IsMemoryDir(dir)
	})
}

// isSample reports whether a folder holds what tests or users get, rather than a part of the project.
func isSample(view *View, dir string) bool {
	for ; dir != "" && dir != "."; dir = path.Dir(dir) {
		switch strings.Trim(strings.ToLower(path.Base(dir)), "_") {
		case "testdata", "fixtures", "fixture", "test-fixtures", "templates", "vendor", "third_party", "node_modules":
			return true
		}
		if view.IsPresent(dir + "/" + resource.SkillFile) {
			return true
		}
	}
	return false
}

// importsOf returns the real files that a memory file leads to.
func (w *Workspace) importsOf(view *View, name string) []string {
	tiers := [][]string{{name}}
	reader := adapters.Host{Memory: adapters.Memory{Tiers: tiers, UserTiers: tiers, Imports: true}}
	files := reader.AlwaysOn(w.Scope, w.Root, view, view.IsPresent)
	for i, file := range files {
		files[i] = view.Real(file)
	}
	return files
}

// compareMemory marks the files that repeat others. Of equal ones, the first is left unmarked.
func compareMemory(files []MemoryFile, importsOf func(name string) []string) {
	for i := range files {
		f := &files[i]
		if !f.IsNew() {
			continue
		}
		imports := importsOf(f.Path)
		hasProse := slices.ContainsFunc(strings.Fields(f.text), func(word string) bool { return word[0] != '@' })
		for k, other := range files {
			switch isSibling := other.Dir == f.Dir; {
			case k == i || other.text == "" || f.SameAs != "":
			case k < i && (isSibling && other.text == f.text || other.real == f.real && other.Dir == ""):
				f.SameAs, f.Why, f.Fix = other.Path, "", ""
			case other.text == f.text:
			case slices.Contains(imports, other.real) && !hasProse:
				f.SameAs, f.Why, f.Fix = other.Path, "", ""
			case slices.Contains(imports, other.real) && isSibling && path.Base(other.Path) == kind.MemoryFile:
				f.Why = "adds text for its own hosts to the " + kind.MemoryFile + " that it imports"
				f.Fix = "move what all hosts need into that file"
			case isSibling && sharesMostLines(f.text, other.text):
				f.Why = "repeats most of another memory file in its folder, so hosts would get that text twice"
				f.Fix, f.isNearCopy = "keep the common text in one of them, then import again", true
			}
		}
	}
}

// sharesMostLines reports whether over half of the shorter text is in the other too.
func sharesMostLines(a, b string) bool {
	shared, lines := 0, sets.Union(strings.Split(b, "\n"))
	for _, line := range sets.Union(strings.Split(a, "\n")) {
		if _, isShared := slices.BinarySearch(lines, line); isShared {
			shared += len(line)
		}
	}
	return 2*shared > min(len(a), len(b))
}
