// Package hookgroup takes apart and joins the handlers of matcher groups, such as
// {"matcher": "Bash", "hooks": [...]}, in which a user may put handlers beside dotpack's. It knows no host.
package hookgroup

import (
	"iter"
	"slices"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/value"
)

const handlersKey = "hooks"

// Handlers returns the handlers of a group, or nil for any other value.
func Handlers(v value.Value) value.List {
	group, _ := v.(value.Map)
	handlers, _ := group.Get(handlersKey).(value.List)
	return handlers
}

// SameMatcher reports whether a and b are groups that differ in nothing but their handlers.
func SameMatcher(a, b value.Value) bool {
	x, _ := a.(value.Map)
	y, _ := b.(value.Map)
	return Handlers(a) != nil && Handlers(b) != nil && value.Equal(x.Without(handlersKey), y.Without(handlersKey))
}

// Filter returns a group, or a map from events to lists, with only the handlers that keep picks.
// It visits them in order. A group in a list goes with its last handler.
func Filter(v value.Value, keep func(handler value.Value) bool) value.Value {
	fields, isMap := v.(value.Map)
	if handlers := Handlers(v); handlers != nil {
		goes := func(handler value.Value) bool { return !keep(handler) }
		return fields.With(handlersKey, slices.DeleteFunc(slices.Clone(handlers), goes))
	} else if !isMap {
		return v
	}
	events := slices.Clone(fields)
	for i, event := range fields {
		list, isList := event.Value.(value.List)
		if !isList {
			continue
		}
		kept := value.List{}
		for _, item := range list {
			if Handlers(item) == nil {
				if keep(item) {
					kept = append(kept, item)
				}
			} else if item = Filter(item, keep); len(Handlers(item)) > 0 {
				kept = append(kept, item)
			}
		}
		events[i].Value = kept
	}
	return events
}

// Split returns a group of its own for each handler of a group.
func Split(group value.Value) []value.Value {
	var each []value.Value
	for _, handler := range Handlers(group) {
		each = append(each, pick.Map(group).With(handlersKey, value.List{handler}))
	}
	return each
}

// Count returns the number of handlers that [Filter] visits.
func Count(v value.Value) (count int) {
	Filter(v, func(value.Value) bool { count++; return true })
	return count
}

// Commands returns the commands of a group's handlers as they are written, or that of a bare handler.
func Commands(v value.Value) []string {
	var commands []string
	for _, handler := range append(value.List{v}, Handlers(v)...) {
		if command := pick.Text(pick.Map(handler).Get("command")); command != "" {
			commands = append(commands, command)
		}
	}
	return commands
}

// Bounds that keep the search linear.
const (
	maxForSubsets   = 8  // up to so many handlers, every subset is tried
	maxRun          = 8  // past that, ours or the user's must stand together, and be at most so many
	maxForBothSides = 64 // past so many handlers, those that stand together must be ours
)

// Parts yields what v may have been before handlers were added to it.
// The ledger holds only a hash, so the caller compares each with that.
func Parts(v value.Value) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		count := Count(v)
		part := func(keeps func(i int) bool) value.Value {
			i := -1
			return Filter(v, func(value.Value) bool { i++; return keeps(i) })
		}
		if count <= maxForSubsets {
			for mask := 1<<count - 2; mask > 0; mask-- {
				if !yield(part(func(i int) bool { return mask>>i&1 == 1 })) {
					return
				}
			}
			return
		}
		handlers := Handlers(v)
		group, _ := v.(value.Map)
		for start := range count {
			for end := start + 1; end <= min(start+maxRun, count); end++ {
				inRun := func(i int) bool { return start <= i && i < end }
				switch {
				case count <= maxForBothSides:
					if !yield(part(inRun)) || !yield(part(func(i int) bool { return !inRun(i) })) {
						return
					}
				case handlers == nil || !yield(group.With(handlersKey, handlers[start:end])):
					return
				}
			}
		}
	}
}

// Own yields the parts of a group that have a hash of ours, with that hash.
// There are several if someone joined two of our groups.
func Own(group value.Value, isOurs func(hash string) bool) iter.Seq2[value.Value, string] {
	return func(yield func(value.Value, string) bool) {
		if Handlers(group) == nil {
			return
		}
		rest := group
		for part := range Parts(group) {
			if hash := digest.Value(part); isOurs(hash) && isPart(part, rest) {
				rest = Replace(rest, part, nil)
				if !yield(part, hash) {
					return
				}
			}
		}
	}
}

// Foreign returns a group without what [Own] yields, or nil if nothing is left. Any other value stays as it is.
func Foreign(group value.Value, isOurs func(hash string) bool) value.Value {
	for part := range Own(group, isOurs) {
		group = Replace(group, part, nil)
	}
	return group
}

// Replace returns group with the handlers of want in the place of those of own, or nil if none is left.
// Own is a part of group. A nil want only removes.
func Replace(group, own, want value.Value) value.Value {
	old, wanted := Handlers(own), Handlers(want)
	// A handler that someone added, and that is now desired too, must not run twice.
	isWanted := map[string]bool{}
	for _, handler := range wanted {
		isWanted[string(value.Canonical(handler))] = true
	}
	var handlers value.List
	for _, handler := range Handlers(group) {
		if len(old) == 0 || !value.Equal(handler, old[0]) {
			if !isWanted[string(value.Canonical(handler))] {
				handlers = append(handlers, handler)
			}
			continue
		}
		taken := min(1, len(wanted))
		if old = old[1:]; len(old) == 0 {
			taken = len(wanted)
		}
		handlers, wanted = append(handlers, wanted[:taken]...), wanted[taken:]
	}
	if handlers = append(handlers, wanted...); len(handlers) == 0 {
		return nil
	}
	fields, _ := group.(value.Map)
	return fields.With(handlersKey, handlers)
}

// ReplaceInEvents is [Replace] for maps from events to lists. It returns want, with what current has beyond own.
// Own has the keys of current, in their order.
func ReplaceInEvents(current, own, want value.Value) value.Value {
	currentEvents, _ := current.(value.Map)
	ownEvents, _ := own.(value.Map)
	events, _ := want.(value.Map)
	for i, event := range currentEvents {
		ownList, _ := ownEvents[i].Value.(value.List)
		if list, isList := event.Value.(value.List); isList && !value.Equal(list, ownList) {
			wanted, _ := events.Get(event.Key).(value.List)
			events = events.With(event.Key, replaceInList(list, ownList, wanted))
		}
	}
	return events
}

// replaceInList keeps the order of want, on which its hash depends.
func replaceInList(list, own, want value.List) value.List {
	edited := value.List{}
	for _, item := range list {
		if len(own) == 0 || !value.Equal(item, own[0]) && !isPart(own[0], item) {
			edited = append(edited, item)
			continue
		}
		at := slices.IndexFunc(want, func(group value.Value) bool { return SameMatcher(item, group) })
		if at >= 0 {
			edited, want = append(append(edited, want[:at]...), Replace(item, own[0], want[at])), want[at+1:]
		} else if rest := Replace(item, own[0], nil); rest != nil {
			edited = append(edited, rest)
		}
		if own = own[1:]; len(own) == 0 {
			edited, want = append(edited, want...), nil
		}
	}
	return append(edited, want...)
}

// isPart reports whether group has the matcher of part, and its handlers in their order.
func isPart(part, group value.Value) bool {
	left := Handlers(part)
	for _, handler := range Handlers(group) {
		if len(left) > 0 && value.Equal(handler, left[0]) {
			left = left[1:]
		}
	}
	return len(left) == 0 && SameMatcher(part, group)
}
