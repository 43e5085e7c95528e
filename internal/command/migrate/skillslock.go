package migrate

import (
	"cmp"
	"crypto/sha1" //nolint:gosec // git's ids are SHA-1
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// omittedFile is the name of the files that the skills tool does not install.
const omittedFile = "metadata.json"

// skillsLock returns the location of the lock that the skills tool keeps for the workspace's scope.
func skillsLock(w *workspace.Workspace) string {
	switch state := w.Getenv("XDG_STATE_HOME"); {
	case !w.Root.User:
		return filepath.Join(w.Root.Dir, "skills-lock.json")
	case filepath.IsAbs(state):
		return filepath.Join(state, "skills", ".skill-lock.json")
	}
	return filepath.Join(w.Home, ".agents", ".skill-lock.json")
}

// lockedSkill is one entry of that lock.
type lockedSkill struct {
	key         string // its name in its frontmatter
	source, ref string // as an overlay has them
	folder      string // in the source; empty in an old lock
	hash        string // of that folder, when it was installed
	copies      []*skillCopy
}

// readLocked returns an entry, and why its source cannot be declared, if that is so.
func (c *conversion) readLocked(entry value.Field) (s *lockedSkill, obstacle, fix string) {
	fields := pick.Map(entry.Value)
	s = &lockedSkill{
		key: entry.Key, source: textAt(fields, "source"), ref: textAt(fields, "ref"),
		hash: cmp.Or(textAt(fields, "computedHash"), textAt(fields, "skillFolderHash")),
	}
	if file := textAt(fields, "skillPath"); fs.ValidPath(file) && !strings.Contains(file, `\`) {
		s.folder = path.Dir(file)
	}
	switch sourceType := textAt(fields, "sourceType"); sourceType {
	case "github", "gitlab", "git":
		if sourceType == "github" && !fetch.IsGit(s.source) {
			s.source = "github:" + s.source
		} else if !fetch.IsGit(s.source) {
			s.source = textAt(fields, "sourceUrl")
		}
		if !fetch.MayFollow(".", s.source) {
			return s, "its source is no git address, or holds credentials", "give its address to `dotpack add`"
		}
	case "node_modules", "local":
		if sourceType == "node_modules" {
			s.source = path.Join(sourceType, s.source)
		}
		s.ref = ""
		if c.w.Root.User && filepath.IsAbs(s.source) {
			break
		}
		if c.w.Root.User || !filepath.IsLocal(s.source) {
			return s, "its source " + s.source + " lies outside the project",
				"if you trust that folder, give it to `dotpack add`"
		}
		s.source = strings.TrimSuffix("./"+filepath.ToSlash(filepath.Clean(s.source)), "/.")
	default:
		return s, fmt.Sprintf("a source of the type %q is no repository or folder", sourceType),
			"`dotpack import --in-place` makes the installed copy its source"
	}
	return s, "", ""
}

// installedName returns the name of the folder in which the tool installs a skill.
func installedName(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '.' && r != '_'
	})
	return cmp.Or(strings.Trim(strings.Join(words, "-"), ".-"), "unnamed-skill")
}

// isOmitted reports whether the tool leaves a file of a source out of its copies.
func isOmitted(file schema.File) bool {
	isCache := func(name string) bool { return name == "__pycache__" || name == "__pypackages__" }
	return path.Base(file.Path) == omittedFile || slices.ContainsFunc(strings.Split(file.Path, "/"), isCache)
}

// isCopyOf reports whether the tool would install a source's files as these. Line endings do not count.
func isCopyOf(installed, source []schema.File) bool {
	hashes := func(files []schema.File) map[string]string {
		byPath := map[string]string{}
		for _, file := range files {
			if !isOmitted(file) {
				byPath[file.Path] = cmp.Or(file.Hash, digest.Content(file.Data))
			}
		}
		return byPath
	}
	return maps.Equal(hashes(installed), hashes(source))
}

// hasHash reports whether the files are those that the lock's hash is of.
func (s *lockedSkill) hasHash(files []schema.File) bool {
	if len(s.hash) == 2*sha1.Size {
		return hex.EncodeToString(treeID(files)) == s.hash
	}
	hash := sha256.New()
	byPath := func(a, b schema.File) int { return collate(a.Path, b.Path) }
	for _, file := range slices.SortedFunc(slices.Values(files), byPath) {
		hash.Write([]byte(file.Path))
		hash.Write(file.Data)
	}
	return hex.EncodeToString(hash.Sum(nil)) == s.hash
}

// collate orders ASCII names as JavaScript's localeCompare does. Case decides only a tie, with lower case first.
func collate(a, b string) int {
	const order = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"
	weight := func(r rune) int {
		if at := strings.IndexRune(order, unicode.ToLower(r)); at >= 0 {
			return at
		}
		return len(order) + int(unicode.ToLower(r))
	}
	byWeight := func(x, y rune) int { return cmp.Compare(weight(x), weight(y)) }
	return cmp.Or(slices.CompareFunc([]rune(a), []rune(b), byWeight), strings.Compare(b, a))
}

// treeID returns the id that git gives a folder of these files, which the user's lock has for a skill on GitHub.
func treeID(files []schema.File) []byte {
	id := func(kind string, data []byte) []byte {
		sum := sha1.Sum(fmt.Appendf(nil, "%s %d\x00%s", kind, len(data), data)) //nolint:gosec // as above
		return sum[:]
	}
	byName := map[string][]schema.File{} // git sorts a folder's name with its slash
	for _, file := range files {
		name := strings.SplitAfterN(file.Path, "/", 2)[0]
		file.Path = file.Path[len(name):]
		byName[name] = append(byName[name], file)
	}
	var tree []byte
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		switch folder, isFolder := strings.CutSuffix(name, "/"); {
		case isFolder:
			tree = fmt.Appendf(tree, "40000 %s\x00%s", folder, treeID(byName[name]))
		case byName[name][0].Executable:
			tree = fmt.Appendf(tree, "100755 %s\x00%s", name, id("blob", byName[name][0].Data))
		default:
			tree = fmt.Appendf(tree, "100644 %s\x00%s", name, id("blob", byName[name][0].Data))
		}
	}
	return id("tree", tree)
}
