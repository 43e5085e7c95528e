package reconcile

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/state"
)

// The first release called intentFile formerIntentFile.
const (
	intentFile       = history.IntentFile
	formerIntentFile = "intent.json"
)

// ErrInterrupted is the error for a root of which [Interrupted] is true.
var ErrInterrupted error = diag.Problem{
	Message: "a run was interrupted, or is still at work, so only some of its files may be in place",
	Mend:    "run `dotpack apply`, which rolls an interrupted run back first",
}

// Interrupted reports whether a journal is waiting to be rolled back, or is that of a run in progress.
// It writes nothing.
func Interrupted(root state.Root) bool {
	place, err := disk.NewGuard(disk.OS{}, root).LocateReal(root.LocalDir()+"/"+journalFolder, nil)
	return err == nil && place.Info != nil
}

func (s *Session) begin() error {
	if !s.lock.Locked() {
		return errors.New("reconcile: the session is closed")
	}
	err := s.files.mkdir(s.own(journalFolder), 0o700)
	s.announce()
	return cannotWrite(s.own(journalFolder), err)
}

// carryOut syncs each part of the journal to disk before it starts the work that this part can undo.
func (s *Session) carryOut(ctx context.Context, t *transaction, record *history.Record) error {
	intent := &history.Record{Version: record.Version, Run: record.Run, Token: record.Token, Files: t.entries()}
	if err := s.writeJournal(intentFile, intent); err != nil {
		return err
	}
	if err := s.markAsNewer(s.own(journalFolder)); err != nil {
		return cannotWrite(s.own(journalFolder), err)
	}
	if err := s.stage(ctx, t); err != nil {
		return cannotWrite(s.own(journalFolder), err)
	}
	record.Files = t.entries()
	if err := s.writeJournal(history.RecordFile, record); err != nil {
		return err
	}
	if err := t.place(ctx); err != nil {
		return err
	}
	return cannotWrite(s.own(history.Folder), s.commit())
}

func (s *Session) stage(ctx context.Context, t *transaction) error {
	return s.files.create(s.own(journalFolder, history.ContentFile), 0o600, func(content *os.File) error {
		saved := &pack{to: s.files.writerAt(content)}
		if err := t.stage(ctx, saved); err != nil || saved.size.Load() == 0 {
			return err
		}
		return s.files.do(content.Name(), content.Sync)
	})
}

func (s *Session) writeJournal(name string, record *history.Record) error {
	data, err := record.Encode()
	if err != nil {
		return err
	}
	if err = s.files.writeWhole(s.own(journalFolder, name), data); err == nil {
		err = s.files.syncFolders([]string{s.own(journalFolder), s.local})
	}
	return cannotWrite(s.own(journalFolder), err)
}

// commit makes the journal a run of the history. Its rename is the moment at which the run counts.
func (s *Session) commit() error {
	log, err := history.Open(disk.OS{}, s.root)
	if err != nil {
		return err
	}
	if err := s.files.mkdirAll(log.Dir, 0o700); err != nil {
		return err
	}
	if err := s.files.remove(s.own(journalFolder, intentFile)); err != nil {
		return err
	}
	if err := s.files.renameNew(s.own(journalFolder), log.Location(log.NextID(), "")); err != nil {
		return err
	}
	// If this fails and the power goes, the run is rolled back whole.
	_ = s.files.syncFolders([]string{log.Dir, s.local})
	return nil
}

// trim drops the runs past the history's bounds. What it cannot drop now, a later run does.
func (s *Session) trim() {
	log, err := history.Open(disk.OS{}, s.root)
	if err != nil {
		return
	}
	for _, id := range log.Expired() {
		if s.discard(log.Location(id, "")) != nil {
			return
		}
	}
}

// discard removes a folder so that no half of it is ever seen in its place.
func (s *Session) discard(location string) error {
	if err := s.files.renameNew(location, s.own(trashFolder)); err != nil {
		return err
	}
	return s.files.removeAll(s.own(trashFolder))
}

// rollBack undoes the run in the journal, if there is one. It can be interrupted and repeated.
func (s *Session) rollBack() (found bool, err error) {
	if err := s.files.removeAll(s.own(trashFolder)); err != nil {
		return false, cannotWrite(s.own(trashFolder), err)
	}
	if _, err := os.Lstat(s.own(journalFolder)); disk.IsAbsent(err) {
		return false, nil
	}
	s.announce()
	if err := s.restore(); err != nil {
		return true, err
	}
	undo, err := s.readJournal(s.own(journalFolder, intentFile))
	if undo == nil && err == nil {
		undo, err = s.readJournal(s.own(journalFolder, formerIntentFile))
	}
	if undo != nil {
		err = undo.removeStaged()
	}
	if err != nil {
		return true, err
	}
	return true, cannotWrite(s.own(journalFolder), s.discard(s.own(journalFolder)))
}

// restore puts the real files back, and leaves the journal with only an intent.
func (s *Session) restore() error {
	record := s.own(journalFolder, history.RecordFile)
	if _, err := os.Lstat(s.own(journalFolder, intentFile)); err != nil { // it may be the first release's journal
		record = history.Find(disk.OS{}, s.own(journalFolder), history.RecordFile)
	}
	undo, err := s.readJournal(record)
	if undo == nil {
		return err
	}
	saved, err := history.OpenContent(disk.OS{}, s.own(journalFolder))
	if err != nil {
		return err
	}
	defer saved.Close()
	if err := undo.restore(saved); err != nil {
		return err
	}
	if err = s.files.rename(record, s.own(journalFolder, intentFile)); err == nil {
		err = s.files.syncFolders([]string{s.own(journalFolder)})
	}
	return cannotWrite(s.own(journalFolder), err)
}

// readJournal checks every path anew. It returns nil if the journal lacks the file.
func (s *Session) readJournal(location string) (*rollback, error) {
	record, err := history.ReadRecord(disk.OS{}, location)
	if disk.IsAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if strings.ContainsFunc(record.Token, func(r rune) bool { return (r < 'A' || r > 'Z') && (r < '0' || r > '9') }) {
		return nil, history.Damaged(location, "its token is not a plain word")
	}
	listed := map[string]bool{}
	for _, file := range record.Files {
		listed[file.Path] = true
	}
	undo := &rollback{files: s.files, root: s.root, token: record.Token, changes: record.Changes}
	guard := disk.NewGuard(disk.OS{}, s.root)
	for _, file := range record.Files {
		place, err := guard.LocateReal(file.Path, func(path string) bool { return listed[path] })
		if err == nil {
			undo.steps = append(undo.steps, step{File: file, place: place})
		} else if _, _, isAnchored := s.root.Split(file.Path); !isAnchored && s.root.User {
			return nil, err // the journal is sound, and its variable is not set
		} else if _, err := guard.Locate(file.Path); err != nil { // else someone has made it a link since, which stays
			refusal := diag.All(err)[0]
			return nil, history.Damaged(location, "it names "+file.Path+", which "+refusal.Message)
		}
	}
	return undo, nil
}
