package workspace

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// Declarations are the shared declaration, and the personal one if there is any.
type Declarations struct {
	Config   *schema.Config
	Personal *schema.Config // with what it leaves unset filled in from Config
}

// Load reads the declarations, and reports the errors of both at once.
func (w *Workspace) Load() (Declarations, error) {
	if !w.Exists(w.Declaration) {
		return Declarations{}, w.Undeclared()
	}
	if err := w.HostsErr(); err != nil { // the declarations would only seem to name an unknown host
		return Declarations{}, err
	}
	config, err := w.loadFile(w.Declaration, w.Scope)
	personalFile := filepath.Join(w.Root.Dir, PersonalName)
	if w.Root.User || w.Staged || !w.Exists(personalFile) {
		return Declarations{Config: config}, err
	}
	personal, personalErr := w.loadFile(personalFile, schema.ScopeLocal)
	if err := errors.Join(err, personalErr); err != nil {
		return Declarations{}, err
	}
	inherit(personal, config)
	return Declarations{config, personal}, nil
}

// ReadFile returns the bytes of a file that may be a link, though not one out of the project or into a git folder.
func (w *Workspace) ReadFile(location string) ([]byte, error) {
	resolved, _, err := w.ReadGuard().Resolve(location)
	if err != nil {
		return nil, err
	}
	return disk.ReadFile(w.FS, resolved)
}

func (w *Workspace) loadFile(location string, scope schema.Scope) (*schema.Config, error) {
	data, err := w.ReadFile(location)
	if link, leaves := errors.AsType[disk.LinkError](err); leaves {
		return w.loadLinked(location, link, scope)
	} else if err != nil {
		return nil, err
	}
	return schema.Load(location, data, scope, HostNames(w.Registry))
}

// loadLinked loads a declaration that is a link out of the project, if no branch can have aimed it at a private file:
// it leads to a file that the repository tracks, or it is a personal one that the user made.
func (w *Workspace) loadLinked(location string, link disk.LinkError, scope schema.Scope) (*schema.Config, error) {
	target, index := link.Target, gitrepo.NewIgnores(w.FS, w.Env)
	isShared := w.Repo != nil && disk.Within(w.Repo.Root(), target) && index.Tracks(target)
	isOwn := w.Repo != nil && scope == schema.ScopeLocal && !index.Tracks(location)
	if !isShared && !isOwn || index.Err() != nil {
		return nil, link.Problem("replace the link with a copy")
	}
	data, err := disk.ReadFile(disk.NewReadGuard(w.FS), target)
	if err != nil {
		return nil, err
	}
	config, err := schema.Load(location, data, scope, HostNames(w.Registry))
	if err != nil && !isShared {
		return nil, unquoted(err, "declaration", "put a copy in place of the link to see why")
	}
	return config, err
}

// inherit layers a personal declaration over the project's. CUE's unification would make the two conflict instead.
func inherit(personal, project *schema.Config) {
	personal.Hosts = slices.Concat(project.Hosts, personal.Hosts)
	personal.Lossy = cmp.Or(personal.Lossy, project.Lossy)
	personal.Bridge = cmp.Or(personal.Bridge, project.Bridge)
	personal.Scopes = schema.Registries{
		Project: cmp.Or(personal.Scopes.Project, project.Scopes.Project),
		User:    cmp.Or(personal.Scopes.User, project.Scopes.User),
		Extra:   slices.Concat(personal.Scopes.Extra, project.Scopes.Extra),
	}
	if project.Prompts.Rows != nil {
		personal.Prompts.Rows = slices.Concat(personal.Prompts.Rows, project.Prompts.Rows)
	}
	overrides := map[string][]string{}
	maps.Copy(overrides, project.Prompts.Overrides)
	maps.Copy(overrides, personal.Prompts.Overrides)
	personal.Prompts.Overrides = overrides
	personal.Prompts.Live = personal.Prompts.Live && !project.Prompts.Live
}

// Innermost returns the personal declaration, else the shared one, with the agents of both. Without one it is nil.
func (w *Workspace) Innermost() (*schema.Config, error) {
	if !w.Declared {
		return nil, nil
	}
	declarations, err := w.Load()
	if err != nil || declarations.Personal == nil {
		return declarations.Config, err
	}
	declarations.Personal.Agents = append(declarations.Personal.Agents, declarations.Config.Agents...)
	return declarations.Personal, nil
}
