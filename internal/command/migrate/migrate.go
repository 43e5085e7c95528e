// Package migrate converts the sources and settings of other tools into an overlay and a
// declaration. It plans writes and carries none out.
package migrate

import (
	"context"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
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

func converters() map[string]func(*conversion) error {
	return map[string]func(*conversion) error{
		"dotagents": fromDotagents, "ruler": fromRuler, "rulesync": fromRulesync, "skills": fromSkills,
	}
}

// Tools returns the names of the tools that can be converted from, sorted.
func Tools() []string { return slices.Sorted(maps.Keys(converters())) }

// Plan converts what one of [Tools] keeps in the workspace. What is declared already is left as it is.
func Plan(ctx context.Context, w *workspace.Workspace, tool string) (*Result, error) {
	c, err := newConversion(ctx, w, tool)
	if err != nil {
		return nil, err
	}
	if err := converters()[tool](c); err != nil {
		return nil, err
	}
	if err := c.declare(); err != nil {
		return nil, err
	}
	if len(c.Writes) == 0 {
		return &c.Result, nil
	}
	o, err := pipeline.Inspect(ctx, w.With(c.Writes...), resolve.Request{NoSetup: true})
	if err != nil {
		return nil, err
	}
	c.review(o)
	return &c.Result, nil
}
