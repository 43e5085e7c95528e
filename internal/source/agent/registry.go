// Package agent finds an agent's spec by name, composes its prompt, and turns the declared agents
// into resources. It also holds the guidance for each mode and lane.
// It reads only through [disk.FS], runs no program and knows no host.
package agent

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

const (
	scopeVariable  = "DOTPACK_AGENT_SCOPE"
	extraVariable  = "DOTPACK_AGENT_DIRS"
	defaultProject = ".agents/agents"
)

// Resolver finds agents. Its locations are absolute.
type Resolver struct {
	FS             disk.FS
	WorkDir        string
	DeclarationDir string // empty without a declaration
	Home           string
	AgentsHome     string // empty for the default, ~/.agents
	Registries     schema.Registries
	Getenv         func(string) string
}

// Registry says where an agent was found.
type Registry string

// The registries, in the order that they are searched. ByPath is for a spec that was given by its path.
const (
	Project Registry = "project"
	User    Registry = "user"
	Extra   Registry = "extra"
	ByPath  Registry = "path"
)

// Folder is where a registry lies, and whether a search looks there.
type Folder struct {
	Registry  Registry
	Dir       string // absolute, with links unresolved
	Display   string // Dir as a message gives it
	Absent    bool
	ScopedOut bool // the scope excludes it, as --scope user excludes the project's

	resolved string
}

// search is the registries to search under one scope.
type search struct {
	fsys    disk.FS
	folders []Folder
	setting string // what chose the scope, for messages, such as DOTPACK_AGENT_SCOPE=user
}

// newSearch looks for the project's registry upward from start. An empty scope leaves the choice to the environment.
func (r *Resolver) newSearch(start string, scope schema.Scope) (*search, error) {
	s := &search{fsys: r.FS, setting: fmt.Sprintf("scope %q", scope)}
	if scope == "" {
		scope = schema.Scope(strings.ToLower(strings.TrimSpace(r.Getenv(scopeVariable))))
		s.setting = fmt.Sprintf("%s=%s", scopeVariable, scope)
	}
	project, err := r.projectDir(start)
	if err != nil {
		return nil, err
	}
	folders := []Folder{
		{Registry: Project, Dir: project, ScopedOut: scope == schema.ScopeUser},
		{Registry: User, Dir: r.userDir(), ScopedOut: scope == schema.ScopeProject},
	}
	for _, dir := range r.extraDirs() {
		folders = append(folders, Folder{Registry: Extra, Dir: dir})
	}
	for _, folder := range folders {
		folder.Display, folder.Absent = r.displayPath(folder.Dir), true
		if folder.Dir == "" {
			folder.Display = cmp.Or(r.Registries.Project, defaultProject) + " in a git repository"
		} else if !folder.ScopedOut {
			resolved, info, err := disk.Resolve(r.FS, folder.Dir)
			if err != nil {
				return nil, err
			}
			folder.resolved, folder.Absent = resolved, info == nil || !info.IsDir()
		}
		isSame := func(other Folder) bool { return other.resolved == folder.resolved }
		if folder.resolved == "" || !slices.ContainsFunc(s.folders, isSame) {
			s.folders = append(s.folders, folder)
		}
	}
	return s, nil
}

// projectDir returns the project's registry, or else where it would be, or "" outside any project.
func (r *Resolver) projectDir(start string) (string, error) {
	roots, err := r.repositories(start)
	if err != nil {
		return "", err
	}
	// A project need not be a repository, or the whole of one. The user's declaration is no project.
	if r.DeclarationDir != "" && r.DeclarationDir != r.agentsHome() {
		roots = append(roots, r.DeclarationDir)
	}
	nearest := ""
	for _, root := range roots {
		dir := r.absolute(root, cmp.Or(r.Registries.Project, defaultProject))
		if _, info, err := disk.Resolve(r.FS, dir); err != nil || info != nil && info.IsDir() {
			return dir, err
		}
		nearest = cmp.Or(nearest, dir)
	}
	return nearest, nil
}

// repositories returns the roots of the git repositories that hold start, nearest first.
// In a linked worktree or a submodule, .git is a file.
func (r *Resolver) repositories(start string) ([]string, error) {
	dir, _, err := disk.Resolve(r.FS, start)
	if err != nil {
		return nil, err
	}
	var roots []string
	for previous := ""; dir != previous; previous, dir = dir, filepath.Dir(dir) {
		if gitrepo.IsRoot(r.FS, dir) {
			roots = append(roots, dir)
		}
	}
	return roots, nil
}

func (r *Resolver) agentsHome() string { return cmp.Or(r.AgentsHome, filepath.Join(r.Home, ".agents")) }

func (r *Resolver) declarationDir() string { return cmp.Or(r.DeclarationDir, r.WorkDir) }

func (r *Resolver) userDir() string {
	if r.Registries.User == "" {
		return filepath.Join(r.agentsHome(), "agents")
	}
	return r.absolute(r.declarationDir(), r.Registries.User)
}

func (r *Resolver) extraDirs() []string {
	var dirs []string
	add := func(base string, paths []string) {
		for _, path := range paths {
			if path = strings.TrimSpace(path); path != "" {
				dirs = append(dirs, r.absolute(base, path))
			}
		}
	}
	add(r.declarationDir(), r.Registries.Extra)
	add(r.WorkDir, filepath.SplitList(r.Getenv(extraVariable)))
	return dirs
}

// absolute expands ~, and joins a relative path to base.
func (r *Resolver) absolute(base, path string) string {
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" {
		return filepath.Join(r.Home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// displayPath returns a location for a message: relative to ~ or the working directory, and so alike on all machines.
func (r *Resolver) displayPath(location string) string {
	base, prefix := r.WorkDir, ""
	if disk.Within(r.Home, location) && (!disk.Within(r.WorkDir, location) || disk.Within(r.WorkDir, r.Home)) {
		base, prefix = r.Home, "~"
	}
	relative, err := filepath.Rel(base, location)
	if err != nil { // on another drive
		return location
	}
	return filepath.ToSlash(filepath.Join(prefix, relative))
}
