package script

import (
	"path"
	"slices"
	"strings"
)

// Layout describes an overlay's files, by path from its root.
type Layout struct {
	Paths []string
	Read  func(name string) []byte
	// Roots are the folders of its plugins. A reference to a folder is one to all that it holds, unless that is a
	// root, holds one, or is the overlay's own.
	Roots []string
}

// Referrals finds the files of an overlay that its resources refer to, and those that they refer to in turn.
// Unlike [Find], it takes any likely mention for a reference, since a file that it misses may be left out.
type Referrals struct {
	// Files has, by path, whether a path names the file itself, which leaves little doubt.
	Files map[string]bool

	layout  Layout
	paths   []string // sorted
	scanned map[string]reach
	folders map[string]reach
}

// reach is how much of what a script mentions counts.
type reach int

const (
	// pathsOnly is for a file that a script leads to only by its folder. Were every word of such files to count,
	// a few steps would lead to a whole repository.
	pathsOnly reach = iota + 1
	anyMention
)

// NewReferrals starts a search.
func NewReferrals(layout Layout) *Referrals {
	return &Referrals{
		Files: map[string]bool{}, scanned: map[string]reach{}, folders: map[string]reach{},
		layout: layout, paths: slices.Sorted(slices.Values(layout.Paths)),
	}
}

// Installed follows the paths in a text that start with dir, the place where the overlay is installed.
// It returns the roots that the text names.
func (r *Referrals) Installed(text, dir string) (roots []string) {
	if !strings.Contains(text, dir) {
		return nil
	}
	for _, word := range pathWords(text) {
		_, rest, ok := strings.Cut(word, dir)
		if !ok || rest != "" && rest[0] != '/' {
			continue
		}
		switch name := r.descend(".", strings.TrimRight(rest, ".*_")); {
		case r.isFile(name):
			r.addFile(name, true, anyMention)
		case strings.Contains(rest, " "): // a whole line, whose words come by themselves
		case r.isRoot(name):
			roots = append(roots, name)
		default:
			r.addFolder(name, anyMention)
		}
	}
	return roots
}

// Command follows the words of a command that is given the folder dir.
func (r *Referrals) Command(text, dir string) { r.followWords(pathWords(text), text, dir, anyMention) }

// Script follows a file that may be run, and all that it mentions.
func (r *Referrals) Script(name string) { r.addFile(name, false, anyMention) }

// Scripts returns the files found so far that are likely to be run.
func (r *Referrals) Scripts() []string {
	return slices.DeleteFunc(slices.Clone(r.paths), func(name string) bool {
		return r.scanned[name] != anyMention || IsDocument(name)
	})
}

func (r *Referrals) isFile(name string) bool {
	_, found := slices.BinarySearch(r.paths, name)
	return found
}

func (r *Referrals) isRoot(dir string) bool {
	return dir == "." || slices.Contains(r.layout.Roots, dir)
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

func (r *Referrals) addFolder(dir string, far reach) {
	isInside := func(root string) bool { return strings.HasPrefix(root+"/", dir+"/") }
	if r.folders[dir] >= far || slices.ContainsFunc(r.layout.Roots, isInside) {
		return
	}
	r.folders[dir] = far
	for _, name := range r.below(dir) {
		r.addFile(name, false, far)
	}
}

func (r *Referrals) addFile(name string, isNamed bool, far reach) {
	r.Files[name] = r.Files[name] || isNamed
	if r.scanned[name] >= far {
		return
	}
	r.scanned[name] = far
	data, dir := r.layout.Read(name), path.Dir(name)
	if !IsDocument(name) {
		r.followWords(scriptWords(name, data), string(data), dir, far)
		return
	}
	// Prose names the reader's own folders too, so only a path that leads from it to a file counts.
	for _, word := range pathWords(string(data)) {
		word, _, _ = strings.Cut(word, "#")
		if linked := path.Join(dir, strings.TrimRight(word, ".")); r.isFile(linked) {
			r.addFile(linked, false, pathsOnly)
		}
	}
}

// followWords looks for each word from dir and from the folders above it, since a script may count from any of them.
func (r *Referrals) followWords(words []string, text, dir string, far reach) {
	slices.Sort(words)
	for _, word := range slices.Compact(words) {
		isURL := strings.HasPrefix(word, "//") || strings.Contains(word, "://")
		if len(word) > longestPath || isURL || far == pathsOnly && !strings.Contains(word, "/") {
			continue
		}
		for base := dir; ; base = path.Dir(base) {
			switch name := r.lookUp(base, word); {
			case r.isFile(name):
				r.addFile(name, far == anyMention && strings.HasSuffix(word, "/"+strings.TrimPrefix(name, base+"/")), far)
			case name != "" && far == anyMention && mayBeFolder(word, text):
				r.addFolder(name, pathsOnly)
			}
			if r.isRoot(base) {
				break
			}
		}
	}
}

// lookUp returns what the longest end of a word names in base, or "".
func (r *Referrals) lookUp(base, word string) string {
	for suffix := range suffixes(word) {
		if name := r.descend(base, suffix); name != "." && !strings.HasPrefix(base+"/", name+"/") {
			return name
		}
	}
	return ""
}

// mayBeFolder tells a folder's name from the same word in a sentence.
func mayBeFolder(word, text string) bool {
	if strings.Contains(word, " ") {
		return false
	}
	isInText := func(spelling string) bool { return strings.Contains(text, spelling) }
	return strings.Contains(word, "/") || isInText(`"`+word+`"`) || isInText("'"+word+"'") || isInText("cd "+word)
}
