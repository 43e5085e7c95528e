package agent

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// Agent is a spec that was found.
type Agent struct {
	Name     string   `json:"name"`
	Path     string   `json:"path"` // of the spec: absolute
	Registry Registry `json:"registry"`
	// Notice, for stderr, says that the agent was found by a prefix of its name.
	Notice string `json:"-"`

	resolved string // Path with links resolved
}

// Listed is a name with the first spec that has it.
type Listed struct {
	Agent
	Shadows []Agent `json:"shadows"` // the later specs of that name
	// Ambiguous is set where the project and the user both have the name, so that using it takes a scope.
	Ambiguous bool `json:"ambiguous"`
}

// List returns each name once, sorted. In all methods, an empty scope means that of DOTPACK_AGENT_SCOPE.
func (r *Resolver) List(scope schema.Scope) ([]Listed, error) {
	s, err := r.newSearch(r.WorkDir, scope)
	if err != nil {
		return nil, err
	}
	all, err := s.all("")
	listed := make([]Listed, len(all))
	for i, matches := range all {
		listed[i] = Listed{Agent: matches[0].Agent, Shadows: []Agent{}, Ambiguous: isAmbiguous(matches)}
		for _, later := range matches[1:] {
			listed[i].Shadows = append(listed[i].Shadows, later.Agent)
		}
	}
	return listed, err
}

// Names returns the names that start with prefix, for shell completion, which has no way to show an error.
func (r *Resolver) Names(prefix string, scope schema.Scope) []string {
	s, err := r.newSearch(r.WorkDir, scope)
	if err != nil {
		return nil
	}
	names, _ := s.names(prefix)
	return names
}

// Resolve finds the agent that a command-line argument means: a path, an exact name, or a unique prefix.
func (r *Resolver) Resolve(argument string, scope schema.Scope) (Agent, error) {
	if isPath(argument) {
		return r.byPath(r.WorkDir, argument)
	}
	s, err := r.newSearch(r.WorkDir, scope)
	if err != nil {
		return Agent{}, err
	}
	found, exactErr := s.exact(argument)
	if _, missing := errors.AsType[*NotFoundError](exactErr); !missing || argument == "" {
		return found, exactErr
	}
	names, err := s.names(argument)
	switch {
	case err != nil:
		return Agent{}, err
	case len(names) == 0:
		return Agent{}, exactErr
	case len(names) > 1:
		return Agent{}, &AmbiguousPrefixError{Prefix: argument, Names: names}
	}
	if found, err = s.exact(names[0]); err == nil {
		found.Notice = fmt.Sprintf("using agent %q, the only one that starts with %q", found.Name, argument)
	}
	return found, err
}

func isPath(argument string) bool {
	extension := strings.ToLower(filepath.Ext(argument))
	return strings.Contains(filepath.ToSlash(argument), "/") || extension == ".yaml" || extension == ".yml"
}

// byPath takes a spec, or the folder of one.
func (r *Resolver) byPath(base, path string) (Agent, error) {
	location := r.absolute(base, path)
	resolved, info, err := disk.Resolve(r.FS, location)
	if err != nil {
		return Agent{}, err
	}
	missing := &NotFoundError{Name: path, resolved: resolved}
	if info == nil {
		return Agent{}, missing
	}
	if info.IsDir() {
		var file string
		if file, resolved, err = specIn(r.FS, resolved, "."); err != nil {
			return Agent{}, err
		}
		if file == "" {
			return Agent{}, missing
		}
		location = filepath.Join(location, file)
	}
	name := strings.TrimSuffix(filepath.Base(location), filepath.Ext(location))
	if name == "spec" {
		name = filepath.Base(filepath.Dir(location))
	}
	return Agent{Name: name, Path: location, Registry: ByPath, resolved: resolved}, nil
}
