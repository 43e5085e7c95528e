package plan

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// observeElements finds the slots of one list by their hashes.
func (p *planner) observeElements(slots []*slot, list value.List) {
	indexes := make(map[string]int, len(list))
	for i, element := range list {
		indexes[digest.Value(element)] = i
	}
	byResource := map[schema.ID][]*slot{}
	for _, s := range slots {
		hash := s.soughtHash()
		if index, present := indexes[hash]; present {
			s.found = finding{
				present: true, index: index, hash: hash, asWanted: hash == s.hash, asRecorded: s.recordWithHash(hash),
			}
		}
		byResource[s.claim().Resource] = append(byResource[s.claim().Resource], s)
	}
	unclaimed := slices.Clone(list)
	for _, s := range slots {
		if s.found.present {
			unclaimed[s.found.index] = nil
		}
	}
	findInGroups(slots, unclaimed)
	byText := sync.OnceValue(func() map[string][]int { return indexTexts(unclaimed) })
	for _, id := range slices.Sorted(maps.Keys(byResource)) {
		p.pairElements(byResource[id])
		findEdited(byResource[id], unclaimed, byText)
	}
}

// soughtHash returns the hash that the slot's element has in its list.
func (s *slot) soughtHash() string {
	if claim := s.claim(); !s.isWanted() || claim.Origin == state.Imported && claim.Hash != "" {
		return claim.Hash
	}
	return s.hash
}

// findInGroups finds the missing elements that are part of a group with more handlers: those on record, and the
// declaration's own hooks, since an import in place makes one of each handler.
// Such a finding's value is our part of the group, and the rest stays unclaimed.
func findInGroups(slots []*slot, unclaimed value.List) {
	missing := map[string]*slot{}
	for _, s := range slots {
		switch claim := s.claim(); {
		case s.found.present:
		case len(s.recorded) > 0:
			missing[s.recorded[0].Hash] = s
		case !s.isWanted() || claim.Overlay != "" || claim.Resource.Kind() != schema.KindHook:
		case missing[s.soughtHash()] == nil:
			missing[s.soughtHash()] = s
		}
	}
	for i := 0; i < len(unclaimed) && len(missing) > 0; i++ {
		for own, hash := range hookgroup.Own(unclaimed[i], func(hash string) bool { return missing[hash] != nil }) {
			s := missing[hash]
			s.found = finding{
				present: true, index: i, hash: hash, value: own, asWanted: hash == s.hash, asRecorded: s.recordWithHash(hash),
			}
			unclaimed[i] = hookgroup.Replace(unclaimed[i], own, nil)
			delete(missing, hash)
		}
	}
}

// findEdited treats an unclaimed element as an edit of a missing one if it runs the same command.
// Adding ours again beside it would run the command twice.
func findEdited(slots []*slot, unclaimed value.List, byText func() map[string][]int) {
	gone := slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool {
		return s.isWanted() || s.found.present || len(s.recorded) == 0
	})
	for _, s := range slots {
		if !s.isWanted() || s.found.present || len(s.recorded)+len(gone) == 0 {
			continue
		}
		at := -1
		for _, command := range commandsOf(s.wants[0]) {
			index := byText()
			for len(index[command]) > 0 && unclaimed[index[command][0]] == nil {
				index[command] = index[command][1:]
			}
			if places := index[command]; len(places) > 0 && (at < 0 || places[0] < at) {
				at = places[0]
			}
		}
		if at < 0 {
			continue
		}
		if len(s.recorded) == 0 {
			s.recorded, gone[0].recorded, gone = gone[0].recorded, nil, gone[1:]
		}
		s.found = finding{present: true, index: at}
		if hookgroup.Handlers(unclaimed[at]) != nil {
			s.found.value = s.editedHandlers(unclaimed[at])
		}
		unclaimed[at] = nil
	}
}

// commandsOf returns what an element runs, also as it is written, which for a bridged hook is another text.
func commandsOf(want *state.Want) []string {
	return slices.Concat(want.Runs, hookgroup.Commands(want.Value))
}

// editedHandlers returns an edited hook with only the handlers that seem to be ours. --force overwrites no others.
func (s *slot) editedHandlers(found value.Value) value.Value {
	want := s.wants[0]
	if s.record().Hash == s.hash && hookgroup.Count(found) <= hookgroup.Count(want.Value) {
		return found
	}
	commands, wanted := map[string]bool{}, map[string]bool{}
	for _, command := range commandsOf(want) {
		commands[command] = true
	}
	hookgroup.Filter(want.Value, func(handler value.Value) bool {
		wanted[digest.Value(handler)] = true
		return true
	})
	return hookgroup.Filter(found, func(handler value.Value) bool {
		isOurs := wanted[digest.Value(handler)]
		eachText(handler, func(text string) { isOurs = isOurs || commands[text] })
		return isOurs
	})
}

// indexTexts returns, for each string in a list, the elements that hold it.
func indexTexts(list value.List) map[string][]int {
	index := map[string][]int{}
	for i, element := range list {
		eachText(element, func(text string) { index[text] = append(index[text], i) })
	}
	return index
}

func eachText(v value.Value, visit func(string)) {
	switch v := v.(type) {
	case value.String:
		visit(string(v))
	case value.List:
		for _, item := range v {
			eachText(item, visit)
		}
	case value.Map:
		for _, field := range v {
			eachText(field.Value, visit)
		}
	}
}

// pairElements makes one slot of a resource's old element and its successor, which then takes its place.
func (p *planner) pairElements(slots []*slot) {
	var old, successors []*slot
	for _, s := range slots {
		switch {
		case !s.isWanted() && s.found.present && len(s.recorded) == 1 && !p.Held(s.recorded[0]):
			old = append(old, s)
		case len(s.recorded) == 0 && !s.found.present:
			successors = append(successors, s)
		}
	}
	slices.SortFunc(old, func(a, b *slot) int { return cmp.Compare(a.found.index, b.found.index) })
	pair := func(successor *slot, candidates *[]*slot) {
		for len(*candidates) > 0 && len(successor.recorded) == 0 {
			former := (*candidates)[0]
			*candidates = (*candidates)[1:]
			if len(former.recorded) > 0 {
				successor.recorded, successor.found, former.recorded = former.recorded, former.found, nil
			}
		}
	}
	var imported []*slot
	byRendering := map[string][]*slot{}
	for _, s := range old {
		record := s.recorded[0]
		byRendering[record.Rendered] = append(byRendering[record.Rendered], s)
		if record.Origin == state.Imported {
			imported = append(imported, s)
		}
	}
	for _, successor := range successors {
		if successor.isWanted() {
			pair(successor, new(byRendering[successor.hash]))
		}
	}
	// With several to choose from, taking the old ones' places could leave them in another order than a first apply gives.
	for _, successor := range successors {
		if len(slots) == 2 || successor.claim().Positional {
			pair(successor, &old)
		} else {
			pair(successor, &imported)
		}
	}
}

// sortsUnderAnotherResource reports whether an element of ours belongs elsewhere in its list, which is sorted by
// resource. That happens when the first of two resources that share it goes.
func (s *slot) sortsUnderAnotherResource() bool {
	first := s.claim()
	byResource := func(a, b *state.Claim) int { return cmp.Compare(a.Resource, b.Resource) }
	return s.form == state.FormElement && !first.Positional && s.order == 0 && s.record().Origin == state.Created &&
		first.Resource != slices.MinFunc(s.recorded, byResource).Resource
}
