package capture

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

var errAcross = diag.Problem{Message: "one edit runs across the text of several sources", Mend: "make it in the sources, then run `dotpack apply --force`"}

// sections finds the edited sections. The planner gives the text of several adjacent ones to the first.
func (f *finder) sections(conflicts []plan.Conflict) {
	byFile, texts := map[string][]*state.Claim{}, map[spot][]string{}
	for _, conflict := range conflicts {
		texts[spotOf(conflict.Subject)] = append(texts[spotOf(conflict.Subject)], conflict.Text)
	}
	for _, claim := range f.recorded {
		if claim.Form == state.FormSection && f.drifted[spotOf(subjectOf(claim))] {
			byFile[claim.Path] = append(byFile[claim.Path], claim)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		first := len(f.edits)
		slices.SortFunc(byFile[file], compareSections)
		for _, claim := range byFile[file] {
			// An overlay has two sections, and a conflict does not say of which.
			if at := spotOf(subjectOf(claim)); len(texts[at]) > 0 && (claim.Resource.Kind() != schema.KindOverlay || !f.isIntact(claim, texts[at])) {
				f.add(claim, edit{text: texts[at][0]})
				texts[at] = texts[at][1:]
			}
		}
		edits := f.edits[first:]
		for start, end := 0, 1; start < len(edits); start, end = end, end+1 {
			for end < len(edits) && edits[end].text == "" {
				end++
			}
			share(edits[start:end])
		}
		// A section that is gone altogether is missing, and the next apply restores it.
		f.edits = slices.DeleteFunc(f.edits, func(e *edit) bool { return e.claim.Form == state.FormSection && e.text == "" && e.unclear == nil })
	}
}

func compareSections(a, b *state.Claim) int {
	order := []state.Part{
		state.PartImports, state.PartBase, state.PartMemory, state.PartRulesBase, state.PartRules,
		state.PartRoutingBase, state.PartRouting, state.PartScopedRules, state.PartClosingBase,
	}
	return cmp.Or(cmp.Compare(slices.Index(order, a.Part), slices.Index(order, b.Part)), a.Rank.Compare(b.Rank), cmp.Compare(a.Resource, b.Resource))
}

// isIntact reports whether a section stands as recorded somewhere outside the edited texts.
func (f *finder) isIntact(claim *state.Claim, edited []string) bool {
	block := pick.Text(f.view.Document(claim.Path).Get(backends.BlockKey))
	for _, text := range edited {
		block = strings.Replace(block, text, "", 1)
	}
	all := strings.Split(block, "\n")
	for start := 0; claim.Lines > 0 && start+claim.Lines <= len(all); start++ {
		if digest.Exact([]byte(strings.Join(all[start:start+claim.Lines], "\n"))) == claim.Hash {
			return true
		}
	}
	return false
}

func share(run []*edit) {
	if len(run) == 1 {
		return
	}
	var parts []string
	for _, e := range run {
		if e.want != nil && hashOf(e.want) == e.claim.Hash {
			parts = append(parts, e.want.Text)
		}
	}
	for i := 1; i < len(parts); i++ { // the block has a blank line between two sections, unless they form one list
		if previous := parts[i-1]; !strings.HasPrefix(parts[i], "- ") || !strings.HasPrefix(previous[strings.LastIndexByte(previous, '\n')+1:], "- ") {
			parts[i-1] += "\n"
		}
	}
	shares, ok := divide(parts, run[0].text)
	for i, e := range run {
		if ok && len(parts) == len(run) {
			e.text = shares[i]
		} else {
			e.unclear = errAcross
		}
	}
}
