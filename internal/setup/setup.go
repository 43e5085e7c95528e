// Package setup runs overlays' setup scripts, and remembers which have run in this checkout.
// Its callers hold the root's lock while they run or forget scripts.
package setup

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

// The names that a script can have, at an overlay's root.
const (
	PythonFile = "setup.py"
	PlainFile  = "setup"
)

// Script is the setup script of one overlay.
type Script struct {
	Overlay string `json:"overlay"`
	// File is [PythonFile] or [PlainFile]. It is empty for an overlay that only passes on what it requires.
	File      string   `json:"file"`
	Installed string   `json:"installed"` // the path of the overlay's installed copy, in the form of a claim's
	Hash      string   `json:"hash"`      // changes whenever the overlay does
	Requires  []string `json:"requires,omitempty"`
}

// Pending returns the scripts whose overlays are new or changed in this checkout, or all of them for rerun.
// A required overlay comes first, and otherwise the order stays.
func Pending(fsys disk.FS, root state.Root, scripts []Script, rerun bool) []Script {
	if len(scripts) == 0 {
		return nil
	}
	unvisited := map[string]Script{}
	for _, script := range scripts {
		unvisited[script.Overlay] = script
	}
	ran := readMarker(fsys, root)
	var pending []Script
	var visit func(overlay string)
	visit = func(overlay string) {
		script, ok := unvisited[overlay]
		if !ok {
			return
		}
		delete(unvisited, overlay)
		for _, required := range script.Requires {
			visit(required)
		}
		if hash, done := ran[overlay]; script.File != "" && (rerun || !done || hash != script.Hash) {
			pending = append(pending, script)
		}
	}
	for _, script := range scripts {
		visit(script.Overlay)
	}
	return pending
}

// Forget drops the memory of every overlay but those in keep, so that one that returns is set up again.
func Forget(root state.Root, keep []string) error {
	return updateMarker(root, func(ran map[string]string) {
		maps.DeleteFunc(ran, func(overlay, _ string) bool { return !slices.Contains(keep, overlay) })
	})
}

const markerVersion = 1

// marker holds, by overlay, the hash at which its script last succeeded.
type marker struct {
	Version int               `json:"version"`
	Ran     map[string]string `json:"ran"`
}

func locateMarker(fsys disk.FS, root state.Root) (disk.Place, error) {
	return disk.NewGuard(fsys, root).LocateReal(root.LocalDir()+"/setup.json", nil)
}

// readMarker takes a marker that it cannot read for none: the plan then lists the scripts again.
func readMarker(fsys disk.FS, root state.Root) map[string]string {
	var m marker
	if place, err := locateMarker(fsys, root); err == nil {
		if data, err := disk.ReadFile(fsys, place.Location); err == nil && json.Unmarshal(data, &m) == nil && m.Version == markerVersion && m.Ran != nil {
			return m.Ran
		}
	}
	return map[string]string{}
}

func updateMarker(root state.Root, change func(ran map[string]string)) error {
	before := readMarker(disk.OS{}, root)
	ran := maps.Clone(before)
	if change(ran); maps.Equal(before, ran) {
		return nil
	}
	place, err := locateMarker(disk.OS{}, root)
	if err != nil {
		return err
	}
	data, err := json.Marshal(marker{markerVersion, ran})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(place.Location), 0o700); err != nil {
		return err
	}
	staged := place.Location + ".tmp"
	if err := os.RemoveAll(staged); err != nil { // it could be a link
		return err
	}
	if err := os.WriteFile(staged, append(data, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(staged, place.Location)
}
