package projects

import (
	"context"
	"errors"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/git/fetch"
)

// PinState sums up how a pin compares with its source.
type PinState string

// The states of a pin.
const (
	PinCurrent  PinState = "current"
	PinBehind   PinState = "behind"   // an update would move it
	PinHeld     PinState = "held"     // it is what its ref allows, and a newer version exists
	PinUnpinned PinState = "unpinned" // the next apply pins it
	PinFailed   PinState = "failed"
)

// Pin is a git overlay, compared with its source.
type Pin struct {
	Project *Project
	Overlay string
	Source  string // without credentials
	Ref     string
	// NeededBy names the overlays that depend on it, unless it is declared.
	NeededBy []string
	fetch.Standing
}

// State sums the comparison up.
func (p Pin) State() PinState {
	switch {
	case p.Err != nil:
		return PinFailed
	case p.Pinned.Commit == "":
		return PinUnpinned
	case p.Pinned.Commit != p.Newest.Commit:
		return PinBehind
	case p.Beyond.Commit != "":
		return PinHeld
	}
	return PinCurrent
}

// IsOutdated reports whether there is anything newer than the pin, within its ref or beyond. What lies beyond a
// dependency's ref does not count, since that is for the authors of its dependents to take.
func (p Pin) IsOutdated() bool {
	return p.State() == PinBehind || p.State() == PinHeld && p.NeededBy == nil
}

// Outdated compares the named git overlays, or all that are enabled, with their sources. A source that several
// projects share is asked once. An overlay's error is also its project's, and hides no other overlay.
func (all Projects) Outdated(ctx context.Context, names []string) ([]Pin, error) {
	pins, sources, err := all.gitOverlays(names)
	if err != nil || len(pins) == 0 {
		return nil, err
	}
	cache, err := resolve.Downloads(pins[0].Project.Workspace)
	if err != nil {
		return nil, err
	}
	if cache.Offline {
		return nil, diag.Problem{Message: "only a source can say what is newest in it", Mend: "drop --offline"}
	}
	requests := make([]fetch.Request, len(sources))
	for i, source := range sources {
		requests[i] = source.Request
	}
	for i, standing := range cache.Compare(ctx, requests) {
		standing.Warnings, standing.Err = sources[i].Locate(standing.Warnings, standing.Err)
		pins[i].Standing = standing
		project := pins[i].Project
		if standing.Err != nil && ctx.Err() == nil {
			project.Err = errors.Join(project.Err, standing.Err)
		}
	}
	return pins, ctx.Err()
}

// gitOverlays returns a pin for each source, with no standing yet.
func (all Projects) gitOverlays(names []string) (pins []Pin, sources []resolve.GitSource, err error) {
	declared := parallel.Map(all, func(p *Project) (sources []resolve.GitSource) {
		if p.Err == nil {
			sources, p.Err = resolve.GitSources(p.Workspace)
		}
		return sources
	})
	var known []string
	for i, p := range all {
		for _, source := range declared[i] {
			known = append(known, source.Name)
			if len(names) == 0 && source.Enabled || slices.Contains(names, source.Name) {
				pins = append(pins, Pin{
					Project: p, Overlay: source.Name, Source: fetch.Redact(source.Source), Ref: source.Ref, NeededBy: source.NeededBy,
				})
				sources = append(sources, source)
			}
		}
	}
	for _, name := range names {
		// A project that does not load may be the one that has it.
		if !slices.Contains(known, name) && all.Err() == nil {
			return nil, nil, resolve.NoGitSource(name, known)
		}
	}
	return pins, sources, nil
}
