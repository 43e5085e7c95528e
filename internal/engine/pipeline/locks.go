package pipeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/permission"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

const restoreLocked = "restore it with `dotpack apply --force`"

// enforceLocks adds the breaches of locks to an outcome: the declarations', and those that the plan leaves on disk.
func enforceLocks(w *workspace.Workspace, o *Inspection, request resolve.Request) {
	for _, warning := range o.Resolved.Unchecked() {
		o.NoteUnchecked(warning)
	}
	o.Breaches = append(o.Breaches, o.Resolved.Breaches...)
	if !o.Resolved.HasLocks() {
		return
	}
	// A file whose content was dropped is a whole one of ours, which switches nothing off.
	writes := slices.DeleteFunc(slices.Clone(o.Writes), func(write plan.Write) bool {
		return write.Content != nil && write.Content.Data == nil
	})
	after := w.Preview(writes)
	review := lockReview{Inspection: o, view: o.Resolved.View.Over(after), ruleFiles: map[string]bool{}}
	review.edits(request.Purpose == resolve.ForCheck)
	byHost := map[string][]*state.Want{}
	for i := range o.Resolved.Wants {
		want := &o.Resolved.Wants[i]
		if k := o.Resolved.LockOn(&want.Claim); k != nil {
			review.addedFields(k, want)
			review.addedExceptions(k, want)
			if want.Resource == k.ID && strings.HasPrefix(want.Path, w.Root.Store+"/"+rulefile.Folder+"/") {
				review.ruleFile(k, want.Path)
			}
			for _, host := range want.Hosts {
				byHost[host] = append(byHost[host], want)
			}
		}
	}
	files := scan.Open(after, w.Registry, w.Root)
	for _, name := range slices.Sorted(maps.Keys(byHost)) {
		host, _ := w.Registry.Host(name)
		for _, stop := range scan.Stops(files, host, byHost[name]) {
			review.add(o.Resolved.LockOn(&stop.Want.Claim).Breach(stop.At, stop.Fix, "%s", stop.Cause))
		}
	}
}

// lockReview looks for what weakens the locked claims in the files as a plan leaves them.
type lockReview struct {
	*Inspection
	view      *workspace.View
	ruleFiles map[string]bool // those that were looked at
}

func (r lockReview) add(breach diag.Problem) {
	if !slices.Contains(r.Breaches, breach) {
		r.Breaches = append(r.Breaches, breach)
	}
}

func (r lockReview) lockOn(s plan.Subject) *resolve.Locked {
	return r.Resolved.LockOn(&state.Claim{Resource: s.Resource, Path: s.Path, Key: s.Key, Personal: true})
}

// edits notes the locked claims that are not as desired. Only a check names what an apply would put back.
func (r lockReview) edits(isCheck bool) {
	causes := map[plan.Cause]string{
		plan.EditedByHand: "it was edited by hand here",
		plan.NotOurs:      "something else has its place here",
		plan.Missing:      "it is missing here",
	}
	note := func(s plan.Subject, cause plan.Cause, fix string) bool {
		k := r.lockOn(s)
		if k != nil && causes[cause] != "" {
			r.add(k.Breach(diag.Position{File: s.Path}, fix, "%s", causes[cause]))
		}
		return k != nil && causes[cause] != ""
	}
	for i, conflict := range r.Conflicts {
		if !r.Resolved.IsUnavailable(&state.Claim{Overlay: conflict.Overlay}) &&
			note(conflict.Subject, conflict.Cause, restoreLocked) {
			r.Conflicts[i].Mend = restoreLocked // it can be neither captured nor forgotten
		}
	}
	r.Skips = slices.DeleteFunc(r.Skips, func(skip plan.Skip) bool {
		if skip.Reason == "exists" {
			return note(skip.Subject, plan.NotOurs, "delete the file, and run `dotpack apply`")
		}
		return note(skip.Subject, plan.EditedByHand, restoreLocked)
	})
	for i := 0; i < len(r.Changes) && isCheck; i++ {
		note(r.Changes[i].Subject, r.Changes[i].Cause, "restore it with `dotpack apply`")
	}
}

