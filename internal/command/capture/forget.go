package capture

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Forget plans to list resources or paths as unmanaged and to drop their claims. It changes no host's file.
func Forget(ctx context.Context, w *workspace.Workspace, arguments []string) (*pipeline.Outcome, error) {
	request := resolve.Request{Purpose: resolve.ForCheck}
	resolved, err := resolve.Resolve(ctx, w, request)
	if err == nil {
		err = refuseMerging(resolved.Ledger)
	}
	if err != nil {
		return nil, err
	}
	f := forgetRun{
		locator:  newLocator(w),
		entries:  map[bool][]string{},
		isListed: map[listed]bool{},
		dropped:  map[*state.Claim]bool{},
	}
	covered := f.coverage(allClaims(resolved))
	targets, err := f.targets(stillManaged(w, resolved, arguments), covered)
	if err != nil {
		return nil, err
	}
	for _, t := range targets {
		if err := f.refuse(t, covered.byTarget()[t], resolved); err != nil {
			return nil, err
		}
		f.take(t, covered.byTarget()[t])
	}
	for _, personal := range []bool{false, true} {
		if entries := f.entries[personal]; len(entries) > 0 {
			writes, _, err := w.EditDeclaration(personal, func(e *declaration.Editor) error { return e.AddUnmanaged(entries) })
			if err != nil {
				return nil, err
			}
			f.Writes = append(f.Writes, writes...)
		}
	}
	// Planning may fail, even over the very file to forget. Then only the claims are dropped.
	before, _ := pipeline.Compare(w, resolved, request)
	after, _ := pipeline.Plan(ctx, w.With(f.Writes...), request)
	var files revisedFiles
	if before != nil && after != nil {
		if files, err = reviseFiles(w, after, f.addSideEffects(&before.Outcome, after)); err != nil {
			return nil, err
		}
	}
	f.dropClaims(resolved.Ledger, files)
	return &pipeline.Outcome{Plan: f.Plan}, nil
}

// stillManaged returns the arguments but for those that are unmanaged already, of which it gives notice.
func stillManaged(w *workspace.Workspace, resolved *resolve.Resolved, arguments []string) []string {
	recorded := map[string]bool{} // ids, paths and the folders around them
	for _, c := range resolved.Ledger.Claims() {
		for end := len(c.Path); end > 0 && c.Form != state.FormSection; end = strings.LastIndexByte(c.Path[:end], '/') {
			recorded[string(c.Resource)], recorded[c.Path[:end]] = true, true
		}
	}
	return slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool {
		claim := state.Claim{Resource: schema.ID(argument), Path: filepath.ToSlash(argument), Personal: true}
		if recorded[claim.Path] || !resolved.IsUnmanaged(&claim) {
			return false
		}
		w.Notice(argument + " is unmanaged already")
		return true
	})
}

type forgetRun struct {
	locator
	plan.Plan
	entries  map[bool][]string // for the personal declaration, and for the shared one
	isListed map[listed]bool
	dropped  map[*state.Claim]bool
}

type listed struct {
	name     string
	personal bool
}

// gitLists are the committed files in which dotpack lists its output.
var gitLists = map[string]struct{ hidesFrom, fix string }{
	".gitignore":     {"git", "delete their lines, and commit the files"},
	".gitattributes": {"reviews", "delete their lines"},
}

// refuse returns why a target, with the claims that it covers, cannot be forgotten.
func (f *forgetRun) refuse(t target, covered []*state.Claim, resolved *resolve.Resolved) error {
	if t.location == f.w.Root.Dir {
		return refusal("that folder holds all that dotpack manages",
			"name what to forget; to stop altogether and keep the files, delete the declaration and the ledger")
	}
	for _, claim := range covered {
		if lock := resolved.LockOn(claim); lock != nil {
			return lock.Refusal("forget")
		}
	}
	return nil
}

