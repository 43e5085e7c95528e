package inventory

import (
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// addCommits says which commits of the user's own repository brought each thing, and last changed it.
// The rest of an explanation holds without them, so a failure is only a notice.
func (s *Index) addCommits(found []Explanation) {
	files := make([]string, len(found))
	for i, e := range found {
		files[i] = s.committedTrace(e)
	}
	logs, err := s.fileLogs(files)
	if err != nil {
		s.w.Notice("the commits are not shown: " + diag.All(err)[0].Message)
	}
	isCut := false
	for i, file := range files {
		found[i].Added, found[i].Changed, isCut = logs[file].Added, logs[file].Changed, isCut || logs[file].IsCut
	}
	if isCut {
		s.w.Notice("this clone is shallow, so the commit that brought it is not known; run `git fetch --unshallow`")
	}
}

func (s *Index) fileLogs(locations []string) (map[string]gitrepo.FileLog, error) {
	if s.w.Repo != nil {
		return s.w.Repo.FileLogs(locations)
	}
	if !s.w.Root.User {
		return nil, nil
	}
	store, err := gitrepo.Open(s.w.AgentsHome, s.w.Env)
	if errors.Is(err, gitrepo.ErrNoRepository) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer store.Close()
	return store.FileLogs(locations)
}

// committedTrace returns the location of the file that is committed together with a thing, or nothing.
// That is its record, except where claims are not committed or share a record.
func (s *Index) committedTrace(e Explanation) string {
	root, o := s.w.Root, s.overlays[e.Overlay]
	isOverlay := e.ID.Kind() == schema.KindOverlay
	switch {
	case e.State == NotManaged && len(e.Places) > 0 && len(e.Places[0].Key) == 0:
		return root.Abs(e.Places[0].Path)
	case e.ID == "" || slices.Contains([]State{NotManaged, Excluded, Shadowed}, e.State):
		return ""
	case o.layer != nil && o.layer.Personal:
		return ""
	case o.Remote && (isOverlay || root.User):
		return root.Abs(root.PinPath(o.entry.Name, false))
	case root.User:
		return e.Source.File
	case e.ID.Kind() == schema.KindFile && len(e.Places) > 0:
		return root.Abs(e.Places[0].Path)
	}
	return root.Abs(root.ClaimsPath(e.ID, false))
}
