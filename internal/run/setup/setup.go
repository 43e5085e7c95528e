// Package setup runs overlays' setup scripts, and remembers which have run in this checkout.
// Its callers hold the root's lock while they run or forget scripts.
package setup

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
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

// Unfinished returns a warning for each script that failed, or was interrupted, when it last ran in this checkout.
func Unfinished(fsys disk.FS, root state.Root, scripts []Script) []diag.Problem {
	scripts = slices.DeleteFunc(slices.Clone(scripts), func(script Script) bool { return script.File == "" })
	if len(scripts) == 0 {
		return nil
	}
	var warnings []diag.Problem
	ran := readMarker(fsys, root)
	for _, script := range scripts {
		if ran[script.Overlay] == unfinished {
			const fix = "run `dotpack apply --yes`, which runs it again"
			warnings = append(warnings, diag.All(script.problem("failed or was interrupted when it last ran", fix))...)
		}
	}
	return warnings
}

// Forget takes every overlay but those in keep out of the marker, so that one that returns is set up again.
func Forget(root state.Root, keep []string) error {
	return updateMarker(root, func(ran map[string]string) {
		maps.DeleteFunc(ran, func(overlay, _ string) bool { return !slices.Contains(keep, overlay) })
	})
}
