package resolve

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Some edits keep an overlay's locks from being read at all. Each is a breach, and what the overlay installed stays
// as recorded, so that nothing is installed from a source that nobody chose.

// holdEvaded looks for such edits, before a layer's overlays are read.
func (r *resolver) holdEvaded(ctx context.Context, l *Layer) {
	for _, declared := range l.Config.Overlays {
		source, id := l.input.Sources[declared.Name], schema.NewID(schema.KindOverlay, declared.Name)
		hold := func(k *overlay.Lock, field, cause string) {
			if k != nil {
				r.unavailableOverlays[layered{declared.Name, l.Personal}] = true
				r.breach(k.Breach(id, l.Config.Locate("overlays", declared.Name, field), k.Undo("remove "+field), "%s", cause))
			}
		}
		switch {
		case !declared.Enabled:
			// One person's overlays are theirs to switch, as between profiles.
			if !l.Personal && !r.w.Root.User {
				hold(r.lockOfDisabled(ctx, l, declared), "enabled", "enabled: false switches it off")
			}
		case source.PinFault != nil:
			k := overlay.LockIn(l.input, declared)
			if k == nil { // the pin may name a commit from before the locks
				k = r.lockAt(ctx, l, declared, source.RefCommit, r.request.Sources == Fetch)
			}
			if k != nil {
				r.refusePin(l, declared.Name, k)
			}
		case declared.Dir != "":
			hold(overlay.LockAbove(l.input, declared), "dir", "dir takes only a part of it")
		}
	}
}

// holdDependencies does the same for the overlays that another's lock covers, which are known only from a set that
// has been read. It reports whether the layer must be read again.
func (r *resolver) holdDependencies(l *Layer, set *overlay.Set) (isOutdated bool) {
	for _, standIn := range set.StandIns {
		name, k := standIn.Declared.Name, standIn.Lock
		if field := r.departure(l, standIn); field != "" {
			r.unavailableOverlays[layered{name, l.Personal}] = true
			r.breach(k.Breach(schema.NewID(schema.KindOverlay, name), l.Config.Locate("overlays", name, field),
				k.Undo("declare it as its dependent does"), "it is declared with another %s than is asked of it", field))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set.Covered)) {
		if source := l.input.Sources[name]; source.PinFault != nil && !source.Unavailable {
			r.refusePin(l, name, set.Covered[name])
			isOutdated = true
		}
	}
	return isOutdated
}

// departure returns a field by which a stand-in may hold other resources than were asked for, or "".
func (r *resolver) departure(l *Layer, s overlay.StandIn) string {
	switch {
	case !isSameFolder(s.Declared, s.Asked):
		return "source"
	case !(&dependencyFinder{resolver: r, layer: l}).meets(s.Declared, s.Asked.Ref):
		return "ref"
	case s.Declared.Prefix != s.Asked.Prefix:
		return "prefix"
	case len(s.Declared.With)+len(s.Asked.With) > 0 && !value.Equal(s.Declared.With, s.Asked.With):
		return "with"
	}
	return ""
}

// refusePin notes a pin that differs from its tag, and keeps its commit from being read.
func (r *resolver) refusePin(l *Layer, name string, k *overlay.Lock) {
	source := l.input.Sources[name]
	fault := *source.PinFault
	source.Dir, source.Unavailable = "", true
	l.input.Sources[name] = source
	r.Warnings = slices.DeleteFunc(r.Warnings, func(warning diag.Problem) bool { return warning.Message == fault.Message })
	at := diag.Position{File: r.w.Root.PinPath(name, l.Personal)}
	r.breach(k.Breach(schema.NewID(schema.KindOverlay, name), at, fault.Mend,
		"its pin differs from its ref in %s", strings.TrimPrefix(fault.Message, "overlay "+name+": ")))
}

// lockOfDisabled reads a disabled overlay only if that takes no download.
func (r *resolver) lockOfDisabled(ctx context.Context, l *Layer, declared schema.Overlay) *overlay.Lock {
	if fetch.IsGit(declared.Source) {
		if pin, isPinned := pinOf(r.recordedPins, declared, l.Personal); isPinned {
			return r.lockAt(ctx, l, declared, pin.Commit, false)
		}
		return nil
	}
	dir, err := r.localSource(l, declared)
	if err != nil || !r.mayRead(dir) {
		return nil
	}
	return lockFrom(l.input, declared, overlay.Source{Dir: dir})
}

// lockAt returns the first lock of a git overlay at a commit, or at its ref. It is nil too if that cannot be had.
func (r *resolver) lockAt(
	ctx context.Context, l *Layer, declared schema.Overlay, commit string, mayDownload bool,
) *overlay.Lock {
	cache, err := Downloads(r.w)
	if err != nil {
		return nil
	}
	cache.Offline = cache.Offline || !mayDownload
	request := fetch.Request{Name: declared.Name, Source: declared.Source, Ref: declared.Ref, Commit: commit}
	result := cache.Fetch(ctx, []fetch.Request{request})[0]
	if result.Err != nil {
		return nil
	}
	return lockFrom(l.input, declared, overlay.Source{Dir: result.Dir, Remote: true})
}

func lockFrom(in overlay.Input, declared schema.Overlay, source overlay.Source) *overlay.Lock {
	in.Sources = map[string]overlay.Source{declared.Name: source}
	return overlay.LockIn(in, declared)
}

// Unchecked returns a warning for each overlay that cannot be read here, and whose locks and policy, or those of
// another on it, therefore count for nothing. The ledger tells which have an overlay.cue.
func (r *Resolved) Unchecked() []diag.Problem {
	var warnings []diag.Problem
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			id := string(schema.NewID(schema.KindOverlay, o.Name))
			if !o.Unavailable || slices.ContainsFunc(r.Breaches, func(b diag.Problem) bool { return b.Resource == id }) {
				continue
			}
			isComputed := func(c *state.Claim) bool { return c.Computed && c.Overlay == o.Name && c.Personal == l.Personal }
			if l.Covered[o.Name] != nil || o.Via == "" && slices.ContainsFunc(r.Ledger.Claims(), isComputed) {
				warnings = append(warnings, diag.Problem{
					Position: l.Config.Locate("overlays", cmp.Or(o.Via, o.Name), "source"), Resource: id,
					Message: "the locks and policy of overlay " + o.Name + " were not checked, since it cannot be read here",
					Mend:    "run `dotpack check` where its source can be read",
				})
			}
		}
	}
	return warnings
}
