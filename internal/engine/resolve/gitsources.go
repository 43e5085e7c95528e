package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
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
	// NeededBy is set for a dependency, which is as the ledger records it. Via is a declared overlay that leads to it.
	NeededBy []string
	Via      string

	site site
}

// GitSources returns those of the shared declaration with their dependencies, then those of the personal one.
// It reads no source.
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
			file = w.PersonalFile()
		}
		for _, o := range config.Overlays {
			if !fetch.IsGit(o.Source) {
				continue
			}
			pin, _ := pinOf(pins, o, isPersonal)
			sources = append(sources, GitSource{
				Request: fetch.Request{Name: o.Name, Source: o.Source, Ref: o.Ref, Commit: pin.Commit},
				Enabled: o.Enabled, Declaration: file, site: siteOf(config, o.Name),
			})
		}
		sources = append(sources, recordedDependencies(config, pins, isPersonal)...)
	}
	return sources, nil
}

// recordedDependencies returns those of the enabled overlays, by name. Each has the place of its Via.
func recordedDependencies(config *schema.Config, pins []state.Pin, personal bool) []GitSource {
	isEnabled := map[string]bool{}
	for _, o := range config.Overlays {
		isEnabled[o.Name] = o.Enabled
	}
	var sources []GitSource
	for _, pin := range pinsBelow(pins, personal, isEnabled) {
		if _, isDeclared := isEnabled[pin.Overlay]; isDeclared {
			continue
		}
		at := config.Locate("overlays", pin.Via)
		sources = append(sources, GitSource{
			Request: fetch.Request{Name: pin.Overlay, Source: pin.Source, Ref: pin.Ref, Commit: pin.Commit},
			Enabled: true, NeededBy: pin.Dependents(), Via: pin.Via,
			site: site{locate: func(...string) diag.Position { return at }},
		})
	}
	slices.SortFunc(sources, func(a, b GitSource) int { return strings.Compare(a.Name, b.Name) })
	return sources
}

// readPins reads just the pins, however large the rest of the ledger is.
func readPins(w *workspace.Workspace, declarations workspace.Declarations) ([]state.Pin, error) {
	var pins []state.Pin
	for i, config := range []*schema.Config{declarations.Config, declarations.Personal} {
		if config != nil && len(config.Overlays) > 0 {
			more, err := readPinsOf(w, i > 0)
			if err != nil {
				return nil, err
			}
			pins = append(pins, more...)
		}
	}
	return pins, nil
}

func readPinsOf(w *workspace.Workspace, personal bool) ([]state.Pin, error) {
	dir := w.Root.RecordsDir(personal)
	entries, err := w.FS.ReadDir(w.Root.Abs(dir))
	if err != nil && !disk.IsAbsent(err) {
		return nil, disk.Explain(w.Root.Abs(dir), err)
	}
	var pins []state.Pin
	for _, entry := range entries {
		path := dir + "/" + entry.Name()
		if filepath.Ext(path) != filepath.Ext(w.Root.PinPath("any", personal)) {
			continue
		}
		data, err := w.ReadFile(w.Root.Abs(path))
		record, decodeErr := state.DecodeRecord(path, data, personal)
		if err := cmp.Or(err, decodeErr); err != nil {
			return nil, err
		}
		pins = append(pins, record.Pins...)
	}
	return pins, nil
}

// Position returns where a field of the overlay is declared.
func (s GitSource) Position(field string) diag.Position { return s.site.locate(field) }

// Locate gives the cache's warnings and error about the source their place in the declaration.
func (s GitSource) Locate(warnings []diag.Problem, err error) ([]diag.Problem, error) {
	return withPosition(s.Position("source"), warnings), s.site.locateFailure(err)
}

func (s site) locateFailure(err error) error {
	field := "source"
	if errors.Is(err, fetch.ErrRange) {
		field = "ref"
	}
	var problems []error
	for _, problem := range withPosition(s.locate(field), diag.All(err)) {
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
