package diff

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// Pin is a git overlay that is added, moved or removed.
type Pin struct {
	Action   plan.Action `json:"action"`
	Overlay  string      `json:"overlay"`
	Source   string      `json:"source"`
	Ref      string      `json:"ref"`
	NeededBy []string    `json:"neededBy,omitempty"` // of a dependency
	// FormerSource and FormerRef are set where those have changed.
	FormerSource string  `json:"formerSource,omitempty"`
	FormerRef    *string `json:"formerRef,omitempty"`
	fetch.History
	// Failure says why the commits could not be listed.
	Failure string `json:"error,omitempty"`
}

func (d *Diff) comparePins(ctx context.Context, before, after *side) error {
	old, now := before.pins(), after.pins()
	names := sets.Union(slices.Collect(maps.Keys(old)), slices.Collect(maps.Keys(now)))
	names = slices.DeleteFunc(names, func(name string) bool {
		return old[name].Commit == now[name].Commit && old[name].Source == now[name].Source && old[name].Ref == now[name].Ref
	})
	if len(names) == 0 {
		return nil
	}
	cache, err := resolve.Downloads(after.Workspace)
	if err != nil {
		return err
	}
	d.Pins = parallel.Map(names, func(name string) Pin { return after.movedPin(ctx, cache, old[name], now[name]) })
	return ctx.Err()
}

// pins returns the shared ones by name, without those of other profiles.
func (s *side) pins() map[string]state.Pin {
	inUse, pins := s.Ledger.Pins(), map[string]state.Pin{}
	if s.Resolved != nil {
		inUse = s.Resolved.Pins
	}
	for _, pin := range inUse {
		if !pin.Personal {
			pins[pin.Overlay] = pin
		}
	}
	return pins
}

// movedPin asks only a source that this side has resolved, since a ledger could name any.
func (s *side) movedPin(ctx context.Context, cache fetch.Cache, old, now state.Pin) Pin {
	last := cmp.Or(now, old)
	pin := Pin{
		Action: actionOf(old.Overlay != "", now.Overlay != ""), Overlay: last.Overlay,
		Source: fetch.Redact(last.Source), Ref: last.Ref, NeededBy: last.Dependents(),
		History: fetch.History{Added: []fetch.Commit{}, Dropped: []fetch.Commit{}},
	}
	request := fetch.Request{Name: now.Overlay, Source: s.withCredentials(now), Ref: now.Ref}
	if pin.Action == plan.Update && old.Source != now.Source {
		pin.FormerSource = fetch.Redact(old.Source)
	} else if old.Commit != now.Commit {
		request.Commit = old.Commit
	}
	if pin.Action == plan.Update && old.Ref != now.Ref {
		pin.FormerRef = &old.Ref
	}
	isRead := func(o overlay.Overlay) bool { return o.Name == now.Overlay && !o.Unavailable }
	if slices.ContainsFunc(s.overlays(), isRead) {
		var err error
		if pin.History, err = cache.History(ctx, request, now.Commit); err != nil {
			pin.Failure = diag.All(err)[0].Message
		}
	}
	pin.From.Commit, pin.To.Commit = old.Commit, now.Commit
	return pin
}

// withCredentials returns a pin's source as the declaration has it.
func (s *side) withCredentials(pin state.Pin) string {
	if s.config == nil {
		return pin.Source
	}
	for _, o := range s.config.Overlays {
		if o.Name == pin.Overlay && fetch.Redact(o.Source) == pin.Source {
			return o.Source
		}
	}
	return pin.Source
}
