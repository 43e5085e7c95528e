package script

import (
	"path"
	"slices"
	"strings"
)

// Referrals finds the files of an overlay that its resources refer to, and those that they refer to in turn.
// Unlike [Find], it takes any likely mention for a reference, since a file that it misses may be left out.
type Referrals struct {
	// Files has, by path from the overlay's root, whether a path names the file itself, which leaves little doubt.
	Files map[string]bool

	layout  Layout
	paths   []string        // sorted
	scanned map[string]bool // the files whose words were followed
	folders map[string]bool // the folders that were followed
}

// Layout describes an overlay's files.
type Layout struct {
	Paths []string
	Read  func(name string) []byte
	// Roots are the folders of its plugins. A reference to a folder is one to all that it holds, unless that is a
	// root, holds one, or is the overlay's own.
	Roots []string
	// IsData picks the files, such as tests, that count as not run where a script names only their folder.
	IsData func(name string) bool
}

// NewReferrals starts a search.
func NewReferrals(layout Layout) *Referrals {
	return &Referrals{
		Files: map[string]bool{}, scanned: map[string]bool{}, folders: map[string]bool{},
		layout: layout, paths: slices.Sorted(slices.Values(layout.Paths)),
	}
}

func (r *Referrals) isRoot(dir string) bool {
	return dir == "." || slices.Contains(r.layout.Roots, dir)
}

func (r *Referrals) holdsRoot(dir string) bool {
	isInside := func(root string) bool { return strings.HasPrefix(root+"/", dir+"/") }
	return dir == "." || slices.ContainsFunc(r.layout.Roots, isInside)
}

// Installed follows the paths in a text that start with dir, the place where the overlay is installed.
// It returns the roots that the text names.
func (r *Referrals) Installed(text, dir string) (roots []string) {
	if !strings.Contains(text, dir) {
		return nil
	}
	for _, word := range pathWords(text) {
		if _, rest, ok := strings.Cut(word, dir); ok && (rest == "" || rest[0] == '/') {
			name := r.descend(".", strings.TrimRight(rest, ".*_"))
			if strings.Contains(rest, " ") && !r.isFile(name) { // a whole line, whose words come by themselves
				continue
			}
			r.follow(name, true, nil)
			if r.isRoot(name) {
				roots = append(roots, name)
			}
		}
	}
	return roots
}

// Command follows the words of a command that is given the folder dir.
func (r *Referrals) Command(text, dir string) { r.followWords(pathWords(text), text, dir) }

// Script follows a file that may be run, and all that it mentions.
func (r *Referrals) Script(name string) { r.add(name, false) }

func (r *Referrals) isFile(name string) bool {
	_, found := slices.BinarySearch(r.paths, name)
	return found
}

// below returns the files in a folder, at any depth.
func (r *Referrals) below(dir string) []string {
	first, _ := slices.BinarySearch(r.paths, dir+"/")
	last, _ := slices.BinarySearch(r.paths, dir+"0") // the character after the slash
	return r.paths[first:last]
}

// descend goes down from dir for as long as the segments of a word exist. What follows may be computed.
func (r *Referrals) descend(dir, word string) string {
	for segment := range strings.SplitSeq(word, "/") {
		next := path.Join(dir, segment)
		if next != "." && !r.isFile(next) && len(r.below(next)) == 0 {
			break
		}
		dir = next
	}
	return dir
}

// follow takes a file, or all in a folder. isData may be nil.
func (r *Referrals) follow(name string, isPath bool, isData func(name string) bool) {
	switch {
	case r.isFile(name):
		r.add(name, isPath)
	case !r.holdsRoot(name) && (!r.folders[name] || isData == nil):
		r.folders[name] = true
		for _, inside := range r.below(name) {
			if isData == nil || !isData(inside) {
				r.add(inside, false)
			} else if !r.Files[inside] {
				r.Files[inside] = false
			}
		}
	}
}

func (r *Referrals) add(name string, isNamed bool) {
	r.Files[name] = r.Files[name] || isNamed
	if r.scanned[name] {
		return
	}
	r.scanned[name] = true
	data, dir := r.layout.Read(name), path.Dir(name)
	if !IsDocument(name) {
		r.followWords(scriptWords(name, data), string(data), dir)
		return
	}
	// Prose names the reader's own folders too, so only a path that leads from it to a file counts.
	for _, word := range pathWords(string(data)) {
		word, _, _ = strings.Cut(word, "#")
		if linked := path.Join(dir, strings.TrimRight(word, ".")); r.isFile(linked) {
			r.add(linked, false)
		}
	}
}

// followWords looks for each word from dir and from the folders above it, since a script may count from any of them.
func (r *Referrals) followWords(words []string, text, dir string) {
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		if len(word) > longestPath || strings.HasPrefix(word, "//") || strings.Contains(word, "://") { // a URL
			continue
		}
		for base := dir; ; base = path.Dir(base) {
			if name := r.lookUp(base, word); name != "" && (r.isFile(name) || mayBeFolder(word, text)) {
				r.follow(name, strings.HasSuffix(word, "/"+strings.TrimPrefix(name, base+"/")), r.layout.IsData)
			}
			if base == "." || r.isRoot(base) {
				break
			}
		}
	}
}

// lookUp returns what the longest end of a word names in base, or "".
func (r *Referrals) lookUp(base, word string) string {
	for suffix := range suffixes(word) {
		if name := r.descend(base, suffix); name != base && !strings.HasPrefix(base+"/", name+"/") && name != "." {
			return name
		}
	}
	return ""
}

// mayBeFolder tells a folder's name from the same word in a sentence.
func mayBeFolder(word, text string) bool {
	spellings := []string{`"` + word + `"`, "'" + word + "'", "cd " + word}
	return strings.Contains(word, "/") && !strings.Contains(word, " ") ||
		slices.ContainsFunc(spellings, func(spelling string) bool { return strings.Contains(text, spelling) })
}
