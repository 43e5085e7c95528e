// Package history owns the record of a run: its versioned format, where records lie, and which are kept.
// The journal of a run in progress is the same record, and a rename makes it history.
package history

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Version is the format of the records that this program writes.
const Version = 1

// Names in the local folder, and in the folder of a run. Formatters such as Prettier walk into the local folder,
// so no name has an extension that they know. Saved content needs some extension, or they would go by its #! line.
const (
	Folder      = "history"
	RecordFile  = "run.record"
	ContentFile = "run.content" // the bytes that the record's spans point into
	setupFile   = "setup"       // the overlays whose scripts ran afterwards, one a line
)

// JournalFolder in the local folder is that of a run until the run is complete. Its IntentFile says where temporary
// files may lie. While there is no [RecordFile] beside that, no real file has changed.
const (
	JournalFolder = "journal"
	IntentFile    = "run.intent"
)

// FormerName returns the name that the first release gave to [RecordFile] or [ContentFile].
func FormerName(name string) string {
	if name == RecordFile {
		return "run.json"
	}
	return "content"
}

// Find returns the location of [RecordFile] or [ContentFile] in the folder of a run, under either of its names.
func Find(fsys disk.FS, folder, name string) string {
	for _, spelling := range []string{name, FormerName(name)} {
		if _, err := fsys.Lstat(filepath.Join(folder, spelling)); err == nil {
			return filepath.Join(folder, spelling)
		}
	}
	return filepath.Join(folder, name)
}

// Run sums up one run.
type Run struct {
	ID      string    `json:"id,omitempty"` // the name of its folder, so not stored
	Time    time.Time `json:"time"`
	Command string    `json:"command"`
	Counts  Counts    `json:"counts"`
}

// Counts is how many changes of each action a run made, and how many files it wrote for them.
type Counts struct {
	Created  int `json:"created"`
	Updated  int `json:"updated"`
	Deleted  int `json:"deleted"`
	Adopted  int `json:"adopted"`
	Recorded int `json:"recorded"`
	Files    int `json:"files"`
}

// Record is all that is needed to undo a run.
type Record struct {
	Version int `json:"version"`
	Run
	Token   string   `json:"token"` // in the names of the run's temporary files
	Changes []Change `json:"changes,omitempty"`
	Files   []File   `json:"files"`
}

// Change is what a run did to one claim.
type Change struct {
	Action plan.Action `json:"action"`
	plan.Subject
}

// ClaimKey tells which claim a change is about, from one run to the next.
type ClaimKey struct {
	Resource  schema.ID
	Path, Key string
}

// ClaimKey returns the key of the change's claim.
func (c Change) ClaimKey() ClaimKey { return ClaimKey{c.Resource, c.Path, c.Key.String()} }

// File is one file that a run wrote or deleted.
type File struct {
	Path    string        `json:"path"`
	Before  string        `json:"before,omitempty"` // exact hashes; empty for no file
	After   string        `json:"after,omitempty"`
	Mode    fs.FileMode   `json:"mode,omitempty"`    // the permissions before
	NewMode fs.FileMode   `json:"newMode,omitempty"` // and after, if the run changed them
	Made    int           `json:"made,omitempty"`    // how many enclosing folders the run created
	Pruned  []fs.FileMode `json:"pruned,omitempty"`  // the permissions of those it would prune, from the innermost
	Old     *Span         `json:"old,omitempty"`     // the bytes before
	New     *Span         `json:"new,omitempty"`     // the bytes after, for a file that others write too
}

// Span is a range of a run's content file.
type Span struct {
	Offset int64 `json:"offset"`
	Size   int64 `json:"size"`
}

// NewRecord starts the record of a plan, without its files.
func NewRecord(command, token string, now time.Time, p *plan.Plan) *Record {
	record := &Record{Version: Version, Token: token, Run: Run{Time: now.UTC().Truncate(time.Second), Command: command}}
	tally := map[plan.Action]int{}
	record.Changes = slices.Grow(record.Changes, len(p.Changes))
	for _, change := range p.Changes {
		tally[change.Action]++
		record.Changes = append(record.Changes, Change{change.Action, change.Subject})
	}
	record.Counts = Counts{
		Created:  tally[plan.Create],
		Updated:  tally[plan.Update],
		Deleted:  tally[plan.Delete],
		Adopted:  tally[plan.Adopt],
		Recorded: tally[plan.Record],
		Files:    len(p.Writes),
	}
	return record
}

