package importer

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/sets"
)

// findMemory finds the hand-written memory files that become sources.
func (j *job) findMemory() {
	for _, f := range j.w.MemoryFiles() {
		switch {
		case f.Why != "":
			j.leave(f.Path, f.Why, f.Fix)
			continue
		case f.IsNew():
			j.memorySources = append(j.memorySources, f.Path)
		}
		j.coveredMemory = append(j.coveredMemory, f.Path)
	}
}

// memoryHosts returns, where no folder shows a host, one for each memory file: that whose marker has its name, else
// the first that reads it.
func (j *job) memoryHosts() []string {
	var hosts []string
	for _, f := range j.w.MemoryFiles() {
		all := j.w.Registry.Hosts()
		at := slices.IndexFunc(all, func(h *adapters.Host) bool { return slices.Contains(h.Markers, path.Base(f.Path)) })
		if at < 0 {
			at = slices.IndexFunc(all, func(h *adapters.Host) bool {
				return slices.Contains(slices.Concat(h.Memory.Tiers...), strings.TrimPrefix(f.Path, f.Dir+"/"))
			})
		}
		if at >= 0 && f.IsNew() {
			hosts = append(hosts, all[at].Name)
		}
	}
	return sets.Union(hosts)
}

// memoryPaths returns the files that become sources, from the root.
func (j *job) memoryPaths() []string {
	var paths []string
	for _, name := range j.memorySources {
		paths = append(paths, strings.TrimPrefix(name, "~/"))
	}
	return paths
}

// missedMemory returns the undeclared memory files that one of the hosts does not load.
func (j *job) missedMemory() []string {
	files := j.w.MemoryFiles()
	var missed []string
	for _, name := range j.hosts {
		host, _ := j.w.Registry.Host(name)
		for _, f := range j.w.MissedMemory(host, files) {
			if f.IsNew() {
				missed = append(missed, f.Path)
			}
		}
	}
	return sets.Without(sets.Union(missed), j.memorySources)
}
