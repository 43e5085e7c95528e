package resolve

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/state"
)

// A profile is the values of a declaration's tags. Only one is evaluated in a run, so nothing
// tells a pin that another profile uses from one that none does. Both stay until the user drops them.

// Declarations returns the declarations of the layers.
func (r *Resolved) Declarations() workspace.Declarations {
	declarations := workspace.Declarations{Config: r.Layers[0].Config}
	if len(r.Layers) > 1 {
		declarations.Personal = r.Layers[1].Config
	}
	return declarations
}

// hasProfiles reports whether what the shared or the personal declaration says may depend on a tag.
func (r *Resolved) hasProfiles(root state.Root, personal bool) bool {
	return slices.ContainsFunc(r.Layers, func(l *Layer) bool {
		return l.Personal == personal && (personal || root.User) && len(l.Config.Tags) > 0
	})
}

// pinsSame returns the test for the pins of the same overlay, source and ref.
func pinsSame(pin state.Pin) func(state.Pin) bool {
	return func(other state.Pin) bool {
		return other.Overlay == pin.Overlay && other.Personal == pin.Personal &&
			other.Source == pin.Source && other.Ref == pin.Ref
	}
}

// OtherPins returns the recorded pins that stay for other profiles.
func (r *Resolved) OtherPins(root state.Root) []state.Pin {
	var others []state.Pin
	for _, pin := range r.Ledger.Pins() {
		isSame := pinsSame(pin)
		if r.hasProfiles(root, pin.Personal) && !slices.ContainsFunc(r.Pins, isSame) && !slices.ContainsFunc(others, isSame) {
			others = append(others, pin)
		}
	}
	return others
}

// LedgerPins returns the pins to record, which are the same whichever profile is applied.
func (r *Resolved) LedgerPins(root state.Root) []state.Pin {
	if !r.hasProfiles(root, false) && !r.hasProfiles(root, true) {
		return r.Pins
	}
	pins, recorded := slices.Concat(r.Pins, r.OtherPins(root)), r.Ledger.Pins()
	for i, pin := range pins {
		// Two profiles may need one dependency through different parents, and its record names only one.
		at := slices.IndexFunc(recorded, pinsSame(pin))
		if at >= 0 && recorded[at].Commit == pin.Commit && r.hasProfiles(root, pin.Personal) {
			pins[i] = recorded[at]
		}
	}
	slices.SortStableFunc(pins, func(a, b state.Pin) int {
		return cmp.Or(cmp.Compare(a.Overlay, b.Overlay), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Ref, b.Ref))
	})
	return pins
}
