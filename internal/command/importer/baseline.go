package importer

import (
	"context"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/claims/hookgroup"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// baseline is what dotpack manages before the import.
type baseline struct {
	config            *schema.Config
	hosts             []string
	resources         []*schema.Resource
	claims            map[schema.ID][]*state.Claim // of the shared declaration
	recorded, desired claims.Owners
	// unsettled holds the resources that are out of step. An import neither touches nor applies them.
	unsettled map[schema.ID]bool
	// incomplete holds the lists that lack an element of ours, which may be there in an edited form.
	incomplete  map[claims.Address]bool
	inPlace     map[string]schema.ID // the sources in place, by their real files
	isUnmanaged func(*state.Claim) bool
}

func readBaseline(ctx context.Context, w *workspace.Workspace) (*baseline, error) {
	ledger, err := w.ReadLedger()
	if err != nil {
		return nil, err
	}
	b := &baseline{
		config:      &schema.Config{},
		claims:      map[schema.ID][]*state.Claim{},
		recorded:    claims.IndexOwners(ledger.Claims(), nil),
		unsettled:   map[schema.ID]bool{},
		incomplete:  map[claims.Address]bool{},
		inPlace:     map[string]schema.ID{},
		isUnmanaged: func(*state.Claim) bool { return false },
	}
	for _, claim := range ledger.Claims() {
		if !claim.Personal {
			b.claims[claim.Resource] = append(b.claims[claim.Resource], claim)
			b.unsettled[claim.Resource] = !w.Declared
		}
	}
	if !w.Declared {
		return b, nil
	}
	o, err := pipeline.Inspect(ctx, w, resolve.Request{NoSetup: true})
	if err != nil {
		return nil, err
	}
	shared := o.Resolved.Layers[0]
	b.config, b.hosts, b.resources = shared.Config, shared.Hosts, shared.Resources
	b.desired, b.isUnmanaged = claims.IndexDesired(o.Resolved.Wants), o.Resolved.IsUnmanaged
	for _, r := range b.resources {
		if slices.ContainsFunc(b.config.Overlays, func(o schema.Overlay) bool { return o.InPlace && o.Name == r.Overlay }) {
			location, _, _ := disk.Resolve(w.FS, r.Source.File)
			b.inPlace[location] = r.ID()
		}
	}
	for _, change := range o.Changes {
		b.unsettled[change.Resource] = true
		if change.Action == plan.Create && change.Cause == plan.Missing {
			b.incomplete[claims.At(change.Path, change.Key, "")] = true
		}
	}
	for _, conflict := range o.Conflicts {
		b.unsettled[conflict.Resource], b.incomplete[claims.At(conflict.Path, conflict.Key, "")] = true, true
	}
	return b, nil
}

// findUnrecorded returns the resources whose copies an import may take over again: a destroy leaves
// both the copies and their sources, and only the ledger knew that the two belong together.
func (j *job) findUnrecorded() map[schema.ID]bool {
	unrecorded, isOwn := map[schema.ID]bool{}, map[string]bool{"": j.isOwnOverlay("")}
	for _, o := range j.before.config.Overlays {
		isOwn[o.Name] = j.isOwnOverlay(o.Name)
	}
	for _, r := range j.before.resources {
		if isOwn[r.Overlay] && j.before.claims[r.ID()] == nil {
			unrecorded[r.ID()] = true
		}
	}
	return unrecorded
}

// isManaged reports whether dotpack manages a copy already, or may do so. In the second case it lists the copy as left.
func (j *job) isManaged(f *found) bool {
	if len(j.before.inPlace) > 0 && kind.Of(f.Kind).IsWholeFiles() {
		if id := j.before.inPlace[j.realFile(f.location)]; id != "" {
			j.sourceCopies[id] = f
			return true
		}
	}
	switch id := j.before.desired.Resource(f.address()); {
	case j.before.recorded[f.address()] != nil, id != "" && !j.before.unsettled[id]:
	case j.unrecorded[id] && id.Kind() == f.Kind:
		return false
	case id != "":
		j.left = append(j.left, diag.All(diag.InFile(f.Path, notApplied(id)))...)
	case f.Form == state.FormElement && j.before.incomplete[claims.At(f.Path, f.Key, "")]:
		j.leave(f.Path, "a hook under "+f.Key.String()+" may be a hand edit of one that dotpack manages",
			"settle that with `dotpack capture` or `dotpack apply`, then import again")
	case f.Form == state.FormElement && j.holdsOwnHandler(f):
		j.leave(f.Path, "a hook under "+f.Key.String()+" shares its group with one that dotpack manages",
			"move it to a group of its own, then import again")
	default:
		return false
	}
	return true
}

func (j *job) holdsOwnHandler(f *found) bool {
	isOurs := func(hash string) bool { return j.before.recorded[claims.At(f.Path, f.Key, hash)] != nil }
	return !value.Equal(hookgroup.Foreign(f.Value, isOurs), f.Value)
}

func notApplied(id schema.ID) error {
	return diag.Problem{
		Message: string(id) + " is declared already, and not yet applied here",
		Mend:    "`dotpack apply` adopts what is equal to it, and with --force replaces what is not",
	}
}
