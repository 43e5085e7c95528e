package resolve

import (
	"cmp"
	"context"
	"slices"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Part is a self-contained resource that is installed as whole files, which no other resource claims.
// While its outline stays the same, an edit of its text changes nothing in a plan but those files and its record.
type Part struct {
	ID      schema.ID
	Overlay string
	Source  string // the location of the file that defines it
	// Outline is a hash of all but its text: its fields, claims, losses and cost, and what rendering adds.
	Outline string

	Inputs  []string `json:"-"` // the locations of its sources and its record
	Outputs []string `json:"-"` // those of the files that it claims
}

// LeanParts is [Lean] for a few parts, and reads no other source or record. Its result has only their claims, and
// those of them that are still parts. It stands for the whole only if each has the outline that it had there.
func LeanParts(
	ctx context.Context, w *workspace.Workspace, request Request, parts []Part, pluginNames []string,
) (*Resolved, error) {
	declarations, err := w.Load()
	if err != nil {
		return nil, err
	}
	subset, isPicked, hasPart := &overlay.Subset{PluginNames: pluginNames}, map[schema.ID]bool{}, map[string]bool{}
	ledger := &state.Ledger{Records: make([]state.Record, len(parts))}
	for _, part := range parts {
		subset.Sources, isPicked[part.ID], hasPart[part.Overlay] = append(subset.Sources, part.Source), true, true
	}
	if err := parallel.Each(len(parts), func(i int) (err error) {
		name := w.Root.ClaimsPath(parts[i].ID, false)
		ledger.Records[i], err = claims.ReadRecord(w.FS, name, w.Root.Abs(name), false)
		return err
	}); err != nil {
		return nil, err
	}
	request.FindsParts = true
	r, config := newResolver(w, request, declarations, ledger), *declarations.Config
	config.Overlays = slices.DeleteFunc(slices.Clone(config.Overlays), func(o schema.Overlay) bool {
		return !hasPart[o.Name]
	})
	l, err := r.openLayer(ctx, &config, false)
	if err != nil {
		return nil, err
	}
	l.input.Only = subset
	set, err := r.resolveFor(l, l.Hosts)
	if err != nil {
		return nil, err
	}
	l.Set, r.Warnings = *set, set.Warnings
	if err := r.auditSources(); err != nil {
		return nil, err
	}
	ofSources := slices.Clip(r.Warnings)
	r.dropCopies()
	if r.Wants, err = r.renderSet(r.renderInput(l, set, l.Hosts), set); err != nil {
		return nil, err
	}
	r.Wants = slices.DeleteFunc(r.Wants, func(want state.Want) bool { return !isPicked[want.Resource] })
	r.findParts(ofSources)
	r.dropRendered()
	return r.Resolved, r.ignores.Err()
}

// PluginNames returns what [LeanParts] has to know of the overlays' other resources.
func (r *Resolved) PluginNames() []string {
	if found := r.Layers[0].SelfContained; found != nil {
		return found.PluginNames
	}
	return nil
}

// footprint is all that a resolution holds about one resource.
type footprint struct {
	*schema.Resource
	wants  []*state.Want
	record *state.Record
	losses []adapters.Loss
	tokens map[string]int
	// isDependedOn says that more than its own files may change with it.
	isDependedOn bool
}

// findParts needs the resources' text. warnings are those of reading and auditing the sources.
func (r *resolver) findParts(warnings []diag.Problem) {
	if !r.request.FindsParts || !r.mayHaveParts() {
		return
	}
	resources := r.Layers[0].SelfContained.Resources
	byID := make(map[schema.ID]*footprint, len(resources))
	for _, resource := range resources {
		byID[resource.ID()] = &footprint{Resource: resource, tokens: r.Tokens[resource.ID()]}
	}
	r.noteWants(byID)
	r.noteRecords(byID)
	for _, loss := range r.Losses {
		if f := byID[loss.Resource]; f != nil {
			f.losses = append(f.losses, loss)
		}
	}
	isWarnedOf := map[string]bool{}
	for _, warning := range warnings {
		isWarnedOf[warning.File], isWarnedOf[warning.Resource] = true, true
	}
	r.Parts = slices.DeleteFunc(parallel.Map(resources, func(resource *schema.Resource) Part {
		f, files := byID[resource.ID()], overlay.SourceFiles(resource)
		hasWarning := isWarnedOf[string(f.ID())] || slices.ContainsFunc(files, func(file string) bool {
			return isWarnedOf[file]
		})
		if hasWarning || f.isDependedOn || f.record == nil || f.wants == nil {
			return Part{}
		}
		part := Part{ID: f.ID(), Overlay: f.Overlay, Source: f.Source.File, Outline: f.outline()}
		part.Inputs = slices.Concat(files, []string{r.w.Root.Abs(f.record.Path)})
		for _, claim := range f.record.Claims {
			part.Outputs = append(part.Outputs, r.w.Root.Abs(claim.Path))
		}
		return part
	}), func(part Part) bool { return part.ID == "" })
}

// mayHaveParts reports whether this is a project with one declaration, where no file lists all output.
func (r *resolver) mayHaveParts() bool {
	l := r.Layers[0]
	isInPlace := func(o overlay.Overlay) bool { return o.InPlace != nil } // it is compared with the hosts' files
	listsOutput := l.Config.Output == schema.OutputIgnore || l.Config.GitAttributes || r.Ledger.Written.Claims != nil
	return !r.w.Root.User && len(r.Layers) == 1 && !listsOutput && !slices.ContainsFunc(l.Overlays, isInPlace)
}

// noteWants gives the resources their desired claims.
func (r *resolver) noteWants(byID map[schema.ID]*footprint) {
	for i := range r.Wants {
		want := &r.Wants[i]
		if f := byID[want.Resource]; f != nil {
			f.wants = append(f.wants, want)
			f.isDependedOn = f.isDependedOn || want.Form != state.FormFile || want.RunBy != nil || r.IsUnmanaged(&want.Claim)
		}
	}
}

// noteRecords gives the resources their records, and marks those whose claims a plan does not judge by themselves.
func (r *resolver) noteRecords(byID map[schema.ID]*footprint) {
	owners := make(map[string]schema.ID, len(r.Wants))
	for i := range r.Ledger.Records {
		record := &r.Ledger.Records[i]
		isUsual := r.isUsualRecord(record)
		for _, claim := range record.Claims {
			other := cmp.Or(owners[claim.Path], claim.Resource)
			owners[claim.Path] = claim.Resource
			if f := byID[other]; f != nil && other != claim.Resource {
				f.isDependedOn = true
			}
			if f := byID[claim.Resource]; f != nil {
				f.record, f.isDependedOn = record, f.isDependedOn || other != claim.Resource || !isUsual
			}
		}
	}
}

// isUsualRecord reports whether a record has only whole files of the resource that it is named for,
// none of them imported or forced.
func (r *resolver) isUsualRecord(record *state.Record) bool {
	if len(record.Claims) == 0 || record.Conflicted {
		return false
	}
	id := record.Claims[0].Resource
	return record.Path == r.w.Root.ClaimsPath(id, false) && !slices.ContainsFunc(record.Claims, func(c state.Claim) bool {
		return c.Resource != id || c.Form != state.FormFile || c.Origin == state.Imported || c.Origin == state.Replaced
	})
}
