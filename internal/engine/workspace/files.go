package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
)

// The names dotpack.*.cue and dotpack.local.*.cue.
const (
	partPrefix     = "dotpack."
	personalPrefix = "dotpack.local."
	partSuffix     = ".cue"
)

// listing is the files named dotpack.*.cue beside the declaration, other than the personal one.
type listing struct {
	parts  []string // they unify with the declaration
	unread []string // they look personal, so they are never shared
	err    error
}

// isPartName reports whether a name is dotpack.*.cue. Case does not count, so that every disk gives one answer.
func isPartName(name string) bool {
	rest, ok := strings.CutPrefix(strings.ToLower(name), partPrefix)
	return ok && len(rest) > len(partSuffix) && strings.HasSuffix(rest, partSuffix)
}

// PersonalFile returns the location of dotpack.local.cue, which need not exist.
func (w *Workspace) PersonalFile() string {
	return filepath.Join(filepath.Dir(w.Declaration), PersonalName)
}

// DeclarationFiles returns the locations of dotpack.cue and then of the files that unify with it.
// [Workspace.Load] reports a folder that cannot be listed.
func (w *Workspace) DeclarationFiles() []string {
	return append([]string{w.Declaration}, w.list().parts...)
}

// Listed returns a workspace that does not list the declaration's folder again, and the names that it found there.
// The stat cache goes by those, since the folder's own status changes with every file that comes or goes.
func (w *Workspace) Listed() (*Workspace, []string) {
	listed, found := *w, w.list()
	if found.err == nil {
		listed.listing = &found
	}
	return &listed, slices.Concat(found.parts, found.unread)
}

func (w *Workspace) list() listing {
	if w.listing != nil {
		return *w.listing
	}
	dir := filepath.Dir(w.Declaration)
	entries, err := w.FS.ReadDir(dir)
	if err != nil && !disk.IsAbsent(err) {
		return listing{err: disk.Explain(dir, err)}
	}
	var found listing
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !isPartName(name) || name == PersonalName || entry.IsDir():
		case strings.HasPrefix(strings.ToLower(name), personalPrefix):
			found.unread = append(found.unread, filepath.Join(dir, name))
		default:
			found.parts = append(found.parts, filepath.Join(dir, name))
		}
	}
	slices.Sort(found.parts)
	return found
}

func (w *Workspace) warnOfUnread(found listing) []diag.Problem {
	var warnings []diag.Problem
	for _, location := range found.unread {
		if strings.EqualFold(filepath.Base(location), PersonalName) && w.Exists(w.PersonalFile()) {
			continue // this disk ignores case
		}
		warnings = append(warnings, diag.Problem{
			Position: diag.Position{File: location},
			Message:  "is not read: it is named like a personal declaration, and that is the one file " + PersonalName,
			Mend:     "move its text there, or rename it",
		})
	}
	return warnings
}
