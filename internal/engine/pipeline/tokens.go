package pipeline

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/host/cost"
	"github.com/dotpack/dotpack/internal/host/scan"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// memoryTokens counts each memory file of a view once, however many hosts load it.
type memoryTokens struct {
	view   *workspace.View
	byFile map[string]int
}

func (m memoryTokens) of(files []string) int {
	total := 0
	for _, file := range files {
		if _, known := m.byFile[file]; !known {
			m.byFile[file] = cost.Tokens(string(m.view.Bytes(file)))
		}
		total += m.byFile[file]
	}
	return total
}

// onHost is a resource on one of its hosts.
type onHost struct {
	id   schema.ID
	host string
}

// listedTokens returns, by host, the standing tokens of the resources that have files of their own.
// Only the files that the plan changes are read.
func listedTokens(w *workspace.Workspace, o *Inspection) (before, after map[string]int) {
	tally := o.Resolved.Tokens
	after = tally.ByHost()
	before = maps.Clone(after)
	changed, isRewritten := map[onHost]bool{}, map[string]bool{}
	for _, change := range o.Changes {
		isRewritten[change.Path] = true
		for _, host := range change.Hosts {
			changed[onHost{change.Resource, host}] = true
		}
	}
	if len(changed) == 0 {
		return before, after
	}
	pages, readers := recordedPages(o.Resolved.Ledger, changed), map[string][]onHost{}
	for key := range changed {
		tokens, isCounted := tally[key.id][key.host]
		if page := pages[key]; page == "" {
			before[key.host] -= tokens
		} else if isRewritten[page] || !isCounted {
			before[key.host] -= tokens
			readers[page] = append(readers[page], key)
		}
	}
	paths, guard := slices.Collect(maps.Keys(readers)), disk.NewGuard(w.FS, w.Root)
	for i, page := range parallel.Map(paths, func(path string) *cost.Page { return readPage(w, guard, path) }) {
		for _, key := range readers[paths[i]] {
			if host, known := w.Registry.Host(key.host); known && page != nil {
				before[key.host] += page.On(host, key.id)
			}
		}
	}
	return before, after
}

// recordedPages returns the file by which each host knows a resource, unless its memory has the resource.
func recordedPages(ledger *state.Ledger, keys map[onHost]bool) map[onHost]string {
	pages, inMemory := map[onHost]string{}, map[onHost]bool{}
	for _, claim := range ledger.Claims() {
		for _, host := range claim.Hosts {
			switch key := (onHost{claim.Resource, host}); {
			case !keys[key] || !cost.IsKnown(claim.Resource.Kind()):
			case claim.Form == state.FormSection:
				inMemory[key] = true
			case claim.Form == state.FormFile && (pages[key] == "" || comparePages(claim.Path, pages[key]) < 0):
				pages[key] = claim.Path
			}
		}
	}
	maps.DeleteFunc(pages, func(key onHost, _ string) bool { return inMemory[key] })
	return pages
}

// comparePages puts first the outermost SKILL.md, and else the host's own file before a copy in the store.
func comparePages(a, b string) int {
	switch isSkill := scan.IsSkillFile(a); {
	case isSkill == scan.IsSkillFile(b):
		return cmp.Compare(len(a), len(b))
	case isSkill:
		return -1
	}
	return 1
}

// readPage returns nil for a file that is absent or cannot be read, which costs nothing.
func readPage(w *workspace.Workspace, guard *disk.Guard, path string) *cost.Page {
	place, err := guard.Locate(path)
	if err != nil || place.Info == nil {
		return nil
	}
	data, err := disk.ReadFile(w.FS, place.Location)
	if page, ok := cost.ParsePage(path, data); err == nil && ok {
		return &page
	}
	return nil
}
