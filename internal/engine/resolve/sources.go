package resolve

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Move is a pin that a plan sets or moves.
type Move struct {
	Overlay string `json:"overlay"`
	Source  string `json:"source"`
	From    string `json:"from"` // empty for a first pin
	To      string `json:"to"`
}

// findSources returns where each enabled overlay of a layer is, fetching the git sources that the cache lacks.
func (r *resolver) findSources(ctx context.Context, l *Layer) (map[string]overlay.Source, error) {
	sources := map[string]overlay.Source{}
	var requests []fetch.Request
	var problems []error
	for _, declared := range l.Config.Overlays {
		pin, isPinned := pinOf(r.recordedPins, declared, l.Personal)
		switch {
		case !declared.Enabled:
			// Switching an overlay off and on again does not move it.
			if isPinned {
				r.Pins = append(r.Pins, pin)
			}
		case fetch.IsGit(declared.Source):
			if !isPinned && !l.Personal {
				pin.Commit = r.request.Commits[declared.Name]
			}
			requests = append(requests, fetch.Request{
				Name: declared.Name, Source: declared.Source, Ref: declared.Ref, Commit: pin.Commit,
				Update: r.request.Update != nil && r.request.Update(declared.Name),
			})
		default:
			dir, err := r.localSource(l, declared)
			sources[declared.Name] = overlay.Source{Dir: dir, Unavailable: !r.mayRead(dir)}
			problems = append(problems, err)
			if declared.Ref != "" {
				r.Warnings = append(r.Warnings, diag.Problem{
					Position: l.Config.Locate("overlays", declared.Name, "ref"),
					Message: "overlay " + declared.Name +
						" is a local folder, which is read as it stands, whatever its ref",
					Mend: "drop ref, or give the source as a file:// URL",
				})
			}
		}
	}
	if len(requests) > 0 {
		moved := len(r.Moves)
		problems = append(problems, r.fetch(ctx, l, requests, sources))
		r.keepPinsOfBroken(l, sources, slices.Clone(r.Moves[moved:]))
	}
	services := r.newServices(ctx, l)
	for name, source := range sources {
		source.Services = services
		sources[name] = source
	}
	return sources, errors.Join(problems...)
}

// localSource returns the real root of a source that is a folder.
func (r *resolver) localSource(l *Layer, declared schema.Overlay) (string, error) {
	guard, given := r.w.ReadGuard(), r.w.Expand(declared.Source)
	dir, _, err := guard.Resolve(given)
	if err != nil {
		return "", r.w.ExplainRefusal(err, l.Config.Locate("overlays", declared.Name, "source"), "source", given)
	}
	inner := filepath.Join(dir, declared.Dir)
	if _, _, err = guard.Resolve(inner); err != nil {
		return "", r.w.ExplainRefusal(err, l.Config.Locate("overlays", declared.Name, "dir"), "source", inner)
	}
	return dir, nil
}

// mayRead keeps a run that nobody asked for, as from a git hook, to the repository's own files.
func (r *resolver) mayRead(location string) bool {
	return r.request.Sources != Confined || r.w.Repo != nil && disk.Within(r.w.Repo.Root(), location)
}

// pinOf returns the overlay's pin, unless its source or ref has changed since.
func pinOf(recorded []state.Pin, declared schema.Overlay, personal bool) (state.Pin, bool) {
	for _, pin := range recorded {
		isIts := pin.Overlay == declared.Name && pin.Personal == personal
		if isIts && pin.Source == fetch.Redact(declared.Source) && pin.Ref == declared.Ref {
			return pin, true
		}
	}
	return state.Pin{}, false
}

// site is the entry that names a git source, in a declaration or in an overlay.cue.
type site struct {
	schema.Overlay
	locate func(field ...string) diag.Position
}

func siteOf(config *schema.Config, name string) site {
	i := slices.IndexFunc(config.Overlays, func(o schema.Overlay) bool { return o.Name == name })
	return site{config.Overlays[i], func(field ...string) diag.Position {
		return config.Locate(slices.Concat([]string{"overlays", name}, field)...)
	}}
}

func (r *resolver) fetch(
	ctx context.Context, l *Layer, requests []fetch.Request, sources map[string]overlay.Source,
) error {
	results, err := r.download(ctx, requests)
	problems := []error{err}
	for i, result := range results {
		request, at := requests[i], siteOf(l.Config, requests[i].Name)
		problems = append(problems, r.review(at, request, result))
		commit := result.Commit
		sources[request.Name] = sourceOf(result, at.locate("source"))
		if result.Err != nil {
			commit = request.Commit
		}
		if commit != "" {
			r.pin(newPin(l, request, commit))
		}
	}
	return errors.Join(problems...)
}

// download answers the requests as far as this run may go.
func (r *resolver) download(ctx context.Context, requests []fetch.Request) ([]fetch.Result, error) {
	cache, err := r.cache()
	if err != nil {
		return nil, err
	}
	return cache.Fetch(ctx, requests), nil
}

