// Package script finds the installed files that hooks and servers may run, which count as part of them.
package script

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Runner is a hook or a server.
type Runner struct {
	ID      schema.ID
	Overlay string
	Command string // as a plan shows it
	Text    string // all its strings, with installed paths in place of variables
	Dir     string // the installed folder that it is given, if any
}

// Group is installed files that some hooks or servers may run. A script can load any file
// beside it, so one that is given its overlay's folder may run all in it but the documents.
type Group struct {
	Paths []string
	RunBy []*Runner
	// Named is set if a command names them, or a script that it leads to does.
	Named bool
}

// IsDocument reports whether a file is prose or a picture, which nothing runs unless a command names it.
func IsDocument(name string) bool {
	name = strings.ToLower(path.Base(name))
	extensions := []string{".md", ".mdc", ".mdx", ".rst", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp"}
	return slices.Contains(extensions, path.Ext(name)) ||
		slices.Contains([]string{"license", "licence", "notice", "readme"}, strings.TrimSuffix(name, ".txt"))
}

// Find returns those of the desired files that the runners may run. No path repeats.
func Find(fsys disk.FS, runners []*Runner, wants []state.Want) []Group {
	if len(runners) == 0 {
		return nil
	}
	s := search{fsys: fsys, files: map[string]*state.Want{}, folders: map[string]*folder{}, named: map[string][]*Runner{}}
	for i := range wants {
		if want := &wants[i]; want.Form == state.FormFile && (want.Plain || want.Resource.Kind() == schema.KindSkill) {
			s.files[want.Path] = want
		}
	}
	for _, r := range runners {
		s.readCommand(r)
	}
	return s.result()
}

type search struct {
	fsys    disk.FS
	files   map[string]*state.Want // by path
	folders map[string]*folder     // by overlay and path
	named   map[string][]*Runner
	sorted  []string // the paths of files, once they are needed
}

// folder is an installed folder, with the hooks and servers that are given it.
type folder struct {
	runBy   []*Runner
	paths   []string
	index   pathIndex
	started []string // the files that the commands name
}

func (s *search) readCommand(r *Runner) {
	given := &folder{}
	if r.Dir != "" {
		given = s.folder(r.Overlay, r.Dir)
		given.runBy = append(given.runBy, r)
	}
	for _, word := range pathWords(r.Text) {
		found := s.withPath(word)
		if found == nil {
			found = given.index.find(word, r.Dir)
		}
		for _, name := range found {
			if by := s.named[name]; len(by) == 0 || by[len(by)-1] != r {
				s.named[name], given.started = append(by, r), append(given.started, name)
			}
		}
	}
}

// withPath returns the file whose whole path ends a word, as in "$CLAUDE_PROJECT_DIR/.agents/x.sh".
func (s *search) withPath(word string) []string {
	for suffix := range suffixes(word) {
		for _, name := range []string{suffix, "~/" + suffix} {
			if s.files[name] != nil {
				return []string{name}
			}
		}
	}
	return nil
}

func (s *search) folder(overlay, dir string) *folder {
	key := overlay + "\x00" + dir
	if s.folders[key] != nil {
		return s.folders[key]
	}
	if s.sorted == nil {
		s.sorted = slices.Sorted(maps.Keys(s.files))
	}
	f := &folder{}
	first, _ := slices.BinarySearch(s.sorted, dir+"/")
	for i := first; i < len(s.sorted) && strings.HasPrefix(s.sorted[i], dir+"/"); i++ {
		if want := s.files[s.sorted[i]]; want.Plain && want.Overlay == overlay {
			f.paths = append(f.paths, want.Path)
		}
	}
	f.index, s.folders[key] = newPathIndex(dir, f.paths), f
	return f
}

// loaded returns the files that the named scripts of a folder name in turn.
func (s *search) loaded(f *folder) map[string]bool {
	loaded, read := map[string]bool{}, map[string]bool{}
	for pending := slices.Clone(f.started); len(pending) > 0; pending = pending[1:] {
		script := pending[0]
		if read[script] || IsDocument(script) {
			continue
		}
		read[script] = true
		data := s.files[script].File.Data
		if data == nil {
			data, _ = disk.ReadFile(s.fsys, s.files[script].File.Source) // copying it reports the failure
		}
		for _, word := range scriptWords(script, data) {
			for _, name := range f.index.take(word, path.Dir(script)) {
				if name != script && !IsDocument(name) {
					loaded[name], pending = true, append(pending, name)
				}
			}
		}
	}
	return loaded
}

// result groups the files. One that only commands name belongs to their runners,
// and any other to every runner that is given its folder.
func (s *search) result() []Group {
	var all []Group
	taken := map[string]bool{}
	// A plugin's folder comes before the overlay's that holds it.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(s.folders))) {
		f := s.folders[key]
		loaded := s.loaded(f)
		named, others := Group{RunBy: f.runBy, Named: true}, Group{RunBy: f.runBy}
		for _, name := range f.paths {
			switch {
			case taken[name]:
			case loaded[name]:
				taken[name], named.Paths = true, append(named.Paths, name)
			case s.named[name] == nil && !IsDocument(name):
				taken[name], others.Paths = true, append(others.Paths, name)
			}
		}
		all = append(all, named, others)
	}
	for _, name := range slices.Sorted(maps.Keys(s.named)) {
		if !taken[name] {
			all = append(all, Group{Paths: []string{name}, RunBy: s.named[name], Named: true})
		}
	}
	return slices.DeleteFunc(all, func(group Group) bool { return len(group.Paths) == 0 })
}
