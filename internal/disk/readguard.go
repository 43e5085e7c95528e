package disk

import (
	"io/fs"
	"path/filepath"
)

// ReadGuard limits what a project can make dotpack read: no link leads out of the project, and nothing in a git
// folder opens. A path that names a place outside, such as ../shared, is read as it is.
type ReadGuard struct {
	FS
	bounds []string
	git    gitFolders
}

// NewReadGuard returns a guard under which a link stays inside the first of bounds that holds it.
// With no bounds, as in the user scope, links lead anywhere.
func NewReadGuard(fsys FS, bounds ...string) *ReadGuard {
	return &ReadGuard{FS: fsys, bounds: bounds}
}

// LinkError is a link that leads out of the project.
type LinkError struct{ Link, Target string }

func (e LinkError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as it is shown.
func (e LinkError) Unwrap() error {
	return e.Problem("replace the link with a copy, " +
		"or name that place in the declaration by a path that starts with .., ~ or /")
}

// Problem returns the error with a fix of the caller's.
func (e LinkError) Problem(fix string) error {
	return problem(e.Link, "is a link that leads out of the project, to "+e.Target+", so dotpack will not read it", fix)
}

// Readlink refuses a link that leads out of its bounds.
func (g *ReadGuard) Readlink(location string) (string, error) {
	for _, bound := range g.bounds {
		if !Within(bound, location) {
			continue
		}
		target, _, err := ResolveFrom(g.FS, filepath.Dir(location), filepath.Base(location))
		if err != nil {
			return "", err
		} else if !Within(bound, target) {
			return "", LinkError{location, target}
		}
		break
	}
	return g.FS.Readlink(location)
}

// Open refuses a file in a git folder.
func (g *ReadGuard) Open(location string) (fs.File, error) {
	if err := g.OutsideGit(location); err != nil {
		return nil, err
	}
	return g.FS.Open(location)
}

// Resolve is [Resolve] that also refuses what lies in a git folder.
func (g *ReadGuard) Resolve(location string) (string, fs.FileInfo, error) {
	resolved, info, err := Resolve(g, location)
	if err == nil {
		err = g.OutsideGit(resolved)
	}
	return resolved, info, err
}

// OutsideGit refuses a location without links that is a git folder, or lies in one.
func (g *ReadGuard) OutsideGit(location string) error {
	if g.git.contain(location) {
		return problem(location, "lies in a repository's git folder, so dotpack will not read it",
			"correct the link or the declaration that leads there")
	}
	return nil
}
