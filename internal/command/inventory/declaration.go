package inventory

import (
	"cmp"
	"maps"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// Declaration is what the declarations leave out, change or let in. The resources do not show that.
type Declaration struct {
	Path      string              `json:"path"`
	Unmanaged []string            `json:"unmanaged"`
	Disable   []string            `json:"disable"`
	Accept    map[string][]string `json:"accept"`
	Bridge    schema.Bridge       `json:"bridge"`
	Lossy     schema.Lossy        `json:"lossy"`
	Overlays  map[string]Entry    `json:"overlays"` // those that are switched off too
}

// Entry is a declared overlay's entry, with what its overlay.cue makes of that and demands.
type Entry struct {
	Enabled          bool                `json:"enabled"`
	Include          []string            `json:"include"`
	Exclude          []string            `json:"exclude"`
	Except           map[string][]string `json:"except"`
	Hosts            []string            `json:"hosts"`
	Bridge           schema.Bridge       `json:"bridge"`
	AcceptHiddenText []string            `json:"acceptHiddenText"`
	Trust            []string            `json:"trust"`
	Patched          []schema.ID         `json:"patched"`
	With             value.Map           `json:"with"`

	Inputs value.Map `json:"inputs"` // with their defaults
	Locked []string  `json:"locked"`
	Policy string    `json:"policy"`
}

// declaration joins the shared declaration and the personal one.
func (s *Index) declaration() Declaration {
	layers := s.Outcome.Resolved.Layers
	d := Declaration{
		Path: s.portable(s.w.Declaration), Unmanaged: []string{}, Disable: []string{},
		Accept: map[string][]string{}, Overlays: map[string]Entry{},
		Bridge: layers[0].Config.Bridge, Lossy: layers[0].Config.Lossy,
	}
	for _, l := range layers {
		d.Unmanaged, d.Disable = append(d.Unmanaged, l.Config.Unmanaged...), append(d.Disable, l.Config.Disable...)
		for glob, hosts := range l.Config.Accept {
			d.Accept[glob] = sets.Union(d.Accept[glob], hosts)
		}
		for _, declared := range l.Config.Overlays {
			key := s.overlayKey(declared.Name, l.Personal)
			if _, isTaken := d.Overlays[key]; isTaken { // by one that is switched off
				key += personalMark
			}
			var file *overlay.CUEFile
			if o := s.overlays[s.overlayKey(declared.Name, l.Personal)]; o.layer == l && declared.Enabled {
				file = o.CUE
			}
			d.Overlays[key] = describeEntry(declared, cmp.Or(file, &overlay.CUEFile{}))
		}
	}
	return d
}

func describeEntry(declared schema.Overlay, file *overlay.CUEFile) Entry {
	entry := Entry{
		Enabled: declared.Enabled, Include: orEmpty(declared.Include), Exclude: orEmpty(declared.Exclude),
		Except: map[string][]string{}, Hosts: orEmpty(declared.Hosts), Bridge: declared.Bridge,
		AcceptHiddenText: orEmpty(declared.AcceptHiddenText), Trust: orEmpty(declared.Trust), Patched: []schema.ID{},
		With: maskedFields(declared.With), Inputs: maskedFields(file.Inputs),
		Locked: orEmpty(file.Locked), Policy: file.Policy,
	}
	maps.Copy(entry.Except, declared.Except)
	for _, patch := range declared.Patches {
		entry.Patched = append(entry.Patched, patch.ID)
	}
	return entry
}

// maskedFields never returns nil.
func maskedFields(fields value.Map) value.Map { return pick.Map(audit.MaskValue("", fields)) }
