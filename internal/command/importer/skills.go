package importer

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// skillSearch gathers skills. A link to another host's skill makes that one copy serve both hosts.
type skillSearch struct {
	*job
	skills []*found
	below  map[string][]*found // by a skill's folder, and by each folder around it
	links  []link
	// reserved names, by real path, the host that keeps a folder for itself.
	reserved map[string]string
}

// link is a link to skills, or among them, with the hosts that follow it.
type link struct {
	path    string
	readers []string
}

func (j *job) findSkills(areas []*area, everyHost bool) {
	s := skillSearch{job: j, below: map[string][]*found{}, reserved: j.reservedFolders()}
	for _, a := range areas {
		if j.open(a) {
			s.findIn(a)
		} else {
			s.links = append(s.links, link{a.path, a.readers})
		}
	}
	for _, link := range s.links {
		target, _ := j.guard.Locate(link.path) // what it refuses is no host's skill
		for _, f := range s.below[target.Path] {
			f.readers = sets.Union(f.readers, link.readers)
		}
		if s.below[target.Path] == nil && len(sets.Among(link.readers, j.chosen)) > 0 {
			j.leaveLink(link.path)
		}
	}
	unread := map[string][]*found{}
	for _, f := range j.onePerFile(s.skills) {
		f.owners = sets.Among(f.readers, j.chosen)
		if len(f.owners) > 0 {
			j.copies = append(j.copies, f)
		} else if everyHost && !j.isManaged(f) {
			folder := path.Dir(path.Dir(f.Path))
			unread[folder] = append(unread[folder], f)
		}
	}
	for folder, skills := range unread {
		j.leave(folder, "holds "+text.Count(len(skills), "skill")+" that no host found here reads",
			"import again with --from and one of "+strings.Join(skills[0].readers, ", "))
	}
}

func (j *job) reservedFolders() map[string]string {
	reserved := map[string]string{}
	for name, host := range scan.ReservedFolders(j.w.Registry, j.w.Root) {
		if folder, err := j.guard.Locate(name); err == nil && folder.Info != nil {
			reserved[folder.Path] = host
		}
	}
	return reserved
}

func (s *skillSearch) findIn(a *area) {
	isChosen := len(sets.Among(a.readers, s.chosen)) > 0
	var reserved []string
	for folder, host := range s.reserved {
		if disk.PathWithin(a.realPath, folder) {
			reserved = append(reserved, folder)
			if isChosen {
				s.leave(folder, "is left to "+host+", which rewrites it", "")
			}
		}
	}
	skips := func(file string) bool {
		holdsFile := func(folder string) bool { return disk.PathWithin(folder, file) }
		return a.skips(file) || slices.ContainsFunc(reserved, holdsFile)
	}
	listing := s.list(a, a.readers[0]) // hosts differ in which skills they refuse, not in which they find
	s.leaveUnreadable(a, listing)
	for _, path := range slices.DeleteFunc(listing.Links, skips) {
		s.links = append(s.links, link{path, a.readers})
	}
	for _, item := range listing.Items {
		switch {
		case skips(item.Path):
		case path.Base(item.Path) == resource.SkillFile:
			f := newFound(a, item)
			s.skills = append(s.skills, f)
			for dir := path.Dir(f.Path); disk.PathWithin(a.realPath, dir); dir = path.Dir(dir) {
				s.below[dir] = append(s.below[dir], f)
			}
		case isChosen:
			s.leave(item.Path, "is not loaded, since hosts look for "+resource.SkillFile+" in capitals",
				"rename it, then import again")
		}
	}
}

// skillFiles returns the files of a skill's folder, SKILL.md among them.
func (j *job) skillFiles(f *found, relative string) ([]schema.File, error) {
	dir := filepath.Join(filepath.Dir(f.location), relative)
	entries, err := j.w.FS.ReadDir(dir)
	if err != nil {
		return nil, disk.Explain(dir, err)
	}
	var files []schema.File
	for _, entry := range entries {
		name, location := path.Join(relative, entry.Name()), filepath.Join(dir, entry.Name())
		var more []schema.File
		switch {
		case entry.Name() == "__pycache__":
		case strings.EqualFold(entry.Name(), ".git"):
			err = diag.InFile(dir, diag.Problem{
				Message: "is a git repository of its own", Mend: "declare it with `dotpack add`",
			})
		case !utf8.ValidString(entry.Name()):
			err = diag.InFile(location, diag.Problem{
				Message: "has a name that is not UTF-8, so its skill stays yours", Mend: "rename it, then import again",
			})
		case entry.Type()&fs.ModeSymlink != 0 && j.follows(path.Join(path.Dir(f.Path), name)):
			more = []schema.File{{Path: name, Hash: j.realFile(location)}} // it equals only a link to the same file
		case entry.Type()&fs.ModeSymlink != 0:
			err = diag.InFile(location, diag.Problem{Message: "is a link, so its skill stays yours", Mend: isLinkFix})
		case entry.IsDir() && strings.Count(name, "/") < limit.Depth:
			more, err = j.skillFiles(f, name)
		default:
			more = make([]schema.File, 1)
			more[0], err = disk.ReadContent(j.w.FS, location)
			more[0].Path = name
		}
		if err != nil {
			return nil, err
		}
		files = append(files, more...)
	}
	return files, nil
}

func sameFiles(a, b []schema.File) bool { return differingFile(a, b) == "" }

// differingFile returns a file that two skills do not have alike.
func differingFile(a, b []schema.File) string {
	count := map[[2]string]int{}
	key := func(file schema.File) [2]string {
		if file.Executable {
			return [2]string{file.Path, file.Hash + "*"}
		}
		return [2]string{file.Path, file.Hash}
	}
	for _, file := range slices.Concat(a, b) {
		count[key(file)]++
	}
	for _, file := range slices.Concat(a, b) {
		if count[key(file)] != 2 {
			return file.Path
		}
	}
	return ""
}
