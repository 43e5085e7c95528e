package edit

import (
	"strconv"

	"github.com/dotpack/dotpack/internal/engine/resolve"
	"github.com/dotpack/dotpack/internal/engine/workspace"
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
