package importer

import (
	"path"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
)

// ignoredAmong returns the files that git ignores; none where git cannot be asked.
func ignoredAmong(w *workspace.Workspace, locations []string) map[string]bool {
	if w.Repo == nil || len(locations) == 0 {
		return nil
	}
	ignored, _ := w.Repo.Ignored(locations)
	return ignored
}

// ignoredWrites warns if git would pass over what an import writes, so that a clone would lack it.
func ignoredWrites(w *workspace.Workspace, writes []plan.Write) []diag.Problem {
	locations := make([]string, len(writes))
	for i, write := range writes {
		locations[i] = w.Root.Abs(write.Path)
	}
	ignored := ignoredAmong(w, locations)
	var paths []string
	for i, write := range writes {
		if ignored[locations[i]] && (write.Before == "" || path.Ext(write.Path) == ".cue") { // else it is cleaned away
			paths = append(paths, write.Path)
		}
	}
	if paths == nil {
		return nil
	}
	show := "`git check-ignore -v " + shell.Word(paths[0]) + "`"
	return []diag.Problem{{
		Message: "git ignores " + text.Count(len(paths), "file") + " that every clone needs: " + text.Some(paths, 2),
		Mend:    "narrow the pattern that " + show + " shows, or add them with `git add -f`",
	}}
}

// ignoredCopies warns if what is imported was kept out of git.
func ignoredCopies(paths []string) []diag.Problem {
	if paths = sets.Union(paths); len(paths) == 0 {
		return nil
	}
	return []diag.Problem{{
		Message: "git ignores " + text.Some(paths, 3) + ", but not what is imported from there",
		Mend:    "look at the sources before you commit them; a fresh clone gets these files from `dotpack apply`",
	}}
}
