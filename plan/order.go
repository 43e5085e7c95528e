package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// Some hosts give meaning to order: on OpenCode the last matching key of "permission" wins. Desired claims say so
// with [state.Want.Order]. Only what dotpack created is ever moved, so the user's bytes stay where they are.

// sequence is the ordered entries of one map, or the ordered elements of one list.
type sequence struct {
	key      value.Path // of the map or the list
	slots    []*slot    // in the desired order
	inserted []insertion
}

// insertion is a new or moved slot, and the index of the present field or element that it goes before.
type insertion struct {
	*slot
	before int
}

// containerKey returns the key of the map that holds an entry, or of the list that holds an element.
func (s *slot) containerKey() value.Path {
	if s.form == state.FormEntry {
		return s.key[:len(s.key)-1]
	}
	return s.key
}

// restoreValueOrder decides which ordered slots move, and where those and the new ones go.
func (t *target) restoreValueOrder() {
	d := t.document
	neighbours := map[string][]*slot{}
	for _, s := range t.slots {
		id := keyID(s.containerKey())
		neighbours[id] = append(neighbours[id], s)
	}
	d.sequences = map[string]*sequence{}
	for _, id := range slices.Sorted(maps.Keys(neighbours)) {
		ordered := slices.DeleteFunc(slices.Clone(neighbours[id]), func(s *slot) bool { return s.order == 0 })
		if len(ordered) == 0 {
			continue
		}
		slices.SortStableFunc(ordered, func(a, b *slot) int {
			return cmp.Or(
				cmp.Compare(a.order, b.order), slices.Compare(a.key, b.key), cmp.Compare(a.claim().Resource, b.claim().Resource),
			)
		})
		q := &sequence{key: ordered[0].containerKey(), slots: ordered}
		// What is there now may be of another shape, or an entry that goes.
		var items []item
		alike := slices.DeleteFunc(neighbours[id], func(s *slot) bool { return s.form != ordered[0].form })
		found := d.root.At(q.key)
		if ordered[0].form == state.FormElement {
			list, _ := foreignPart(found, ordered[0].hidden).(value.List)
			items = presentItems(list, alike)
		} else {
			items = presentItems(pick.Map(found), alike)
			t.noteInnerOrders(items, pick.Map(found), q.key)
		}
		q.placeInserted(items, t.moveMisplaced(items))
		d.sequences[id] = q
	}
}

// item is a field or an element that is there now.
type item struct {
	slot    *slot // nil if no claim is on it
	movable bool  // dotpack created it, and it holds nothing of anyone else's
	inner   int   // the highest order among the slots that lie inside it; zero if none has any
}

func (t *target) noteInnerOrders(items []item, fields value.Map, key value.Path) {
	highest := map[string]int{}
	for _, s := range t.slots {
		if s.order != 0 && len(s.containerKey()) > len(key) && slices.Equal(s.key[:len(key)], key) {
			name := s.key[len(key)]
			highest[name] = max(cmp.Or(highest[name], s.order), s.order)
		}
	}
	for i, field := range fields {
		items[i].inner = highest[field.Key]
	}
}

func presentItems(container value.Value, slots []*slot) []item {
	fields, _ := container.(value.Map)
	list, _ := container.(value.List)
	items := make([]item, len(fields)+len(list))
	indexes := make(map[string]int, len(fields))
	for i, field := range fields {
		indexes[field.Key] = i
	}
	for _, s := range slots {
		isOurs := s.origin == state.Created && !s.stays
		switch {
		case !s.found.present:
		case s.form == state.FormElement:
			items[s.found.index] = item{slot: s, movable: isOurs && !s.sharesGroup(list[s.found.index])}
		default:
			i := indexes[s.key[len(s.key)-1]]
			isWhole := value.Equal(s.found.value, fields[i].Value) && foreignPart(s.found.value, s.ownFields()) == nil
			items[i] = item{slot: s, movable: isOurs && isWhole}
		}
	}
	return items
}

func (it item) order() int {
	if it.slot == nil {
		return 0
	}
	return it.slot.order
}

// moveMisplaced marks the fewest items to be moved, and returns the indexes of the ordered ones that stay.
func (t *target) moveMisplaced(items []item) (staying []int) {
	// An item that cannot move bounds the order of those that stay on either side of it.
	var candidates []int
	var lastFixed item
	for i, it := range items {
		switch {
		case it.order() == 0:
		case lastFixed.slot != nil && it.order() < lastFixed.order():
			if !it.movable {
				t.reportFixedOrder(it.slot, lastFixed.slot)
			}
		case it.movable:
			candidates = append(candidates, i)
		default:
			candidates = slices.DeleteFunc(candidates, func(earlier int) bool { return items[earlier].order() > it.order() })
			staying = append(append(staying, longestInOrder(items, candidates)...), i)
			candidates, lastFixed = nil, it
		}
	}
	staying = append(staying, longestInOrder(items, candidates)...)
	for i, it := range items {
		if _, stays := slices.BinarySearch(staying, i); !stays && it.order() != 0 && it.movable {
			it.slot.action, it.slot.moves = Update, true
			it.slot.note = cmp.Or(it.slot.note, "moves into order")
		}
	}
	return staying
}