// Encode returns the record as it is stored. It refuses one that [ReadRecord] would cut short.
func (r *Record) Encode() ([]byte, error) {
	data, err := json.Marshal(r)
	if len(data) >= limit.CopiedBytes {
		return nil, diag.Problem{
			Message: fmt.Sprintf("the record of this run would pass the limit of %d MiB, so the run could not be undone",
				limit.CopiedBytes>>20),
			Mend: "add or remove fewer overlays at a time",
		}
	}
	return append(data, '\n'), err
}

// ReadRecord reads the record at location. An error for which [disk.IsAbsent] holds is returned as it is.
func ReadRecord(fsys disk.FS, location string) (*Record, error) {
	file, _, err := openOwn(fsys, location)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit.CopiedBytes))
	if err != nil {
		return nil, disk.Explain(location, err)
	}
	var record Record
	if err = json.Unmarshal(data, &record); err != nil {
		// A newer format may give any other field another shape.
		_ = json.Unmarshal(data, &struct{ Version *int }{&record.Version})
	}
	switch {
	case record.Version > Version:
		return nil, diag.Problem{
			Position: diag.Position{File: location},
			Message:  fmt.Sprintf("has format version %d, and this dotpack reads up to version %d", record.Version, Version),
			Mend:     "upgrade dotpack",
		}
	case err != nil || record.Version < 1:
		return nil, Damaged(location, "it is not the record of a run")
	}
	return &record, nil
}

// Content is the open content file of a run.
type Content struct {
	io.ReaderAt
	io.Closer
	Location string
	Size     int64
}

// OpenContent opens the content file in the folder of a run.
func OpenContent(fsys disk.FS, folder string) (*Content, error) {
	location := Find(fsys, folder, ContentFile)
	file, info, err := openOwn(disk.Unamended(fsys), location) // an amended file cannot be read at an offset
	if disk.IsAbsent(err) {
		return nil, Damaged(location, "it is missing")
	} else if err != nil {
		return nil, err
	}
	reader, ok := file.(io.ReaderAt)
	if !ok {
		file.Close()
		return nil, Damaged(location, "it cannot be read at an offset")
	}
	return &Content{reader, file, location, info.Size()}, nil
}

// Read returns the bytes of span, which must have the exact hash given.
func (c *Content) Read(span *Span, hash string) ([]byte, error) {
	if span == nil || span.Offset < 0 || span.Size < 0 || span.Size > c.Size-span.Offset {
		return nil, Damaged(c.Location, "it lacks a file that the record lists")
	}
	data := make([]byte, span.Size)
	if _, err := io.ReadFull(io.NewSectionReader(c, span.Offset, span.Size), data); err != nil {
		return nil, disk.Explain(c.Location, err)
	}
	if digest.Exact(data) != hash {
		return nil, Damaged(c.Location, "a saved file does not have its hash")
	}
	return data, nil
}

// Versions returns the bytes of a shared file before and after the run. They are nil where there was no file.
func (c *Content) Versions(file File) (before, after []byte, err error) {
	if file.Before != "" {
		before, err = c.Read(file.Old, file.Before)
	}
	if file.After != "" && err == nil {
		after, err = c.Read(file.New, file.After)
	}
	return before, after, err
}

// openOwn refuses a link, which could carry a file from outside into the project.
func openOwn(fsys disk.FS, location string) (fs.File, fs.FileInfo, error) {
	info, err := fsys.Lstat(location)
	if err != nil {
		return nil, nil, disk.Explain(location, err)
	}
	if !info.Mode().IsRegular() {
		return nil, nil, Damaged(location, "it is not a regular file")
	}
	file, err := fsys.Open(location)
	return file, info, disk.Explain(location, err)
}

// Damaged is the problem of a file in a run's folder that cannot be trusted.
func Damaged(location, why string) error {
	return diag.Problem{
		Position: diag.Position{File: location},
		Message:  "is damaged: " + why,
		Mend:     "delete the folder that holds it; that run can then not be undone",
	}
}
