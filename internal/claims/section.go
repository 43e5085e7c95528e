package claims

import (
	"cmp"
	"slices"

	"github.com/dotpack/dotpack/state"
)

var partOrder = []state.Part{
	state.PartImports, state.PartBase, state.PartMemory, state.PartRulesBase, state.PartRules,
	state.PartRoutingBase, state.PartRouting, state.PartScopedRules, state.PartClosingBase,
}

// CompareSections orders sections as the managed block has them: by part, then by overlay, then by resource.
func CompareSections(a, b *state.Claim) int {
	if a.Part != b.Part {
		return cmp.Compare(slices.Index(partOrder, a.Part), slices.Index(partOrder, b.Part))
	}
	return cmp.Or(a.Rank.Compare(b.Rank), cmp.Compare(a.Resource, b.Resource))
}
