// Package plan compares what is desired, what is recorded and what is on disk, and gives the
// difference as data. It reads files and never writes one.
package plan

import (
	"io/fs"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Plan is what a run would do. Changes and Conflicts explain it; Writes carry it out.
type Plan struct {
	Changes   []Change
	Conflicts []Conflict
	Skips     []Skip
	Warnings  []diag.Problem
	Writes    []Write
	// Renames are only for reconcile.Edit, as when a git hook that is a link moves aside.
	Renames []Rename
}

// InStep reports whether nothing is pending or in conflict.
func (p *Plan) InStep() bool { return len(p.Changes) == 0 && len(p.Conflicts) == 0 }

// Action is what happens to a claim.
type Action string

// The actions.
const (
	Create Action = "create"
	Update Action = "update"
	Delete Action = "delete"
	Adopt  Action = "adopt"  // it is already there as desired
	Record Action = "record" // only the ledger changes
)

// Cause is why something is not in step.
type Cause string

// The causes.
const (
	DeclarationChanged Cause = "declaration changed"
	SourceChanged      Cause = "source changed"
	EditedByHand       Cause = "edited by hand"
	Missing            Cause = "missing"
	NoLongerDeclared   Cause = "no longer declared"
	NotOurs            Cause = "exists and is not ours"
	MergeConflict      Cause = "merge conflict"
)

// Subject is the claim that a change, a conflict or a skip is about.
type Subject struct {
	Path     string     `json:"path"`
	Key      value.Path `json:"key,omitempty"` // of an entry or a list
	Resource schema.ID  `json:"resource"`
	Overlay  string     `json:"overlay"`
	Hosts    []string   `json:"hosts"`
}

// Change is one thing that a run does.
type Change struct {
	Action Action `json:"action"`
	Subject
	Cause Cause    `json:"cause,omitempty"`
	Runs  []string `json:"runs,omitempty"` // the commands that a host will run, as their author wrote them
	Note  string   `json:"note,omitempty"`
}

// Conflict is one thing that a run leaves alone, since changing it would lose someone's work.
type Conflict struct {
	Subject
	Cause Cause  `json:"cause"`
	Mend  string `json:"mend"`
	// Text is the edited text, for a conflict about a section of the managed block.
	Text string `json:"-"`
}

// Skip is a plain file that yields to the user's own. It is no conflict.
type Skip struct {
	Subject
	Reason string `json:"reason"` // "exists" or "edited"
}

// Write replaces, creates or deletes one file.
type Write struct {
	// Path is in the form of a claim's, and names the real file: in a project it passes through no link.
	Path string
	// Before is the exact hash of the file that planning saw, or empty if there was none.
	Before string
	// Content is the new content, or nil to delete the file. A streamed source must still have its hash.
	Content *schema.File
	// SetMode makes an existing file's executable bits follow Content. Otherwise its mode stays.
	SetMode bool
	// Mode, unless it is zero, is the file's permissions in full. It beats SetMode and Private.
	Mode fs.FileMode
	// Private makes a new file readable only by its owner.
	Private bool
	// FolderModes are the permissions of the folders that the write creates, from the innermost. Zero is the default.
	// It is a pointer, which may be nil, so that a Write stays comparable.
	FolderModes *[]fs.FileMode
	// Prune is, for a deletion, how many enclosing folders are removed if that leaves them empty.
	Prune int
}

// Rename gives a link another name in its folder, which no write can do. The new name is free, or a write deletes it.
type Rename struct{ From, To string }
