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
	writes, _, err := w.EditDeclaration(source.Declaration == w.PersonalFile(), func(e *declaration.Editor) error {
		return e.SetOverlayField(source.Name, "ref", ref)
	})
	if err != nil {
		return plan.Write{}, plan.Change{}, err
	}
	write := writes[0]
	return write, plan.Change{
		Action: plan.Update,
		Subject: plan.Subject{
			Path: write.Path, Resource: schema.NewID(kindRef, source.Name), Overlay: source.Name, Hosts: []string{},
		},
		Note: refWords(source.Ref) + " -> " + refWords(ref),
	}, nil
}

func refWords(ref string) string {
	if ref == "" {
		return "the default branch"
	}
	return strconv.Quote(ref)
}
