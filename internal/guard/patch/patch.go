// Package patch reads the text that an apply_patch tool takes.
package patch

// Action is what a patch does to a file.
type Action int

// The actions.
const (
	Add Action = iota + 1
	Update
	Delete
)

// Change is the part of a patch that is about one file.
type Change struct {
	Action   Action
	Path     string // as written
	MoveTo   string // the new path of an updated file, if it has one
	Old, New string // the text that goes, and the text that comes
}
