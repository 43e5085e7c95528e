package overlay

import (
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const cueFile = "overlay.cue"

// CUEFile is an overlay.cue, evaluated with its inputs.
type CUEFile struct {
	Inputs   value.Map         // with the defaults filled in; nil if it declares none
	Overlays []schema.Overlay  // its dependencies
	Inline   []schema.Resource // as in [schema.Config]; any name counts as a host's
	Prompts  schema.Prompts
	Locked   []string // globs over ids
	Policy   string   // a path in the overlay

	// Locate returns where the field at path is written, or else its nearest written parent.
	Locate func(path ...string) diag.Position
}

// readCUEFiles sets CUE on each of the opened overlays that has an overlay.cue. One that is broken makes its overlay
// unavailable. The error is about the values in with.
func readCUEFiles(loaders []*loader) error {
	var forms []*cueval.Form
	var owners []*loader
	for _, l := range loaders {
		if l.manifest.form = l.openCUEFile(); l.manifest.form != nil {
			forms, owners = append(forms, l.manifest.form), append(owners, l)
		}
	}
	configs, failures := cueval.LoadOverlays(forms)
	for i, l := range owners {
		l.markBroken(cueFile, failures[i])
		if config, ok := configs[i].(*schema.Config); ok {
			l.acceptCUEFile(config)
		}
	}
	var errs []error
	for _, l := range loaders {
		if l.Unavailable {
			continue
		}
		l.bindPrompts()
		if !l.in.isAlone {
			errs = append(errs, l.checkWith()...)
		}
	}
	return errors.Join(errs...)
}

// openCUEFile returns nil if the overlay has no overlay.cue that can be read.
func (l *loader) openCUEFile() *cueval.Form {
	if l.Unavailable || l.InPlace != nil {
		return nil
	}
	e := l.tree.child(l.tree.root, cueFile)
	if e == nil {
		return nil
	}
	data, err := l.readManifestFile(e)
	var d *cueval.Document
	if err == nil {
		d, err = cueval.NewDocument(e.location, data)
	}
	if err != nil {
		l.markBroken(cueFile, err)
		return nil
	}
	return &cueval.Form{Document: d, With: l.declared.With, IsDraft: l.in.isAlone}
}

func (l *loader) acceptCUEFile(config *schema.Config) {
	root := l.manifest.form.Root
	l.CUE = &CUEFile{
		Overlays: config.Overlays, Inline: config.Inline, Prompts: config.Prompts, Locate: config.Locate,
		Locked: root.Get("locked").Texts(), Policy: root.Get("policy").Text(),
	}
	if inputs := root.Get("inputs"); inputs.Is(cueval.Struct) {
		l.CUE.Inputs = inputs.Map()
	}
	l.Prompts = slices.Concat(l.Prompts, config.Prompts.Rows)
	for _, warning := range l.manifest.form.Warnings() {
		if l.Remote {
			l.WarningsOnChange = append(l.WarningsOnChange, warning)
		} else {
			l.warnings = append(l.warnings, warning)
		}
	}
}
