package inventory

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Explanation says why one thing is there, or is not.
type Explanation struct {
	ID          schema.ID     `json:"id"`
	State       State         `json:"state"`
	Note        string        `json:"note"`
	Declaration diag.Position `json:"declaration"`
	Overlay     string        `json:"overlay"`
	RequiredBy  []string      `json:"requiredBy"`
	Origin      string        `json:"origin"` // the overlay's source
	Ref         string        `json:"ref"`
	Commit      string        `json:"commit"`
	Source      diag.Position `json:"source"`
	Hosts       []string      `json:"hosts"`
	Places      []Placement   `json:"places"`
	Runs        []string      `json:"runs,omitempty"` // as a plan shows them
	Shadows     []string      `json:"shadows"`        // the overlays whose resource of this id it hides
	Losses      []Loss        `json:"losses"`
	Patched     bool          `json:"patched"`
	LockedBy    string        `json:"lockedBy"` // an overlay

	// Added and Changed are the commits of the user's own repository that brought it, and that last changed it.
	Added   gitrepo.Commit `json:"added,omitzero"`
	Changed gitrepo.Commit `json:"changed,omitzero"`
	License *License       `json:"license,omitzero"` // of its overlay's source
}

func newExplanation(id schema.ID, to State, note string) Explanation {
	return Explanation{
		ID: id, State: to, Note: note,
		RequiredBy: []string{}, Hosts: []string{}, Places: []Placement{}, Shadows: []string{}, Losses: []Loss{},
	}
}

// explain covers each form of an id that is declared or recorded.
func (s *Index) explain(id schema.ID) []Explanation {
	var all []Explanation
	for _, r := range s.resources[id] {
		all = append(all, s.explainResource(r))
	}
	if _, isOverlay := s.overlayOf(id); len(all) == 0 && (len(s.places[id]) > 0 || isOverlay) {
		all = append(all, s.explainClaims(id))
	}
	return all
}

// overlayOf returns the overlay that an id such as overlay/main names.
func (s *Index) overlayOf(id schema.ID) (layered, bool) {
	o, known := s.overlays[id.Name()]
	return o, known && id.Kind() == schema.KindOverlay
}

func (s *Index) explainResource(r declared) Explanation {
	id := r.ID()
	v := s.newVariant(id, r.Hosts)
	e := newExplanation(id, v.State, "")
	e.Source, e.Hosts, e.Losses = r.Source, v.Hosts, v.Losses
	s.attribute(&e, s.overlayKey(r.Overlay, r.layer.Personal))
	if r.Overlay == "" && r.Kind == schema.KindAgent {
		e.Declaration = r.layer.Config.Locate("agents", r.Name)
	} else if r.Overlay == "" {
		e.Declaration, e.Source = r.Source, diag.Position{}
	}
	for _, place := range s.places[id] {
		if s.w.Root.User && place.Path == state.AnchorExclude && place.State == InStep {
			continue // the line that hides it from the store's git is no place of a host's
		}
		if _, isMine := slices.BinarySearch(v.Paths, place.Path); isMine || len(s.resources[id]) == 1 {
			e.Places, e.State = append(e.Places, place), worse(e.State, place.State)
		}
	}
	e.Runs = s.commandsAt(id, e.Places)
	for _, l := range s.Outcome.Resolved.Layers {
		if slices.Contains(l.Config.Disable, string(id)) {
			e.Note = "switched off for you at " + s.at(l.Config.Locate("disable"))
		}
	}
	if s.isForgotten(id) {
		e.State = NotManaged
		e.Note = "left alone, since it is listed as unmanaged at " + s.at(r.layer.Config.Locate("unmanaged"))
	}
	return e
}

// commandsAt returns, with secrets masked, what hosts run because of an id's claims in some places.
func (s *Index) commandsAt(id schema.ID, places []Placement) []string {
	var commands []string
	for _, want := range s.wants()[id] {
		for _, command := range claims.Commands(want) {
			if slices.ContainsFunc(places, func(place Placement) bool { return place.Path == want.Path }) {
				commands = append(commands, audit.MaskText(command))
			}
		}
	}
	return sets.Unique(commands)
}

