package script

import (
	"slices"

	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// RunByCommitted returns the resources with a file that an entry of a shared file may run. That entry is
// committed even where output is ignored, so they must be too, or a fresh clone has a hook without its script.
func RunByCommitted(wants []state.Want) map[schema.ID]bool {
	committed, run := map[schema.ID]bool{}, map[schema.ID]bool{}
	for i := range wants {
		if want := &wants[i]; want.Form != state.FormFile && len(want.Runs) > 0 && !want.Personal {
			committed[want.Resource] = true
		}
	}
	isCommitted := func(id schema.ID) bool { return committed[id] }
	for i := range wants {
		if want := &wants[i]; !want.Personal && slices.ContainsFunc(want.RunBy, isCommitted) {
			run[want.Resource] = true
		}
	}
	return run
}
