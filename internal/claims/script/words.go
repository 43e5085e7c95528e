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

// scriptWords adds to a script's words the files that it may import: core/rules.py for "core.rules".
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
		if !isImport(found) {
			continue
		}
		for _, module := range found {
			words = append(words, strings.ReplaceAll(module, ".", "/")+path.Ext(name))
		}
	}
	return words
}

// isImport reports whether the words of a line load a module, as `from a import b` or `const a = require("a")` do.
func isImport(words []string) bool {
	return len(words) > 0 &&
		(words[0] == "import" || words[0] == "from" || slices.Contains(words[:min(len(words), 8)], "require"))
}

// suffixes yields a path, then each shorter run of its last segments.
func suffixes(name string) iter.Seq[string] {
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

// pathIndex finds the files of a folder by how their paths end. "checks/*" finds all in a folder of that name.
type pathIndex struct {
	bySuffix map[string][]string
	paths    map[string]bool
}

func newPathIndex(dir string, paths []string) pathIndex {
	index := pathIndex{map[string][]string{}, map[string]bool{}}
	for _, name := range paths {
		index.paths[name] = true
		for suffix := range suffixes(strings.TrimPrefix(name, dir+"/")) {
			index.bySuffix[suffix] = append(index.bySuffix[suffix], name)
			if folder := path.Dir(suffix); folder != "." {
				index.bySuffix[folder+"/*"] = append(index.bySuffix[folder+"/*"], name)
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
	suffix, found := x.lookUp(word, dir)
	if found != nil && suffix != "" {
		x.bySuffix[suffix] = []string{}
	}
	return found
}

func (x pathIndex) lookUp(word, dir string) (suffix string, found []string) {
	if before, _, isGlob := strings.Cut(word, "/*"); isGlob {
		word = before + "/*"
	}
	for suffix := range suffixes(word) {
		if found, known := x.bySuffix[suffix]; known {
			if beside := path.Join(dir, suffix); x.paths[beside] {
				return "", []string{beside}
			}
			return suffix, found
		}
	}
	return "", nil
}