// explainClaims covers what has no resource: an overlay, a plain file, a part of the block,
// or something that is unavailable or about to be removed.
func (s *Index) explainClaims(id schema.ID) Explanation {
	e := newExplanation(id, InStep, map[schema.Kind]string{
		schema.KindFile:  "a plain file",
		schema.KindBlock: "a part of the managed block's base",
		schema.KindHost:  "points a host at shared files, or calls the bridge for it",
	}[id.Kind()])
	var from string
	for _, place := range s.places[id] {
		e.Places, e.State, e.Hosts = append(e.Places, place), worse(e.State, place.State), sets.Union(e.Hosts, place.Hosts)
		from, e.Source.File = cmp.Or(from, place.overlay), cmp.Or(e.Source.File, place.source)
	}
	switch o, isOverlay := s.overlayOf(id); {
	case isOverlay:
		from, e.Source.File, e.Hosts = id.Name(), o.Dir, orEmpty(o.Hosts)
		e.State = worse(e.State, s.overlayState(o))
	case id.Kind() == schema.KindHost:
		e.Declaration = s.Outcome.Resolved.Layers[0].Config.Locate("hosts")
	}
	e.Runs = s.commandsAt(id, e.Places)
	s.attribute(&e, from)
	if s.unavailable[id] {
		e.Note = "its source cannot be read here, so it stays as the ledger has it"
	}
	return e
}

func (s *Index) overlayState(o layered) State {
	found := InStep
	if o.Unavailable {
		found = Held
	}
	for _, places := range s.places {
		for _, place := range places {
			if place.overlay == o.Name {
				found = worse(found, place.State)
			}
		}
	}
	return found
}

// attribute adds the overlay that a thing comes from, and what the thing shadows.
func (s *Index) attribute(e *Explanation, name string) {
	e.Overlay = name
	o, known := s.overlays[name]
	for _, shadow := range s.shadows[e.ID] {
		if shadow.Winner == o.Name {
			e.Shadows = append(e.Shadows, shadow.Loser)
		}
	}
	if !known {
		return
	}
	described := s.describeOverlay(o)
	e.Declaration = o.declaredAt()
	e.Origin, e.Ref, e.Commit = described.Source, described.Ref, described.Commit
	e.Patched = slices.Contains(o.Patched, e.ID)
	if lock := o.layer.Locks[e.ID]; lock != nil {
		e.LockedBy = lock.Overlay
	}
	for _, other := range o.layer.Overlays {
		if slices.Contains(other.Requires, o.Name) {
			e.RequiredBy = append(e.RequiredBy, other.Name)
		}
	}
}

// explainUnused covers what an overlay offers and no host gets from it.
func (s *Index) explainUnused(r declared) Explanation {
	e := newExplanation(r.ID(), Excluded, "")
	name := s.overlayKey(r.Overlay, r.layer.Personal)
	s.attribute(&e, name)
	e.Source, e.Note = r.Source, "no host gets it, because of its overlay's "+s.filters(s.overlays[name])
	if winners := s.resources[r.ID()]; len(winners) > 0 {
		e.State, e.Note = Shadowed, "hosts get the one from "+cmp.Or(winners[0].Overlay, "the declaration")+" instead"
	}
	return e
}

// filters names the fields of an overlay's entry that can keep a resource out.
func (s *Index) filters(o layered) string {
	set := map[string]bool{
		"include": o.entry.Include != nil,
		"exclude": o.entry.Exclude != nil,
		"except":  o.entry.Except != nil,
		"hosts":   o.entry.Hosts != nil,
	}
	var named []string
	for _, field := range slices.Sorted(maps.Keys(set)) {
		if set[field] && o.Dependency != nil {
			named = append(named, field+" (where "+o.Via+" asks for it)")
		} else if set[field] {
			named = append(named, fmt.Sprintf("%s (%s)", field, s.at(o.layer.Config.Locate("overlays", o.entry.Name, field))))
		}
	}
	return cmp.Or(strings.Join(named, " or "), "content; see the warnings of `dotpack plan`")
}

func explainDisabled(l *resolve.Layer, name string) Explanation {
	e := newExplanation(schema.NewID(schema.KindOverlay, name), Excluded, "the overlay is not enabled")
	e.Overlay, e.Declaration = name, l.Config.Locate("overlays", name, "enabled")
	return e
}

func explainUnmanaged(u Unmanaged) Explanation {
	e := newExplanation(u.ID, NotManaged, "dotpack does not own it, and leaves it alone")
	e.Hosts, e.Places = u.Hosts, []Placement{{Path: u.Path, Key: u.Key, Hosts: u.Hosts, State: NotManaged}}
	return e
}

func (s *Index) at(position diag.Position) string {
	return diag.Position{File: s.w.Display(position.File), Line: position.Line}.String()
}
