package overlay

import (
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Relocate makes a resource that was read from elsewhere refer to an overlay's files,
// as it would if its source lay beside that of another resource.
func Relocate(r, beside *schema.Resource, root state.Root) {
	if r.Installed = beside.Installed; r.Installed == "" {
		return
	}
	rewriteRun(r, func(text string) string { return replaceReferences(text, allVariables, Variable) })
	if !isJSON(r.Kind) {
		installed := (&layer{in: &Input{Root: root}}).readable(r.Installed)
		rewrite := func(text string) string { return substitute(text, overlayVariables, installed) }
		r.Body, r.Fields = rewrite(r.Body), rewriteMap(r.Fields, rewrite)
	}
}
