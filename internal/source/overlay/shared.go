package overlay

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// SharedFolder is the folder of an installed skill that holds the files which it links to elsewhere in its source,
// each at its path there.
const SharedFolder = "_shared"

// sharing is the shared files of one skill.
type sharing struct {
	shared map[string]bool // by path in the skill
	bytes  int64
	// stop is why the links of the document in hand bring no more files, if they do not.
	stop obstacle
}

// sharedFile is a file that a link reaches, alone or in a folder.
type sharedFile struct {
	*entry
	tree   *tree
	source string // its path from the source's root
	size   int64
}

func (f sharedFile) installed() string { return path.Join(SharedFolder, f.source) }

// makeRoom decides whether a shared file brings along what it links to. An index of a whole repository does not:
// its first links are worth no more than its last, and would crowd out those of other files.
func (s *skillLinks) makeRoom(d *document, targets []target) {
	s.stop = reachable
	if !d.isShared {
		return
	} else if strings.EqualFold(d.path, "README.md") {
		s.stop = frontPage
		return
	}
	var all []sharedFile
	seen := map[string]bool{}
	for _, t := range targets {
		if t.skill != nil || t.entry == nil || seen[t.path] {
			continue
		}
		seen[t.path] = true
		files, _ := s.filesOf(t) // share reports what stands in the way
		if all = append(all, files...); len(all) > limit.SharedFiles {
			break
		}
	}
	if !s.fit(all) {
		s.stop = tooMany
	}
}

// fit also bounds the sum over all skills, since each may link to the same large file.
func (s *skillLinks) fit(files []sharedFile) bool {
	var size int64
	for _, file := range files {
		size += file.size
	}
	return len(s.shared)+len(files) <= limit.SharedFiles && s.bytes+size <= limit.SharedBytes &&
		s.known.sharedFiles+len(files) <= limit.RepeatedFiles && s.known.sharedBytes+size <= limit.RepeatedBytes
}

// share adds a target's files to the skill, and returns its path there.
func (s *skillLinks) share(d *document, t target) (string, obstacle) {
	files, why := s.filesOf(t)
	switch {
	case s.stop != reachable && (len(files) > 0 || why != reachable):
		return "", s.stop
	case why != reachable:
		return "", why
	case !s.fit(files):
		return "", tooMany
	}
	if s.shared == nil {
		s.shared = map[string]bool{}
	}
	for _, file := range files {
		content, err := file.tree.content(file.entry)
		s.fail(err)
		content.Path = file.installed()
		s.skill.Files, s.shared[content.Path], s.bytes = append(s.skill.Files, content), true, s.bytes+file.size
		s.has.add(content.Path)
		s.known.sharedFiles, s.known.sharedBytes = s.known.sharedFiles+1, s.known.sharedBytes+file.size
	}
	if !d.isShared { // for a link that the user adds to the installed file
		folder := pathFrom(path.Dir(d.installed), SharedFolder)
		s.record(d.location, Rewrite{Source: pathFrom(path.Dir(d.path), ".") + "/", Installed: folder + "/"})
	}
	return path.Join(SharedFolder, t.path), reachable
}

// filesOf returns the files that sharing a target would add.
func (s *skillLinks) filesOf(t target) ([]sharedFile, obstacle) {
	tree, _ := s.around.treeOf(t.path)
	if t.path == "." || strings.HasPrefix(s.pathOf(s.dir), t.path+"/") {
		return nil, holdsSkills
	}
	var files []sharedFile
	why := barred // until a file is found
	for queue := []sharedFile{{entry: t.entry, tree: tree, source: t.path}}; len(queue) > 0; queue = queue[1:] {
		file := queue[0]
		switch name := file.installed(); {
		case tree.bars(file.entry):
		case file.dir:
			children, _ := tree.list(file.entry) // failures keeps the error
			if len(queue)+len(files)+len(children) > limit.SharedFiles*2 {
				return nil, tooMany
			}
			for _, e := range children {
				queue = append(queue, sharedFile{entry: e, tree: tree, source: path.Join(file.source, e.name())})
			}
		case slices.Contains(resource.SkillFiles, file.name()):
			return nil, holdsSkills
		case s.shared[name]:
			why = reachable
		case s.clashes(name):
			return nil, taken
		case s.excludes(file):
			why = min(why, excluded)
		default:
			if info, err := s.in.FS.Lstat(file.location); err == nil { // reading it reports a failure
				file.size = info.Size()
			}
			files, why = append(files, file), reachable
		}
	}
	return files, why
}

// clashes reports whether the skill has something of its own at a path, or a file in the place of a folder above it.
func (s *skillLinks) clashes(name string) bool {
	isInTheWay := func(file schema.File) bool { return strings.HasPrefix(name, file.Path+"/") }
	return s.has[name] || s.has[SharedFolder] && slices.ContainsFunc(s.skill.Files, isInTheWay)
}

// excludes takes a pattern for the file's path in the overlay, or for its place in this skill.
func (s *skillLinks) excludes(file sharedFile) bool {
	inOverlay, inSkill := fileID(pathFrom(s.around.dir, file.source)), fileID(s.dir.path, file.installed())
	return slices.ContainsFunc(s.selection.exclude, func(p *pattern) bool {
		return !p.coversSkill(s.skill) && (p.matches(inOverlay) || p.matches(inSkill))
	})
}

// isInCopy reports whether the declaration asks for the overlay's whole copy, and that has the target.
func (s *skillLinks) isInCopy(t target) bool {
	if tree, _ := s.around.treeOf(t.path); s.declared.Files != schema.FilesDir || t.entry == nil || tree != s.tree {
		return false
	}
	return matching(s.selection.exclude, fileID(t.entry.path), fileID(copiesFolder, s.Name, t.entry.path)) == nil
}
