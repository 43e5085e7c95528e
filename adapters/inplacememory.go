package adapters

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// memorySource is a memory in place. A host gets it in the first of these ways that works: it loads the file,
// a setting names the file, or its block has a copy.
type memorySource struct {
	*job
	file string
	// text tells the file among those that a host loads, whether by a link, an import or as an equal file.
	text string
	// through has the hosts that need a copy or a pointer, each with the file of its block.
	through map[*target]string
}

// placeSources adds the copies and settings by which each host gets each source once.
func (l *linker) placeSources(jobs []job) {
	if len(l.InPlace) == 0 {
		return
	}
	for i := range jobs {
		if j := &jobs[i]; j.awaiting != nil && !j.hasNoText() {
			file := l.InPlace[j.Resource.ID()]
			l.addSource(&memorySource{j, file, cmp.Or(l.ownText(file), strings.TrimSpace(j.body())), map[*target]string{}})
		}
	}
	for file := range l.readers {
		l.folders = append(l.folders, l.dirOf(file))
	}
	l.names, l.ownBlocks = map[*target][]string{}, map[*target][]string{}
	for _, t := range l.targets {
		l.names[t] = l.namesFor(t)
	}
	// A new block may hide a source from another host, which then needs a copy too.
	for isSettled := false; !isSettled; {
		isSettled = !l.findMissing() && !l.dropNames()
	}
	for _, s := range l.sources {
		l.copySource(s)
	}
	for _, t := range l.targets {
		l.listNames(t)
		l.chooseOwnBlocks(t)
	}
}

// addSource passes over a file that repeats another source, or only imports the file that would get its copy.
func (l *linker) addSource(s *memorySource) {
	repeats := func(other *memorySource) bool {
		return other.text == s.text && other.Resource.Dir == s.Resource.Dir && slices.Equal(other.awaiting, s.awaiting)
	}
	isPointer := len(strings.Fields(s.text)) == 1 && l.imports(s.file, path.Join(s.Resource.Dir, memoryFile))
	if !isPointer && !slices.ContainsFunc(l.sources, repeats) {
		l.sources, l.folders = append(l.sources, s), append(l.folders, s.Resource.Dir)
	}
}

func (l *linker) ownText(file string) string { return strings.TrimSpace(text.LF(l.View.Text(file))) }

func (l *linker) isSource(file string) bool {
	return slices.ContainsFunc(l.sources, func(s *memorySource) bool { return s.text == l.ownText(file) })
}

// sourceOverlap describes a target that loads a source's copy, although it has the source. It names the files from
// their folder, so that one warning covers all folders.
func (l *linker) sourceOverlap(t *target, want *state.Want) (overlap, bool) {
	at := slices.IndexFunc(l.sources, func(s *memorySource) bool { return s.Resource.ID() == want.Resource && s.isFor(t) })
	if at < 0 {
		return overlap{}, false
	}
	dir := l.sources[at].Resource.Dir + "/"
	own, copied := strings.TrimPrefix(l.sources[at].file, dir), strings.TrimPrefix(want.Path, dir)
	return overlap{want.Resource, overlapGroup{t.Name, own, copied}}, true
}

func (t *target) namesSetting() Place {
	if t.Memory.FallbackSetting.Path != "" {
		return t.Memory.FallbackSetting
	}
	return t.Memory.FileNames
}

// namesFor returns the names of sources that a target's setting could list. A name holds for every folder.
func (l *linker) namesFor(t *target) []string {
	setting := t.namesSetting()
	if setting.Path == "" || l.Scope != schema.ScopeProject {
		return nil
	}
	if _, isOneName := l.View.Document(setting.Path).At(setting.Key).(value.String); isOneName {
		return nil
	}
	var names, refused []string
	for _, s := range l.sources {
		switch name := path.Base(s.file); {
		case s.file != path.Join(s.Resource.Dir, name), name == t.memoryPath(), tierOf(t.Memory.Tiers, name) >= 0:
		case s.isFor(t):
			names = append(names, name)
		default:
			refused = append(refused, name)
		}
	}
	return slices.DeleteFunc(sortedSet(names), func(name string) bool { return slices.Contains(refused, name) })
}

