package planfile

import (
	"bytes"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
)

// checkExclusions allows the one write under .git that a personal declaration needs:
// a change to dotpack's own block in info/exclude, and to nothing else of that file.
func (v *verifier) checkExclusions(place disk.RealFile, write writeV1) (err error) {
	var now []byte
	if place.Info != nil {
		if now, err = disk.ReadFile(v.fsys, place.Location); err != nil {
			return err
		} else if digest.Exact(now) != write.Before {
			return refusal(write.Path, hasChanged)
		}
	}
	format, known := backends.For(".gitignore")
	if !known || write.Executable || write.SetMode {
		return insideGit(write.Path)
	}
	restNow, errNow := format.Patch(now, nil)
	restThen, errThen := format.Patch(write.Content, nil)
	if errNow != nil || errThen != nil || !bytes.Equal(restNow, restThen) {
		return insideGit(write.Path)
	}
	return nil
}

func insideGit(path string) error {
	return diag.Problem{
		Position: diag.Position{File: path},
		Message:  "lies inside .git, where a saved plan may change only dotpack's own lines of info/exclude",
		Mend:     "run `dotpack apply` without a saved plan",
	}
}
