package inventory

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
)

// Check plans as check does, and holds the outcome to its overlays' policies. It may answer from the stat cache.
func Check(ctx context.Context, w *workspace.Workspace) (*pipeline.Outcome, error) {
	return pipeline.Check(ctx, w, JudgeOverlays)
}

// JudgeResult holds what a plan would leave to its overlays' policies.
func JudgeResult(ctx context.Context, o *pipeline.Outcome) error {
	return pipeline.JudgeResult(ctx, o, JudgeOverlays)
}

// JudgeOverlays is the [pipeline.Judge]. A project's overlay judges only what all its clones share.
// A personal overlay, and one of the user scope, judges everything.
func JudgeOverlays(ctx context.Context, w *workspace.Workspace, o *pipeline.Inspection) error {
	for _, l := range o.Resolved.Layers {
		if !slices.ContainsFunc(l.Overlays, pipeline.HasPolicy) {
			continue
		}
		index := indexWhole
		if !l.Personal && !w.Root.User {
			index = indexShared
		}
		s, err := index(ctx, w, o)
		if err != nil {
			return err
		}
		for _, key := range slices.Sorted(maps.Keys(s.overlays)) {
			if from := s.overlays[key]; from.layer.Personal == l.Personal && pipeline.HasPolicy(from.Overlay) {
				s.enforce(w, from, &o.Outcome)
			}
		}
	}
	return ctx.Err()
}

// indexWhole indexes an outcome with the text of its resources.
func indexWhole(ctx context.Context, w *workspace.Workspace, o *pipeline.Inspection) (_ *Index, err error) {
	if o.IsLean {
		if o, err = pipeline.Inspect(ctx, w, resolve.Request{Purpose: resolve.ForCheck}); err != nil {
			return nil, err
		}
	}
	return IndexOf(w, o), nil
}

// enforce adds to an outcome what follows from one overlay's policy. One that cannot be used is breached: that fails
// a check, and still lets an apply install the overlay's guards.
func (s *Index) enforce(w *workspace.Workspace, from layered, o *pipeline.Outcome) {
	id := string(schema.NewID(schema.KindOverlay, from.Name))
	if unavailable := s.unavailableOverlays(); unavailable != nil { // their fields are unknown, so no answer is sure
		o.NoteUnchecked(diag.Problem{
			Position: from.declaredAt(), Resource: id,
			Message: fmt.Sprintf("the policy of overlay %s was not checked, since the source of %s cannot be read here",
				from.Name, text.Some(unavailable, 3)),
			Mend: "run `dotpack check` without --offline, and correct what it reports",
		})
		return
	}
	var breaches []diag.Problem
	policy, err := readPolicyOf(w, from)
	if err == nil {
		breaches, err = s.breachesOf(policy, maskedFields(from.CUE.Inputs))
	}
	for i, breach := range breaches {
		breaches[i].Message += " [" + s.whereIs(breach) + "policy of overlay " + from.Name + "]"
	}
	for _, fault := range diag.All(err) {
		fault.Resource, fault.Message = id, "the policy of overlay "+from.Name+" cannot be used: "+fault.Message
		if from.Remote {
			fault.Mend = "have the overlay's authors correct it, then run `dotpack update`"
		}
		breaches = append(breaches, fault)
	}
	for _, breach := range breaches {
		breach.File = from.nameOf(breach.File)
		o.PolicyBreaches = append(o.PolicyBreaches, breach)
	}
}

// readPolicyOf reads an overlay's policy from its source.
func readPolicyOf(w *workspace.Workspace, from layered) (Policy, error) {
	name := from.CUE.Policy
	refuse := func(cause string) (Policy, error) {
		return Policy{}, diag.Problem{
			Position: from.CUE.Locate("policy"), Message: fmt.Sprintf("%q %s", name, cause),
			Mend: "give the path of a file in the overlay, from its top",
		}
	}
	if !filepath.IsLocal(filepath.FromSlash(name)) {
		return refuse("lies outside the overlay")
	}
	policy := Policy{File: filepath.Join(from.Dir, filepath.FromSlash(name))}
	location, info, err := disk.Resolve(w.FS, policy.File)
	switch {
	case err != nil:
		return policy, err
	case !disk.Within(from.Dir, location):
		return refuse("is a link out of the overlay")
	case info == nil:
		return refuse("is missing")
	case info.IsDir():
		return refuse("is a folder")
	}
	if !from.Remote { // a download has no git folder
		err = disk.NewReadGuard(w.FS).OutsideGit(location)
	}
	if err == nil {
		policy.Text, err = disk.ReadFile(w.FS, location)
	}
	return policy, err
}

// nameOf names a file of a git source as overlay:path, not by its place in the cache.
func (o layered) nameOf(location string) string {
	inside, err := filepath.Rel(o.Root, location)
	if !o.Remote || err != nil || !disk.Within(o.Root, location) {
		return location
	}
	return o.entry.Name + ":" + filepath.ToSlash(inside)
}

// whereIs says where the subject of a breach is written, as "rule/style is in overlay/rules/style.md; ".
// It is empty if the breach has no subject, or names that file already.
func (s *Index) whereIs(breach diag.Problem) string {
	id := schema.ID(breach.Resource)
	var at diag.Position
	if o, isOverlay := s.overlays[id.Name()]; isOverlay && id.Kind() == schema.KindOverlay {
		at = o.declaredAt()
	} else if forms := s.resources[id]; len(forms) > 0 {
		at = forms[0].Source
		if o, hasOverlay := s.overlays[s.overlayKey(forms[0].Overlay, forms[0].layer.Personal)]; hasOverlay {
			at.File = o.nameOf(at.File)
		}
	}
	at.File, at.Column = s.w.Display(at.File), 0
	switch {
	case at.File != "" && !strings.Contains(breach.Message, at.File):
		return fmt.Sprintf("%s is in %s; ", id, at)
	case !strings.Contains(breach.Message, breach.Resource):
		return breach.Resource + "; "
	}
	return ""
}
