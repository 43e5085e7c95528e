package reconcile

import (
	"path/filepath"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
)

// markAsNewer makes the first release refuse the folder of a run, and ask for an upgrade. That release knows the files
// by other names, so it would call a finished run damaged, and delete a journal without rolling it back.
func (s *Session) markAsNewer(folder string) error {
	const mark = "{ \"version\": 2 }\n" // as formatters write it
	return s.files.writeNew(filepath.Join(folder, history.FormerName(history.RecordFile)), []byte(mark), false)
}

// renameRuns gives the files of the first release's runs their present names. Either name is read, so it may fail.
func (s *Session) renameRuns() {
	log, err := history.Open(disk.OS{}, s.root)
	if err != nil {
		return
	}
	for _, id := range log.IDs {
		folder := log.Location(id, "")
		for _, name := range []string{history.RecordFile, history.ContentFile} {
			found, present := history.Find(disk.OS{}, folder, name), log.Location(id, name)
			if found != present && s.files.rename(found, present) == nil && name == history.RecordFile {
				_ = s.markAsNewer(folder)
			}
		}
	}
}
