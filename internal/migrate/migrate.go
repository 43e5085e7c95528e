// Package migrate converts the sources and settings of other tools into an overlay and a
// declaration. It plans writes and carries none out.
package migrate

import (
	"context"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// Result is a conversion that has not been written yet.
type Result struct {
	// Writes are the overlay's sources and the declaration, the only existing file that may change.
	Writes    []plan.Write
	Hosts     []string
	Resources []schema.ID
	// Left is what could not be converted, with why, and what remains for the user to do.
	Left []diag.Problem
	// TakeOver is the tool's generated output that only a forced apply would replace.
	TakeOver []plan.Subject
}

// Tools returns the names of the tools that can be converted from, sorted.
func Tools() []string { return []string{"dotagents", "ruler", "rulesync"} }

// Plan converts what a tool keeps in the workspace.
func Plan(ctx context.Context, w *workspace.Workspace, tool string) (*Result, error) {
	return nil, diag.Problem{Message: "converting from " + tool + " is not supported yet"}
}
