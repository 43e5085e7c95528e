package workspace

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/gitrepo"
	"github.com/dotpack/dotpack/schema"
)

// Declarations are the shared declaration, and the personal one if there is any.
type Declarations struct {
	Config   *schema.Config
	Personal *schema.Config // with what it leaves unset filled in from Config
}

// Load reads the declarations, and reports the errors of both at once. Their warnings are in each Config.
func (w *Workspace) Load() (Declarations, error) {
	if !w.Exists(w.Declaration) {
		return Declarations{}, w.Undeclared()
	}
	found := w.list()
	// Without its hosts, a declaration would only seem to name an unknown one.
	if err := cmp.Or(w.HostsErr(), found.err); err != nil {
		return Declarations{}, err
	}
	hasPersonal := !w.Staged && w.Exists(w.PersonalFile())
	var tags map[string]string
	var err error
	if w.Root.User || hasPersonal {
		if tags, err = w.TagsInForce(); err != nil {
			return Declarations{}, err
		}
	}
	load := func(tags map[string]string) (d Declarations, err error) {
		var personalErr error
		d.Config, err = w.loadFiles(append([]string{w.Declaration}, found.parts...), w.Scope, tags)
		if hasPersonal {
			d.Personal, personalErr = w.loadFiles([]string{w.PersonalFile()}, schema.ScopeLocal, tags)
		}
		return d, errors.Join(err, personalErr)
	}
	d, err := load(tags)
	if err != nil {
		return Declarations{}, errors.Join(err, w.blameRemembered(tags, load))
	}
	warnings, err := w.checkTags(d, tags)
	if err != nil {
		return Declarations{}, err
	}
	d.Config.Warnings = slices.Concat(d.Config.Warnings, warnings, w.warnOfUnread(found))
	if hasPersonal {
		inherit(d.Personal, d.Config)
		if w.Root.User {
			nameApart(d.Personal)
		}
	}
	return d, nil
}

// ReadFile returns the bytes of a file that may be a link, though not one out of the project or into a git folder.
func (w *Workspace) ReadFile(location string) ([]byte, error) {
	resolved, _, err := w.ReadGuard().Resolve(location)
	if err != nil {
		return nil, err
	}
	return disk.ReadFile(w.FS, resolved)
}

// Texts returns the shared or the personal declaration as [Workspace.Load] evaluates it.
func (w *Workspace) Texts(personal bool) (schema.Declaration, error) {
	locations, scope := w.DeclarationFiles(), w.Scope
	if personal {
		locations, scope = []string{w.PersonalFile()}, schema.ScopeLocal
	}
	var tags map[string]string
	if scope != schema.ScopeProject {
		var err error
		if tags, err = w.TagsInForce(); err != nil {
			return schema.Declaration{}, err
		}
	}
	declaration, _, err := w.readFiles(locations, scope, tags)
	return declaration, err
}

// readFiles reads files as one declaration. A project's shared ones get no tags and no variables.
func (w *Workspace) readFiles(
	locations []string, scope schema.Scope, tags map[string]string,
) (declaration schema.Declaration, isOutside bool, err error) {
	declaration = schema.Declaration{Scope: scope, Hosts: HostNames(w.Registry)}
	if scope != schema.ScopeProject {
		declaration.Tags, declaration.Variables = tags, Variables()
	}
	for _, location := range locations {
		data, err := w.ReadFile(location)
		if link, leaves := errors.AsType[disk.LinkError](err); leaves {
			data, isOutside, err = w.readLinked(location, link, scope)
		}
		if err != nil {
			return schema.Declaration{}, false, err
		}
		declaration.Files = append(declaration.Files, schema.Text{File: location, Data: data})
	}
	return declaration, isOutside, nil
}

func (w *Workspace) loadFiles(locations []string, scope schema.Scope, tags map[string]string) (*schema.Config, error) {
	declaration, isOutside, err := w.readFiles(locations, scope, tags)
	if err != nil {
		return nil, err
	}
	config, err := schema.LoadFiles(declaration)
	if !isOutside {
		return config, err
	}
	const fix = "put a copy in place of the link to see why"
	if err != nil {
		return nil, unquoted(err, "declaration", fix)
	}
	for i, warning := range config.Warnings {
		config.Warnings[i] = diag.Problem{
			Position: warning.Position, Mend: fix,
			Message: "this has no effect, and is not quoted since it lies outside the project",
		}
	}
	return config, nil
}

// readLinked reads a declaration that is a link out of the project, if no branch can have aimed it at a private file:
// it leads to a file that the repository tracks, or it is a personal one that the user made, which may lie outside.
func (w *Workspace) readLinked(
	location string, link disk.LinkError, scope schema.Scope,
) (data []byte, isOutside bool, err error) {
	target, index := link.Target, gitrepo.NewIgnores(w.FS, w.Env)
	isShared := w.Repo != nil && disk.Within(w.Repo.Root(), target) && index.Tracks(target)
	isOwn := w.Repo != nil && scope == schema.ScopeLocal && !index.Tracks(location)
	if !isShared && !isOwn || index.Err() != nil {
		return nil, false, link.Problem("replace the link with a copy")
	}
	data, err = disk.ReadFile(disk.NewReadGuard(w.FS), target)
	return data, !isShared, err
}

// nameApart gives a personal declaration's permissions and settings ids of their own, such as
// permission/dotpack.local. In the user scope they go to the same files and records as the shared ones.
func nameApart(personal *schema.Config) {
	for i := range personal.Inline {
		if r := &personal.Inline[i]; r.Permissions != nil || r.Settings != nil {
			_, host, hasHost := strings.Cut(r.Name, "/")
			r.Name = strings.TrimSuffix(PersonalName, partSuffix)
			if hasHost {
				r.Name += "/" + host
			}
		}
	}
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
