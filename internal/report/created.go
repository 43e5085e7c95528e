package report

import (
	"path/filepath"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/command/create"
	"github.com/dotpack/dotpack/schema"
)

// CreatedResult is the JSON form of what `new` writes.
type CreatedResult struct {
	Version  int       `json:"version"`
	DryRun   bool      `json:"dryRun"`
	Resource schema.ID `json:"resource"`
	Writes   []string  `json:"writes"`
}

// CreatedResult returns a new overlay or resource in its JSON form.
func (p *Printer) CreatedResult(r *create.Result, dryRun bool) CreatedResult {
	result := CreatedResult{Version: Version, DryRun: dryRun, Resource: r.ID}
	for _, file := range r.Files {
		result.Writes = append(result.Writes, p.Display(file))
	}
	return result
}

// Created prints the files of a new overlay or resource, and the next step as it is typed in workDir.
func (p *Printer) Created(r *create.Result, workDir string, dryRun bool) {
	verb := "Wrote"
	if dryRun {
		verb = "Would write"
	}
	for _, file := range r.Files {
		if !p.Quiet {
			p.line("%s %s", verb, oneLine(p.Display(file)))
		}
	}
	folder := r.Overlay
	if relative, err := filepath.Rel(workDir, folder); err == nil {
		folder = relative
	}
	folder = shell.Word(filepath.ToSlash(folder))
	switch {
	case dryRun:
	case r.ID.Kind() == schema.KindOverlay:
		p.Notice("next: fill it with `dotpack new skill NAME --overlay " + folder + "`")
	case r.IsDeclared:
		p.Notice("next: edit it, then run `dotpack apply`")
	default:
		p.Notice("next: edit it, then check it with `dotpack lint " + folder + "`")
	}
}
