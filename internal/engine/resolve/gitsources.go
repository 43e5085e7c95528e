package resolve

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
)

// Downloads returns the cache of git sources, as a workspace may use it.
func Downloads(w *workspace.Workspace) (fetch.Cache, error) {
	dir, err := fetch.CacheDir(w.Getenv)
	return fetch.Cache{
		Dir: dir, Offline: w.Offline, Env: w.Env, FS: w.FS,
		Progress: func(name, what string) { w.Progress(name + ": " + what) },
	}, err
}

// GitSource is an overlay with a git source. Its commit is its pin, or empty if that is for another source or ref.
type GitSource struct {
	fetch.Request
	Enabled bool
	// Declaration is the location of the file that declares it.
	Declaration string

	config *schema.Config
}

// GitSources returns those of the shared declaration, then those of the personal one. It reads no source.
func GitSources(w *workspace.Workspace) ([]GitSource, error) {
	declarations, err := w.Load()
	if err != nil {
		return nil, err
	}
	pins, err := readPins(w, declarations)
	if err != nil {
		return nil, err
	}
	var sources []GitSource
	for _, config := range []*schema.Config{declarations.Config, declarations.Personal} {
		if config == nil {
			continue
		}
		file, isPersonal := w.Declaration, config == declarations.Personal
		if isPersonal {
			file = filepath.Join(w.Root.Dir, workspace.PersonalName)
		}
		for _, o := range config.Overlays {
			if !fetch.IsGit(o.Source) {
				continue
			}
			pin, _ := pinOf(pins, o, isPersonal)
			sources = append(sources, GitSource{
				Request: fetch.Request{Name: o.Name, Source: o.Source, Ref: o.Ref, Commit: pin.Commit},
				Enabled: o.Enabled, Declaration: file, config: config,
			})
		}
	}
	return sources, nil
}

// Position returns where a field of the overlay is declared.
func (s GitSource) Position(field string) diag.Position {
	return s.config.Locate("overlays", s.Name, field)
}

// Locate gives the cache's warnings and error about the source their place in the declaration.
func (s GitSource) Locate(warnings []diag.Problem, err error) ([]diag.Problem, error) {
	return withPosition(s.Position("source"), warnings), locateFailure(s.config, s.Name, err)
}

func locateFailure(config *schema.Config, overlay string, err error) error {
	field := "source"
	if errors.Is(err, fetch.ErrRange) {
		field = "ref"
	}
	var problems []error
	for _, problem := range withPosition(config.Locate("overlays", overlay, field), diag.All(err)) {
		problems = append(problems, problem)
	}
	return errors.Join(problems...)
}

// NoGitSource is the error for a name that is none of those of the known git overlays.
func NoGitSource(name string, known []string) error {
	return diag.Problem{
		Message: fmt.Sprintf("no overlay named %q has a git source", name),
		Mend:    text.Suggest(name, known, "a local overlay has no pin, and `dotpack apply` installs its changes"),
	}
}
