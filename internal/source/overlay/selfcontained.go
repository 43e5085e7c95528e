package overlay

import (
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/schema"
)

// SelfContained lists the resources whose text matters to nothing else in the overlays, and that are read alike
// with or without the others. After an edit of one, it is enough to read it again with [Input.Only].
type SelfContained struct {
	Resources []*schema.Resource
	// PluginNames are the words that make a reference when a colon follows, as kit does in kit:build.
	PluginNames []string
}

// Subset picks some of the self-contained resources. The overlays' own warnings then mean nothing.
type Subset struct {
	Sources     []string // the locations of the files that define them
	PluginNames []string // as found with all resources
}

func (s *Subset) filter(candidates []*candidate) []*candidate {
	if s == nil {
		return candidates
	}
	isPicked := make(map[string]bool, len(s.Sources))
	for _, location := range s.Sources {
		isPicked[location] = true
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return !isPicked[c.location()] })
}

func findSelfContained(declared []*schema.Resource, placers []*placer) *SelfContained {
	// Resources of one id are compared by their content, a skill may hold another's files,
	// and a whole overlay may be hashed.
	byID, byFile := map[schema.ID]int{}, map[string]int{}
	found := &SelfContained{}
	for _, r := range declared {
		byID[r.ID()]++
	}
	for _, p := range placers {
		for _, it := range p.items {
			byID[it.ID()]++
			for _, location := range SourceFiles(it.Resource) {
				byFile[location]++
			}
		}
		for i := 0; !p.Unavailable && i < len(p.tree.reused); i++ {
			byFile[p.tree.reused[i]]++
		}
		if p.names != nil {
			found.PluginNames = slices.AppendSeq(found.PluginNames, maps.Keys(p.names.plugins))
		}
	}
	found.PluginNames = sets.Union(found.PluginNames)
	isShared := func(location string) bool { return byFile[location] > 1 }
	for _, p := range placers {
		for i := 0; p.readsEachByItself() && i < len(p.items); i++ {
			it := p.items[i]
			isAlone := byID[it.ID()] == 1 && !slices.ContainsFunc(SourceFiles(it.Resource), isShared)
			if isAlone && it.isOrdinary() && p.lockOnItem(it) == nil {
				found.Resources = append(found.Resources, it.Resource)
			}
		}
	}
	return found
}

// readsEachByItself reports whether the overlay is a declared folder that installs its resources as they are written,
// and nothing else.
func (p *placer) readsEachByItself() bool {
	renamesTools := p.renamesTools || p.CUE != nil && p.declared.Prefix != ""
	isTailored := p.inputs() != nil || p.declared.With != nil || p.declared.Patches != nil || renamesTools
	return !p.Unavailable && !p.Remote && p.Via == "" && p.InPlace == nil && p.Files == schema.FilesNone && !isTailored
}

// isOrdinary reports whether an item has a file of its own in a usual place, runs nothing, and refers to nothing.
func (it *item) isOrdinary() bool {
	c := it.from
	return c.file != nil && c.plugin == nil && !c.isStray && !c.file.linked && !isSpec(c.kind, c.file) &&
		len(c.Resources) == 1 && !runs(it.Resource) && !it.mayRefer
}

// SourceFiles returns the locations of the files that a resource was read from.
func SourceFiles(r *schema.Resource) []string {
	locations := []string{r.Source.File}
	for _, file := range r.Files {
		if file.Source != "" && file.Source != r.Source.File {
			locations = append(locations, file.Source)
		}
	}
	return locations
}
