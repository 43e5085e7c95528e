package resolve

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// dependencyFinder chooses, fetches and pins the dependencies of one layer.
//
// It goes in rounds. Each follows the dependencies from the top, and chooses a version for a name when it first meets
// it, by what is asked at that level and what the round before found further down. It ends when that changes no choice.
type dependencyFinder struct {
	*resolver
	layer *Layer

	demands map[string][]overlay.Demand // by name, as far as they are known
	choices map[string]fetch.Request    // what this round fetches; zero for nothing
	held    map[string]bool             // these stay as recorded, since an overlay that needs them cannot be read
	results map[fetch.Request]fetch.Result
	err     error // of the cache
}

// findDependencies adds the sources of the layer's dependencies to in.Sources, and their pins to the resolution.
func (r *resolver) findDependencies(ctx context.Context, l *Layer, in overlay.Input) error {
	f := &dependencyFinder{
		resolver: r, layer: l, demands: map[string][]overlay.Demand{},
		results: map[fetch.Request]fetch.Result{},
	}
	// Each round settles at least one more level, unless two versions keep ruling each other out.
	for rounds := 2 * limit.DependencyDepth; ; rounds-- {
		f.choices = map[string]fetch.Request{}
		graph, err := overlay.Dependencies(in, func(level []overlay.Dependency) []overlay.Source {
			return f.fetchLevel(ctx, level)
		})
		if err := errors.Join(ctx.Err(), f.err); err != nil {
			return err
		}
		clear(f.demands)
		for _, dependency := range graph.Dependencies {
			if !dependency.IsDeclared {
				f.demands[dependency.Name] = dependency.Demands
			}
		}
		f.held = r.neededBy(l, unavailableNames(graph.Overlays))
		unsettled := f.unsettled()
		if unsettled != "" && rounds > 0 {
			continue
		}
		for name, chosen := range f.choices {
			in.Sources[name] = f.sourceFor(name, chosen)
		}
		if unsettled != "" {
			const cause = "its version and those of its dependents keep changing one another"
			return f.named(errors.Join(err, f.clash(unsettled, cause)))
		}
		return f.named(errors.Join(err, f.accept(graph)))
	}
}

// unsettled returns a dependency for which this round has found more, or less, than it went by.
func (f *dependencyFinder) unsettled() string {
	for _, name := range slices.Sorted(maps.Keys(f.choices)) {
		if chosen, _ := f.choose(name); chosen != f.choices[name] {
			return name
		}
	}
	return ""
}

// fetchLevel fetches one level of dependencies, in parallel.
func (f *dependencyFinder) fetchLevel(ctx context.Context, level []overlay.Dependency) []overlay.Source {
	for _, dependency := range level {
		further := slices.DeleteFunc(slices.Clone(f.demands[dependency.Name]), func(known overlay.Demand) bool {
			return len(known.Chain) <= len(dependency.Demands[0].Chain) ||
				slices.ContainsFunc(dependency.Demands, func(d overlay.Demand) bool { return d.Asker() == known.Asker() })
		})
		f.demands[dependency.Name] = slices.Concat(dependency.Demands, further)
	}
	var requests []fetch.Request
	for _, dependency := range level {
		chosen, _ := f.choose(dependency.Name) // the last round reports what is still wrong
		f.choices[dependency.Name] = chosen
		if _, isFetched := f.results[chosen]; !isFetched && chosen != (fetch.Request{}) {
			requests = append(requests, chosen)
		}
	}
	results, err := f.download(ctx, requests)
	for i, result := range results {
		f.results[requests[i]] = result
	}
	f.err = errors.Join(f.err, err)
	sources := make([]overlay.Source, len(level))
	for i, dependency := range level {
		sources[i] = f.sourceFor(dependency.Name, f.choices[dependency.Name])
	}
	return sources
}

func (f *dependencyFinder) sourceFor(name string, chosen fetch.Request) overlay.Source {
	result, isFetched := f.results[chosen]
	if !isFetched || result.Err != nil {
		return overlay.Source{Remote: true, Unavailable: true}
	}
	return sourceOf(result, f.demands[name][0].Locate("source"))
}

// choose returns what to fetch so that all that is asked of a name is met.
func (f *dependencyFinder) choose(name string) (fetch.Request, error) {
	if f.held[name] {
		return fetch.Request{}, nil
	}
	ref, err := f.agree(name)
	if err != nil {
		return fetch.Request{}, err
	}
	source := f.demands[name][0].Entry.Source
	pin, _ := f.pinMeeting(f.layer, name, source, ref)
	moves := f.updates(name, map[string]bool{})
	return fetch.Request{Name: name, Source: source, Ref: ref, Commit: pin.Commit, Update: moves}, nil
}

// updates reports whether the update is for an overlay, or for one that leads to it.
func (f *dependencyFinder) updates(name string, seen map[string]bool) bool {
	if f.request.Update == nil || seen[name] {
		return false
	}
	seen[name] = true
	return f.request.Update(name) || slices.ContainsFunc(f.demands[name], func(d overlay.Demand) bool {
		return slices.ContainsFunc(d.Chain, func(above string) bool { return f.updates(above, seen) })
	})
}

// accept pins what the last round chose, and reports what is wrong with it.
func (f *dependencyFinder) accept(graph overlay.Graph) error {
	var problems []error
	unavailable := unavailableNames(graph.Overlays)
	for _, dependency := range graph.Dependencies {
		name := dependency.Name
		if dependency.IsDeclared {
			f.reviewStandIn(dependency)
		} else if _, isOpened := f.choices[name]; isOpened {
			problems = append(problems, f.acceptOne(dependency, unavailable[name]))
		}
	}
	if err := errors.Join(problems...); err != nil {
		return err
	}
	return f.checkTwins(graph.Overlays)
}

func (f *dependencyFinder) acceptOne(dependency overlay.Dependency, isUnavailable bool) error {
	name, first := dependency.Name, dependency.Demands[0]
	chosen, err := f.choose(name)
	if err != nil {
		return err
	}
	result := f.results[chosen]
	if errors.Is(result.Err, fetch.ErrRange) && chosen.Ref != first.Entry.Ref {
		return f.clash(name, "no tag of its source is in all these ranges")
	}
	if !f.held[name] {
		if err := f.review(site{first.Entry, first.Locate}, chosen, result); err != nil {
			return explainChain(err, first)
		}
	}
	// The files of one that cannot be read stay as recorded, so its pin must go on naming the commit that they came from.
	if isUnavailable && f.keepPin(f.layer, name, chosen) || result.Commit == "" {
		return nil
	}
	pin := newPin(f.layer, chosen, result.Commit)
	pin.Via = first.Chain[0]
	var owners []string
	for _, demand := range dependency.Demands {
		owners = append(owners, demand.Owner)
	}
	f.pin(pin.WithDependents(owners))
	return nil
}

// entryOf returns the entry of a declared overlay or a dependency.
func (f *dependencyFinder) entryOf(name string) (schema.Overlay, bool) {
	if demands := f.demands[name]; demands != nil {
		return demands[0].Entry, true
	}
	declared := f.layer.Config.Overlays
	if i := slices.IndexFunc(declared, func(o schema.Overlay) bool { return o.Name == name }); i >= 0 {
		return declared[i], true
	}
	return schema.Overlay{}, false
}

// named gives the files of git sources in an error their short names.
func (f *dependencyFinder) named(err error) error {
	problems := diag.All(err)
	f.layer.nameRemoteFiles(problems)
	errs := make([]error, len(problems))
	for i, problem := range problems {
		errs[i] = problem
	}
	return errors.Join(errs...)
}
