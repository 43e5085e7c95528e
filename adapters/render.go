package adapters

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// renderer holds what is settled before any resource is rendered.
type renderer struct {
	Input
	codecs map[schema.Kind]*codec
	view   *lockedView
	// restricts returns the fields, of any registered host, that take rights away from an agent.
	restricts func() []Field
	// skillsByName returns how many skills go by each name.
	skillsByName func() map[string]int
	targets      []*target // the declared hosts, by name
	// order has, by kind, the targets in the order of rendering: a host comes after those whose copies it may reuse.
	order map[schema.Kind][]*target
	names map[schema.ID]string // flat names, unique within a kind
}

// Render returns what the declared hosts need in order to load the resources.
// Each host of a resource gets a want or a loss. With lossy "error", each loss that is not accepted is an error.
func (r *Registry) Render(in Input) (Output, error) { return r.render(in, codecs) }

func (r *Registry) render(in Input, codecs map[schema.Kind]*codec) (Output, error) {
	in.Resources = slices.SortedFunc(slices.Values(in.Resources), compareResources)
	for _, resource := range slices.Concat(in.Resources, in.Disable) {
		if codecs[resource.Kind] == nil {
			return Output{}, internalError(resource, "kind %q cannot be rendered", resource.Kind)
		}
	}
	if err := r.checkSettingHosts(in.Resources); err != nil {
		return Output{}, err
	}
	run := &renderer{
		Input:     in,
		codecs:    codecs,
		view:      &lockedView{view: in.View},
		restricts: sync.OnceValue(r.restrictingFields),
	}
	run.names, run.skillsByName = run.flatNames(), sync.OnceValue(run.countSkillNames)
	for _, name := range r.Expand(in.Hosts) {
		host, ok := r.Host(name)
		if !ok {
			return Output{}, diag.Problem{
				Message: fmt.Sprintf("%q is not a known host", name),
				Mend:    text.Suggest(name, r.Names(), "use one of "+strings.Join(r.Names(), ", ")),
			}
		}
		run.targets = append(run.targets, &target{Host: host.In(in.Scope)})
	}
	run.locate()

	jobs := make([]job, len(in.Resources))
	if err := parallel.Each(len(jobs), func(i int) error {
		jobs[i] = job{renderer: run, Resource: in.Resources[i], codec: codecs[in.Resources[i].Kind]}
		err := jobs[i].render()
		jobs[i].copies, jobs[i].skill = nil, nil // drafts would take as much memory as the wants
		return err
	}); err != nil {
		return Output{}, err
	}
	out := run.gather(jobs)
	if err := run.checkSettingPlaces(jobs, out.Wants); err != nil {
		return Output{}, err
	}
	var unexpected []Loss
	for i, loss := range out.Losses {
		if in.Accepts != nil && in.Accepts(loss) {
			out.Losses[i].Accepted = !run.losesGuard(loss)
		} else if in.Lossy == schema.LossyError && loss.Code != LossAnswer {
			unexpected = append(unexpected, loss)
		}
	}
	if len(unexpected) > 0 {
		return Output{}, run.lossesAsErrors(unexpected)
	}
	return out, nil
}

// losesGuard reports whether a loss takes a guard or a denial away, by itself or with all of its resource.
func (r *renderer) losesGuard(l Loss) bool {
	if l.Code == LossGuard || !l.Omitted {
		return l.Code == LossGuard
	}
	return slices.ContainsFunc(r.Resources, func(resource *schema.Resource) bool {
		isGuard := resource.Permissions != nil && len(resource.Permissions.Deny)+len(resource.Permissions.Ask) > 0 ||
			slices.ContainsFunc(resource.Hooks, func(hook schema.Hook) bool { return isGuardEvent(hook.Event) })
		return isGuard && resource.ID() == l.Resource
	})
}

func compareResources(a, b *schema.Resource) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
}

