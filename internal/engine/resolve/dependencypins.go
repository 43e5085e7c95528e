package resolve

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/state"
)

// pinMeeting returns a dependency's recorded pin, unless that was chosen without regard to some of what is asked now.
// A pin thus stays when an overlay that needed it goes.
func (r *resolver) pinMeeting(l *Layer, name, source, ref string) (found state.Pin, ok bool) {
	for _, pin := range r.recordedPins {
		if !isPinOf(name, l.Personal)(pin) || pin.Source != source {
			continue
		}
		if pin.Ref == ref {
			return pin, true
		}
		if !ok && fetch.Implies(pin.Ref, ref) {
			found, ok = pin, true
		}
	}
	return found, ok
}

// keepPin keeps a dependency's recorded pin as it is, and reports whether it has one.
func (r *resolver) keepPin(l *Layer, name string, chosen fetch.Request) bool {
	pin, ok := r.pinMeeting(l, name, chosen.Source, chosen.Ref)
	if !ok {
		pin, ok = r.lastPin(newPin(l, fetch.Request{Name: name}, ""))
	}
	if ok {
		r.Pins = append(r.Pins, pin)
	}
	return ok
}

func unavailableNames(overlays []overlay.Overlay) map[string]bool {
	names := map[string]bool{}
	for _, o := range overlays {
		if o.Unavailable {
			names[o.Name] = true
		}
	}
	return names
}

// neededBy returns the names of the dependencies that some overlays need, directly or not, as the ledger has it.
func (r *resolver) neededBy(l *Layer, overlays map[string]bool) map[string]bool {
	names := map[string]bool{}
	for _, pin := range pinsBelow(r.recordedPins, l.Personal, overlays) {
		names[pin.Overlay] = true
	}
	return names
}

// pinsBelow returns a pin for each dependency that some overlays need, directly or not.
func pinsBelow(pins []state.Pin, personal bool, overlays map[string]bool) []state.Pin {
	var below []state.Pin
	isAbove, isBelow := maps.Clone(overlays), map[string]bool{}
	for count := -1; count < len(below); {
		count = len(below)
		for _, pin := range pins {
			isNeeded := slices.ContainsFunc(pin.Dependents(), func(name string) bool { return isAbove[name] })
			if isNeeded && pin.Personal == personal && !isBelow[pin.Overlay] {
				below, isAbove[pin.Overlay], isBelow[pin.Overlay] = append(below, pin), true, true
			}
		}
	}
	return below
}

// keepUnseenDependencies keeps on record what lies behind an overlay that could not be read: its dependencies' pins and
// files. Those of an overlay that is switched off keep only their pins, as it does itself.
func (r *resolver) keepUnseenDependencies(l *Layer) {
	unread, incomplete, isSeen := unavailableNames(l.Overlays), map[string]bool{}, map[string]bool{}
	for _, o := range l.Overlays {
		isSeen[o.Name] = true
		if o.Unavailable && o.Via != "" {
			incomplete[o.Via] = true
			unread[o.Via] = unread[o.Via] || o.Dependency == nil // a pin names the overlay that requires this one
		}
	}
	for _, pin := range pinsBelow(r.recordedPins, l.Personal, unread) {
		if !isSeen[pin.Overlay] {
			r.unavailableOverlays[layered{pin.Overlay, l.Personal}], incomplete[pin.Via] = true, true
		}
	}
	if len(incomplete) > 0 { // what a dependency requires has no pin
		for _, claim := range r.Ledger.Claims() {
			if claim.Personal == l.Personal && incomplete[claim.Via] && !isSeen[claim.Overlay] {
				r.unavailableOverlays[layered{claim.Overlay, l.Personal}] = true
			}
		}
	}
	for _, declared := range l.Config.Overlays {
		isSeen[declared.Name], unread[declared.Name] = true, unread[declared.Name] || !declared.Enabled
	}
	for _, pin := range pinsBelow(r.recordedPins, l.Personal, unread) {
		if !isSeen[pin.Overlay] {
			r.Pins = append(r.Pins, pin)
		}
	}
}
