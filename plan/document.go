package plan

import (
	"bytes"
	"path"
	"slices"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// document is a file that dotpack shares with its owner. It is parsed once and written once.
type document struct {
	format backends.Format
	data   []byte    // after a conflicted merge, our side
	root   value.Map // nil if the file holds no document
	// theirs is the other side of a conflicted merge.
	theirs     value.Map
	theirsData []byte
	mergeLine  int // of the first conflict marker; 0 without one
	// hasRepeats says that the block holds some of our text twice, or a heading that is no longer on record.
	hasRepeats bool

	containers map[string]container
	sequences  map[string]*sequence // by the id of their key; nil unless some slot has an order

	textOf   func(value.Path) []text.Piece // set once --force replaces an entry
	excerpts []text.Excerpt                // of the entries to restore
	pasted   lookup                        // the document with those in place
}

// isMerged reports whether there is a document, and a merge left it in conflict.
func (d *document) isMerged() bool { return d != nil && d.mergeLine > 0 }

func (p *planner) observeDocument(t *target) error {
	if slices.ContainsFunc(t.slots, func(s *slot) bool { return (s.form == state.FormSection) != t.hasBlock() }) {
		return diag.Problem{
			Position: diag.Position{File: t.Path},
			Message:  "is claimed both as Markdown and as structured data", Mend: "remove the link between the two files",
		}
	}
	if err := p.openDocument(t); err != nil {
		return diag.InFile(t.Path, err)
	}
	if t.hasBlock() {
		t.observeSections(p.isUnmanagedSection)
	} else {
		p.observeValues(t)
	}
	if t.document.isMerged() {
		return diag.InFile(t.Path, t.checkMergeIsOurs())
	}
	return nil
}

func (p *planner) openDocument(t *target) error {
	format, err := formatOf(t)
	if err != nil {
		return err
	}
	d := &document{format: format}
	t.document = d
	if !t.exists {
		return nil
	}
	if d.data, err = disk.ReadFile(p.Disk, t.Location); err != nil {
		return err
	}
	t.exact = digest.Exact(d.data)
	if len(d.data) >= claims.LargeFile && !t.hasBlock() {
		var keys []value.Path
		for _, s := range t.slots {
			keys = append(keys, s.key)
		}
		d.format = claims.Focus(format, keys)
	}
	if d.root, err = d.format.Decode(d.data); err != nil {
		d.format = format // the sides of a merge are compared whole
	}
	return p.splitMerge(t, err)
}

// formatOf goes by the file's real name, else by the claim, since a link may lead to a file with any name.
// The managed block is always in Markdown.
func formatOf(t *target) (backends.Format, error) {
	first := t.slots[0]
	name, realName := first.claim().Path, t.Path
	if t.hasBlock() {
		realName = ".md"
	} else if name == state.AnchorExclude {
		realName = name
	}
	if format, known := backends.For(realName); known {
		return format, nil
	}
	var listKey value.Path
	if first.form == state.FormElement {
		listKey = first.key
	}
	if format, known := claims.Format(name, listKey); known {
		return format, nil
	}
	return nil, diag.Problem{
		Message: "dotpack knows no format for files that end in \"" + path.Ext(name) + "\"",
		Mend:    "rename the file, or correct the ledger that names it",
	}
}

func (p *planner) editDocument(t *target) error {
	d := t.document
	t.noteContainers()
	repairs := (d.isMerged() || d.hasRepeats) && (p.Only == nil || p.Only(t.Path))
	if t.hasBlock() {
		t.restoreSectionOrder()
	} else if t.isOrdered {
		t.restoreValueOrder()
	}
	if repairs {
		t.markRepaired()
	} else if !changesAny(t.slots) {
		return nil
	}
	data, err := d.cutMoved(t.pasteOriginals())
	if err != nil {
		return diag.InFile(t.Path, err)
	}
	root, err := t.editedRoot()
	if err != nil {
		return diag.InFile(t.Path, err)
	}
	if data, err = d.format.Patch(data, root); err != nil {
		return diag.InFile(t.Path, err)
	}
	write := Write{Path: t.Path, Before: t.exact}
	if root == nil && d.containers[fileContainer] == made && len(bytes.TrimSpace(data)) == 0 {
		write.Prune = p.madeFolders(t.Path)
	} else {
		write.Content = &schema.File{Data: data, Hash: digest.Content(data)}
		write.Private = slices.ContainsFunc(t.slots, func(s *slot) bool { return s.isWanted() && s.wants[0].Private })
	}
	t.writes = append(t.writes, write)
	return nil
}

// editedRoot returns the document as it should be, or nil if dotpack created it and nothing is left in it.
func (t *target) editedRoot() (value.Map, error) {
	var root value.Map
	var isEmpty bool
	if t.hasBlock() {
		block := t.composeBlock()
		root, isEmpty = value.Map{{Key: backends.BlockKey, Value: value.String(block)}}, block == ""
	} else {
		var err error
		if root, err = t.editMap(t.document.root, nil, t.slots); err != nil {
			return nil, err
		}
		// An ignore file's block always decodes to its list of lines, so that list cannot vanish before the block does.
		lines, isLines := root.Get(backends.LinesKey).(value.List)
		isEmpty = len(root) == 0 || len(root) == 1 && isLines && len(lines) == 0
	}
	if isEmpty && (t.document.containers[rootContainer] == made || t.document.root == nil) {
		return nil, nil
	}
	return root, nil
}
