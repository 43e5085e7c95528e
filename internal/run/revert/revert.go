// Package revert plans the undoing of runs in the history. It keeps what others have edited since,
// and only reads: its plan is carried out like any other, so a revert can be reverted.
package revert

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/history"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Plan undoes the last run if id is empty, and otherwise every run from the last back through id.
// A resource with a conflict stays whole, its files and its record, so that ledger and disk agree.
func Plan(fsys disk.FS, root state.Root, id string, declarations ...Declaration) (*plan.Plan, error) {
	log, err := history.Open(fsys, root)
	if err != nil {
		return nil, err
	}
	records, err := recordsThrough(log, id)
	if err != nil {
		return nil, err
	}
	tree, err := readTree(fsys, root, records)
	if err != nil {
		return nil, err
	}
	r := &reverter{root: root, tree: tree, declarations: declarations, heldBack: map[schema.ID]bool{}}
	for _, record := range records {
		if err := r.undo(log, record); err != nil {
			return nil, err
		}
		if overlays := log.Setups(record.ID); len(overlays) > 0 {
			r.result.Warnings = append(r.result.Warnings, diag.Problem{
				Message: fmt.Sprintf("run %s ran the setup script of %s, and what a script did is not undone",
					record.ID, strings.Join(overlays, ", ")),
				Mend: "undo it by hand, if that matters",
			})
		}
	}
	r.result.Writes = tree.writes()
	r.result.Changes = r.changes()
	return &r.result, nil
}

// reverter takes a tree back one run at a time.
type reverter struct {
	root         state.Root
	tree         *tree
	declarations []Declaration
	heldBack     map[schema.ID]bool // the resources that stay as they are
	undone       []history.Change
	result       plan.Plan
}

func recordsThrough(log *history.Log, id string) ([]*history.Record, error) {
	if len(log.IDs) == 0 {
		return nil, diag.Problem{
			Message: "this checkout has no run to revert",
			Mend:    "to undo a change that came by git, revert its commit and apply",
		}
	}
	last := 0
	if id != "" {
		if last = slices.Index(log.IDs, id); last < 0 {
			return nil, diag.Problem{
				Message: fmt.Sprintf("the history has no run %q", id),
				Mend:    "take an id from `dotpack history`",
			}
		}
	}
	var records []*history.Record
	for _, id := range log.IDs[:last+1] {
		record, err := log.Record(id)
		if disk.IsAbsent(err) {
			err = history.Damaged(log.Location(id, history.RecordFile), "it is missing")
		}
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// changes explains the writes, claim by claim where the runs named claims.
func (r *reverter) changes() []plan.Change {
	type claim struct {
		path, key string
		resource  schema.ID
	}
	var changes []plan.Change
	index, explained := map[claim]int{}, map[string]bool{}
	for _, undone := range r.undone {
		action, ok := r.inverse(undone)
		if !ok {
			continue
		}
		explained[undone.Path] = true
		same := claim{undone.Path, undone.Key.String(), undone.Resource}
		if i, seen := index[same]; !seen {
			index[same], changes = len(changes), append(changes, plan.Change{Action: action, Subject: undone.Subject})
		} else if changes[i].Action != action {
			changes[i].Action = plan.Update
		}
	}
	for _, write := range r.result.Writes {
		if file := r.tree.files[write.Path]; !explained[write.Path] && !file.own {
			changes = append(changes, fileChange(file.action(), write.Path))
		}
	}
	if len(changes) == 0 && len(r.result.Writes) > 0 {
		changes = append(changes, fileChange(plan.Record, r.result.Writes[0].Path))
	}
	return changes
}

func fileChange(action plan.Action, path string) plan.Change {
	return plan.Change{Action: action, Subject: plan.Subject{Path: path, Hosts: []string{}}}
}

// inverse returns the action that undoes a change, or false if that would change nothing.
func (r *reverter) inverse(change history.Change) (plan.Action, bool) {
	file := r.tree.files[change.Path]
	switch {
	case !file.changed() || change.Action == plan.Adopt || change.Action == plan.Record:
		isChanged := func(name string) bool { return r.tree.files[name].changed() }
		records := append(recordPaths(r.root, change.Resource), filesRecordPaths(r.root, change)...)
		return plan.Record, slices.ContainsFunc(records, isChanged)
	case file.action() != plan.Update:
		return file.action(), true
	case change.Action == plan.Create:
		return plan.Delete, true
	case change.Action == plan.Delete:
		return plan.Create, true
	}
	return plan.Update, true
}

// recordPaths also names the shared folder in the user scope, where the first release's runs wrote their claims.
func recordPaths(root state.Root, id schema.ID) []string {
	local := root.ClaimsPath(id, true)
	return []string{root.RecordsDir(false) + "/" + path.Base(local), local}
}
