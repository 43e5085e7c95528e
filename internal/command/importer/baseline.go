package importer

import (
	"context"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
)

// baseline is what dotpack manages before the import.
type baseline struct {
	config    *schema.Config
	hosts     []string
	resources []*schema.Resource
	claims    map[schema.ID][]*state.Claim // of the shared declaration
	recorded  map[spot]bool
	wanted    map[spot]schema.ID
	// unsettled holds the resources that are out of step. An import neither touches nor applies them.
	unsettled map[schema.ID]bool
	// awaiting holds the lists that lack an element of ours, which may be there in an edited form.
	awaiting    map[spot]bool
	isUnmanaged func(*state.Claim) bool
}

// spot identifies a file, an entry, or with its hash an element.
type spot struct{ path, key, hash string }

func spotOf(path string, key value.Path, form state.Form, hash string) spot {
	if form != state.FormElement {
		hash = ""
	}
	return spot{path, key.String(), hash}
}

func readBaseline(ctx context.Context, w *workspace.Workspace) (*baseline, error) {
	b := &baseline{
		config: &schema.Config{}, claims: map[schema.ID][]*state.Claim{}, recorded: map[spot]bool{}, wanted: map[spot]schema.ID{},
		unsettled: map[schema.ID]bool{}, awaiting: map[spot]bool{}, isUnmanaged: func(*state.Claim) bool { return false },
	}
	ledger, err := plan.ReadLedger(w.FS, w.Root)
	if err != nil {
		return nil, err
	}
	for _, claim := range ledger.Claims() {
		b.recorded[spotOf(claim.Path, claim.Key, claim.Form, claim.Hash)] = true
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
	b.config, b.hosts, b.resources, b.isUnmanaged = shared.Config, shared.Hosts, shared.Resources, o.Resolved.IsUnmanaged
	for _, want := range o.Resolved.Wants {
		if want.Form == state.FormElement {
			want.Hash = digest.Value(want.Value)
		}
		b.wanted[spotOf(want.Path, want.Key, want.Form, want.Hash)] = want.Resource
	}
	for _, change := range o.Changes {
		b.unsettled[change.Resource] = true
		if change.Action == plan.Create && change.Cause == plan.Missing {
			b.awaiting[spot{path: change.Path, key: change.Key.String()}] = true
		}
	}
	for _, conflict := range o.Conflicts {
		b.unsettled[conflict.Resource], b.awaiting[spot{path: conflict.Path, key: conflict.Key.String()}] = true, true
	}
	return b, nil
}