// cache returns the downloads, as this run may use them.
func (r *resolver) cache() (fetch.Cache, error) {
	cache, err := Downloads(r.w)
	cache.Offline = cache.Offline || r.request.Sources != Fetch
	// A check or a git hook can compare the overlay's files with the ledger instead.
	cache.AllowUnverified = r.request.Sources != Confined && r.request.Purpose != ForCheck
	return cache, err
}

// review reports what a fetch has found. A source that this run may go without gives only a warning.
func (r *resolver) review(at site, request fetch.Request, result fetch.Result) error {
	mayBeAbsent := r.request.Sources != Fetch || r.request.Purpose == ForCheck && request.Commit != ""
	switch {
	case result.Err == nil:
		r.useModes(result.Modes)
		r.Warnings = append(r.Warnings, withPosition(at.locate("source"), result.Warnings)...)
		return r.checkSubmodules(at, result)
	case errors.Is(result.Err, fetch.ErrNotCached) && mayBeAbsent:
		r.Warnings = append(r.Warnings, diag.Problem{
			Position: at.locate("source"), Resource: string(schema.NewID(schema.KindOverlay, request.Name)),
			Message: "the source of overlay " + request.Name +
				" is not in the cache, so its files are compared with the ledger",
			Mend: "run without --offline to compare them with the source too",
		})
		return nil
	}
	return at.locateFailure(result.Err)
}

func newPin(l *Layer, request fetch.Request, commit string) state.Pin {
	return state.Pin{
		Overlay: request.Name, Personal: l.Personal, Source: fetch.Redact(request.Source), Ref: request.Ref, Commit: commit,
	}
}

// sourceOf returns a fetched source, which is declared at a position.
func sourceOf(result fetch.Result, at diag.Position) overlay.Source {
	source := overlay.Source{Dir: result.Dir, Remote: true, Unavailable: result.Err != nil}
	source.Modes = result.Modes
	if fault := result.PinFault; fault != nil {
		source.PinFault, source.RefCommit = &withPosition(at, []diag.Problem{fault.Problem})[0], fault.Named
	}
	return source
}

func (r *resolver) pin(pin state.Pin) {
	r.Pins = append(r.Pins, pin)
	last, _ := r.lastPin(pin)
	move := Move{Overlay: pin.Overlay, Source: pin.Source, From: last.Commit, To: pin.Commit}
	if move.From != move.To {
		r.Moves = append(r.Moves, move)
	}
}

// lastPin returns the recorded pin that a pin replaces. Of several profiles' pins, it prefers that for the same ref.
func (r *resolver) lastPin(pin state.Pin) (state.Pin, bool) {
	same, ok := pinOf(r.recordedPins, schema.Overlay{Name: pin.Overlay, Source: pin.Source, Ref: pin.Ref}, pin.Personal)
	if i := slices.IndexFunc(r.recordedPins, isPinOf(pin.Overlay, pin.Personal)); !ok && i >= 0 {
		return r.recordedPins[i], true
	}
	return same, ok
}

func isPinOf(overlay string, personal bool) func(state.Pin) bool {
	return func(pin state.Pin) bool { return pin.Overlay == overlay && pin.Personal == personal }
}

// keepPinsOfBroken takes back each move to a commit whose manifest is broken. That overlay's files
// stay as recorded, so the pin must go on naming the commit that they came from.
func (r *resolver) keepPinsOfBroken(l *Layer, sources map[string]overlay.Source, moves []Move) {
	moves = slices.DeleteFunc(moves, func(move Move) bool { return move.From == "" })
	if len(moves) == 0 {
		return
	}
	// Resolving the overlays reports the same problems.
	in := overlay.Input{FS: r.w.FS, Config: l.Config, Sources: sources, Output: overlay.OutputOf(r.w.Root, nil)}
	overlays, _, _ := overlay.Manifests(in)
	for _, move := range moves {
		isBroken := func(o overlay.Overlay) bool { return o.Name == move.Overlay && o.Unavailable }
		if slices.ContainsFunc(overlays, isBroken) {
			i := slices.IndexFunc(r.Pins, isPinOf(move.Overlay, l.Personal))
			r.Pins[i], _ = r.lastPin(r.Pins[i])
			r.Moves = slices.DeleteFunc(r.Moves, func(other Move) bool { return other == move })
		}
	}
}

// withPosition gives a position to the problems that have none.
func withPosition(position diag.Position, problems []diag.Problem) []diag.Problem {
	problems = slices.Clone(problems)
	for i := range problems {
		if problems[i].File == "" {
			problems[i].Position = position
		}
	}
	return problems
}

// useModes makes the rest of this resolution see a git source's file modes, where the cache's disk cannot hold them.
func (r *resolver) useModes(modes map[string]fs.FileMode) {
	if len(modes) > 0 {
		amended := *r.w
		amended.FS = disk.WithModes(amended.FS, modes)
		r.w = &amended
	}
}
