package edit

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
)

// kindRef names the edit of an overlay's ref in a plan and in the history. It is not the overlay's own id,
// since a conflict in the declaration would then hold back the pin, and not the files.
const kindRef schema.Kind = "ref"

// setRef returns the write that changes an overlay's ref, and the change that explains it.
func setRef(w *workspace.Workspace, source resolve.GitSource, ref string) (plan.Write, plan.Change, error) {
	file := source.Declaration
	write, err := w.Rewrite(file, func(data []byte) ([]byte, error) {
		return declaration.SetOverlayField(file, data, source.Name, "ref", ref)
	})
	return write, plan.Change{
		Action: plan.Update,
		Subject: plan.Subject{
			Path: write.Path, Resource: schema.NewID(kindRef, source.Name), Overlay: source.Name, Hosts: []string{},
		},
		Note: refWords(source.Ref) + " -> " + refWords(ref),
	}, err
}

func refWords(ref string) string {
	if ref == "" {
		return "the default branch"
	}
	return strconv.Quote(ref)
}

// PlanRevert is [pipeline.PlanRevert]. It also sets back the ref of an update in a declaration that was edited since.
func PlanRevert(w *workspace.Workspace, id string) (*pipeline.Outcome, error) {
	o, err := pipeline.PlanRevert(w, id)
	if err != nil {
		return nil, err
	}
	var left []plan.Conflict
	for _, conflict := range o.Conflicts {
		if conflict.Resource.Kind() != kindRef || !restoreRef(w, o, &conflict) {
			left = append(left, conflict)
		}
	}
	o.Conflicts = left
	return o, nil
}

// restoreRef gives an overlay the ref of the pin that a revert brings back, unless someone has chosen another since.
// Where it cannot, the conflict's fix says what to write.
func restoreRef(w *workspace.Workspace, o *pipeline.Outcome, conflict *plan.Conflict) bool {
	name, after := conflict.Resource.Name(), w.With(o.Writes...)
	sources, err := resolve.GitSources(after)
	at := lastNamed(sources, name)
	if err != nil || at < 0 {
		return false
	}
	source := sources[at]
	if source.Commit != "" { // its ref is the restored pin's already
		return true
	}
	restored := source.Recorded
	if restored.Source != fetch.Redact(source.Source) {
		return false
	}
	conflict.Mend = fmt.Sprintf("the pin is back at %s: set the ref of overlay %s to that, "+
		"or run `dotpack apply` to pin the ref that it has now", refWords(restored.Ref), name)
	now, err := resolve.GitSources(w)
	if at = lastNamed(now, name); err != nil || at < 0 || now[at].Commit == "" { // the ref is not the one to undo
		return false
	}
	write, change, err := setRef(after, source, restored.Ref)
	if err != nil {
		return false
	}
	// Runs for several overlays share the one file.
	if i := slices.IndexFunc(o.Writes, func(other plan.Write) bool { return other.Path == write.Path }); i >= 0 {
		o.Writes[i].Content = write.Content
	} else {
		o.Writes = append(o.Writes, write)
	}
	o.Changes = append(o.Changes, change)
	return true
}
