package resolve

import (
	"bytes"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/formatter"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// keepUnmarkedPlugins wants a generated plugin without its marks for formatters, if it is on record so.
// It works as it is, so an upgrade alone is no drift. It gains the marks with its next change, or with --force.
func (r *resolver) keepUnmarkedPlugins(wants []state.Want) {
	if r.request.Force {
		return
	}
	mark, recorded := []byte(formatter.IgnoreLine), map[string]bool{}
	for _, claim := range r.Ledger.Claims() {
		if claim.Form == state.FormFile && claim.Resource.Kind() == schema.KindHook {
			recorded[claim.Hash] = true
		}
	}
	for i := range wants {
		want := &wants[i]
		if want.Resource.Kind() != schema.KindHook || !bytes.Contains(want.File.Data, mark) {
			continue
		}
		if unmarked := bytes.ReplaceAll(want.File.Data, mark, nil); recorded[digest.Content(unmarked)] {
			want.File.Data, want.File.Hash = unmarked, ""
		}
	}
}
