package reconcile

import (
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/history"
)

// modeFor returns the permissions of the new file. Unless they are exact, the umask narrows them.
func (t *transaction) modeFor(s *step) (mode fs.FileMode, exact bool) {
	if t.isLocal(s) {
		return 0o600, false
	}
	if mode, ok := t.earlierMode(s); ok {
		return mode, true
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

// earlierMode serves a revert: content whose source is the record of a run gets the permissions that the run found.
func (t *transaction) earlierMode(s *step) (fs.FileMode, bool) {
	source := s.write.Content.Source
	if s.write.Content.Data == nil || filepath.Base(source) != history.RecordFile || t.local == "" || !disk.Within(t.local, source) {
		return 0, false
	}
	once, _ := t.earlierModes.LoadOrStore(source, sync.OnceValue(func() map[string]fs.FileMode {
		modes := map[string]fs.FileMode{}
		if record, err := history.ReadRecord(disk.OS{}, source); err == nil {
			for _, file := range record.Files {
				modes[file.Path] = file.Mode.Perm()
			}
		}
		return modes
	}))
	mode, ok := once.(func() map[string]fs.FileMode)()[s.Path]
	return mode, ok
}
