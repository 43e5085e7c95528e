package doctor

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/line"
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
		entry := *hook
		entry.Name, entry.event, entry.group, entry.content = strings.TrimSpace(event+" "+matcher), event, group.Index, ""
		entry.Resource = cmp.Or(
			hook.root.owner(item.Location, nil, ""),
			hook.Resource,
			hook.root.owner(item.Location, group.Key, digest.Value(group.Value)),
		)
		if len(group.Refused) > 0 {
			e.reportInvalid(&entry, group.Refused)
			continue
		}
		meaning, _ := item.Place.Owner.Hooks.Events.Canonical(event)
		owners := entry.handlerOwners(group)
		for i, handler := range group.Handlers() {
			if item.Place.Foreign && e.Skips(item.Place.Owner, pick.Map(handler)) {
				continue
			}
			one, hash := entry, digest.Value(handler)
			runs := cmp.Or(group.Command(handler), hash)
			if bridged, isBridged := group.Bridged(handler); isBridged {
				one.bridge = bridged.Bridge
				// The rules of two scopes add up, and so do two conditions for one command.
				runs += bridged.Condition()
				if bridged.Command == "" {
					runs = item.Location + hash
				}
			}
			one.index, one.Resource = i, cmp.Or(entry.Resource, owners[hash])
			one.identity = strings.Join([]string{cmp.Or(meaning, event), matcher, runs}, "\x00")
			found = append(found, &one)
		}
	}
	return found
}

// findBridge reports the hooks that call a dotpack which the host will not find.
func (e *exam) findBridge(all []*loaded) {
	if lookPath("dotpack", filepath.SplitList(e.w.Getenv("PATH"))) != "" {
		return
	}
	const fix = "put dotpack on the PATH that the host starts with"
	if at := slices.IndexFunc(all, func(l *loaded) bool { return l.bridge == schema.BridgeRequired }); at >= 0 {
		e.report(Error, checkCommand, all[at].at(), fix,
			"dotpack is not on PATH, so %s refuses the tool calls of a hook that requires the bridge", e.Name)
	} else if at := slices.IndexFunc(all, e.callsBridge); at >= 0 {
		e.report(Warning, checkCommand, all[at].at(), fix,
			"dotpack is not on PATH, so %s goes without the bridge, and some guards do not hold", e.Name)
	}
}

func (e *exam) callsBridge(l *loaded) bool {
	if l.Kind != schema.KindHook || e.Hooks.Plugin == "" {
		return l.bridge != ""
	}
	code, _ := disk.ReadFile(e.w.FS, l.found.Location) // the scan has reported a file that cannot be read
	return bytes.Contains(code, []byte(line.Notice))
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
