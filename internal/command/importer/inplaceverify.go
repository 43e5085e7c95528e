package importer

import (
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// judgeFolders makes the overlay in place give just the sources that were taken, since its folders may hold more.
func (t *trial) judgeFolders(o *pipeline.Inspection) {
	read := map[schema.ID]*schema.Resource{}
	for _, r := range o.Resolved.Layers[0].Resources {
		if r.Overlay != t.inPlace || !kind.Of(r.Kind).IsWholeFiles() {
			continue
		}
		read[r.ID()] = r
		if !t.isInPlace(r.ID()) && !t.before.isUnmanaged(&state.Claim{Resource: r.ID()}) {
			t.exclude(r.ID())
		}
	}
	for _, v := range t.versions {
		switch f, r := v.first, read[v.ID()]; {
		case f == nil || v.overlay != t.inPlace:
		case r != nil && t.realFile(r.Source.File) == t.realFile(f.location):
		case r != nil && !f.isNamed:
			f.isNamed, t.failed = true, true
		default:
			t.drop(f, whyUnread(f, o.Warnings))
		}
	}
}

func (t *trial) isInPlace(id schema.ID) bool {
	return slices.ContainsFunc(t.byID[id], func(v *version) bool { return v.overlay == t.inPlace })
}

// whyUnread returns what a plan says of a file that it does not take for a source.
func whyUnread(f *found, warnings []diag.Problem) diag.Problem {
	if at := slices.IndexFunc(warnings, f.isSubjectOf); at >= 0 {
		return diag.Problem{Message: warnings[at].Message, Mend: warnings[at].Mend}
	}
	return diag.Problem{Message: "cannot be a source where it lies", Mend: "import it without --in-place"}
}

// isSubjectOf reports whether a problem lies in a copy, or for a skill in its folder.
func (f *found) isSubjectOf(problem diag.Problem) bool {
	return problem.File == f.location ||
		kind.Of(f.Kind).Shape == kind.Tree && disk.Within(filepath.Dir(f.location), problem.File)
}

// excludeCause keeps out of the overlay in place a copy that was not taken, and that would fail every plan.
func (t *trial) excludeCause(problem diag.Problem) {
	for _, f := range t.untaken() {
		id := schema.NewID(f.Kind, f.Name)
		if f.Resource != nil {
			id = f.id()
		}
		isCause := f.isSubjectOf(problem) || problem.Resource == string(id)
		if t.options.InPlace && kind.Of(f.Kind).IsWholeFiles() && isCause && !t.isInPlace(id) {
			t.exclude(id)
		}
	}
}

func (t *trial) exclude(id schema.ID) {
	if pattern := declaration.Pattern(id); !t.excluded[pattern] {
		t.excluded[pattern], t.failed = true, true
	}
}
