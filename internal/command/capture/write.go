package capture

import (
	"bytes"
	"cmp"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// rewrite edits a source in the trial.
func (d *draft) rewrite(location string, change func([]byte) ([]byte, error)) error {
	write, ok := d.trial.files[location]
	if !ok {
		write, ok = d.files[location]
	}
	if !ok {
		var err error
		if write, err = d.w.Rewrite(location, func(data []byte) ([]byte, error) { return data, nil }); err != nil {
			return err
		}
	}
	old, err := d.bytesOf(write.Content)
	if err != nil {
		return err
	}
	data, err := change(old)
	if err != nil || bytes.Equal(old, data) {
		return diag.InFile(location, err)
	}
	data = []byte(withSourceReferences(string(old), string(data), d.rewritesOf(location, string(data))))
	write.Content = &schema.File{Data: data}
	d.trial.files[location] = write
	return cmp.Or(d.trial.refuseValues(old, data), refuseSecret(old, data))
}

// replace overwrites, or deletes, a source that is installed byte for byte.
func (d *draft) replace(location string, e *edit) error {
	name, ok := d.w.Root.Rel(location)
	if !ok {
		return d.rewrite(location, nil) // which refuses it
	}
	place, err := d.guard.Locate(name)
	if err != nil {
		return err
	}
	var old schema.File
	write := plan.Write{Path: place.Path}
	if place.Info != nil {
		if old, write.Before, err = disk.Inspect(d.w.FS, place.Location); err != nil {
			return err
		}
	}
	if e.file == nil {
		write.Prune = e.depth()
		d.trial.files[location] = write
		return nil
	}
	content := *e.file
	if old.Data != nil && content.Data != nil && !digest.IsBinary(old.Data) && !digest.IsBinary(content.Data) {
		content.Data = []byte(withEndingsOf(string(old.Data), string(content.Data)))
	}
	write.Content = &content
	d.trial.files[location] = write
	// A file too large to hold is an asset, and is streamed unread.
	if data, err := d.bytesOf(&content); err == nil && !digest.IsBinary(data) {
		before, _ := d.bytesOf(&old)
		if !markdown.IsFile(location) { // no value is put into any other file
			return refuseSecret(before, data)
		}
		return cmp.Or(d.trial.refuseValues(before, data), refuseSecret(before, data))
	}
	return nil
}

func (c *captureRun) bytesOf(file *schema.File) ([]byte, error) {
	switch {
	case file == nil:
		return nil, nil
	case file.Data == nil && file.Source != "":
		return disk.ReadFile(c.w.FS, file.Source)
	}
	return file.Data, nil
}

func formatOf(location string) (backends.Format, error) {
	format, ok := backends.For(location)
	if !ok {
		return nil, diag.InFile(location, refusal("has no format that dotpack can edit", "make the change there by hand"))
	}
	return format, nil
}

// editDocument splices a change into a JSON, TOML or YAML source.
func (d *draft) editDocument(location string, change func(value.Map) (value.Map, error)) error {
	format, err := formatOf(location)
	if err != nil {
		return err
	}
	return d.rewrite(location, func(data []byte) ([]byte, error) {
		document, err := format.Decode(data)
		if err == nil {
			document, err = change(document)
		}
		if err != nil {
			return nil, err
		}
		return format.Patch(data, document)
	})
}
