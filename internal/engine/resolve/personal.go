package resolve

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/claims/block"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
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
	in.Project = r.Wants
	var err error
	if in.Disable, err = r.disabled(shared, personal.Config); err != nil {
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
		fromTop := func(name string) string { return path.Join(r.w.Subdir(), r.View.Real(name)) }
		lines := r.ignoreLines(state.AnchorExclude, fromTop, append(wants, own))
		sortLines(lines)
		shareExclusions(r.w, lines)
		r.Wants = append(r.Wants, lines...)
	}
	return nil
}

// warnOfSharedFields names the fields of a personal declaration that only a shared one can use.
func (r *resolver) warnOfSharedFields(personal *Layer) {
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
}

// disabled returns the shared resources that the personal declaration switches off.
func (r *resolver) disabled(shared *Layer, personal *schema.Config) ([]*schema.Resource, error) {
	owner := "the project"
	if r.w.Root.User {
		owner = "the store"
	}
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
		problem := diag.Problem{Position: personal.Locate("disable", strconv.Itoa(i))}
		switch {
		case slices.ContainsFunc(resources, func(r *schema.Resource) bool { return string(r.ID()) == id && addsUp(r) }):
			problem.Message = id + " cannot be disabled: personal permissions and settings only add to " + owner + "'s"
			problem.Mend = "remove it, and change " + workspace.DeclarationName + " if the team agrees"
		case isUnknown && r.hasProfiles(r.w.Root, false): // another profile may have it
			problem.Message = fmt.Sprintf("this profile has no %s to disable", id)
			problem.Mend = text.Suggest(id, ids, "remove it, or make it depend on the same tag")
			r.Warnings = append(r.Warnings, problem)
			continue
		case isUnknown:
			problem.Message = fmt.Sprintf("%s has no %s to disable", owner, id)
			problem.Mend = text.Suggest(id, ids, "remove it; `dotpack list` shows the ids")
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return resources, errors.Join(problems...)
}

// addsUp reports whether a personal resource with the same id stands beside this one, and not in its place.
func addsUp(r *schema.Resource) bool { return r.Permissions != nil || r.Settings != nil }

// onlyPrivate drops the wants in shared files. One that the project does not already meet is a loss.
func (r *resolver) onlyPrivate(wants []state.Want) []state.Want {
	met := map[schema.ID][]state.Want{}
	for _, want := range r.Wants {
		met[want.Resource] = append(met[want.Resource], want)
	}
	ruled := r.ruledByBridge(wants)
	return slices.DeleteFunc(wants, func(want state.Want) bool {
		if !r.View.Shared(want.Path) {
			return false
		}
		isMet := slices.ContainsFunc(met[want.Resource], func(other state.Want) bool {
			isSameFile := r.View.Real(other.Path) == r.View.Real(want.Path)
			return isSameFile && other.Text == want.Text && value.Equal(other.Value, want.Value)
		})
		for i := 0; !isMet && i < len(want.Hosts); i++ {
			r.loseShared(&want, want.Hosts[i], ruled[want.Hosts[i]])
		}
		return true
	})
}

// ruledByBridge returns, by host, the resources that have something in its rule file.
func (r *resolver) ruledByBridge(wants []state.Want) map[string][]schema.ID {
	ruled := map[string][]schema.ID{}
	for i := range wants {
		want := &wants[i]
		for _, host := range want.Hosts {
			isRule := want.Path == r.w.Root.Store+"/"+rulefile.Name(host) && want.Resource.Kind() != schema.KindHost
			if isRule && !slices.Contains(ruled[host], want.Resource) {
				ruled[host] = append(ruled[host], want.Resource)
			}
		}
	}
	return ruled
}

// loseShared notes that a host goes without a want in a shared file. Without a hook of the bridge's own,
// it is the ruled resources that are not enforced.
func (r *resolver) loseShared(want *state.Want, host string, ruled []schema.ID) {
	loss := adapters.Loss{
		Resource: want.Resource, Host: host, Code: adapters.LossPlace, Omitted: true,
		What: "no private place, since " + want.Path + " is shared",
	}
	ids := []schema.ID{want.Resource}
	if want.Resource.Kind() == schema.KindHost && want.Runs != nil && ruled != nil {
		ids, loss.Code, loss.Omitted = ruled, adapters.LossGuard, false
		loss.What = "the bridge's hook, which has " + loss.What
	} else if want.Resource.Kind() == schema.KindPermission {
		loss.Code, loss.Omitted, loss.What = adapters.LossGuard, false, "rules that have "+loss.What
	}
	isGuard := loss.Code == adapters.LossGuard || want.Resource.Kind() == schema.KindHook
	for _, loss.Resource = range ids {
		loss.Accepted = !isGuard && r.accepts(r.Layers[1])(loss)
		if loss.Code != adapters.LossGuard || !slices.Contains(r.Losses, loss) {
			r.Losses = append(r.Losses, loss)
		}
	}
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
