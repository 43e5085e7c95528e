package adapters

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// linker makes hosts load the files that get a block, and keeps those files from hiding others. It does so by a
// setting or by a pointer: a section that imports the file, such as "@AGENTS.md" in CLAUDE.md.
type linker struct {
	*renderer
	out *Output
	// readers has, by each file that gets a block, the hosts that the block is meant for.
	readers map[string]map[string]bool
	// pointers has, by each file that gets imports, the files that they name.
	pointers map[string][]string

	sources []*memorySource
	folders []string // those with a source or a block
	// names has, by host, the names of sources that a setting makes it load, such as CLAUDE.md.
	names map[*target][]string
	// ownBlocks has, by host, the blocks that it gets in its own file instead.
	ownBlocks map[*target][]string
}

// addPointers adds the pointers, settings and warnings that the sections among the wants call for.
func (r *renderer) addPointers(out *Output, jobs []job) []overlap {
	l := linker{renderer: r, out: out, readers: map[string]map[string]bool{}, pointers: map[string][]string{}}
	for i := range out.Wants {
		if want := &out.Wants[i]; want.Form == state.FormSection {
			l.addReaders(want.Path, want.Hosts...)
		}
	}
	l.placeSources(jobs)
	files := slices.Sorted(maps.Keys(l.readers))
	for _, t := range r.targets {
		for _, file := range files {
			if l.readers[file][t.Name] {
				l.link(t, file)
			}
		}
	}
	loaders := map[string][]*target{}
	for _, t := range r.targets {
		for _, file := range files {
			if l.review(t, file) {
				loaders[file] = append(loaders[file], t)
			}
		}
	}
	overlaps := l.sectionOverlaps(out.Wants, loaders)
	return append(overlaps, l.moveOwnBlocks()...)
}

func (l *linker) addReaders(file string, hosts ...string) {
	if l.readers[file] == nil {
		l.readers[file] = map[string]bool{}
	}
	for _, host := range hosts {
		l.readers[file][host] = true
	}
}

// dirOf returns the project folder whose memory a file is.
func (l *linker) dirOf(file string) string {
	isRootMemory := func(t *target) bool { return file == t.memoryPath() }
	if l.Scope == schema.ScopeUser || slices.ContainsFunc(l.targets, isRootMemory) {
		return ""
	}
	return path.Dir(file)
}

// link makes a target load file.
func (l *linker) link(t *target, file string) {
	dir := l.dirOf(file)
	tiers := t.tiers(l.Scope, l.Root, dir)
	switch {
	case l.Scope == schema.ScopeUser:
	case l.Scope == schema.ScopeLocal && tierOf(tiers, file) < 0:
		l.listExtra(t, file)
	case l.Scope == schema.ScopeLocal:
		l.point(t, file, l.hiddenBy(tiers, file)...)
	case t.Memory.Pointer == "" || l.reaches(tiers[0], file) || l.listName(t):
	case !l.fallsBack(t, dir):
		l.point(t, l.pointerOf(t, tiers, dir), file)
		l.addStep(t, t.Memory.PointerStep)
	// Only for the root: a subfolder's memory would arrive twice, by the fallback and by the import.
	// And not through a link, which may lead to a source.
	case dir == "" && l.View.Real(t.Memory.Spare) == t.Memory.Spare:
		l.point(t, t.Memory.Spare, file)
	}
}

func (l *linker) addStep(t *target, text string) {
	if step := (Step{t.Name, schema.KindMemory, text}); text != "" && !slices.Contains(l.out.Steps, step) {
		l.out.Steps = append(l.out.Steps, step)
	}
}

// fallsBack reports whether a target loads a folder's AGENTS.md by itself, since neither that folder nor one above
// has a memory file of the host's own, such as CLAUDE.md.
func (l *linker) fallsBack(t *target, dir string) bool {
	for ; t.Memory.Spare != "" && !slices.ContainsFunc(t.tiers(l.Scope, l.Root, dir)[0], l.has); dir = path.Dir(dir) {
		if path.Clean(dir) == "." {
			return true
		}
	}
	return false
}

// reaches reports whether one of the user's files is file by a link, or imports it.
func (l *linker) reaches(own []string, file string) bool {
	return slices.ContainsFunc(own, func(other string) bool {
		return l.mayAffectPlan(other) && (l.View.Real(other) == l.View.Real(file) || l.imports(other, file))
	})
}

// mayAffectPlan reports whether a file counts. A personal one does not in the project scope, whose plan
// must be the same for everyone.
func (l *linker) mayAffectPlan(file string) bool {
	return l.Scope != schema.ScopeProject || !slices.ContainsFunc(l.targets, func(t *target) bool {
		return slices.Contains(t.Locations[schema.KindMemory].Local, path.Base(file))
	})
}

