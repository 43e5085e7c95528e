package schema

import (
	"fmt"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/value"
)

const overlayFileDefinition = "#OverlayFile"

// OverlayFile is an overlay.cue, evaluated with its inputs.
type OverlayFile struct {
	Inputs   value.Map  // with the defaults filled in; nil if it declares none
	Overlays []Overlay  // its dependencies
	Inline   []Resource // as in [Config]; any name counts as a host's
	Prompts  Prompts
	Locked   []string // globs over ids
	Policy   string   // a path in the overlay

	// Locate returns where the field at path is written, or else its nearest written parent.
	Locate func(path ...string) diag.Position
}

// LoadOverlays evaluates several overlay.cue files together, for dotpack's own reader of overlays. It returns a
// file or an error for each form, or neither for one whose inputs are at fault and that is no draft.
func LoadOverlays(forms []*cueval.Form) ([]*OverlayFile, []error) {
	options := cueval.Options{Names: hostNames(nil), Misplaced: notForOverlays}
	declarationSchema.EvaluateForms(forms, overlayFileDefinition, options)
	files, errs := make([]*OverlayFile, len(forms)), make([]error, len(forms))
	for i, form := range forms {
		if errs[i] = checkVersion(form.Document); errs[i] != nil {
			continue
		}
		if form.Root != nil {
			files[i] = (&checker{form.Document}).overlayFile(form.Root)
		}
		if err := form.Err(); err != nil && form.Faults == nil {
			files[i], errs[i] = nil, err
		}
	}
	return files, errs
}

func (c *checker) overlayFile(root *cueval.Node) *OverlayFile {
	config := c.config(root, ScopeLocal)
	f := &OverlayFile{
		Overlays: config.Overlays, Inline: config.Inline, Prompts: config.Prompts, Locate: config.Locate,
		Locked: c.globs(root.Get("locked")), Policy: root.Get("policy").Text(),
	}
	if inputs := root.Get("inputs"); inputs.Is(cueval.Struct) {
		f.Inputs = inputs.Map()
	}
	for _, key := range []string{"overrides", "live"} {
		if n := root.Get("prompts").Get(key); n != nil {
			c.ReportField(n, "an overlay cannot set "+n.Path(), "remove it, and keep to prompts.rows")
		}
	}
	return f
}

// notForOverlays words the problem of a field of overlay.cue that belongs in another file.
func notForOverlays(key string) (message, fix string) {
	switch key {
	case "name", "description", "priority", "requires", "routing", "rules":
		return key + " belongs in overlay.toml", "move it to an overlay.toml beside this file"
	}
	if declarationSchema.Shape(personalDefinition).Field(key) == nil {
		return "", ""
	}
	return "an overlay cannot set " + key, fmt.Sprintf("remove it: each project sets %s in its own declaration", key)
}
