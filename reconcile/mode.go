package reconcile

import (
	"io/fs"
	"os"
	"path/filepath"
)

// modeFor returns the permissions of the new file. Unless they are exact, the umask narrows them.
func (t *transaction) modeFor(s *step) (mode fs.FileMode, exact bool) {
	if t.isLocal(s) {
		return 0o600, false
	}
	if s.write.Mode != 0 {
		return s.write.Mode.Perm(), true
	}
	mode, exact = s.Mode, s.Before != ""
	switch {
	case exact && (!s.write.SetMode || s.write.Content.Executable == (mode&0o100 != 0)):
		return mode, true
	case !exact && s.write.Private:
		mode = 0o600
	case !exact:
		mode = 0o666
	}
	if s.write.Content.Executable {
		return mode | mode&0o444>>2, exact
	}
	return mode &^ 0o111, exact
}

// setFolderModes gives the new folders around a staged file the permissions that its write asks for.
func (t *transaction) setFolderModes(s *step, staged string) error {
	if s.write.FolderModes == nil {
		return nil
	}
	modes, made := *s.write.FolderModes, len(enclosing(t.root, s.place.Location, s.Made))
	for _, mode := range modes[:min(made, len(modes))] {
		staged = filepath.Dir(staged)
		info, err := os.Lstat(staged)
		if err == nil && mode != 0 && mode.Perm() != info.Mode().Perm() {
			err = t.files.chmod(staged, info.Mode()&fs.ModeSetgid|mode.Perm()|0o700)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