// gather joins the jobs' results, and adds what depends on all of them.
func (r *renderer) gather(jobs []job) Output {
	count := 0
	for i := range jobs {
		count += len(jobs[i].wants)
	}
	out := Output{Wants: make([]state.Want, 0, count+2*len(r.targets))}
	var overlaps []overlap
	for i := range jobs {
		out.Wants = append(out.Wants, jobs[i].wants...)
		if jobs[i].Resource.Settings == nil { // only those are looked at again
			jobs[i].wants = nil
		}
		out.Losses = append(out.Losses, jobs[i].losses...)
		for _, step := range jobs[i].ownSteps {
			if !slices.Contains(out.Steps, step) {
				out.Steps = append(out.Steps, step)
			}
		}
		overlaps = append(overlaps, jobs[i].overlaps...)
	}
	wants, callers := r.settleOwnHooks(jobs, out.Wants)
	out.Steps = append(r.steps(wants, callers), out.Steps...)
	out.Wants = foldIntoServers(wants)
	overlaps = append(overlaps, r.addPointers(&out, jobs)...)
	r.switchOff(&out)
	out.Wants = mergeRepeats(out.Wants)
	out.Warnings = slices.Concat(
		out.Warnings, r.fileWarnings(out.Wants), overlapWarnings(overlaps), r.skillWarnings(jobs), unbridgedWarning(jobs))
	return out
}

// mergeRepeats keeps one of equal elements of a list, and one of equal entries that only support a host.
func mergeRepeats(wants []state.Want) []state.Want {
	first := map[string]int{}
	kept := wants[:0]
	for _, want := range wants {
		supportsHost := want.Form == state.FormEntry && want.Resource.Kind() == schema.KindHost
		if want.Form == state.FormElement || supportsHost {
			identity := want.Path + "\x00" + want.Key.String() + "\x00" + string(value.Canonical(want.Value))
			if at, repeated := first[identity]; repeated {
				kept[at].Hosts = sortedSet(slices.Concat(kept[at].Hosts, want.Hosts))
				continue
			}
			first[identity] = len(kept)
		}
		kept = append(kept, want)
	}
	return kept
}

// steps returns what the user must do for each kind that a host gets. The callers have a hook for the bridge.
func (r *renderer) steps(wants []state.Want, callers []string) []Step {
	type use struct {
		host string
		kind schema.Kind
	}
	used := map[use]bool{}
	for _, host := range callers {
		used[use{host, schema.KindHook}] = true
	}
	for i := range wants {
		kind := wants[i].Resource.Kind()
		if wants[i].Form == state.FormSection {
			kind = schema.KindMemory
		}
		for _, host := range wants[i].Hosts {
			used[use{host, kind}] = true
		}
	}
	var steps []Step
	for _, t := range r.targets {
		for _, kind := range schema.Kinds() {
			text := t.Locations[kind].Step
			if r.Scope == schema.ScopeUser {
				text = t.Locations[kind].UserStep
			}
			if text != "" && used[use{t.Name, kind}] {
				steps = append(steps, Step{t.Name, kind, text})
			}
		}
	}
	return steps
}

// lossesAsErrors is the result with lossy "error".
func (r *renderer) lossesAsErrors(losses []Loss) error {
	sources := map[schema.ID]diag.Position{}
	for _, resource := range slices.Concat(r.Disable, r.Resources) {
		sources[resource.ID()] = resource.Source
	}
	errs := make([]error, len(losses))
	for i, loss := range losses {
		errs[i] = diag.Problem{
			Position: sources[loss.Resource],
			Message:  fmt.Sprintf("%s cannot hold all of %s: %s", loss.Host, loss.Resource, loss.What),
			Mend:     `leave that host out for this resource, or set lossy: "warn"`,
			Resource: string(loss.Resource),
		}
	}
	return errors.Join(errs...)
}

// hostClaim returns the claim for something that only supports a host.
func hostClaim(t *target, form state.Form, place Place) state.Claim {
	return state.Claim{
		Resource: schema.NewID(schema.KindHost, t.Name),
		Hosts:    []string{t.Name},
		Form:     form,
		Path:     place.Path,
		Key:      place.Key,
	}
}

// under returns key with further keys after it.
func under(key value.Path, more ...string) value.Path { return slices.Concat(key, more) }
