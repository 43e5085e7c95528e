package script

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
)

// Which files a command or a script names is read from its words, in whatever language it is written.

// pathWords returns the words of a text that could be paths. A quoted one may have spaces in it.
func pathWords(text string) []string {
	const quotes = "\"'`\r\n"
	splitAt := func(separators string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	return append(splitAt(quotes+" \t;|&<>()[]=,:"), splitAt(quotes)...)
}

// scriptWords adds to a script's words the files that its imports stand for.
func scriptWords(name string, data []byte) []string {
	if digest.IsBinary(data) {
		return nil
	}
	var words []string
	for line := range strings.Lines(string(data)) {
		if start := strings.TrimSpace(line); strings.HasPrefix(start, "#") || strings.HasPrefix(start, "//") {
			continue
		}
		found := pathWords(line)
		words = append(words, found...)
		for i := 0; i < len(found) && (slices.Contains(found[:min(len(found), 8)], "require") || found[0] == "import" || found[0] == "from"); i++ {
			words = append(words, strings.ReplaceAll(found[i], ".", "/")+path.Ext(name))
		}
	}
	return words
}

// endings yields a path, then each shorter run of its last segments.
func endings(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
			if len(rest) <= longestPath && !yield(rest) {
				return
			}
		}
	}
}

// longestPath keeps a long word of many slashes from being looked up once for each.
const longestPath = 64 * limit.Depth

// pathIndex finds the files of a folder by how their paths end. "checks/*" stands for all in a folder of that name.
type pathIndex struct {
	byEnding map[string][]string
	paths    map[string]bool
}

func newPathIndex(dir string, paths []string) pathIndex {
	index := pathIndex{map[string][]string{}, map[string]bool{}}
	for _, name := range paths {
		index.paths[name] = true
		for ending := range endings(strings.TrimPrefix(name, dir+"/")) {
			index.byEnding[ending] = append(index.byEnding[ending], name)
			if folder := path.Dir(ending); folder != "." {
				index.byEnding[folder+"/*"] = append(index.byEnding[folder+"/*"], name)
			}
		}
	}
	return index
}

// find returns the files that a word most likely means, in a text that lies in dir.
func (x pathIndex) find(word, dir string) []string {
	_, found := x.lookUp(word, dir)
	return found
}

// take is find that gives each list of files only once.
func (x pathIndex) take(word, dir string) []string {
	ending, found := x.lookUp(word, dir)
	if found != nil && ending != "" {
		x.byEnding[ending] = []string{}
	}
	return found
}

func (x pathIndex) lookUp(word, dir string) (ending string, found []string) {
	if before, _, isGlob := strings.Cut(word, "/*"); isGlob {
		word = before + "/*"
	}
	for ending := range endings(word) {
		if found, known := x.byEnding[ending]; known {
			if beside := path.Join(dir, ending); x.paths[beside] {
				return "", []string{beside}
			}
			return ending, found
		}
	}
	return "", nil
}
