package workspace

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Rewrite returns the write that edits a file which nothing owns, such as a declaration or a source.
// The edit gets nil if the file is absent.
func (w *Workspace) Rewrite(location string, edit func(data []byte) ([]byte, error)) (plan.Write, error) {
	path, ok := w.Root.Rel(location)
	if !ok {
		return plan.Write{}, diag.Problem{
			Position: diag.Position{File: location},
			Message:  "lies outside the project, so dotpack will not write there",
			Mend:     "edit it by hand",
		}
	}
	place, err := disk.NewGuard(w.FS, w.Root).Locate(path)
	if err != nil {
		return plan.Write{}, err
	}
	write := plan.Write{Path: place.Path}
	var data []byte
	if place.Info != nil {
		if data, err = disk.ReadFile(w.FS, place.Location); err != nil {
			return plan.Write{}, err
		}
		write.Before = digest.Exact(data)
	}
	data, err = edit(data)
	write.Content = &schema.File{Data: data}
	return write, diag.InFile(location, err)
}

// With returns the workspace as it would be after the writes.
func (w *Workspace) With(writes ...plan.Write) *Workspace {
	after := *w
	after.FS, after.listing = w.Preview(writes), nil
	after.loadHosts()
	after.Declared = after.Exists(after.Declaration)
	return &after
}

// Preview returns the files as they would be after the writes.
func (w *Workspace) Preview(writes []plan.Write) disk.FS {
	files, guard := make(map[string]*schema.File, len(writes)), disk.NewGuard(w.FS, w.Root)
	for _, write := range writes {
		location := w.Root.Abs(write.Path)
		if w.Root.User { // elsewhere a write's path has no link in it
			if place, err := guard.Locate(write.Path); err == nil {
				location = place.Location
			}
		}
		files[location] = write.Content
	}
	return disk.Preview(w.FS, files)
}
