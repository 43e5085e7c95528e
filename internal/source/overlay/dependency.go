package overlay

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/limit"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// A dependency's priority counts this much lower, and is at most highestPriority before that. The dependencies thus
// keep their order, and rank below the declared overlays whether or not those can be read.
const (
	dependencyOffset = 10_000
	highestPriority  = 9_000
)

// Demand is the entry by which one overlay.cue asks for another overlay.
type Demand struct {
	Entry schema.Overlay
	Chain []string // from a declared overlay to the one that asks
	Owner string   // the last of the chain that has a source of its own, and is not just required
	// Locate returns where a field of the entry is written.
	Locate func(field ...string) diag.Position

	by *loader
}

// Asker returns the overlay whose overlay.cue has the entry.
func (d Demand) Asker() string { return d.Chain[len(d.Chain)-1] }

// Dependency is one name that overlays ask for.
type Dependency struct {
	Name    string
	Demands []Demand // the nearest to the declaration first, then by their asker's name
	// IsDeclared says that the declaration has an overlay of that name, which stands in for it.
	IsDeclared bool
}

// Graph is how the overlays depend on one another.
type Graph struct {
	Dependencies []Dependency // by name
	Overlays     []Overlay    // all of them, with little but their names, sources and whether they are available
}

// Dependencies follows the overlays' dependencies, and calls find for the sources of each level.
// It returns all that it has found even with an error, which other versions of the sources may not have.
func Dependencies(in Input, find func(level []Dependency) []Source) (Graph, error) {
	g := newGatherer(in)
	g.findSources = find
	err := g.walk()
	var graph Graph
	for _, name := range slices.Sorted(maps.Keys(g.demands)) {
		graph.Dependencies = append(graph.Dependencies, g.dependency(name))
	}
	for _, l := range g.all() {
		graph.Overlays = append(graph.Overlays, l.Overlay)
	}
	return graph, err
}

func (g *gatherer) dependency(name string) Dependency {
	return Dependency{Name: name, Demands: g.demands[name], IsDeclared: g.declaredAs(name) != nil}
}

// dependencies returns the enabled entries of the overlay's overlay.cue.
func (l *loader) dependencies() []schema.Overlay {
	if l.CUE == nil || l.Unavailable {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(l.CUE.Overlays), func(entry schema.Overlay) bool { return !entry.Enabled })
}

// noteDemands notes what the overlays of one level ask for, and returns the names that no overlay has yet.
func (g *gatherer) noteDemands(level []*loader) (names []string) {
	for _, l := range slices.SortedFunc(slices.Values(level), byName) {
		for _, entry := range l.dependencies() {
			demand := Demand{Entry: entry, Chain: l.chain, Owner: l.owner.Name, by: l}
			demand.Locate = func(field ...string) diag.Position {
				return l.CUE.Locate(slices.Concat([]string{"overlays", entry.Name}, field)...)
			}
			if err := g.checkDemand(demand); err != nil {
				g.errs = append(g.errs, err)
				continue
			}
			if g.named(entry.Name) == nil && g.demands[entry.Name] == nil {
				names = append(names, entry.Name)
			}
			g.demands[entry.Name] = append(g.demands[entry.Name], demand)
			if !slices.Contains(l.Requires, entry.Name) {
				l.Requires = append(l.Requires, entry.Name)
			}
			l.warnOfRefusedFields(demand)
		}
	}
	slices.Sort(names)
	return names
}

func (g *gatherer) checkDemand(d Demand) error {
	name := d.Entry.Name
	chain, known := describeChain(d.Chain, name), g.named(name)
	switch {
	case slices.Contains(d.Chain, name):
		return dependencyCycle(d.Locate(), chain)
	case known == nil && g.isDisabled(name):
		return problem(d.Locate(), "enable it, or disable "+d.Chain[0]+" too",
			"the dependency %q is disabled: %s", name, chain)
	case known != nil && known.owner != known:
		return problem(d.Locate(), "declare an overlay of that name to choose one",
			"%q is both a dependency (%s) and a folder that is required (%s)",
			name, chain, strings.Join(known.chain, " -> "))
	case known == nil && len(d.Chain) > limit.DependencyDepth:
		return problem(d.Locate(), "declare one of these overlays yourself, or have their authors shorten the chain",
			"dependencies nest past the limit of %d: %s", limit.DependencyDepth, chain)
	}
	return nil
}

func dependencyCycle(at diag.Position, chain string) error {
	return problem(at, "remove one of these dependencies, or choose a version that lacks it",
		"overlays depend on one another in a cycle: %s", chain)
}

