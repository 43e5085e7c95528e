package pipeline

import (
	"errors"
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/run/revert"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/value"
)

// PlanRevert plans the undoing of the last run, or of every run back through id.
func PlanRevert(w *workspace.Workspace, id string) (*Outcome, error) {
	if err := w.CheckHistory(); err != nil {
		return nil, err
	}
	p, err := revert.Plan(w.FS, w.Root, id, editableDeclarations(w)...)
	if err == nil {
		err = keepOthersExclusions(w, p)
	}
	if err != nil {
		return nil, err
	}
	return outcomeOf(w, p), nil
}

// editableDeclarations leaves out a declaration that no run can have written, such as one outside the project.
func editableDeclarations(w *workspace.Workspace) []revert.Declaration {
	var all []revert.Declaration
	for _, file := range append(w.DeclarationFiles(), w.PersonalFile()) {
		path, isInside := w.Root.Rel(file)
		place, err := disk.NewGuard(w.FS, w.Root).Locate(path)
		if !isInside || err != nil {
			continue
		}
		all = append(all, revert.Declaration{Path: place.Path, Undo: func(before, after, now []byte) ([]byte, string) {
			editor, err := w.Editor(file == w.PersonalFile())
			if err != nil {
				return nil, mendOfUndo(err)
			}
			data, err := editor.Undo(file, before, after, now)
			if err != nil {
				return nil, mendOfUndo(err)
			}
			return data, ""
		}})
	}
	return all
}

// mendOfUndo says why a run's edit stays in a declaration, and what to do.
func mendOfUndo(err error) string {
	var clash *declaration.Clash
	if !errors.As(err, &clash) {
		return fmt.Sprintf("it has been edited since the run (%s): %s", diag.All(err)[0].Message, revert.ByHand)
	}
	step := "set it back"
	if clash.IsNew {
		step = "remove it"
	} else if clash.Was != "" {
		step += " to " + pick.Text(audit.MaskValue(clash.Path[len(clash.Path)-1], value.String(clash.Was)))
	}
	return fmt.Sprintf("%s has been edited since the run, so the file stays as it is: %s by hand, "+
		"or run `dotpack apply` to install what is declared now", clash.Path, step)
}
