package report

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/value"
)

// terms prints what an overlay asks of a declaration, and what it brings besides its resources.
func (page offerPage) terms() {
	if len(page.Parameters) > 0 {
		page.write("\n")
		page.paragraph(bold, "", "Inputs (--with KEY=VALUE)")
	}
	for _, p := range page.Parameters {
		page.parameter(p)
	}
	if len(page.Dependencies) > 0 {
		page.write("\n")
		page.paragraph(bold, "", "Overlays that it brings")
	}
	for _, d := range page.Dependencies {
		place := sourceOf(&edit.Listing{Source: fetch.Redact(d.Source), Dir: d.Dir})
		if d.Ref != "" {
			place += " at " + d.Ref
		}
		page.paragraph(plain, "", d.Name+": "+place+mark(!d.Enabled, "disabled"))
	}
	var remarks []string
	if len(page.Locked) > 0 {
		remarks = append(remarks, "Locked: "+strings.Join(page.Locked, ", "))
	}
	if page.Policy != "" {
		remarks = append(remarks, "Policy, which check enforces: "+page.Policy)
	}
	if page.Commit != "" && slices.ContainsFunc(page.Resources, needsTrust) {
		remarks = append(remarks, "Its settings and allow rules are installed only with --trust GLOB.")
	}
	if remarks != nil {
		page.write("\n")
	}
	for _, remark := range remarks {
		page.paragraph(plain, "", remark)
	}
}

func needsTrust(r edit.Listed) bool {
	return r.Settings != nil || r.Permissions != nil && len(r.Permissions.Allow) > 0
}

func (p *Printer) parameter(in overlay.Parameter) {
	title := in.Name() + mark(in.IsRequired, "required") + mark(in.Plugin != "", "plugin "+in.Plugin)
	wanted := in.Constraint
	if in.Variable != "" {
		wanted = "a secret, in the variable " + in.Variable
	} else if in.Plugin != "" && in.Default != "" { // a constraint in CUE shows its own default
		wanted += "; by default " + in.Default
	}
	p.paragraph(plain, "", title+": "+audit.MaskConnections(wanted))
	p.paragraph(faint, "    ", in.Doc)
}

// Asker returns what lets a person give the value of an input, on stderr, as [Printer.Picker] does a choice.
func (p *Printer) Asker(ask func(prompt string) (string, bool)) edit.Asker {
	return func(overlayName string, in overlay.Parameter, accept func(string) error) error {
		screen := *p
		screen.Out, screen.ColorOut = p.Err, p.ColorErr
		screen.paragraph(bold, "", "The overlay "+overlayName+" needs an input.")
		screen.parameter(in)
		if in.Plugin != "" {
			screen.paragraph(faint, "    ", "Enter alone leaves out what needs it.")
		}
		for {
			answer, ok := ask(Escape(oneLine(in.Name())) + ": ")
			if !ok {
				return pipeline.ErrDeclined
			}
			err := accept(answer)
			if err == nil {
				return nil
			}
			p.Error(err)
		}
	}
}

type (
	offeredTerms struct {
		Inputs       []offeredInput      `json:"inputs,omitempty"`
		Locked       []string            `json:"locked,omitempty"`
		Policy       string              `json:"policy,omitempty"`
		Dependencies []offeredDependency `json:"dependencies,omitempty"`
	}
	offeredInput struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Constraint  string          `json:"constraint"`
		Required    bool            `json:"required"`
		Default     json.RawMessage `json:"default,omitempty"`
		Plugin      string          `json:"plugin,omitempty"`
		Variable    string          `json:"variable,omitempty"`
	}
	offeredDependency struct {
		Name    string `json:"name"`
		Source  string `json:"source"`
		Ref     string `json:"ref,omitempty"`
		Dir     string `json:"dir,omitempty"`
		Enabled bool   `json:"enabled"`
	}
)

func termsResult(terms overlay.Terms) offeredTerms {
	result := offeredTerms{Locked: terms.Locked, Policy: terms.Policy}
	for _, p := range terms.Parameters {
		in := offeredInput{
			Name: p.Name(), Description: p.Doc, Constraint: audit.MaskConnections(p.Constraint), Required: p.IsRequired,
			Plugin: p.Plugin, Variable: p.Variable,
		}
		if fallback, err := value.FromJSON([]byte(p.Default)); err == nil {
			in.Default = value.JSON(audit.MaskValue(p.Name(), fallback))
		}
		result.Inputs = append(result.Inputs, in)
	}
	for _, d := range terms.Dependencies {
		result.Dependencies = append(result.Dependencies,
			offeredDependency{d.Name, fetch.Redact(d.Source), d.Ref, d.Dir, d.Enabled})
	}
	return result
}