func (l *linker) has(file string) bool {
	return l.mayAffectPlan(file) && l.present(file) && mayBeMemory(l.View, file)
}

// willHave is has once the blocks are written.
func (l *linker) willHave(file string) bool { return l.has(file) || l.readers[file] != nil }

// pointerOf returns the file to import from. An import is relative, so it goes to where a link leads.
func (l *linker) pointerOf(t *target, tiers [][]string, dir string) string {
	pointer := path.Join(dir, t.Memory.Pointer)
	for _, other := range tiers[0] {
		if other != pointer && l.View.Real(other) == other && l.View.Real(pointer) == other {
			return other
		}
	}
	return pointer
}

// listName names the memory file in the host's setting, unless that is a single name, which is the user's.
func (l *linker) listName(t *target) bool {
	setting := t.Memory.FileNames
	if setting.Path == "" || l.ownBlocks[t] != nil { // the name would hold for every folder
		return false
	}
	if name, isText := l.View.Document(setting.Path).At(setting.Key).(value.String); isText {
		return name == memoryFile
	}
	l.addElement(t, setting, memoryFile)
	return true
}

// listExtra names a file in the host's list of further files, if it has one.
func (l *linker) listExtra(t *target, file string) bool {
	config := t.resolved[schema.KindServer].Path
	if t.Memory.Extra == nil || config == "" || strings.HasPrefix(file, "$") {
		return false
	}
	l.addElement(t, Place{config, t.Memory.Extra}, file)
	return true
}

func (l *linker) addElement(t *target, list Place, text string) {
	want := state.Want{Claim: hostClaim(t, state.FormElement, list), Value: value.String(text)}
	l.out.Wants = append(l.out.Wants, want)
}

// hiddenBy returns the files that a host loads today, and would not once file is there.
func (l *linker) hiddenBy(tiers [][]string, file string) []string {
	tier := tierOf(tiers, file)
	return slices.DeleteFunc(loadedTier(tiers, l.has), func(other string) bool {
		return tier < 0 || tierOf(tiers, other) <= tier || l.View.Real(other) == l.View.Real(file)
	})
}

// point gives pointer a section that imports the files.
func (l *linker) point(t *target, pointer string, files ...string) {
	if len(files) == 0 || l.pointers[pointer] != nil {
		return
	}
	l.pointers[pointer] = sets.Unique(files)
	lines := make([]string, len(l.pointers[pointer]))
	for i, file := range l.pointers[pointer] {
		lines[i] = "@" + relative(path.Dir(pointer), file)
	}
	want := state.Want{Claim: hostClaim(t, state.FormSection, Place{Path: pointer}), Text: strings.Join(lines, "\n")}
	want.Part = state.PartImports
	l.out.Wants = append(l.out.Wants, want)
}

// relative returns the way from a folder to a file, both relative to the root.
func relative(dir, file string) string {
	up := ""
	for ; dir != "."; dir, up = path.Dir(dir), up+"../" {
		if rest, ok := strings.CutPrefix(file, dir+"/"); ok {
			return up + rest
		}
	}
	return up + file
}

// review warns of what a block's file hides from a target, or is hidden by. It reports whether the target loads it.
func (l *linker) review(t *target, file string) bool {
	meant := l.readers[file][t.Name]
	tiers := t.tiers(l.Scope, l.Root, l.dirOf(file))
	tier := tierOf(tiers, file)
	if tier < 0 || meant && t.Memory.Pointer != "" {
		return meant || slices.Contains(l.listedByUser(t, l.dirOf(file)), file)
	}
	above := loadedTier(tiers[:tier], l.willHave)
	if len(above) > 0 {
		isSameFile := func(other string) bool { return l.View.Real(other) == l.View.Real(file) }
		loads := slices.ContainsFunc(above, isSameFile) || t.Memory.Imports && l.reaches(above, file)
		if meant && !loads {
			l.warn(above[0], "move its text into "+file+", and remove it",
				"hides %s from %s, which therefore misses the managed block", file, t.Name)
		}
		return loads
	}
	for _, hidden := range l.hiddenBy(tiers, file) {
		if !l.isSource(hidden) && !l.listExtra(t, hidden) {
			l.warn(hidden, "move its text into "+file, "is no longer read by %s once %s is there", t.Name, file)
		}
	}
	for _, other := range tiers[tier] {
		if other != file && t.Memory.Imports && (l.imports(other, file) || slices.Contains(l.pointers[other], file)) {
			l.warn(other, "point other hosts at "+file+" without this import",
				"imports %s, so that %s reads it twice", file, t.Name)
		}
	}
	return true
}

func (l *linker) warn(file, fix, format string, args ...any) {
	l.out.Warnings = append(l.out.Warnings, fileProblem(file, fmt.Sprintf(format, args...), fix))
}
