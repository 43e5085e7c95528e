package gitrepo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
)

// trackedNames lists the names in the index. It decodes the index itself if git is absent,
// or refuses another user's checkout, as in many containers.
func (r *Repo) trackedNames() ([]string, error) {
	out, err := r.largeOutput(r.command("ls-files", "-z"), nil, r.indexSize()/2)
	if err == nil {
		return records(out), nil
	}
	entries, ok := r.decodeIndex()
	if !ok {
		return nil, err
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.name
	}
	return names, nil
}

// nameSet is names of the index, sorted.
type nameSet []string

// trackedSet returns the names in the index, each passed through fold.
func (r *Repo) trackedSet(fold func(string) string) (nameSet, error) {
	names, err := r.trackedNames()
	for i, name := range names {
		names[i] = fold(name)
	}
	slices.Sort(names)
	return names, err
}

func (s nameSet) has(name string) bool {
	_, found := slices.BinarySearch(s, name)
	return found
}

// hasWithin reports whether name is in the set, or is a folder around one that is.
func (s nameSet) hasWithin(name string) bool {
	below, _ := slices.BinarySearch(s, name+"/")
	return below < len(s) && strings.HasPrefix(s[below], name+"/") || s.has(name)
}

// Tracked returns those of the files that are in the index.
func (r *Repo) Tracked(locations []string) (map[string]bool, error) {
	tracked, asked := map[string]bool{}, r.byName(locations)
	if len(asked) == 0 {
		return tracked, nil
	}
	names, err := r.trackedNames()
	for _, name := range names {
		if location, ok := asked[name]; ok {
			tracked[location] = true
		}
	}
	return tracked, err
}

// IsTrackedFunc returns a test for the files that are in the index, and the folders around them.
// It disregards case, as some disks do.
func (r *Repo) IsTrackedFunc() (func(location string) bool, error) {
	names, err := r.trackedSet(strings.ToLower)
	return func(location string) bool {
		name, ok := r.name(location)
		return ok && names.hasWithin(strings.ToLower(name))
	}, err
}

// TrackedWithin returns the names of the files, links and submodules in the index that are location or lie below it.
// A name may differ by case, or in any other way that this disk ignores.
func (r *Repo) TrackedWithin(location string) ([]string, error) {
	names, err := r.trackedNames()
	if err != nil || !disk.Within(r.root, location) {
		return nil, err
	}
	if wanted, ok := r.name(location); ok {
		segments := strings.Split(wanted, "/")
		for depth := 1; depth <= len(segments); depth++ {
			names = r.startingWith(names, strings.Join(segments[:depth], "/"), depth)
		}
	}
	return names, nil
}

// startingWith keeps the names whose first depth segments name the same file as prefix.
func (r *Repo) startingWith(names []string, prefix string, depth int) []string {
	wanted, _ := os.Lstat(r.location(prefix)) // if it is absent, only the names are compared
	var kept []string
	last, matches := "", false
	for _, name := range names {
		if last == "" || !strings.HasPrefix(name, last) { // the index is sorted, so one test covers a whole folder
			parts := strings.SplitN(name, "/", depth+1)
			start := strings.Join(parts[:min(depth, len(parts))], "/")
			info, err := os.Lstat(r.location(start))
			last, matches = start+"/", strings.EqualFold(start, prefix) || err == nil && os.SameFile(info, wanted)
		}
		if matches {
			kept = append(kept, name)
		}
	}
	return kept
}

// IndexState returns the location of the index, and whether git is changing it, or works on a copy.
// A checkout writes the index after the files.
func (r *Repo) IndexState() (location string, busy bool) {
	location = filepath.Join(r.gitDir, "index")
	return location, exists(location+".lock") || r.indexFile() != location
}