// warnOfRefusedFields names what only the declaration can grant.
func (l *loader) warnOfRefusedFields(d Demand) {
	refuse := func(field string, isSet bool) {
		if isSet {
			l.warn(d.Locate(field), "remove it; whoever wants that can declare the overlay "+d.Entry.Name+" with it",
				"%s has no effect on the dependency %q: only a declaration grants that", field, d.Entry.Name)
		}
	}
	refuse("trust", len(d.Entry.Trust) > 0)
	refuse("acceptHiddenText", len(d.Entry.AcceptHiddenText) > 0)
	refuse("files", d.Entry.Files == schema.FilesFlat)
}

// openDependencies opens one level of dependencies.
func (g *gatherer) openDependencies(names []string) []*loader {
	if g.count += len(names); g.count > limit.Dependencies {
		g.errs = append(g.errs, problem(g.demands[names[0]][0].Locate(), "use fewer, or declare some of them yourself",
			"the overlays have more dependencies than the limit of %d", limit.Dependencies))
		return nil
	}
	level := make([]Dependency, len(names))
	for i, name := range names {
		level[i] = g.dependency(name)
	}
	var opened []*loader
	for i, source := range g.findSources(level) {
		if len(source.Modes) > 0 {
			g.in.FS = disk.WithModes(g.in.FS, source.Modes)
		}
		l := g.newDependency(level[i].Demands[0])
		if err := l.openSource(source, true); err != nil {
			l.Unavailable, g.errs = true, append(g.errs, err)
		}
		g.pulled[l.Name], opened = l, append(opened, l)
	}
	return opened
}

func (g *gatherer) newDependency(d Demand) *loader {
	entry := d.Entry
	entry.Trust, entry.AcceptHiddenText = nil, nil
	if entry.Files == schema.FilesFlat {
		entry.Files = ""
	}
	l := &loader{in: g.in, declared: entry, locate: d.Locate, chain: append(slices.Clone(d.Chain), entry.Name)}
	l.Name, l.Via, l.Files, l.Dependency, l.owner = entry.Name, d.Chain[0], entry.Files, &entry, l
	l.bridge = schema.BridgeOff // the least strict, until it inherits
	return l
}

// knownSources returns the sources that were found for a level. Without one, a dependency stays as recorded.
func (g *gatherer) knownSources(level []Dependency) []Source {
	sources := make([]Source, len(level))
	for i, dependency := range level {
		var isKnown bool
		if sources[i], isKnown = g.in.Sources[dependency.Name]; !isKnown {
			sources[i] = Source{Remote: true, Unavailable: true}
		}
	}
	return sources
}

// checkCycles finds those that no single chain shows, since they close between two branches.
func (g *gatherer) checkCycles() error {
	done := map[string]bool{}
	var visit func(chain []string) error
	visit = func(chain []string) error {
		l := g.named(chain[len(chain)-1])
		if l == nil || done[l.Name] {
			return nil
		}
		done[l.Name] = true
		var errs []error
		for _, name := range l.Requires {
			at := l.manifest.at("requires")
			if demand, ok := g.demandBy(l, name); ok {
				at = demand.Locate()
			}
			if slices.Contains(chain, name) {
				return dependencyCycle(at, describeChain(chain, name))
			}
			errs = append(errs, visit(append(chain, name)))
		}
		return errors.Join(errs...)
	}
	for _, l := range g.declared {
		if err := visit(l.chain); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) demandBy(l *loader, name string) (Demand, bool) {
	if i := slices.IndexFunc(g.demands[name], func(d Demand) bool { return d.by == l }); i >= 0 {
		return g.demands[name][i], true
	}
	return Demand{}, false
}

// isOfDependency reports whether the overlay is a dependency, or is required by one.
func (l *loader) isOfDependency() bool { return l.owner != nil && l.owner.Dependency != nil }

// limitUndeclared takes from an overlay that the declaration does not name what only a declared one may have.
func (g *gatherer) limitUndeclared(l *loader) {
	if l.isOfDependency() {
		l.Rank.Priority = max(min(l.Rank.Priority, highestPriority), -highestPriority) - dependencyOffset
		for _, declared := range g.declared {
			l.Rank.Priority = min(l.Rank.Priority, declared.Rank.Priority-1)
		}
	}
	if l.CUE == nil {
		return
	}
	file := *l.CUE
	refuse := func(field string, isSet bool) {
		if isSet {
			l.warn(file.Locate(field), "to have it hold, declare the overlay "+l.Name+" yourself",
				"%s has no effect, since the overlay %q is only pulled in: %s", field, l.Name, strings.Join(l.chain, " -> "))
		}
	}
	refuse("locked", len(file.Locked) > 0)
	refuse("policy", file.Policy != "")
	file.Locked, file.Policy, l.CUE = nil, "", &file
}