// longestInOrder returns a longest subsequence of the indexes along which the items' order never falls.
func longestInOrder(items []item, indexes []int) []int {
	var ends []int // ends[n] is the last of the best subsequence so far that has n+1 items
	previous := map[int]int{}
	for _, i := range indexes {
		n := sort.Search(len(ends), func(n int) bool { return items[ends[n]].order() > items[i].order() })
		if n > 0 {
			previous[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	for n := len(ends) - 1; n > 0; n-- {
		ends[n-1] = previous[ends[n]]
	}
	return ends
}

// reportFixedOrder adds a conflict for two slots that are in the wrong order and cannot move. It holds nothing
// back, since leaving out a resource's other deny rules would only make it worse.
func (t *target) reportFixedOrder(s, earlier *slot) {
	if s.stays || earlier.stays {
		return
	}
	name := func(s *slot) string {
		if s.form == state.FormEntry {
			return s.key.String()
		}
		return string(value.JSON(s.wants[0].Value))
	}
	t.conflicts = append(t.conflicts, Conflict{
		Subject: subjectOf(s.claim(), t.Path), Cause: NotOurs,
		Mend: fmt.Sprintf("put %s before %s by hand: their order matters, and dotpack moves nothing of yours",
			name(s), name(earlier)),
	})
}

// placeInserted puts each new or moved slot as late as its order allows, so that it also follows the user's own.
// Among our own of the same order it sorts, so that the result does not depend on which came first.
func (q *sequence) placeInserted(items []item, staying []int) {
	passed := map[*slot]bool{} // those that sort after the one being placed
	before := len(items)
	for _, s := range slices.Backward(q.slots) {
		passed[s] = true
		if s.action != Create && !s.moves {
			continue
		}
		for last := len(staying) - 1; last >= 0 && items[staying[last]].order() > s.order; last-- {
			before, staying = min(before, staying[last]), staying[:last]
		}
		// One of a negative order also goes before the maps that hold later ones, as "*" does before "bash".
		for i := 0; s.order < 0 && s.form == state.FormEntry && i < before; i++ {
			if items[i].inner != 0 && items[i].inner > s.order {
				before = i
			}
		}
		for ; before > 0; before-- {
			it := items[before-1]
			isLeaving := it.slot != nil && (it.slot.moves || it.slot.action == Delete)
			if !isLeaving && (!it.movable || !passed[it.slot]) {
				break
			}
		}
		q.inserted = append(q.inserted, insertion{s, before})
	}
	slices.Reverse(q.inserted)
}

// insertedAt returns the slots that go into a map or a list, by the index that they go before.
func (d *document) insertedAt(key value.Path, form state.Form) map[int][]*slot {
	if d.sequences == nil {
		return nil
	}
	inserted := map[int][]*slot{}
	if q := d.sequences[keyID(key)]; q != nil && q.slots[0].form == form {
		for _, each := range q.inserted {
			inserted[each.before] = append(inserted[each.before], each.slot)
		}
	}
	return inserted
}

// withOrderedKeys returns a map's fields with the new and moved ordered keys in their places, still without values.
func (d *document) withOrderedKeys(old value.Map, key value.Path) value.Map {
	inserted := d.insertedAt(key, state.FormEntry)
	if len(inserted) == 0 {
		return old
	}
	moved := d.sequences[keyID(key)].movedKeys()
	var fields value.Map
	for i := range len(old) + 1 {
		for _, s := range inserted[i] {
			if name := s.key[len(key)]; s.hidden == nil || moved[name] { // else it takes the place of what goes
				fields = append(fields, value.Field{Key: name})
			}
		}
		if i < len(old) && !moved[old[i].Key] {
			fields = append(fields, old[i])
		}
	}
	return fields
}

func (q *sequence) movedKeys() map[string]bool {
	moved := map[string]bool{}
	for _, s := range q.inserted {
		if s.moves {
			moved[s.key[len(s.key)-1]] = true
		}
	}
	return moved
}

// cutMoved takes the slots that move out of a file. A single patch would not do: it never moves a key,
// and in a list it might rewrite one of the user's elements instead of ours.
func (d *document) cutMoved(data []byte) ([]byte, error) {
	for _, id := range slices.Sorted(maps.Keys(d.sequences)) {
		q := d.sequences[id]
		moved := q.movedKeys()
		if len(moved) == 0 {
			continue
		}
		root, err := d.format.Decode(data)
		if err != nil {
			return nil, err
		}
		if data, err = d.format.Patch(data, q.withoutMoved(root, q.key, moved).(value.Map)); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// withoutMoved returns v without the sequence's moved slots, which lie at the rest of its key.
func (q *sequence) withoutMoved(v value.Value, rest value.Path, movedKeys map[string]bool) value.Value {
	fields, isMap := v.(value.Map)
	switch {
	case len(rest) > 0:
		return fields.With(rest[0], q.withoutMoved(fields.Get(rest[0]), rest[1:], movedKeys))
	case isMap:
		return slices.DeleteFunc(slices.Clone(fields), func(f value.Field) bool { return movedKeys[f.Key] })
	}
	list, _ := v.(value.List)
	list = slices.Clone(list)
	for _, s := range q.inserted {
		if s.moves {
			list[s.found.index] = nil
		}
	}
	return slices.DeleteFunc(list, func(element value.Value) bool { return element == nil })
}
