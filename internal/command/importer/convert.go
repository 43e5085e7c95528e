package importer

import (
	"context"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/command/migrate"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

// fromTool plans an import of another tool's sources.
func fromTool(ctx context.Context, w *workspace.Workspace, options Options) (*Result, error) {
	converted, err := migrate.Plan(ctx, w, options.From, options.Clean)
	if err != nil {
		return nil, err
	}
	result := &Result{Hosts: converted.Hosts, Left: converted.Left, TakeOver: converted.TakeOver, Converted: true}
	result.Writes, result.Changes = converted.Writes, converted.Changes
	result.Cleaned, result.Pending = converted.Cleaned, converted.Pending
	if !options.Clean {
		result.Uncleaned = options.From
	}
	if len(result.Writes) == 0 {
		return result, nil
	}
	after, err := resolve.Resolve(ctx, w.With(result.Writes...), resolve.Request{})
	if err != nil {
		return nil, err
	}
	isConverted := map[schema.ID]bool{}
	for _, id := range converted.Resources {
		isConverted[id] = true
	}
	for _, r := range slices.Concat(after.Layers[0].Resources, after.Layers[0].Guidance) {
		if isConverted[r.ID()] {
			result.Resources = append(result.Resources, Resource{
				ID: r.ID(), Overlay: r.Overlay, Source: w.Display(r.Source.File), New: true, Hosts: r.Hosts,
				Except: sets.Without(after.Layers[0].Hosts, r.Hosts), Paths: []string{},
			})
		}
		if isConverted[r.ID()] && isUnbridged(r) && !slices.Contains(result.Unbridged, r.ID()) {
			result.Unbridged = append(result.Unbridged, r.ID())
		}
	}
	return result, nil
}

// fromAPM says which commands match apm's lock, and changes nothing.
func fromAPM(w *workspace.Workspace) (*Result, error) {
	uses := slices.DeleteFunc(migrate.Detect(w), func(use migrate.Use) bool { return use.Tool != migrate.APM })
	if len(uses) == 0 {
		return nil, diag.Problem{
			Message: "found no apm.yml or apm.lock.yaml here", Mend: "run this where apm keeps them, or check --scope",
		}
	}
	return &Result{Tools: uses}, nil
}
