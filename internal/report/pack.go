package report

import (
	"fmt"
	"path"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/command/pack"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
)

// PackResult is what `pack --format json` prints.
type PackResult struct {
	Version   int            `json:"version"`
	Name      string         `json:"name"`
	Format    string         `json:"format"`
	Out       string         `json:"out"`
	Written   bool           `json:"written"`
	Resources []schema.ID    `json:"resources"`
	Changes   []pack.Change  `json:"changes"`
	Losses    []packLoss     `json:"losses"`
	Warnings  []diag.Problem `json:"warnings"`
	Install   []string       `json:"install"`
}

type packLoss struct {
	Resource schema.ID `json:"resource"`
	What     string    `json:"what"`
	Omitted  bool      `json:"omitted"`
	Guard    bool      `json:"guard"`
}

// PackResult returns a pack for JSON.
func (p *Printer) PackResult(r *pack.Result, options pack.Options) PackResult {
	result := PackResult{
		Version: Version, Name: r.Name, Format: r.Format, Out: options.Out,
		Written:   !options.Check && !options.DryRun && len(r.Changes) > 0,
		Resources: append([]schema.ID{}, r.Resources...), Changes: append([]pack.Change{}, r.Changes...),
		Losses: []packLoss{}, Warnings: p.displayed(r.Warnings), Install: append([]string{}, r.Install...),
	}
	for _, loss := range r.Losses {
		shown := packLoss{loss.Resource, audit.MaskText(loss.What), loss.Omitted, loss.Code == adapters.LossGuard}
		result.Losses = append(result.Losses, shown)
	}
	return result
}

// Pack prints what a pack loses, the files that differ, and how to install it.
func (p *Printer) Pack(r *pack.Result, options pack.Options) {
	var omitted, partial []adapters.Loss
	var guards []diag.Problem
	for _, loss := range r.Losses {
		switch what := audit.MaskText(loss.What); {
		case loss.Code == adapters.LossGuard && loss.Omitted:
			guards = append(guards, diag.Problem{Message: fmt.Sprintf("the guard %s is left out: %s", loss.Resource, what)})
		case loss.Code == adapters.LossGuard:
			guards = append(guards, diag.Problem{Message: fmt.Sprintf("the guard %s loses %s", loss.Resource, what)})
		case loss.Omitted:
			omitted = append(omitted, loss)
		default:
			partial = append(partial, loss)
		}
	}
	p.Warn(slices.Concat(p.abridged(r.Warnings), guards,
		p.grouped(omitted, "left out of the %[1]s: %[3]s (%[2]s)"), p.grouped(partial, "lost in the %s: %s (%s)"))...)
	if options.Check || options.DryRun || p.Verbose {
		for _, change := range r.Changes {
			p.line("%-6s  %s", change.Action, oneLine(path.Join(options.Out, change.Path)))
		}
	}
	what := fmt.Sprintf("the %s %s, with %s", r.Format, r.Name, text.Count(len(r.Resources), "resource"))
	files := text.Count(len(r.Changes), "file")
	switch {
	case options.Check && len(r.Changes) > 0:
		p.line("%s is out of date in %s. Run this again without --check.", options.Out, files)
	case p.Quiet:
	case len(r.Changes) == 0:
		p.line("%s is up to date: %s.", options.Out, what)
	case options.DryRun:
		p.line("Would pack %s, and change %s in %s.", what, files, options.Out)
	default:
		p.line("Packed %s: %s changed in %s.", what, files, options.Out)
	}
	if len(r.Install) > 0 && !options.Check && !options.DryRun && !p.Quiet {
		p.line("To install it:")
		for _, command := range r.Install {
			p.Verbatim("  " + oneLine(command))
		}
	}
}
