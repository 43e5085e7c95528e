package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims/block"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// personalFileID owns the line that keeps the personal declaration itself out of git.
const personalFileID schema.ID = "file/" + workspace.PersonalName

// renderPersonal adds what one person declared, in files that git neither tracks nor shows.
func (r *resolver) renderPersonal(shared, personal *Layer) error {
	for _, want := range r.Wants {
		r.View.Claim(want.Path)
	}
	in := r.renderInput(personal, &personal.Set, personal.Hosts)
	var err error
	if in.Disable, err = disabled(shared, personal.Config); err != nil {
		return err
	}
	for i, resource := range in.Disable {
		in.Disable[i] = r.withExtraHosts(resource, extraHosts(shared, personal))
	}
	wants, err := r.renderSet(in, &personal.Set)
	if err != nil {
		return err
	}
	r.linkScripts(wants, personal)
	extra, err := r.renderForExtraHosts(shared, personal)
	if err != nil {
		return err
	}
	wants = r.frame(r.onlyPrivate(append(wants, extra...)), block.Base{}, true)
	wants = slices.DeleteFunc(wants, func(want state.Want) bool { return r.View.IsClaimed(want.Path) })
	for i := range wants {
		wants[i].Personal = true
	}
	r.Wants = append(r.Wants, wants...)
	if _, inRepository := r.w.Root.Anchors[state.AnchorExclude]; inRepository {
		own := state.Want{Claim: state.Claim{Resource: personalFileID, Path: workspace.PersonalName, Personal: true}}
		lines := r.ignoreLines(state.AnchorExclude, r.w.Subdir(), append(wants, own))
		// A line that several resources share is placed by the first, which must be the ledger's first too.
		slices.SortStableFunc(lines, func(a, b state.Want) int { return cmp.Compare(a.Resource, b.Resource) })
		shareExclusions(r.w, lines)
		r.Wants = append(r.Wants, lines...)
	}
	sharedOnly := []struct{ name, set string }{
		{"base", personal.Config.Base},
		{"output", string(personal.Config.Output)},
	}
	for _, field := range sharedOnly {
		if field.set != "" {
			r.Warnings = append(r.Warnings, diag.Problem{
				Position: personal.Config.Locate(field.name),
				Message:  field.name + " has no effect in a personal declaration, which edits no shared file",
				Mend:     "move it to " + workspace.DeclarationName,
			})
		}
	}
	return nil
}

// disabled returns the shared resources that the personal declaration switches off.
func disabled(shared *Layer, personal *schema.Config) ([]*schema.Resource, error) {
	var ids []string
	var resources []*schema.Resource
	for _, resource := range shared.Resources {
		ids = append(ids, string(resource.ID()))
		if slices.Contains(personal.Disable, string(resource.ID())) {
			resources = append(resources, resource)
		}
	}
	var problems []error
	for i, id := range personal.Disable {
		isUnknown := !slices.Contains(ids, id) && !slices.ContainsFunc(shared.Overlays, isUnavailable)
		if isUnknown {
			problems = append(problems, diag.Problem{
				Position: personal.Locate("disable", strconv.Itoa(i)),
				Message:  fmt.Sprintf("the project has no %s to disable", id),
				Mend:     text.Suggest(id, ids, "remove it; `dotpack list` shows the ids"),
			})
		}
	}
	return resources, errors.Join(problems...)
}

// onlyPrivate drops the wants in shared files. One that the project does not already meet is a loss.
func (r *resolver) onlyPrivate(wants []state.Want) []state.Want {
	met := map[schema.ID][]state.Want{}
	for _, want := range r.Wants {
		met[want.Resource] = append(met[want.Resource], want)
	}
	return slices.DeleteFunc(wants, func(want state.Want) bool {
		if !r.View.Shared(want.Path) {
			return false
		}
		isMet := slices.ContainsFunc(met[want.Resource], func(other state.Want) bool {
			isSameFile := r.View.Real(other.Path) == r.View.Real(want.Path)
			return isSameFile && other.Text == want.Text && value.Equal(other.Value, want.Value)
		})
		for i := 0; !isMet && i < len(want.Hosts); i++ {
			r.Losses = append(r.Losses, adapters.Loss{
				Resource: want.Resource, Host: want.Hosts[i], Code: adapters.LossPlace, Omitted: true,
				What: "no private place, since " + want.Path + " is shared",
			})
		}
		return true
	})
}

// shareExclusions tells new lines what another work tree created around them, so that the last one out removes it.
func shareExclusions(w *workspace.Workspace, lines []state.Want) {
	made := 0
	for _, claim := range w.OtherExclusions() {
		made = max(made, claim.Made)
	}
	for i := range lines {
		lines[i].Made = made
	}
}
