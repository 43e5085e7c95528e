package importer

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/readback"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// skillScan gathers skills. A link to another host's skill makes that one copy serve both hosts.
type skillScan struct {
	*job
	skills []*found
	below  map[string][]*found // by a skill's folder, and by each folder around it
	links  []area
	// reserved names, by real path, the host that keeps a folder for itself.
	reserved map[string]string
}

func (j *job) scanSkills(areas []*area, everyHost bool) {
	s := skillScan{job: j, below: map[string][]*found{}, reserved: j.reservedFolders()}
	for _, a := range areas {
		if place, ok := j.open(a); ok {
			s.folder(a, place)
		} else {
			s.links = append(s.links, *a)
		}
	}
	for _, link := range s.links {
		target, _ := j.guard.Locate(link.Path) // what it refuses is no host's skill
		for _, f := range s.below[target.Path] {
			f.readers = sets.Union(f.readers, link.readers)
		}
		if s.below[target.Path] == nil && len(sets.Among(link.readers, j.chosen)) > 0 {
			j.leave(link.Path, isLink, isLinkFix)
		}
	}
	unread := map[string][]*found{}
	for _, f := range s.skills {
		if f.owners = sets.Among(f.readers, j.chosen); len(f.owners) > 0 {
			j.copies = append(j.copies, f)
		} else if folder := path.Dir(path.Dir(f.Path)); everyHost && !j.isSpokenFor(f) {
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
	if !j.w.Root.User {
		return reserved
	}
	for _, host := range j.w.Registry.Hosts() {
		for _, place := range host.Writes(schema.KindSkill, j.w.Scope, j.w.Root) {
			for _, name := range host.Checks.Reading[schema.KindSkill].Reserved {
				if folder, err := j.guard.Locate(place.Path + "/" + name); err == nil {
					reserved[folder.Path] = host.Name
				}
			}
		}
	}
	return reserved
}

func (s *skillScan) folder(a *area, place disk.Place) {
	s.walk(place.Location, "", func(relative string, entry fs.DirEntry) bool {
		folder := place.Path + "/" + relative
		if host := s.reserved[folder]; host != "" {
			if len(sets.Among(a.readers, s.chosen)) > 0 {
				s.leave(folder, "is left to "+host+", which rewrites it", "")
			}
			return false
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			link := *a
			link.Path = folder
			s.links = append(s.links, link)
		}
		if !entry.IsDir() {
			return false
		}
		// The listing tells the spelling, also where the file system does not mind it.
		files, _ := s.w.FS.ReadDir(filepath.Join(place.Location, relative))
		isSpelled := slices.ContainsFunc(files, func(file fs.DirEntry) bool { return file.Name() == resource.SkillFile })
		at := slices.IndexFunc(files, func(file fs.DirEntry) bool { return strings.EqualFold(file.Name(), resource.SkillFile) })
		switch {
		case isSpelled:
			f := &found{location: filepath.Join(place.Location, relative, resource.SkillFile), readers: slices.Clone(a.readers)}
			f.Copy = readback.Copy{Kind: schema.KindSkill, Name: entry.Name(), Form: state.FormFile, Path: folder + "/" + resource.SkillFile}
			s.skills = append(s.skills, f)
			for dir := folder; len(dir) >= len(place.Path); dir = path.Dir(dir) {
				s.below[dir] = append(s.below[dir], f)
			}
		case at >= 0 && len(sets.Among(a.readers, s.chosen)) > 0:
			s.leave(folder+"/"+files[at].Name(), "is not loaded, since hosts look for "+resource.SkillFile+" in capitals", "rename it, then import again")
		}
		return at < 0
	})
}

// skillFiles returns the files of a skill's folder, SKILL.md among them.
func skillFiles(fsys disk.FS, root, relative string) ([]schema.File, error) {
	dir := filepath.Join(root, relative)
	entries, err := fsys.ReadDir(dir)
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
			err = diag.Problem{Position: diag.Position{File: dir}, Message: "is a git repository of its own", Mend: "declare it with `dotpack add`"}
		case entry.Type()&fs.ModeSymlink != 0:
			err = diag.Problem{Position: diag.Position{File: location}, Message: "is a link, so its skill stays yours", Mend: isLinkFix}
		case entry.IsDir() && strings.Count(name, "/") < limit.Depth:
			more, err = skillFiles(fsys, root, name)
		default:
			more = make([]schema.File, 1)
			more[0], err = disk.ReadContent(fsys, location)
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
