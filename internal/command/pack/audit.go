package pack

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/conflict"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// audit refuses secrets, conflict markers, and hidden text that is long enough to carry a message.
func (p *packer) audit() error {
	manifest := diag.Position{File: filepath.Join(p.w.Dir, manifestFile)}
	hidden := audit.HiddenInText(p.w.FS, schema.NewID(schema.KindOverlay, p.Name), manifest, string(value.JSON(p.about)))
	texts := map[string][]byte{} // by source
	var found []diag.Problem
	for _, r := range p.set.Resources {
		if !slices.Contains(p.Resources, r.ID()) {
			continue
		}
		found = slices.Concat(found, audit.Secrets(r), audit.SecretsInFields(r))
		hidden = append(hidden, audit.HiddenIn(p.w.FS, r)...)
		if !kind.Of(r.Kind).Runs {
			texts[r.Source.File], _ = disk.ReadFile(p.w.FS, r.Source.File) // it has just been read
		}
	}
	for _, file := range p.files {
		if file.Source != "" && !digest.IsBinary(file.Data) {
			texts[file.Source] = file.Data
		}
	}
	for _, want := range p.set.Files {
		if file := p.files[want.File.Path]; file.Source == want.File.Source {
			file.Path = filepath.Base(file.Source)
			hidden = append(hidden, audit.HiddenInFile(p.w.FS, schema.NewID(schema.KindFile, want.File.Path), file)...)
		}
	}
	for _, source := range slices.Sorted(maps.Keys(texts)) {
		at := diag.Position{File: source, Line: conflict.InMarkdown(texts[source])}
		if at.Line > 0 {
			found = append(found, diag.Problem{Position: at, Message: "a merge left a conflict here", Mend: "resolve it"})
		}
		if at.Line = audit.KnownSecretLine(string(texts[source])); at.Line > 0 {
			found = append(found, diag.Problem{Position: at, Message: "this looks like a secret", Mend: "remove it"})
		}
	}
	for _, report := range hidden {
		if report.IsShort {
			p.Warnings = append(p.Warnings, report.Problem)
		} else {
			found = append(found, report.Problem)
		}
	}
	return p.unaccepted(found)
}

func (p *packer) unaccepted(found []diag.Problem) error {
	var errs []error
	for _, one := range found {
		name, _ := filepath.Rel(p.w.Dir, one.File)
		name = filepath.ToSlash(name)
		if !slices.ContainsFunc(p.Accept, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
			one.Mend += "; if it is harmless, give --accept " + shell.Word(name)
			errs = append(errs, one)
		}
	}
	return errors.Join(errs...)
}
