package overlay

import (
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Tailoring is what the declaration's patches and inputs have changed in an overlay.
type Tailoring struct {
	Patched []schema.ID // sorted
	// Bound has the values of inputs that were put into each resource, and into the overlay's guidance.
	Bound map[schema.ID][]string
	// BoundBytes is the size of the values and references that were met, which is limited.
	BoundBytes int
}

// tailor applies the patches, and then the inputs, to which a patch may refer too. named are all the items, selected
// or not.
func (l *loader) tailor(named []*item) {
	l.applyPatches(named)
	l.checkPluginInputs()
	l.bindInputs()
}

// isBrowsing reports whether the overlay is read to list what it has, when inputs and patches need not fit yet.
func (l *loader) isBrowsing() bool { return l.in.isSurvey || l.in.isAlone }

func (l *loader) rebuild(it *item, parts resource.Parts) error {
	return resource.Reader{HostNames: l.in.HostNames}.Rebuild(it.Resource, it.from.name, parts)
}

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
