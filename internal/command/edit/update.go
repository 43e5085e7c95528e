package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/state"
)

// Update moves the pins of git overlays.
type Update struct {
	Names   []string // with none, every pin moves; an overlay's dependencies move with it
	Request resolve.Request
	// Ref, if set, is the new ref of the one overlay that is named. An empty one means the default branch.
	Ref *string

	histories map[resolve.Move]PinHistory // a run may plan several times
}

// Plan returns what the update would do. A new ref is written by the same plan, so that a revert undoes both.
func (u *Update) Plan(ctx context.Context, w *workspace.Workspace) (*Review, error) {
	sources, err := resolve.GitSources(w)
	if err == nil {
		err = u.checkNames(sources)
	}
	if err != nil {
		return nil, err
	}
	request := u.Request
	request.Update = func(name string) bool { return len(u.Names) == 0 || slices.Contains(u.Names, name) }
	var found *pipeline.Inspection
	if u.Ref == nil {
		found, err = pipeline.InspectPending(ctx, w, request)
	} else {
		named := &sources[lastNamed(sources, u.Names[0])]
		found, err = planWithRef(ctx, w, *named, *u.Ref, request)
		named.Ref = *u.Ref
	}
	if err != nil {
		return nil, err
	}
	outcome := found.Outcome // a copy, so that the resolution can be freed
	if found.Resolved != nil {
		outcome.Warnings = slices.Concat(outcome.Warnings, found.Resolved.HiddenChanges(ctx, w))
	}
	return u.review(ctx, w, &outcome, sources)
}

func (u *Update) checkNames(sources []resolve.GitSource) error {
	var known []string
	for _, source := range sources {
		known = append(known, source.Name)
	}
	if u.Ref != nil && len(u.Names) != 1 {
		example := "NAME"
		if len(known) == 1 {
			example = known[0]
		}
		return diag.Problem{
			Message: "--ref is for one overlay",
			Mend:    "name it, as in `dotpack update " + example + " --ref REF`",
		}
	}
	for _, name := range u.Names {
		isParent := slices.ContainsFunc(sources, func(s resolve.GitSource) bool { return slices.Contains(s.NeededBy, name) })
		if !slices.Contains(known, name) && (!isParent || u.Ref != nil) { // a local overlay may have dependencies
			return resolve.NoGitSource(name, known)
		}
	}
	return nil
}

// lastNamed picks a personal overlay over a shared one of the same name, as remove does.
func lastNamed(sources []resolve.GitSource, name string) int {
	for i, source := range slices.Backward(sources) {
		if source.Name == name {
			return i
		}
	}
	return -1
}

func planWithRef(
	ctx context.Context, w *workspace.Workspace, source resolve.GitSource, ref string, request resolve.Request,
) (*pipeline.Inspection, error) {
	if source.Via != "" {
		return nil, diag.Problem{
			Position: source.Position("ref"),
			Message: fmt.Sprintf("overlay %s is a dependency, whose ref is set by %s",
				source.Name, strings.Join(source.NeededBy, " and ")),
			Mend: "to choose its ref, declare an overlay of that name yourself",
		}
	}
	if !source.Enabled {
		return nil, diag.Problem{
			Position: source.Position("enabled"),
			Message:  "overlay " + source.Name + " is switched off, so its pin does not move",
			Mend:     "switch it on first",
		}
	}
	if ref == source.Ref {
		return pipeline.InspectPending(ctx, w, request)
	}
	write, change, err := setRef(w, source, ref)
	if err != nil {
		return nil, err
	}
	found, err := pipeline.Inspect(ctx, w.With(write), request)
	if err == nil && !slices.ContainsFunc(found.Resolved.Pins, func(pin state.Pin) bool {
		return pin.Overlay == source.Name && pin.Ref == ref && pin.Source == fetch.Redact(source.Source)
	}) {
		err = diag.Problem{
			Position: source.Position("source"),
			Message: fmt.Sprintf("overlay %s: its overlay.cue or overlay.toml cannot be read at %s",
				source.Name, cmp.Or(ref, "HEAD")),
			Mend: "choose another ref, or have its authors correct that file",
		}
	}
	if err != nil {
		return nil, errors.Join(err, unchanged("overlay "+source.Name+" was not updated"))
	}
	found.Writes, found.Changes = append(found.Writes, write), append(found.Changes, change)
	return found, nil
}
