package resolve

import (
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// refuseExceptions takes out of some resources each exception that may open a locked rule of the set, since a host has
// one list for all.
func refuseExceptions(set *overlay.Set, others []*schema.Resource) (breaches []diag.Problem) {
	for _, locked := range set.Resources {
		k := set.Locks[locked.ID()]
		if k == nil || locked.Permissions == nil {
			continue
		}
		for _, other := range others {
			isAuthors := other == locked || other.Overlay == k.Overlay && slices.Contains(set.Resources, other)
			if other.Permissions == nil || isAuthors {
				continue
			}
			without := func(rules, lockedRules []string) []string {
				return slices.DeleteFunc(slices.Clone(rules), func(rule string) bool {
					lifted := permission.Lifted(rule, lockedRules)
					if lifted != "" {
						breaches = append(breaches, k.Breach(locked.ID(), other.Source, k.Undo("remove the exception"),
							"%s in %s makes an exception to %s", rule, other.ID(), lifted))
					}
					return lifted != ""
				})
			}
			rules := *other.Permissions
			rules.Deny, rules.Ask = without(rules.Deny, locked.Permissions.Deny), without(rules.Ask, locked.Permissions.Ask)
			other.Permissions = &rules
		}
	}
	return breaches
}

// refusePersonalAttempts keeps a personal declaration from disabling or replacing what the shared one's overlays lock.
func (r *resolver) refusePersonalAttempts(personal *Layer) {
	shared := r.Layers[0]
	if shared.Locks == nil {
		return
	}
	r.refuseDisabling(shared, personal)
	refuse := func(id schema.ID, from string, at diag.Position) bool {
		k := shared.Locks[id]
		if k != nil {
			if from != "" {
				at = personal.Config.Locate("overlays", from)
			}
			r.breach(k.Breach(id, at, k.Undo("rename or remove that one"), "the personal declaration has another with its id"))
		}
		return k != nil
	}
	replaces := func(own *schema.Resource) bool { return !addsUp(own) && refuse(own.ID(), own.Overlay, own.Source) }
	personal.Resources = slices.DeleteFunc(personal.Resources, replaces)
	personal.Guidance = slices.DeleteFunc(personal.Guidance, replaces)
	if r.w.Root.User { // a project has files of its own for what is personal
		personal.Files = slices.DeleteFunc(personal.Files, func(file state.Want) bool {
			return refuse(file.Resource, file.Overlay, diag.Position{})
		})
		r.Breaches = append(r.Breaches, refuseExceptions(&shared.Set, personal.Resources)...)
	}
}

func (r *resolver) refuseDisabling(shared, personal *Layer) {
	config := *personal.Config
	config.Disable = nil
	var indexes []string // of those that stay, as they are written
	for i, id := range personal.Config.Disable {
		if k := shared.Locks[schema.ID(id)]; k != nil {
			r.breach(k.Breach(schema.ID(id), config.Locate("disable", strconv.Itoa(i)), k.Undo("take it out of disable"),
				"disable switches it off"))
		} else {
			config.Disable, indexes = append(config.Disable, id), append(indexes, strconv.Itoa(i))
		}
	}
	config.Locate = renumbered(personal.Config.Locate, "disable", indexes)
	personal.Config = &config
}

// renumbered locates the items of a list from which some were taken. indexes are the places that the rest had.
func renumbered(locate func(...string) diag.Position, list string, indexes []string) func(...string) diag.Position {
	return func(path ...string) diag.Position {
		if len(path) == 2 && path[0] == list {
			if i, err := strconv.Atoi(path[1]); err == nil && i < len(indexes) {
				return locate(list, indexes[i])
			}
		}
		return locate(path...)
	}
}
