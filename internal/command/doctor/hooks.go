package doctor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
)

// handlers returns a line for each handler of a hook that the host will run.
// Their commands are never shown, as they may hold secrets.
func (e *exam) handlers(hook *loaded) []*loaded {
	item := hook.found
	if slices.ContainsFunc(item.Refused, func(f scan.Fault) bool { return f.Code != scan.Invalid }) {
		return nil
	}
	var found []*loaded
	for _, group := range item.Groups {
		event, matcher := group.Event(), pick.Text(pick.Map(group.Value).Get("matcher"))
		line := *hook
		line.Name, line.event, line.group, line.content = strings.TrimSpace(event+" "+matcher), event, group.Index, ""
		line.Resource = cmp.Or(
			hook.root.owner(item.Location, nil, ""),
			hook.Resource,
			hook.root.owner(item.Location, group.Key, digest.Value(group.Value)),
		)
		if len(group.Refused) > 0 {
			e.reportInvalid(&line, group.Refused)
			continue
		}
		meaning, _ := item.Place.Owner.Hooks.Events.Canonical(event)
		owners := line.handlerOwners(group)
		for i, handler := range group.Handlers() {
			one, hash := line, digest.Value(handler)
			runs := cmp.Or(scan.CommandOf(handler), hash)
			one.index, one.Resource = i, cmp.Or(line.Resource, owners[hash])
			one.identity = strings.Join([]string{cmp.Or(meaning, event), matcher, runs}, "\x00")
			found = append(found, &one)
		}
	}
	return found
}

// handlerOwners returns, by their hashes, dotpack's handlers in a group to which the user has added some.
func (l *loaded) handlerOwners(group scan.Group) map[string]schema.ID {
	if l.Resource != "" {
		return nil
	}
	owners := map[string]schema.ID{}
	ownerOf := func(hash string) schema.ID { return l.root.owner(l.found.Location, group.Key, hash) }
	for own, hash := range hookgroup.Own(group.Value, func(hash string) bool { return ownerOf(hash) != "" }) {
		for _, handler := range hookgroup.Handlers(own) {
			owners[digest.Value(handler)] = ownerOf(hash)
		}
	}
	return owners
}
