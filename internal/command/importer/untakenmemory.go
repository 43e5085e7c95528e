package importer

import (
	"slices"

	"github.com/dotpack/dotpack/internal/base/sets"
)

// MemoryFix says how hand-written memory reaches every host.
const MemoryFix = "`dotpack import --memory` gives it to the hosts that would not read it"

// nameMemory names the memory files that are no sources, unless the result does.
func (s *survey) nameMemory(result *Result) {
	files := s.w.MemoryFiles()
	var settled []string
	for _, f := range files {
		if f.IsDeclared || s.options.Memory { // that takes each, or says why not
			settled = append(settled, f.Path)
		}
	}
	for _, f := range files {
		s.know(f.Path)
		switch {
		case slices.Contains(settled, f.Path), slices.Contains(settled, f.SameAs):
			result.Memory = sets.Without(result.Memory, []string{f.Path})
		case f.Why != "": // --memory would not help
			s.name(f.Path, "Memory that "+f.Why, f.Fix)
		case slices.Contains(result.Memory, f.Path):
		default:
			s.name(f.Path, "Hand-written memory, which stays yours", MemoryFix)
		}
	}
	if !s.options.Memory {
		result.MissedMemory = s.missedMemory()
	}
}
