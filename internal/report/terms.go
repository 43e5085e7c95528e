package report

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/command/edit"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/internal/source/overlay"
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
