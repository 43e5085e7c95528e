package overlay

import (
	"errors"
	"slices"

	"github.com/dotpack/dotpack/internal/base/cueval"
	"github.com/dotpack/dotpack/schema"
)

const cueFile = "overlay.cue"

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
	files, failures := schema.LoadOverlays(forms)
	for i, l := range owners {
		l.acceptCUEFile(files[i], failures[i])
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
	if l.Unavailable {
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

func (l *loader) acceptCUEFile(file *schema.OverlayFile, err error) {
	l.markBroken(cueFile, err)
	if l.CUE = file; file == nil {
		return
	}
	l.Prompts = slices.Concat(l.Prompts, file.Prompts.Rows)
	for _, warning := range l.manifest.form.Warnings() {
		if l.Remote {
			l.WarningsOnChange = append(l.WarningsOnChange, warning)
		} else {
			l.warnings = append(l.warnings, warning)
		}
	}
}
