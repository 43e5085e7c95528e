package inventory

import (
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// State is how something stands against the declaration.
type State string

// The states.
const (
	InStep     State = "in step"
	Skipped    State = "skipped"  // a plain file where the user has one already
	Held       State = "held"     // its source cannot be read, so that it stays as recorded
	Pending    State = "pending"  // an apply would change it
	Conflict   State = "conflict" // an apply would leave it alone
	LeftOut    State = "left out" // the host cannot hold it
	Disabled   State = "disabled" // the personal declaration switches it off
	Shadowed   State = "shadowed"
	Excluded   State = "excluded"
	NotManaged State = "unmanaged"
)

// isOnHost reports whether a host gets something from dotpack that is in this state there.
func (s State) isOnHost() bool { return s != LeftOut && s != NotManaged && s != Disabled }

// worse returns the state that needs more attention.
func worse(a, b State) State {
	order := []State{LeftOut, NotManaged, Disabled, InStep, Skipped, Held, Pending, Conflict}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}

// ShownKey returns a subject's key, without the secrets that a rule or a setting may have in it.
func ShownKey(subject plan.Subject) value.Path {
	if scan.IsItemized(subject.Resource.Kind()) {
		return audit.MaskKey(subject.Key)
	}
	return subject.Key
}

// Placement is a file, or a key in one, that a resource has or will have.
type Placement struct {
	Path  string     `json:"path"`
	Key   value.Path `json:"key"`
	Hosts []string   `json:"hosts"`
	State State      `json:"state"`
	Cause plan.Cause `json:"cause"`
	Mend  string     `json:"mend"`

	overlay string
	source  string // the location of a plain file's source
}

// indexPlaces joins, for each resource, what is wanted, what is recorded and what the plan says of it.
func (s *Index) indexPlaces() {
	type key struct {
		id        schema.ID
		path, key string
	}
	o := s.Outcome
	s.places, s.unavailable = map[schema.ID][]Placement{}, map[schema.ID]bool{}
	index := map[key]int{}
	mark := func(subject plan.Subject, to State, cause plan.Cause, fix string) *Placement {
		k := key{subject.Resource, s.view.Real(subject.Path), strings.Join(subject.Key, "\x00")}
		if _, known := index[k]; !known {
			index[k] = len(s.places[k.id])
			added := Placement{Path: k.path, Key: orEmpty(ShownKey(subject)), State: InStep, overlay: subject.Overlay}
			s.places[k.id] = append(s.places[k.id], added)
		}
		place := &s.places[k.id][index[k]]
		place.Hosts = sets.Union(place.Hosts, subject.Hosts)
		if worse(place.State, to) == to {
			place.State, place.Cause, place.Mend = to, cause, fix
		}
		return place
	}
	for i := range o.Resolved.Wants {
		if want := &o.Resolved.Wants[i]; !o.Resolved.IsUnmanaged(&want.Claim) {
			mark(subjectOf(&want.Claim), InStep, "", "").source = want.File.Source
		}
	}
	for _, claim := range o.Resolved.Ledger.Claims() {
		if o.Resolved.IsUnavailable(claim) && claim.Resource.Kind() != schema.KindHost {
			s.unavailable[claim.Resource] = true
			mark(subjectOf(claim), Held, "", "")
		}
	}
	for _, reading := range o.Resolved.Readings {
		name, isInside := s.w.Root.Rel(reading.Location)
		if !isInside {
			name = s.portable(reading.Location)
		}
		source := plan.Subject{Resource: reading.Resource, Path: name, Hosts: []string{reading.Host}}
		if reading.Loads {
			mark(source, InStep, "", "")
		} else {
			s.losses[source.Resource] = append(s.losses[source.Resource], Loss{reading.Host, "a source that it refuses", true})
		}
	}
	for _, skip := range o.Skips {
		mark(skip.Subject, Skipped, plan.Cause(skip.Reason), "")
	}
	for _, change := range o.Changes {
		mark(change.Subject, Pending, change.Cause, FixFor(change))
	}
	for _, conflict := range o.Conflicts {
		mark(conflict.Subject, Conflict, conflict.Cause, conflict.Mend)
	}
}

func subjectOf(claim *state.Claim) plan.Subject {
	return plan.Subject{
		Path: claim.Path, Key: claim.Key, Resource: claim.Resource, Overlay: claim.Overlay, Hosts: claim.Hosts,
	}
}

// FixFor returns what brings a pending change in step.
func FixFor(change plan.Change) string {
	const apply = "run `dotpack apply`"
	switch {
	case change.Cause == plan.Missing && change.Action == plan.Create:
		return apply + " to restore it, or `dotpack forget " + shell.Word(string(change.Resource)) + "` to do without it"
	case change.Cause == plan.NoLongerDeclared && change.Action == plan.Delete:
		return apply + " to remove it, or declare it again"
	case change.Cause == plan.MergeConflict:
		return apply + " to repair it, and commit the result"
	case change.Action == plan.Adopt || change.Action == plan.Record:
		return apply + ", and commit the ledger"
	}
	return apply + ", and commit what it changes"
}
