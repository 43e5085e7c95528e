package resolve

import (
	"cmp"
	"context"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/engine/workspace"
	"github.com/dotpack/dotpack/internal/git/fetch"
	"github.com/dotpack/dotpack/internal/source/overlay"
	"github.com/dotpack/dotpack/schema"
)

// Surveyor opens sources as a resolution would, whether they are declared or not.
type Surveyor struct {
	r      *resolver
	config *schema.Config
	// commits keeps a ref at one commit, however many overlays are opened from it.
	commits map[[2]string]string
}

// Opened is one overlay whose source is at hand.
type Opened struct {
	Input      overlay.Input // its Config has just this overlay
	Commit     string        // empty for a folder
	Submodules []fetch.Submodule

	r *resolver
}

// NewSurveyor returns a surveyor for the shared declaration of a workspace.
func NewSurveyor(w *workspace.Workspace) (*Surveyor, error) {
	r, declarations, err := startResolving(w, Request{})
	if err != nil {
		return nil, err
	}
	r.isSurvey = true
	return &Surveyor{r: r, config: declarations.Config, commits: map[[2]string]string{}}, nil
}

// Config returns the shared declaration.
func (s *Surveyor) Config() *schema.Config { return s.config }

// Open finds or fetches an overlay's source. One that is declared and pinned is opened at its pin.
func (s *Surveyor) Open(ctx context.Context, o schema.Overlay) (*Opened, error) {
	config, ref := *s.config, [2]string{o.Source, o.Ref}
	o.Enabled = true
	config.Overlays = []schema.Overlay{o}
	config.Locate = func(...string) diag.Position { return diag.Position{} }
	_, isPinned := pinOf(s.r.recordedPins, o, false)
	s.r.request.Commits = map[string]string{o.Name: s.commits[ref]}
	s.r.Pins = nil
	layer, err := s.r.openLayer(ctx, &config, false)
	if err != nil {
		return nil, err
	}
	opened := &Opened{Input: layer.input, r: s.r}
	if len(s.r.Pins) == 0 {
		return opened, nil
	}
	opened.Commit = s.r.Pins[0].Commit
	if !isPinned {
		s.commits[ref] = opened.Commit
	}
	fetched := fetch.Result{Dir: layer.input.Sources[o.Name].Dir, Commit: opened.Commit}
	opened.Submodules, err = fetched.Submodules(o.Source)
	return opened, err
}

// Survey lists what the overlay holds. A file of a git source is named as overlay:path.
func (o *Opened) Survey() (*overlay.Catalog, error) {
	catalog, err := overlay.Survey(o.Input)
	if err := cmp.Or(o.r.ignores.Err(), err); err != nil {
		return nil, err
	}
	layer := &Layer{Config: o.Input.Config, input: o.Input}
	layer.nameRemoteFiles(catalog.Unread)
	return catalog, nil
}

// Housekeeping returns the globs for exclude that keep the overlay's plain files to what a choice of it needs.
func (o *Opened) Housekeeping(chosen schema.Overlay, catalog *overlay.Catalog) []string {
	return overlay.Housekeeping(o.Input, o.r.w.Root, chosen, catalog)
}