// addedFields notes the fields that others put into a locked entry, any of which may switch it off or redirect it.
func (r lockReview) addedFields(k *resolve.Locked, want *state.Want) {
	if want.Form != state.FormEntry || len(pick.Map(want.Value)) == 0 {
		return
	}
	entry := pick.Map(r.view.Document(want.Path).At(want.Key))
	if len(entry) == 0 {
		return
	}
	for _, field := range claims.Leaves(entry) {
		found, name := entry.At(field), field[len(field)-1]
		list, isList := found.(value.List)
		isDefault := name == "enabled" && found == value.Bool(true) || name == "disabled" && found == value.Bool(false)
		isOtherEvent := isList && want.Resource.Kind() == schema.KindHook
		isEmpty := value.Equal(found, value.Map{}) || isList && len(list) == 0 && name == "args"
		if isDefault || isOtherEvent || isEmpty || r.isWanted(want, slices.Concat(want.Key, field)) {
			continue
		}
		at := diag.Position{File: want.Path}
		r.add(k.Breach(at, "remove the field", "%s was added to %s", field, want.Key))
	}
}

// isWanted reports whether a field is the entry's own, or that of another desired claim.
func (r lockReview) isWanted(entry *state.Want, key value.Path) bool {
	holds := func(want *state.Want) bool {
		return slices.ContainsFunc(claims.Leaves(want.Value), func(leaf value.Path) bool {
			return claims.Overlap(slices.Concat(want.Key, leaf), key)
		})
	}
	if holds(entry) {
		return true
	}
	for i := range r.Resolved.Wants {
		// Rules about a server's tools lie in its entry on some hosts.
		other := &r.Resolved.Wants[i]
		mayAdd := other.Resource.Kind() != schema.KindSetting || other.Overlay == entry.Overlay
		if other.Path == entry.Path && mayAdd && holds(other) {
			return true
		}
	}
	return false
}

// addedExceptions notes the exceptions that someone put after a locked rule, in a list of rules.
func (r lockReview) addedExceptions(k *resolve.Locked, want *state.Want) {
	if want.Form != state.FormElement || want.Resource.Kind() != schema.KindPermission {
		return
	}
	rules, rule := pick.Texts(r.view.Document(want.Path).At(want.Key)), pick.Text(want.Value)
	at := slices.Index(rules, rule)
	for i := at + 1; at >= 0 && i < len(rules); i++ {
		isDeclared := func(other state.Want) bool { return other.Path == want.Path && pick.Text(other.Value) == rules[i] }
		if permission.Lifted(rules[i], []string{rule}) != "" && !slices.ContainsFunc(r.Resolved.Wants, isDeclared) {
			position := diag.Position{File: want.Path, Line: scan.LineOf(r.view.Bytes(want.Path), rules[i])}
			r.add(k.Breach(position, "remove the exception", "%s makes an exception to %s", rules[i], rule))
		}
	}
}

// ruleFile notes what keeps the bridge from reading a locked rule that is in its file. It takes keys in any case, so
// another spelling of one would replace ours.
func (r lockReview) ruleFile(k *resolve.Locked, name string) {
	data := r.view.Bytes(name)
	if r.ruleFiles[name] || len(data) == 0 {
		return
	}
	r.ruleFiles[name] = true
	const fix = "delete the file, and run `dotpack apply`"
	if _, err := rulefile.Parse(name, data); err != nil {
		r.add(k.Breach(diag.Position{File: name}, fix, "the bridge cannot read its rules"))
	}
	for _, field := range r.view.Document(name) {
		if !slices.Contains([]string{rulefile.VersionKey, rulefile.DenyKey, rulefile.AgentsKey}, field.Key) {
			at := diag.Position{File: name, Line: scan.LineOf(data, field.Key)}
			r.add(k.Breach(at, fix, "%q was added to the bridge's rules", field.Key))
		}
	}
}