// loadsFrom returns the files that a target loads from a folder without a pointer, with those that they import.
func (l *linker) loadsFrom(t *target, dir string) []string {
	var below []string
	if t.Memory.OneGroup && l.Scope != schema.ScopeUser {
		below = slices.DeleteFunc(slices.Clone(l.folders), func(other string) bool {
			return other == dir || dir != "" && !strings.HasPrefix(other, dir+"/")
		})
	}
	files := t.loadedIn(l.Scope, l.Root, dir, l.willHave, below...)
	// Of several fallback names only the first is read, and their order is the user's.
	named := loadedTier([][]string{inFolder(dir, l.names[t])}, l.has)
	if t.Memory.FallbackSetting.Path == "" || files == nil && len(named) == 1 {
		files = append(files, named...)
	}
	files = append(files, l.listedByUser(t, dir)...)
	followed := map[string]bool{}
	for i := 0; i < len(files) && t.Memory.Imports; i++ {
		if file := files[i]; inScope(file, l.Scope) && !followed[l.View.Real(file)] {
			followed[l.View.Real(file)] = true
			files = append(files, importsOf(file, l.View.Text(file))...)
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return !inScope(file, l.Scope) })
}

// listedByUser returns the files of a folder that the user's own settings make a target load.
func (l *linker) listedByUser(t *target, dir string) []string {
	if len(l.sources) == 0 || l.Scope == schema.ScopeUser {
		return nil
	}
	list := t.Memory.FileNames
	if t.Memory.Extra != nil && dir == "" {
		list = Place{t.resolved[schema.KindServer].Path, t.Memory.Extra}
	}
	if list.Path == "" {
		return nil
	}
	return inFolder(dir, slices.DeleteFunc(pick.Texts(l.View.Document(list.Path).At(list.Key)), func(name string) bool {
		isIt := func(c *state.Claim) bool { return c.Path == list.Path && c.Hash == digest.Value(value.String(name)) }
		return slices.Contains(l.names[t], name) || slices.ContainsFunc(l.Owned, isIt)
	}))
}

// ways returns the files by which a target loads a source without a copy or a pointer.
func (l *linker) ways(t *target, s *memorySource) []string {
	return slices.DeleteFunc(l.loadsFrom(t, s.Resource.Dir), func(file string) bool { return l.ownText(file) != s.text })
}

// findMissing makes the hosts that miss a source readers of their block. It reports whether it found any.
func (l *linker) findMissing() (found bool) {
	for _, s := range l.sources {
		for _, t := range s.awaiting {
			file, _ := s.memoryOf(t)
			// A fallback ends when a personal file appears, so it gets its pointer all the same.
			fallsBack := t.Memory.Spare != "" && file == s.file && l.fallsBack(t, s.Resource.Dir)
			if file != "" && s.through[t] == "" && (fallsBack || len(l.ways(t, s)) == 0) {
				s.through[t], found = file, true
				l.addReaders(file, t.Name)
			}
		}
	}
	return found
}

// dropNames takes the names from a host that reads them beside its other files, if text could then arrive twice.
func (l *linker) dropNames() (dropped bool) {
	for t, names := range l.names {
		readsBlock := func(hosts map[string]bool) bool { return hosts[t.Name] }
		comesTwice := func(s *memorySource) bool { return len(l.ways(t, s)) > 1 }
		if len(names) > 0 && t.Memory.FallbackSetting.Path == "" &&
			(slices.ContainsFunc(slices.Collect(maps.Values(l.readers)), readsBlock) ||
				slices.ContainsFunc(l.sources, comesTwice)) {
			l.names[t], dropped = nil, true
		}
	}
	return dropped
}

// listNames adds to a target's setting the names by which it loads a source.
func (l *linker) listNames(t *target) {
	for _, name := range l.names[t] {
		if slices.ContainsFunc(l.sources, func(s *memorySource) bool {
			return s.through[t] == "" && slices.Contains(l.ways(t, s), path.Join(s.Resource.Dir, name))
		}) {
			l.addElement(t, t.namesSetting(), name)
			l.addStep(t, cmp.Or(t.Locations[schema.KindMemory].Step, t.Locations[schema.KindSetting].Step))
		}
	}
}

