package history

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

// The bounds of the history. The latest run is kept whatever its size.
const (
	MaxRuns  = 50
	MaxBytes = 256 << 20
)

// Log is the runs of one checkout.
type Log struct {
	fsys disk.FS
	Dir  string   // its location, which may not exist
	IDs  []string // newest first
}

// Open finds the runs of root. It writes nothing.
func Open(fsys disk.FS, root state.Root) (*Log, error) {
	place, err := disk.NewGuard(fsys, root).LocateReal(root.LocalDir()+"/"+Folder, nil)
	if err != nil {
		return nil, err
	}
	entries, err := fsys.ReadDir(place.Location)
	if err != nil && !disk.IsAbsent(err) {
		return nil, disk.Explain(place.Location, err)
	}
	log := &Log{fsys: fsys, Dir: place.Location}
	for _, entry := range entries {
		if entry.IsDir() && number(entry.Name()) > 0 {
			log.IDs = append(log.IDs, entry.Name())
		}
	}
	slices.SortFunc(log.IDs, func(a, b string) int { return number(b) - number(a) })
	return log, nil
}

func number(id string) int {
	if n, err := strconv.Atoi(id); err == nil && strconv.Itoa(n) == id && n < 1<<30 {
		return n
	}
	return 0
}

// List returns the runs of root, newest first.
func List(root state.Root) ([]Summary, error) {
	log, err := Open(disk.OS{}, root)
	if err != nil {
		return nil, err
	}
	runs := []Summary{}
	for _, id := range log.IDs {
		record, err := log.Record(id)
		if disk.IsAbsent(err) { // another run has just dropped it
			continue
		} else if err != nil {
			return nil, err
		}
		runs = append(runs, record.summary(root))
	}
	return runs, nil
}

// Location returns where a file of a run lies.
func (l *Log) Location(id, name string) string { return filepath.Join(l.Dir, id, name) }

// Record reads the record of a run.
func (l *Log) Record(id string) (*Record, error) {
	record, err := ReadRecord(l.fsys, Find(l.fsys, l.Location(id, ""), RecordFile))
	if err == nil {
		record.ID = id
	}
	return record, err
}

// NextID returns the id for a new run.
func (l *Log) NextID() string {
	if len(l.IDs) == 0 {
		return "1"
	}
	return strconv.Itoa(number(l.IDs[0]) + 1)
}

// Expired returns the runs that lie past the bounds, oldest first.
func (l *Log) Expired() []string {
	var size int64
	for i, id := range l.IDs {
		for _, name := range []string{RecordFile, ContentFile} {
			if info, err := l.fsys.Lstat(l.Location(id, name)); err == nil {
				size += info.Size()
			}
		}
		if i >= MaxRuns || i > 0 && size > MaxBytes {
			expired := slices.Clone(l.IDs[i:])
			slices.Reverse(expired)
			return expired
		}
	}
	return nil
}

// Setups returns the overlays whose setup scripts ran after a run.
func (l *Log) Setups(id string) []string {
	location := l.Location(id, setupFile)
	if info, err := l.fsys.Lstat(location); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, _ := disk.ReadFile(l.fsys, location) // it only feeds a warning
	return strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
}

// NoteSetup records on the latest run, if there is one, that an overlay's setup script is about to run.
func NoteSetup(root state.Root, overlay string) error {
	log, err := Open(disk.OS{}, root)
	if err != nil || len(log.IDs) == 0 || slices.Contains(log.Setups(log.IDs[0]), overlay) {
		return err
	}
	location := log.Location(log.IDs[0], setupFile)
	if info, err := os.Lstat(location); err == nil && !info.Mode().IsRegular() {
		return Damaged(location, "it is not a regular file")
	}
	file, err := os.OpenFile(location, os.O_WRONLY|os.O_CREATE|os.O_APPEND, fs.FileMode(0o600))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(overlay + "\n")
	return err
}
