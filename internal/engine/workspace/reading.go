package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
)

// ReadGuard returns the files that a declaration may make dotpack read. A link in a project must stay in the
// project, and one elsewhere in its repository must stay in that, since a branch can bring either.
func (w *Workspace) ReadGuard() *disk.ReadGuard {
	switch {
	case w.Root.User:
		return disk.NewReadGuard(w.FS)
	case w.Repo == nil || w.Repo.Root() == w.Home: // the links in a home are the user's own
		return disk.NewReadGuard(w.FS, w.Root.Dir)
	}
	return disk.NewReadGuard(w.FS, w.Root.Dir, w.Repo.Root())
}

// ExplainRefusal puts an error about a declared path at its line.
// For a link out of the project, it says how the field can name the real place.
func (w *Workspace) ExplainRefusal(err error, at diag.Position, field, given string) error {
	link, leaves := errors.AsType[disk.LinkError](err)
	if !leaves {
		found := diag.All(err)[0]
		found.Position, found.Message = at, w.Display(found.File)+" "+found.Message
		return found
	}
	location, _, _ := disk.Resolve(w.FS, given)
	return diag.Problem{
		Position: at,
		Message:  w.Display(link.Link) + " is a link that leads out of the project, so dotpack will not read it",
		Mend:     fmt.Sprintf("if you mean to read from there, write %s: %q", field, w.plainPath(location)),
	}
}

// plainPath spells a location outside the project as a declaration would.
func (w *Workspace) plainPath(location string) string {
	path := filepath.ToSlash(w.Display(location))
	if !filepath.IsAbs(path) && !strings.HasPrefix(path, "~") && !strings.HasPrefix(path, ".") {
		return "./" + path
	}
	return path
}

// isOutside reports whether a location lies beyond all that a project's branch can hold.
func (w *Workspace) isOutside(location string) bool {
	isInRepository := w.Repo != nil && disk.Within(w.Repo.Root(), location)
	return !w.Root.User && filepath.IsAbs(location) && !disk.Within(w.Root.Dir, location) && !isInRepository
}

// WithoutQuotes keeps the text of outside specs out of their problems.
// A branch can name any file as a spec, and logs are public.
func (w *Workspace) WithoutQuotes(warnings []diag.Problem, err error) ([]diag.Problem, error) {
	hide := func(found diag.Problem) diag.Problem {
		if found.Line == 0 || !w.isOutside(found.File) {
			return found
		}
		return unquoted(found, "spec", "see why with `dotpack agent show "+shell.Path(w.plainPath(found.File))+"`")
	}
	for i := range warnings {
		warnings[i] = hide(warnings[i])
	}
	var errs []error
	for _, found := range diag.All(err) {
		errs = append(errs, hide(found))
	}
	return warnings, errors.Join(errs...)
}

// unquoted returns only the place of the first problem in a file that lies outside the project.
func unquoted(err error, sort, fix string) diag.Problem {
	return diag.Problem{
		Position: diag.All(err)[0].Position,
		Message:  "this is not valid in a " + sort + ", and is not quoted since it lies outside the project",
		Mend:     fix,
	}
}

// checkArgument refuses a file of the command line that a link takes out of the project,
// since a branch can replace it with such a link.
func (w *Workspace) checkArgument(path string) error {
	_, _, err := disk.Resolve(w.ReadGuard(), w.Argument(path))
	if link, leaves := errors.AsType[disk.LinkError](err); leaves {
		return link.Problem("if you mean to read from there, name that place itself")
	}
	return nil
}

// NewIgnores returns git's ignore rules as they stand in fsys.
func (w *Workspace) NewIgnores(fsys disk.FS) *gitrepo.Ignores {
	ignores := gitrepo.NewIgnores(fsys, w.Env)
	if w.Staged {
		ignores.Staged = w.Repo.Root()
	}
	return ignores
}
