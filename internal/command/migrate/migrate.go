// Package migrate converts the sources and settings of other tools into an overlay and a
// declaration. It plans writes and carries none out.
package migrate

import (
	"context"
	"maps"
	"path"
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
	c.record(o)
	if !c.ownsCopies && (clean || len(c.Writes) > 0 || tool == dotagents) {
		c.review(o)
	}
	return &c.Result, nil
}

func (c *conversion) inspect(ctx context.Context) (*pipeline.Inspection, error) {
	return pipeline.Inspect(ctx, c.w.With(c.Writes...), resolve.Request{NoSetup: true, Commits: c.commits})
}

// record takes the planner's writes to the ledger for the first pins, and for the recorded copies that need no change.
func (c *conversion) record(o *pipeline.Inspection) {
	isSettled := map[string]bool{} // by the name of a record, of which the user scope keeps two copies
	recordOf := func(id schema.ID) string { return path.Base(c.w.Root.ClaimsPath(id, false)) }
	for _, change := range c.Changes {
		isSettled[recordOf(change.Resource)] = true
	}
	for name := range c.commits {
		isSettled[path.Base(c.w.Root.PinPath(name, false))] = true
	}
	c.Pending = len(o.Conflicts)
	for _, conflict := range o.Conflicts {
		delete(isSettled, recordOf(conflict.Resource))
	}
	for _, change := range o.Changes {
		if change.Action != plan.Record || !isSettled[recordOf(change.Resource)] && !isSettled[path.Base(change.Path)] {
			delete(isSettled, recordOf(change.Resource))
			c.Pending++
		}
	}
	for _, write := range o.Writes {
		switch at := slices.IndexFunc(c.Writes, func(own plan.Write) bool { return own.Path == write.Path }); {
		case !isSettled[path.Base(write.Path)]:
		case at < 0:
			c.Writes = append(c.Writes, write)
		default:
			c.Writes[at].Content = write.Content
		}
	}
}
