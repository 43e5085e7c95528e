package schema

import (
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/value"
)

const overlayFileDefinition = "#OverlayFile"

// OverlayFile is an overlay.cue, evaluated with its inputs.
type OverlayFile struct {
	Inputs   value.Map  // with the defaults filled in; nil if it declares none
	Overlays []Overlay  // its dependencies
	Inline   []Resource // as in [Config]
	Prompts  Prompts
	Locked   []string // globs over ids
	Policy   string   // a path in the overlay

	// Locate returns where the field at path is written, or else its nearest written parent.
	Locate func(path ...string) diag.Position
}

// LoadOverlay evaluates an overlay.cue, as [Load] does a declaration.
func LoadOverlay(file string, data []byte, hosts []string) (*OverlayFile, error) {
	d, err := cueval.NewDocument(file, data)
	if err != nil {
		return nil, err
	}
	declarationSchema.Evaluate(d, overlayFileDefinition, cueval.Options{Names: hostNames(hosts)})
	if d.Root == nil {
		return nil, d.Err()
	}
	c := &checker{d}
	config := c.config(d.Root, ScopeLocal)
	f := &OverlayFile{
		Overlays: config.Overlays, Inline: config.Inline, Prompts: config.Prompts, Locate: config.Locate,
		Locked: c.globs(d.Root.Get("locked")), Policy: d.Root.Get("policy").Text(),
	}
	if inputs := d.Root.Get("inputs"); inputs.Is(cueval.Struct) {
		f.Inputs = inputs.Map()
	}
	return f, d.Err()
}
