package resolve

import (
	"cmp"
	"context"
	"errors"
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
func (r *resolver) holdEvaded(ctx context.Context, l *Layer) error {
	for _, declared := range l.Config.Overlays {
		hold := func(k *overlay.Lock, field, cause string) {
			if k != nil {
				r.unavailableOverlays[layered{declared.Name, l.Personal}] = true
				id, at := schema.NewID(schema.KindOverlay, declared.Name), l.Config.Locate("overlays", declared.Name, field)
				r.breach(k.Breach(id, at, k.Undo("remove "+field), "%s", cause))
			}
		}
		if !declared.Enabled {
			k, err := r.lockOfDisabled(ctx, l, declared)
			if err != nil {
				return err
			}
			hold(k, "enabled", "enabled: false switches it off")
			continue
		}
		source := l.input.Sources[declared.Name]
		if source.Remote && !source.Unavailable && r.mayLock(l, declared, source) {
			source, _ = r.judgeBranch(ctx, l, declared.Name) // holdDependencies warns, once it is known to have locks
		}
		if source.PinFault != nil {
			if k := r.lockOfSource(ctx, l, declared, source); k != nil {
				r.refusePin(l, declared.Name, k)
			}
		} else if declared.Dir != "" {
			hold(overlay.LockAbove(l.input, declared), "dir", "dir takes only a part of it")
		}
	}
	return nil
}

// mayLock reports whether an overlay has an overlay.cue, or had one when it was applied.
// Only such a one is worth another request to its source.
func (r *resolver) mayLock(l *Layer, declared schema.Overlay, source overlay.Source) bool {
	return overlay.HasCUEFile(r.w.FS, source, declared.Dir) || r.wasComputed(l, declared.Name)
}

// wasComputed reports whether the ledger has a claim from an overlay's overlay.cue.
func (r *Resolved) wasComputed(l *Layer, name string) bool {
	return slices.ContainsFunc(r.Ledger.Records, func(record state.Record) bool {
		return slices.ContainsFunc(record.Claims, func(c state.Claim) bool {
			return c.Computed && c.Overlay == name && c.Personal == l.Personal
		})
	})
}

// judgeBranch returns an overlay's source, with the fault of a pin that is not in the history of its branch.
func (r *resolver) judgeBranch(ctx context.Context, l *Layer, name string) (overlay.Source, error) {
	source, i := l.input.Sources[name], slices.IndexFunc(r.Pins, isPinOf(name, l.Personal))
	cache, err := r.cache()
	if err != nil || i < 0 || source.PinFault != nil {
		return source, err
	}
	request := fetch.Request{Name: name, Source: r.Pins[i].Source, Ref: r.Pins[i].Ref, Commit: r.Pins[i].Commit}
	if r.Pins[i].Via == "" {
		request.Source = siteOf(l.Config, name).Source // a pin lacks its credentials
	}
	fault, err := cache.JudgeBranch(ctx, request)
	if fault != nil {
		fault.Position = l.Config.Locate("overlays", cmp.Or(r.Pins[i].Via, name), "source")
		source.PinFault, source.RefCommit = &fault.Problem, fault.Named
		l.input.Sources[name], r.Warnings = source, append(r.Warnings, fault.Problem)
	}
	return source, err
}

// holdDependencies does the same for the overlays that another's lock covers, which are known only from a set that
// has been read. It reports whether the layer must be read again.
func (r *resolver) holdDependencies(ctx context.Context, l *Layer, set *overlay.Set) (isOutdated bool) {
	for _, standIn := range set.StandIns {
		name, k := standIn.Declared.Name, standIn.Lock
		if field := r.departure(l, standIn); field != "" {
			r.unavailableOverlays[layered{name, l.Personal}] = true
			r.breach(k.Breach(schema.NewID(schema.KindOverlay, name), l.Config.Locate("overlays", name, field),
				k.Undo("declare it as its dependent does"), "it is declared with another %s than is asked of it", field))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(set.Covered)) {
		if source := l.input.Sources[name]; !source.Remote || source.Unavailable {
			continue
		}
		if source, err := r.judgeBranch(ctx, l, name); source.PinFault != nil {
			r.refusePin(l, name, set.Covered[name])
			isOutdated = true
		} else if err != nil {
			r.Warnings = append(r.Warnings, diag.Problem{
				Position: diag.Position{File: r.w.Root.PinPath(name, l.Personal)},
				Resource: string(schema.NewID(schema.KindOverlay, name)),
				Message:  "the pin of overlay " + name + " was not compared with its branch, since its source cannot be asked",
				Mend:     "run `dotpack check` where its source can be reached",
			})
		}
	}
	return isOutdated
}

// departure returns a field by which a stand-in may hold other resources than were asked for, or "".
func (r *resolver) departure(l *Layer, s overlay.StandIn) string {
	switch {
	case !isSameFolder(s.Declared, s.Asked):
		return "source"
	case s.Asked.Ref == "" && s.Declared.Ref != "", !r.meets(l, s.Declared, s.Asked.Ref):
		return "ref"
	case s.Declared.Prefix != s.Asked.Prefix:
		return "prefix"
	case len(s.Declared.With)+len(s.Asked.With) > 0 && !value.Equal(s.Declared.With, s.Asked.With):
		return "with"
	case len(s.Asked.Patches) > 0 && slices.Contains(differingFields(s.Declared, s.Asked), "patch"):
		return "patch"
	}
	return s.Omits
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

// lockOfDisabled returns the first lock of an overlay that is switched off. It downloads only one of which the ledger
// still has claims from an overlay.cue. If this run may not, those stay as recorded.
func (r *resolver) lockOfDisabled(ctx context.Context, l *Layer, declared schema.Overlay) (*overlay.Lock, error) {
	if l.Personal || r.w.Root.User { // one person's overlays are theirs to switch, as between profiles
		return nil, nil
	}
	if !fetch.IsGit(declared.Source) {
		if dir, err := r.localSource(l, declared); err == nil && r.mayRead(dir) {
			return r.lockOfSource(ctx, l, declared, overlay.Source{Dir: dir}), nil
		}
		return nil, nil
	}
	pin, _ := pinOf(r.recordedPins, declared, l.Personal)
	isInstalled := r.wasComputed(l, declared.Name)
	result, at := r.fetchAt(ctx, declared, pin.Commit, isInstalled), siteOf(l.Config, declared.Name)
	switch {
	case result.Err == nil:
		return r.lockOfSource(ctx, l, declared, sourceOf(result, at.locate("source"))), nil
	case !isInstalled:
		return nil, nil
	case errors.Is(result.Err, fetch.ErrNotCached):
		r.unavailableOverlays[layered{declared.Name, l.Personal}] = true
		r.unreadDisabled = append(r.unreadDisabled, declared.Name)
		return nil, nil
	}
	return nil, errors.Join(at.locateFailure(result.Err), diag.Problem{
		Position: at.locate("enabled"),
		Message:  "overlay " + declared.Name + " is switched off, but only its source can tell whether it has locks",
		Mend:     "if the source is gone for good, remove the overlay from the declaration",
	})
}

// lockOfSource returns the first lock of an overlay in a source, or nil. A pin that differs from its ref may name a
// commit from before the locks, so then the ref's commit counts too.
func (r *resolver) lockOfSource(
	ctx context.Context, l *Layer, declared schema.Overlay, source overlay.Source,
) *overlay.Lock {
	lockIn := func(source overlay.Source) *overlay.Lock {
		in := l.input
		in.Sources = map[string]overlay.Source{declared.Name: source}
		return overlay.LockIn(in, declared)
	}
	if k := lockIn(source); k != nil || source.PinFault == nil {
		return k
	}
	return lockIn(sourceOf(r.fetchAt(ctx, declared, source.RefCommit, true), diag.Position{}))
}

// fetchAt returns a git overlay at a commit, or without one at its ref.
func (r *resolver) fetchAt(ctx context.Context, declared schema.Overlay, commit string, mayDownload bool) fetch.Result {
	cache, err := r.cache()
	if err != nil {
		return fetch.Result{Err: err}
	}
	cache.Offline = cache.Offline || !mayDownload
	return cache.Fetch(ctx, []fetch.Request{
		{Name: declared.Name, Source: declared.Source, Ref: declared.Ref, Commit: commit},
	})[0]
}

// Unchecked returns a warning for each overlay that cannot be read here, and whose locks and policy, or those of
// another on it, therefore count for nothing. The ledger tells which have an overlay.cue.
func (r *Resolved) Unchecked() []diag.Problem {
	var warnings []diag.Problem
	warn := func(l *Layer, name, via string) {
		id := string(schema.NewID(schema.KindOverlay, name))
		if !slices.ContainsFunc(r.Breaches, func(b diag.Problem) bool { return b.Resource == id }) {
			warnings = append(warnings, diag.Problem{
				Position: l.Config.Locate("overlays", cmp.Or(via, name), "source"), Resource: id,
				Message: "the locks and policy of overlay " + name + " were not checked, since it cannot be read here",
				Mend:    "run `dotpack check` where its source can be read",
			})
		}
	}
	for _, l := range r.Layers {
		for _, o := range l.Overlays {
			if o.Unavailable && (l.Covered[o.Name] != nil || o.Via == "" && r.wasComputed(l, o.Name)) {
				warn(l, o.Name, o.Via)
			}
		}
	}
	for _, name := range r.unreadDisabled {
		warn(r.Layers[0], name, "")
	}
	return warnings
}