// copySource adds a source's sections and losses.
func (l *linker) copySource(s *memorySource) {
	s.losses = nil // those of its rule files are in the output already
	imports := slices.DeleteFunc(importsOf(s.file, s.body()), func(file string) bool { return !l.isImportable(file) })
	readers := map[string][]string{}
	for _, t := range s.awaiting {
		file := s.through[t]
		if _, whyNot := s.memoryOf(t); whyNot != "" && len(l.ways(t, s)) == 0 {
			s.omit(t.Name, loss{LossPlace, whyNot})
			continue
		}
		if file != "" && l.ownText(file) != s.text {
			readers[file] = append(readers[file], t.Name)
		}
		if len(imports) > 0 && !t.Memory.Imports {
			s.report(t.Name, loss{LossFeature, "the text that it imports from " + text.Some(sortedSet(imports), 3)})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(readers)) {
		l.out.Wants = append(l.out.Wants, s.section(file, l.moveImports(s.body(), s.file, file), sortedSet(readers[file])))
	}
	l.out.Losses = append(l.out.Losses, s.losses...)
}

// isImportable tells what an import names from a word such as @types/node. It looks at no file outside the scope.
func (l *linker) isImportable(file string) bool {
	if !inScope(file, l.Scope) {
		return isUserPath(file) || path.Ext(file) == ".md"
	}
	return strings.HasPrefix(file, l.Root.Store+"/") || l.View.Exists(file)
}

// moveImports respells the relative imports in the text of one file for another.
func (l *linker) moveImports(content, from, to string) string {
	if path.Dir(from) == path.Dir(to) {
		return content
	}
	imports := importsOf(from, content)
	return pattern(`\S+`).ReplaceAllStringFunc(content, func(word string) string {
		switch file := path.Join(path.Dir(from), word[1:]); {
		case word[0] != '@' || !slices.Contains(imports, file) || !l.isImportable(file):
			return word
		case l.Scope == schema.ScopeUser:
			return "@" + l.readable(file)
		default:
			return "@" + relative(path.Dir(to), file)
		}
	})
}

// chooseOwnBlocks keeps a target from being pointed at a file with the text of a source that it loads anyway, as
// Claude Code would be at an AGENTS.md that has a copy of CLAUDE.md.
func (l *linker) chooseOwnBlocks(t *target) {
	if t.Memory.Pointer == "" || l.Scope != schema.ScopeProject {
		return
	}
	var files []string
	for _, s := range l.sources {
		file, _ := s.memoryOf(t)
		holdsText := l.ownText(file) == s.text || slices.Contains(slices.Collect(maps.Values(s.through)), file)
		if holdsText && len(l.ways(t, s)) > 0 {
			files = append(files, file)
		}
	}
	for i := range l.out.Wants { // rules that it has as files
		want := &l.out.Wants[i]
		_, hasFile := l.Imported[want.Resource][t.Name]
		if hasFile && want.Part == state.PartRules && l.InPlace[want.Resource] != "" && !l.fallsBack(t, "") {
			files = append(files, want.Path)
		}
	}
	for _, file := range sortedSet(files) {
		isIt := func(other string) bool { return l.View.Real(other) == l.View.Real(file) }
		if l.readers[file][t.Name] && !slices.ContainsFunc(l.loadsFrom(t, l.dirOf(file)), isIt) {
			delete(l.readers[file], t.Name)
			l.ownBlocks[t] = append(l.ownBlocks[t], file)
		}
	}
}

// moveOwnBlocks gives those targets, in their own file, what the pointer would have led to. It returns the overlaps of
// the hosts that read both files.
func (l *linker) moveOwnBlocks() (overlaps []overlap) {
	for _, t := range l.targets {
		for _, file := range l.ownBlocks[t] {
			dir := l.dirOf(file)
			own := l.pointerOf(t, t.tiers(l.Scope, l.Root, dir), dir)
			for _, want := range l.takeSections(t, file) {
				want.Path, want.Hosts, want.Text = own, []string{t.Name}, l.moveImports(want.Text, file, own)
				l.out.Wants = append(l.out.Wants, want)
				for _, other := range l.targets {
					if other != t && tierOf(other.tiers(l.Scope, l.Root, dir), own) == 0 {
						overlaps = append(overlaps, overlap{want.Resource, overlapGroup{other.Name, file, own}})
					}
				}
			}
		}
	}
	return overlaps
}

// takeSections takes a target out of a file's sections, and returns them, with one for the file's own text if the
// target needs that.
func (l *linker) takeSections(t *target, file string) (taken []state.Want) {
	for i := range l.out.Wants {
		want := &l.out.Wants[i]
		if at := slices.Index(want.Hosts, t.Name); at >= 0 && want.Form == state.FormSection && want.Path == file {
			taken = append(taken, *want)
			want.Hosts = slices.Delete(slices.Clone(want.Hosts), at, at+1)
		}
	}
	l.out.Wants = slices.DeleteFunc(l.out.Wants, func(want state.Want) bool {
		return want.Form == state.FormSection && want.Path == file && len(want.Hosts) == 0
	})
	for _, s := range l.sources {
		if s.through[t] == file && l.ownText(file) == s.text {
			taken = append(taken, s.section(file, s.body(), nil))
		}
	}
	return taken
}

func (s *memorySource) section(file, content string, hosts []string) state.Want {
	want, r := section(state.PartMemory, content)[0], s.Resource
	want.Path, want.Form, want.Hosts = file, state.FormSection, hosts
	want.Resource, want.Overlay, want.Rank = r.ID(), r.Overlay, r.Rank
	return want
}
