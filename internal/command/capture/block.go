package capture

import (
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/claims"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

var errSpansSources = refusal("one edit runs across the text of several sources",
	"make it in the sources, then run `dotpack apply --force`")

// sections finds the edited sections. The planner gives the text of several adjacent ones to the first.
func (f *finder) sections(conflicts []plan.Conflict) {
	byFile, texts := map[string][]*state.Claim{}, map[owned][]string{}
	for _, conflict := range conflicts {
		texts[ownedIn(conflict.Subject)] = append(texts[ownedIn(conflict.Subject)], conflict.Text)
	}
	for _, claim := range f.recorded {
		if claim.Form == state.FormSection && f.drifted[ownedOf(claim)] {
			byFile[claim.Path] = append(byFile[claim.Path], claim)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		first := len(f.edits)
		slices.SortFunc(byFile[file], claims.CompareSections)
		for _, claim := range byFile[file] {
			// An overlay has two sections, and a conflict does not say of which.
			at, isOverlay := ownedOf(claim), claim.Resource.Kind() == schema.KindOverlay
			if len(texts[at]) > 0 && (!isOverlay || !f.isIntact(claim, texts[at])) {
				f.add(claim, edit{text: texts[at][0]})
				texts[at] = texts[at][1:]
			}
		}
		edits := f.edits[first:]
		for start, end := 0, 1; start < len(edits); start, end = end, end+1 {
			for end < len(edits) && edits[end].text == "" {
				end++
			}
			divideAmong(edits[start:end])
		}
		// A section that is gone altogether is missing, and the next apply restores it.
		f.edits = slices.DeleteFunc(f.edits, func(e *edit) bool {
			return e.claim.Form == state.FormSection && e.text == "" && e.unclear == nil
		})
	}
}

// isIntact reports whether a section is still as recorded, somewhere outside the edited texts.
func (f *finder) isIntact(claim *state.Claim, edited []string) bool {
	block := pick.Text(f.view.Document(claim.Path).Get(backends.BlockKey))
	for _, text := range edited {
		block = strings.Replace(block, text, "", 1)
	}
	all := strings.Split(block, "\n")
	for start := 0; claim.Lines > 0 && start+claim.Lines <= len(all); start++ {
		if claims.SectionHash(strings.Join(all[start:start+claim.Lines], "\n")) == claim.Hash {
			return true
		}
	}
	return false
}

// divideAmong gives each of some adjacent sections its part of the text, all of which the first one has.
func divideAmong(run []*edit) {
	if len(run) == 1 {
		return
	}
	var parts []string
	for _, e := range run {
		if e.want != nil && claims.Hash(e.want) == e.claim.Hash {
			parts = append(parts, e.want.Text)
		}
	}
	for i := 1; i < len(parts); i++ { // the block has a blank line between two sections, unless they form one list
		lastLine := parts[i-1][strings.LastIndexByte(parts[i-1], '\n')+1:]
		if !strings.HasPrefix(parts[i], "- ") || !strings.HasPrefix(lastLine, "- ") {
			parts[i-1] += "\n"
		}
	}
	shares, ok := divide(parts, run[0].text)
	for i, e := range run {
		if ok && len(parts) == len(run) {
			e.text = shares[i]
		} else {
			e.unclear = errSpansSources
		}
	}
}
