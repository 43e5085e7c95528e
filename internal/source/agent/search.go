package agent

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
)

// match is a spec in a registry.
type match struct {
	Agent
	folder Folder
}

// exact returns the one agent of that name.
func (s *search) exact(name string) (Agent, error) {
	matches, err := s.matches(name)
	switch {
	case err != nil:
		return Agent{}, err
	case len(matches) == 0:
		return Agent{}, &NotFoundError{Name: name, Searched: s.folders, search: s}
	case isAmbiguous(matches):
		return Agent{}, &AmbiguousScopeError{Name: name, Project: matches[0].folder, User: matches[1].folder}
	}
	return matches[0].Agent, nil
}

func isAmbiguous(matches []match) bool {
	return len(matches) > 1 && matches[0].Registry == Project && matches[1].Registry == User
}

// matches returns the distinct specs of that name, in the order of their registries.
func (s *search) matches(name string) ([]match, error) {
	if name == "" || name[0] == '.' || filepath.Base(name) != name {
		return nil, nil
	}
	var matches []match
	for _, folder := range s.folders {
		if folder.Absent {
			continue
		}
		file, resolved, err := specIn(s.fsys, folder.resolved, name)
		if err != nil {
			return nil, err
		}
		if file != "" && !slices.ContainsFunc(matches, func(m match) bool { return m.resolved == resolved }) {
			path := filepath.Join(folder.Dir, name, file)
			found := Agent{Name: name, Path: path, Registry: folder.Registry, resolved: resolved}
			matches = append(matches, match{found, folder})
		}
	}
	return matches, nil
}

// specIn returns the name and real location of the spec in a folder below dir, which has no link in it.
// Both are empty if there is none.
func specIn(fsys disk.FS, dir, folder string) (file, resolved string, err error) {
	for _, file := range []string{"spec.yaml", "spec.yml"} {
		resolved, info, err := disk.ResolveFrom(fsys, dir, filepath.Join(folder, file))
		if err != nil {
			return "", "", err
		}
		if info != nil && !info.IsDir() {
			return file, resolved, nil
		}
	}
	return "", "", nil
}

// all returns the matches of each name that starts with prefix, sorted by name.
func (s *search) all(prefix string) ([][]match, error) {
	names := map[string]bool{}
	for _, folder := range s.folders {
		if folder.Absent {
			continue
		}
		entries, err := s.fsys.ReadDir(folder.resolved)
		if err != nil {
			return nil, disk.Explain(folder.Dir, err)
		}
		for _, entry := range entries {
			if strings.HasPrefix(entry.Name(), prefix) {
				names[entry.Name()] = true
			}
		}
	}
	var all [][]match
	for _, name := range slices.Sorted(maps.Keys(names)) {
		matches, err := s.matches(name)
		if err != nil {
			return nil, err
		}
		if matches != nil {
			all = append(all, matches)
		}
	}
	return all, nil
}

func (s *search) names(prefix string) ([]string, error) {
	all, err := s.all(prefix)
	var names []string
	for _, matches := range all {
		names = append(names, matches[0].Name)
	}
	return names, err
}
