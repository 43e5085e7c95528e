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
	// Writes are the overlay's sources and the declaration. Only cleaning changes another existing file.
	Writes    []plan.Write
	Hosts     []string
	Resources []schema.ID
	// Left is what could not be converted, with why, and what remains for the user to do.
	Left []diag.Problem
	// TakeOver is the tool's generated output that only a forced apply would replace.
	TakeOver []plan.Subject
	// Changes are the copies and pins that the writes record.
	Changes []plan.Change
	// Cleaned names the tool's output that the writes remove: a path, with a key if the rest of that file stays.
	Cleaned []string
	// Pending counts the changes that an apply would still make.
	Pending int
}

func converters() map[string]func(*conversion, context.Context) error {
	local := func(convert func(*conversion) error) func(*conversion, context.Context) error {
		return func(c *conversion, _ context.Context) error { return convert(c) }
	}
	return map[string]func(*conversion, context.Context) error{
		dotagents: local(fromDotagents), "ruler": local(fromRuler), "rulesync": local(fromRulesync),
		"skills": (*conversion).fromSkills,
	}
}

// Tools returns the names of the tools that can be converted from, sorted.
func Tools() []string { return slices.Sorted(maps.Keys(converters())) }

// Plan converts what one of [Tools] keeps in the workspace. What is declared already is left as it is.
// With clean it also removes what the tool generated and dotpack replaces.
func Plan(ctx context.Context, w *workspace.Workspace, tool string, clean bool) (*Result, error) {
	c, err := newConversion(ctx, w, tool, clean)
	if err != nil {
		return nil, err
	}
	if err := converters()[tool](c, ctx); err != nil {
		return nil, err
	}
	if err := c.declare(); err != nil {
		return nil, err
	}
	if len(c.Writes) == 0 && !w.Declared {
		return &c.Result, nil
	}
	o, err := c.inspect(ctx)
	if err == nil && clean && !c.ownsCopies {
		if err = c.clean(o.Resolved); err == nil {
			o, err = c.inspect(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	c.Pending = len(o.Changes) + len(o.Conflicts) - c.recordPins(o)
	if !c.ownsCopies && (clean || len(c.Writes) > 0 || tool == dotagents) {
		c.review(o)
	}
	return &c.Result, nil
}

func (c *conversion) inspect(ctx context.Context) (*pipeline.Inspection, error) {
	return pipeline.Inspect(ctx, c.w.With(c.Writes...), resolve.Request{NoSetup: true, Commits: c.commits})
}

// recordPins adds the ledger's writes for the first pins, and returns how many there are.
func (c *conversion) recordPins(o *pipeline.Inspection) (count int) {
	for _, name := range slices.Sorted(maps.Keys(c.commits)) {
		record, _ := c.guard.Locate(c.w.Root.PinPath(name, false)) // planning has read it
		if at := slices.IndexFunc(o.Writes, func(write plan.Write) bool { return write.Path == record.Path }); at >= 0 {
			c.Writes, count = append(c.Writes, o.Writes[at]), count+1
		}
	}
	return count
}
