package diff

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/audit"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// powers are what the hosts' files run and grant, apart from rules and settings.
type powers struct{ runs, grants runSet }

// compareHandWritten adds what runs or is granted without being declared, since check passes over that.
// What only changes its owner is no change.
func (d *Diff) compareHandWritten(before, after *side) {
	old, oldByHand := before.powers(d.Hosts)
	now, nowByHand := after.powers(d.Hosts)
	for _, r := range sortedRuns(nowByHand.runs) {
		if hosts := sets.Without(nowByHand.runs[r], old.runs[r]); len(hosts) > 0 {
			d.Commands = append(d.Commands, Command{"", audit.MaskText(r.when), r.shown, hosts})
		}
	}
	for _, r := range sortedRuns(nowByHand.grants) {
		if hosts := sets.Without(nowByHand.grants[r], old.grants[r]); len(hosts) > 0 {
			d.addRight(plan.Create, "", r.when+": "+r.shown, hosts, grantsRights)
		}
	}
	d.addEndedGuards("", oldByHand.runs, now.runs)
}

// powers returns those of some hosts, and the ones among them that dotpack has not written.
func (s *side) powers(hosts []string) (all, byHand powers) {
	all, byHand = powers{runSet{}, runSet{}}, powers{runSet{}, runSet{}}
	owners := map[*scan.Item]*state.Claim{}
	load := s.Loader(owners)
	for _, host := range hosts {
		for _, k := range schema.Kinds() {
			if scan.IsItemized(k) || kind.Of(k).Shape == kind.Text {
				continue
			}
			for _, item := range load(host, k) {
				all.add(s.FS, item, host)
				claim := owners[item]
				if claim == nil {
					byHand.add(s.FS, item, host)
				} else if added := addedFields(item, claim); added != nil {
					r := run{when: "added to " + string(claim.Resource)}.with(added, asWritten)
					all.runs.add(r, host)
					byHand.runs.add(r, host)
				}
			}
		}
	}
	return all, byHand
}

func asWritten(text string) string { return text }

func (p powers) add(fsys disk.FS, item *scan.Item, host string) {
	name := run{when: string(schema.NewID(item.Kind, item.Name))}
	switch info := kind.Of(item.Kind); {
	case item.Groups != nil:
		for _, group := range item.Groups {
			event, _ := item.Place.Owner.Hooks.Events.Canonical(group.Event())
			matcher := pick.Text(pick.Map(group.Value).Get("matcher"))
			for _, handler := range group.Handlers() {
				fields := pick.Map(handler).Without("matcher").With("command", value.String(group.Command(handler)))
				p.runs.add(hookRun(cmp.Or(event, group.Event()), matcher, fields, asWritten), host)
			}
		}
	case info.Runs && item.Form == state.FormFile: // a plugin's code
		code, _ := disk.ReadContent(fsys, item.Location) // the scan has read it
		p.runs.add(run{when: name.when, command: disk.ContentHash(&code), shown: item.Path}, host)
	case info.Runs:
		p.runs.add(name.with(item.Fields(), asWritten), host)
	default:
		for _, field := range item.Fields() {
			if slices.Contains(kind.CommandKeys, field.Key) {
				p.runs.add(name.with(value.Map{field}, asWritten), host)
			} else if slices.Contains(kind.GrantKeys, field.Key) {
				p.grants.add(name.with(value.Map{field}, asWritten), host)
			}
		}
	}
}

// addedFields returns the leaves that others have put into a server of dotpack's, if they decide what it runs.
func addedFields(item *scan.Item, claim *state.Claim) (added value.Map) {
	if item.Groups != nil || claim.Form != state.FormEntry || !slices.Equal(claim.Key, item.Key) {
		return nil
	}
	for _, leaf := range claims.Fields(item.Fields()) {
		isOurs := slices.ContainsFunc(claim.Fields, func(own value.Path) bool { return claims.Overlap(own, leaf) })
		if !isOurs && len(claim.Fields) > 0 && decidesStart(leaf[0]) {
			added = append(added, value.Field{Key: leaf.String(), Value: item.Fields().At(leaf)})
		}
	}
	return added
}
