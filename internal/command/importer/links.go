package importer

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
)

// follows reports whether an import reads what a link leads to. Only one in place does, and never out of a project.
func (j *job) follows(link string) bool {
	if !j.options.InPlace {
		return false
	}
	target, err := j.guard.Locate(link)
	return err == nil && target.Info != nil
}

// leaveLink lists a link that is not followed, unless it leads to sources in place.
func (j *job) leaveLink(link string) {
	target, err := j.guard.Locate(link)
	for source := range j.before.inPlace {
		if err == nil && disk.Within(target.Location, source) {
			return
		}
	}
	switch {
	case j.options.InPlace && err != nil:
		j.leave(link, "is a link that leads out of the project", "declare what it leads to with `dotpack add`")
	case j.options.InPlace && target.Info == nil:
		j.leave(link, "is a link that leads nowhere", "delete it")
	default:
		j.leave(link, isLink, isLinkFix)
	}
}

// onePerFile gives each copy its real path, and makes one copy of those that links make one file.
func (j *job) onePerFile(copies []*found) []*found {
	if !j.options.InPlace {
		return copies
	}
	byFile := map[string]*found{}
	return slices.DeleteFunc(copies, func(f *found) bool {
		if !kind.Of(f.Kind).IsWholeFiles() {
			return false
		}
		j.locate(f)
		known := byFile[f.location]
		if known == nil {
			byFile[f.location] = f
			return false
		}
		other := *f
		if known.isLinked && !f.isLinked { // the file has the name and the form of the place where it lies
			*known, other = *f, *known
		}
		known.owners = sets.Unique(slices.Concat(known.owners, other.owners))
		known.readers, known.isLinked = sets.Union(known.readers, other.readers), true
		return true
	})
}

// locate resolves the links on the way to a copy. A skill lies where its folder does.
func (j *job) locate(f *found) {
	linked, rest := f.Path, ""
	if kind.Of(f.Kind).Shape == kind.Tree {
		linked, rest = path.Dir(f.Path), path.Base(f.Path)
	}
	if target, err := j.guard.Locate(linked); err == nil {
		f.way, f.isLinked = f.area.path+linked[len(f.area.realPath):], target.Path != linked || f.area.path != f.area.realPath
		f.Path, f.location = path.Join(target.Path, rest), filepath.Join(target.Location, rest)
	}
}

// realFile returns a location without links.
func (j *job) realFile(location string) string {
	resolved, _, _ := disk.Resolve(j.w.FS, location)
	return resolved
}
