package plan

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/dedupe"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/state"
)

// A source may turn a file into a folder, or a folder into a file. What we wrote earlier then stands in the way.

// locate returns the real file at a path, and what of ours has to go before that can be written.
func (p *planner) locate(name string) (place disk.RealFile, obstacle *disk.RealFile, err error) {
	place, err = p.guard.Locate(name)
	if err == nil && (place.Info == nil || !place.Info.IsDir()) || !fs.ValidPath(name) {
		return place, nil, err
	}
	owned, vacated := p.ownedPaths(), disk.RealFile{Path: name, Location: p.Root.Abs(name)}
	if err == nil && place.Path == name && owned.folders[name] {
		folder := place
		return vacated, &folder, nil
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		vacated.Missing++
		if !owned.files[dir] {
			continue
		}
		if old, err := p.guard.Locate(dir); err == nil && old.Path == dir && old.Info != nil && !old.Info.IsDir() {
			return vacated, &old, nil
		}
	}
	return place, nil, err
}

// pathSets holds the whole files on record, and the folders around them.
type pathSets struct{ files, folders map[string]bool }

func pathsOf(ledger *state.Ledger) pathSets {
	owned := pathSets{map[string]bool{}, map[string]bool{}}
	for _, record := range append(slices.Clip(ledger.Records), ledger.Written) {
		for _, claim := range record.Claims {
			if claim.Form != state.FormFile {
				continue
			}
			owned.files[claim.Path] = true
			for dir := path.Dir(claim.Path); !owned.folders[dir]; dir = path.Dir(dir) {
				owned.folders[dir] = true
			}
		}
	}
	return owned
}

// checkObstacles refuses a plan that leaves something in a place where it has to write.
func (p *planner) checkObstacles() error {
	blocked := slices.DeleteFunc(slices.Clone(p.targets), func(t *target) bool {
		return t.obstacle == nil || len(t.writes) == 0
	})
	if len(blocked) == 0 {
		return nil
	}
	removed := p.removedPaths()
	var problems []error
	for _, t := range blocked {
		if name := p.firstRemaining(t.obstacle.Path, t.obstacle.Location, removed); name != "" {
			resource := string(t.slots[0].claim().Resource)
			problems = append(problems, diag.Problem{
				Position: diag.Position{File: name}, Resource: resource,
				Message: "is not dotpack's to remove, and is in the way of " + resource, Mend: "move it away",
			})
		}
	}
	return dedupe.Errors(errors.Join(problems...))
}

// removedPaths returns the files that are deleted, and the folders that go once they are empty.
func (p *planner) removedPaths() map[string]bool {
	removed := map[string]bool{}
	for _, t := range p.targets {
		for _, write := range t.writes {
			for name, up := write.Path, 0; write.Content == nil && up <= write.Prune; name, up = path.Dir(name), up+1 {
				removed[name] = true
			}
		}
	}
	return removed
}

// firstRemaining returns the first thing at or below a path that is not removed, or "".
func (p *planner) firstRemaining(name, location string, removed map[string]bool) string {
	if !removed[name] {
		return name
	}
	entries, _ := p.Disk.ReadDir(location) // a file has none
	for _, entry := range entries {
		if below := p.firstRemaining(name+"/"+entry.Name(), filepath.Join(location, entry.Name()), removed); below != "" {
			return below
		}
	}
	return ""
}
