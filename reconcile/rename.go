package reconcile

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// linkMove is a rename whose folder has been checked and found.
type linkMove struct{ path, from, to string }

// withRenames renames links around the writes: first those that make room, last those that take a deleted file's name.
func withRenames(f files, root state.Root, p *plan.Plan, write func() error) error {
	var first, last []linkMove
	for _, rename := range p.Renames {
		move, err := locateMove(root, rename)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(p.Writes, func(w plan.Write) bool { return w.Path == rename.To && w.Content == nil }) {
			last = append(last, move)
		} else {
			first = append(first, move)
		}
	}
	moved, err := f.moveLinks(first)
	if err == nil {
		err = write()
	}
	if err == nil {
		_, err = f.moveLinks(last)
		return err
	}
	var undoErr error
	for _, move := range moved {
		undoErr = errors.Join(undoErr, cannotWrite(move.path, f.renameNew(move.to, move.from)))
	}
	return failure(err, undoErr, "check the files that it names")
}

// moveLinks returns the moves that it made.
func (f files) moveLinks(moves []linkMove) ([]linkMove, error) {
	for i, move := range moves {
		if err := f.renameNew(move.from, move.to); err != nil {
			return moves[:i], cannotWrite(move.path, err)
		}
	}
	return moves, nil
}

// locateMove guards the new name, which is no link. The old one lies beside it.
func locateMove(root state.Root, rename plan.Rename) (linkMove, error) {
	to, err := disk.NewGuard(disk.OS{}, root).LocateReal(rename.To, nil)
	if err != nil {
		return linkMove{}, err
	}
	dir, name := path.Split(rename.From)
	toDir, _ := path.Split(rename.To)
	if dir != toDir || !filepath.IsLocal(name) || filepath.Base(name) != name || name == ".git" {
		return linkMove{}, badPlan(rename.From, "can be renamed only within its folder")
	}
	from := filepath.Join(filepath.Dir(to.Location), name)
	if info, err := os.Lstat(from); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return linkMove{}, StaleError{rename.From}
	}
	return linkMove{rename.From, from, to.Location}, nil
}