func (f *forgetRun) take(t target, covered []*state.Claim) {
	shown := map[string]bool{}
	for _, claim := range covered {
		if entry := (listed{f.entryFor(t, claim), claim.Personal}); !f.isListed[entry] {
			f.isListed[entry], f.entries[claim.Personal] = true, append(f.entries[claim.Personal], entry.name)
		}
		// A section stays on record, or its lines would pass for an edit of its neighbour.
		f.dropped[claim] = claim.Form != state.FormSection
		if list, isList := gitLists[claim.Path]; isList && t.id != "" && !shown[claim.Path] {
			shown[claim.Path] = true
			f.Warnings = append(f.Warnings, diag.Problem{
				Position: diag.Position{File: claim.Path}, Resource: string(t.id),
				Message: "still hides the files of " + string(t.id) + " from " + list.hidesFrom +
					", and nothing generates them any more",
				Mend: list.fix,
			})
		}
		if place := string(claim.Resource) + "\x00" + f.of(claim.Path).Path; !shown[place] {
			shown[place] = true
			f.Changes = append(f.Changes, plan.Change{
				Action: plan.Record, Subject: subjectOf(claim), Note: "left in place, and no longer managed",
			})
		}
	}
}

// dropClaims adds the writes that take the forgotten claims out of the ledger, and out of this checkout's record.
func (f *forgetRun) dropClaims(ledger *state.Ledger, files revisedFiles) {
	planned := map[string]bool{}
	for _, write := range f.Writes {
		planned[write.Path] = true
	}
	drop := func(c *state.Claim) (state.Claim, bool) { return *c, !f.dropped[c] && !files.ids[c.Resource] }
	for _, write := range f.rewriteLedger(ledger, files.claims, drop) {
		if !planned[write.Path] {
			f.Writes = append(f.Writes, write)
		}
	}
	gone := map[*state.Claim]state.Claim{}
	for claim, isDropped := range f.dropped {
		if isDropped {
			gone[claim] = state.Claim{}
		}
	}
	f.Writes = append(f.Writes, f.rewriteWritten(ledger.Written, gone, nil)...)
}

// entryFor spells a target as a claim does, since links give one file several paths.
func (f *forgetRun) entryFor(t target, claim *state.Claim) string {
	if t.id != "" {
		return string(t.id)
	}
	below := filepath.ToSlash(strings.TrimPrefix(f.of(claim.Path).Location, t.location))
	return strings.TrimSuffix(claim.Path, below)
}

// addSideEffects adds what forgetting itself does to the ledger and to git's lists of ignored files. It leaves out
// the changes that were pending before, and the records of plain files, whose ids it returns.
func (f *forgetRun) addSideEffects(before, after *pipeline.Outcome) (files map[schema.ID]bool) {
	isList := func(path string) bool { return gitLists[path].fix != "" || path == state.AnchorExclude }
	pending, pendingLists := map[schema.ID]bool{}, map[string]bool{}
	for _, change := range before.Changes {
		pending[change.Resource], pendingLists[change.Path] = true, true
	}
	for _, change := range after.Changes {
		if change.Action != plan.Record && (!isList(change.Path) || pendingLists[change.Path]) {
			pending[change.Resource] = true
		}
	}
	affected, files := map[string]bool{}, map[schema.ID]bool{}
	for _, change := range after.Changes {
		if pending[change.Resource] {
			continue
		}
		if claims.IsOverlayFile(change.Resource, change.Overlay) {
			files[change.Resource] = true
		} else {
			for _, personal := range []bool{false, true} {
				affected[f.of(f.w.Root.ClaimsPath(change.Resource, personal)).Path] = true
			}
		}
		if change.Action != plan.Record {
			affected[change.Path], f.Changes = true, append(f.Changes, change)
		}
	}
	for _, write := range after.Writes {
		if affected[write.Path] {
			f.Writes = append(f.Writes, write)
		}
	}
	return files
}

// revisedFiles is what a plan would record of some plain files. Its write of their record cannot be taken whole,
// since that also records the pending changes of the overlay's other files.
type revisedFiles struct {
	ids    map[schema.ID]bool
	claims []state.Claim
}

func reviseFiles(w *workspace.Workspace, after *pipeline.Outcome, ids map[schema.ID]bool) (revisedFiles, error) {
	revised := revisedFiles{ids: ids}
	if len(ids) == 0 {
		return revised, nil
	}
	ledger, err := plan.ReadLedger(w.Preview(after.Writes), w.Root)
	if err != nil {
		return revised, err
	}
	for _, claim := range ledger.Claims() {
		if ids[claim.Resource] {
			revised.claims = append(revised.claims, *claim)
		}
	}
	return revised, nil
}
