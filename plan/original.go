package plan

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// What --force replaces is kept in the local folder, with no limit on its age, until removal restores it.
// A file is kept as it was. An entry is kept as JSON, and beside that as the text that it had.

// executableMark ends the name of an executable original, since every local file has the same mode.
const executableMark = ".x"

// scriptMark ends the name of any other original with a #! line.
// A formatter would go by that line if the name had no extension.
const scriptMark = ".script"

// originalMarks are the suffixes that an original's name can have.
var originalMarks = []string{"", executableMark, scriptMark}

// textMark ends the name of the file with an entry's text. Without it the entry comes back by value.
const textMark = ".text"

func (p *planner) trackOriginal(t *target, s *slot) error {
	switch {
	case s.action == Update && s.origin == state.Replaced && len(s.recorded) == 0:
		return p.keepOriginal(t, s)
	case s.action == Delete && s.record() != nil && s.record().Origin == state.Replaced:
		return p.restoreOriginal(t, s)
	}
	return nil
}

func (p *planner) originalPath(t *target, s *slot) string {
	return p.Root.LocalDir() + "/originals/" + digest.Exact([]byte(t.Path+"\x00"+s.id))
}

func (p *planner) keepOriginal(t *target, s *slot) error {
	name, content := p.originalPath(t, s), schema.File{Data: value.JSON(s.found.value)}
	if s.form == state.FormFile {
		var err error
		if content, err = disk.ReadContent(p.Disk, t.Location); err != nil {
			return err
		}
	} else if err := p.keepText(t, s); err != nil {
		return err
	}
	mark := ""
	if content.Executable {
		mark, content.Executable = executableMark, false
	} else if bytes.HasPrefix(content.Data, []byte("#!")) {
		mark = scriptMark
	}
	err := p.putOriginal(t, name+mark, &content)
	for _, stale := range originalMarks { // left by an earlier claim that became unmanaged
		if stale != mark {
			err = errors.Join(err, p.putOriginal(t, name+stale, nil))
		}
	}
	return err
}

func (p *planner) putOriginal(t *target, name string, content *schema.File) error {
	place, err := p.guard.Locate(name)
	if err != nil {
		return err
	}
	before, err := disk.ExactHash(p.Disk, place.Location)
	if content != nil || before != "" {
		t.writes = append(t.writes, Write{Path: place.Path, Before: before, Content: content, Private: true})
	}
	return err
}

func (p *planner) restoreOriginal(t *target, s *slot) error {
	for _, mark := range originalMarks {
		place, err := p.guard.Locate(p.originalPath(t, s) + mark)
		if err != nil {
			return err
		} else if place.Info == nil {
			continue
		}
		content, exact, err := disk.Inspect(p.Disk, place.Location)
		if err != nil {
			return err
		}
		if _, err := value.FromJSON(content.Data); err != nil && s.form != state.FormFile {
			break
		}
		content.Executable = mark == executableMark
		s.original, s.note = &content, "restores what --force replaced"
		t.writes = append(t.writes, Write{Path: place.Path, Before: exact, Prune: 1})
		return p.restoreText(t, s)
	}
	s.verdict = verdict{note: "left in place"}
	t.warnings = append(t.warnings, diag.Problem{
		Position: diag.Position{File: t.Path}, Resource: string(s.claim().Resource),
		Message: fmt.Sprintf("%s stays as it is: it replaced an original that this checkout does not have",
			s.claim().Resource),
		Mend: "restore the original from git, or remove it by hand",
	})
	return nil
}

func (p *planner) keepText(t *target, s *slot) error {
	d := t.document
	if format, ok := d.format.(text.Excerpter); ok && d.textOf == nil {
		d.textOf = format.Cut(d.data)
	}
	var content *schema.File // nil removes what an earlier claim left
	if d.textOf != nil {
		data, err := json.Marshal(d.textOf(s.key))
		if err != nil {
			return err
		}
		content = &schema.File{Data: data}
	}
	return p.putOriginal(t, p.originalPath(t, s)+textMark, content)
}

func (p *planner) restoreText(t *target, s *slot) error {
	place, err := p.guard.Locate(p.originalPath(t, s) + textMark)
	if err != nil || place.Info == nil || s.form != state.FormEntry {
		return err
	}
	content, exact, err := disk.Inspect(p.Disk, place.Location)
	if err != nil {
		return err
	}
	t.writes = append(t.writes, Write{Path: place.Path, Before: exact, Prune: 1})
	if kept := (text.Excerpt{Key: s.key}); json.Unmarshal(content.Data, &kept.Pieces) == nil && kept.Pieces != nil {
		t.document.excerpts = append(t.document.excerpts, kept)
	}
	return nil
}

// pasteOriginals returns the document's bytes with the kept text of each restored entry, if nothing else changes.
// It may no longer fit, as in a YAML file that was indented anew.
func (t *target) pasteOriginals() []byte {
	d := t.document
	format, ok := d.format.(text.Excerpter)
	if !ok || len(d.excerpts) == 0 {
		return d.data
	}
	keys := make([]value.Path, len(d.excerpts))
	for i, kept := range d.excerpts {
		keys[i] = kept.Key
	}
	pasted := format.Paste(d.data, d.excerpts)
	root, err := d.format.Decode(pasted)
	if err != nil || !value.Equal(foreignPart(root, keys), foreignPart(d.root, keys)) {
		return d.data
	}
	d.pasted = newLookup(root)
	return pasted
}

// originalOf returns the value that a slot restores, or nil. The pasted text beats the JSON, which cannot hold a date.
func (d *document) originalOf(s *slot) value.Value {
	if s.original == nil {
		return nil
	}
	if d.pasted.root != nil {
		if v := d.pasted.at(s.key); v != nil && bytes.Equal(value.JSON(v), s.original.Data) {
			return v
		}
	}
	original, _ := value.FromJSON(s.original.Data) // restoreOriginal has read it once
	return original
}
