package reconcile

import (
	"bytes"
	"context"
	"io"
	"path/filepath"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

const (
	// blockMarker is in every file that has a managed block.
	blockMarker = "dotpack:begin"
	// streamAbove is the size past which a file is copied in pieces.
	streamAbove = 256 << 10
)

// stage saves what will be lost and writes what is new under temporary names. No real file changes.
// A new folder is built whole, so that one rename places all that is in it.
func (t *transaction) stage(ctx context.Context, saved *pack) error {
	var mutex sync.Mutex
	done, syncEach := 0, !canSyncAll || len(t.steps) <= syncAllAbove
	err := each(ctx, len(t.steps), syncEach, func(i int) error {
		s := &t.steps[i]
		if err := saveOld(s, saved); err != nil {
			return cannotWrite(s.Path, err)
		}
		if s.write.Content != nil {
			if err := t.stageFile(s, saved, syncEach); err != nil {
				return cannotWrite(s.Path, err)
			}
		}
		if t.progress != nil {
			mutex.Lock()
			defer mutex.Unlock()
			done++
			t.progress(done, len(t.steps))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return cannotWrite(t.root.Dir, t.syncStaged(syncEach))
}

func (t *transaction) syncStaged(filesAreSynced bool) error {
	var folders []string
	if filesAreSynced {
		for folder := range t.stagedFolders.Range {
			folders = append(folders, folder.(string))
		}
	}
	for i := range t.steps {
		if s := &t.steps[i]; s.write.Content != nil {
			folders = append(folders, filepath.Dir(t.staging.stagedAt(s.top(t.root))))
		}
	}
	if filesAreSynced {
		return t.files.syncFolders(folders)
	}
	return t.files.syncAll(folders)
}

func (t *transaction) stageFile(s *step, saved *pack, sync bool) error {
	top := s.top(t.root)
	stagedTop, err := t.staging.prepare(top)
	if err != nil {
		return err
	}
	staged := stagedTop + s.place.Location[len(top):]
	if staged != stagedTop {
		if err := t.stageFolder(filepath.Dir(staged), stagedTop, t.isLocal(s)); err != nil {
			return err
		}
		if err := t.setFolderModes(s, staged); err != nil {
			return err
		}
	}
	mode, exact := t.modeFor(s)
	if exact && s.Before != "" && mode != s.Mode {
		s.NewMode = mode
	}
	a := attributes{mode: mode, exact: exact, owner: s.place.Info, sync: sync}
	return t.files.write(staged, a, func(out io.Writer) (err error) {
		content := s.write.Content
		if content.Data == nil && content.Source != "" {
			s.After, err = t.stream(out, content)
			return err
		}
		s.After = digest.Exact(content.Data)
		if s.shared || bytes.Contains(content.Data, []byte(blockMarker)) {
			if s.New, err = saved.add(content.Data); err != nil {
				return err
			}
		}
		_, err = out.Write(content.Data)
		return err
	})
}

func (t *transaction) stageFolder(folder, top string, private bool) error {
	once, known := t.stagedFolders.Load(folder)
	if !known {
		once, _ = t.stagedFolders.LoadOrStore(folder, sync.OnceValue(func() error {
			if folder != top {
				if err := t.stageFolder(filepath.Dir(folder), top, private); err != nil {
					return err
				}
			}
			if private {
				return t.files.mkdir(folder, 0o700)
			}
			return t.files.mkdir(folder, 0o777)
		}))
	}
	return once.(func() error)()
}

func (t *transaction) isLocal(s *step) bool {
	return t.local != "" && disk.Within(t.local, s.place.Location)
}

// stream copies a source that must still have its hash, and returns its exact hash.
func (t *transaction) stream(out io.Writer, content *schema.File) (string, error) {
	hash, exact, err := copyFile(content.Source, func(int64) io.Writer { return out })
	if disk.IsAbsent(err) || err == nil && hash != content.Hash {
		if path, ok := t.root.Rel(content.Source); ok {
			return "", StaleError{path}
		}
		return "", StaleError{content.Source}
	}
	return exact, err
}

// saveOld keeps the bytes that a step replaces or deletes, which must be those that planning saw.
func saveOld(s *step, saved *pack) error {
	if s.Before == "" {
		return nil
	}
	_, exact, err := copyFile(s.place.Location, func(size int64) io.Writer {
		s.Old = saved.reserve(size)
		s.shared = s.shared || size > streamAbove // a marker could span two writes
		return io.MultiWriter(io.NewOffsetWriter(saved.to, s.Old.Offset), markerFinder{&s.shared})
	})
	if disk.IsAbsent(err) || err == nil && exact != s.Before {
		return StaleError{s.Path}
	}
	return err
}

type markerFinder struct{ found *bool }

func (m markerFinder) Write(data []byte) (int, error) {
	*m.found = *m.found || bytes.Contains(data, []byte(blockMarker))
	return len(data), nil
}

// copyFile copies a regular file, up to the size that it had when opened, and returns the hashes of what it copied.
func copyFile(location string, to func(size int64) io.Writer) (hash, exact string, err error) {
	file, err := disk.OS{}.Open(location)
	if err != nil {
		return "", "", disk.Explain(location, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", "", disk.Explain(location, err)
	}
	if !info.Mode().IsRegular() {
		return "", "", diag.Problem{
			Position: diag.Position{File: location}, Message: "is no longer a regular file", Mend: "run again",
		}
	}
	in := io.TeeReader(io.LimitReader(file, info.Size()), to(info.Size()))
	if info.Size() > streamAbove {
		return digest.Stream(in)
	}
	data := copyBuffers.Get().(*bytes.Buffer)
	defer copyBuffers.Put(data)
	data.Reset()
	_, err = data.ReadFrom(in)
	hash, exact = digest.Both(data.Bytes())
	return hash, exact, err
}

var copyBuffers = sync.Pool{New: func() any { return bytes.NewBuffer(make([]byte, 0, streamAbove+bytes.MinRead)) }}
