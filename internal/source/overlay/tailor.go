package overlay

import (
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Tailoring is what the declaration's patches and inputs have changed in an overlay.
type Tailoring struct {
	Patched []schema.ID // sorted
	// Bound has the resources, and the overlay's guidance, into which the value of an input was put.
	Bound map[schema.ID]bool
}

// tailor applies the patches, and then the inputs, to which a patch may refer too. named are all the items, selected
// or not.
func (l *loader) tailor(_ []*item) {
	l.applyPatches()
	l.bindInputs()
}

// bindPrompts replaces the references to inputs in the overlay's prompt rows.
func (l *loader) bindPrompts() {}

// inputs returns the values of the inputs that overlay.cue declares, or nil if it declares none.
func (l *loader) inputs() value.Map {
	if l.CUE == nil {
		return nil
	}
	return l.CUE.Inputs
}

// setupHash changes when the setup script should run again: with the overlay's content, or the value of an input.
func (l *loader) setupHash() string {
	values := l.inputs()
	if values == nil {
		values = l.declared.With
	}
	if len(values) == 0 {
		return l.contentHash()
	}
	return digest.Exact(append([]byte(l.contentHash()), value.JSON(values)...))
}
