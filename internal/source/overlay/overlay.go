// Package overlay turns the declared overlays into resources, guidance and plain files, in two steps. [Read] finds,
// parses, names and selects resources, and knows no destination. [Content.Place] gives them installed paths, adds the
// plain files, and resolves clashes between overlays. It reads only through disk.FS, and never writes or fetches.
package overlay

import (
	"path/filepath"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// Variable is the reference to an overlay's installed path. Hooks and servers have no other spelling once read.
const Variable = "${AGENTS_OVERLAY_DIR}"

// Source is where a declared overlay's content lies.
type Source struct {
	Dir         string // the absolute root of the source, before the overlay's dir
	Remote      bool   // it comes from git, so the user cannot fix it
	Unavailable bool   // it cannot be had now, as when offline; that is no cause for a warning here
	Fetched
}

// Input is all that reading depends on.
type Input struct {
	FS        disk.FS
	Config    *schema.Config
	Sources   map[string]Source       // by declared name, for each enabled overlay
	Hosts     []string                // declared, expanded and sorted
	Expand    func([]string) []string // expands umbrella names into hosts
	HostNames []string                // every registered host
	Output    Output
	// Translator, if set, reads the hooks and commands that a plugin has in one host's own form.
	Translator Translator
	// Places is for the overlays in place. Without it, all their files are sources in canonical form.
	Places Places
	// Ignores, if set, keeps out what a local source's git ignores. With KeepIgnored, that is only listed.
	Ignores     Ignores
	KeepIgnored bool
	// Only, if set, leaves all other sources unread.
	Only *Subset

	isSurvey bool // everything is selected, and what is broken is only listed
	isAlone  bool // what an overlay requires is not read, since that may be a declared one which Config lacks
	repeats  *repeats
	listed   map[string][]string // the folders in a folder, sorted
}

// withOnly returns the input for reading one overlay by itself, whether it is enabled or not.
func (in Input) withOnly(declared schema.Overlay) Input {
	config := *in.Config
	declared.Enabled = true
	config.Overlays = []schema.Overlay{declared}
	in.Config, in.isAlone = &config, true
	return in
}

// Ignored is a file or folder of an overlay that git ignores.
type Ignored struct {
	Path     string // from the overlay's root
	Location string
	IsDir    bool
}

// Overlay is one overlay that is declared, or pulled in by another's requires.
type Overlay struct {
	Name        string
	Via         string // the declared overlay that pulled it in
	Rank        schema.Rank
	Description string
	Dir         string // absolute, without links
	Root        string // the top of its source, above its dir, without links
	Hosts       []string
	Requires    []string // the names of other overlays of the set
	Remote      bool
	Unavailable bool // it could not be read, so what the ledger records for it, or via it, stays as it is
	Prompts     []schema.PromptRow
	SetupScript string // "setup.py", "setup", or "" if none will run
	HasSetup    bool
	CUE         *CUEFile // nil without an overlay.cue
	// Dependency is its entry in the overlay.cue that asks for it; nil unless it is a dependency.
	Dependency *schema.Overlay
	// BrokenFile is "overlay.toml" or "overlay.cue", if that is why it is unavailable.
	BrokenFile string
	// IgnoredBy is the rule by which git ignores all of the overlay, which is then read whole.
	IgnoredBy *diag.Position
	InPlace   *InPlace // nil unless it is declared so
	Tailoring

	// Place sets the rest. Until then, Files is as declared.

	Files schema.Files
	// Installed is the path of its installed files, such as .agents/overlays/kit, or empty.
	// If a setup script will run, it is that of the whole copy.
	Installed string
	Hash      string    // of its content, if SetupScript is set
	Ignored   []Ignored // what would have been read, had git not ignored it
	// Rewrites are the references that are installed in another spelling, by the location of their source.
	Rewrites map[string][]Rewrite
	// WarningsOnChange are about how a git source is made. They are given while the overlay's files are added or
	// changed, and not on every run, since the user cannot fix the source.
	WarningsOnChange []diag.Problem
}

// IsBroken reports whether the overlay's folder is there, but its manifest cannot be read.
func (o Overlay) IsBroken() bool { return o.Unavailable && o.Dir != "" }

// FileOfPrompt returns the location of the manifest that has one of the Prompts.
func (o Overlay) FileOfPrompt(i int) string {
	if o.CUE != nil && i >= len(o.Prompts)-len(o.CUE.Prompts.Rows) {
		return filepath.Join(o.Dir, cueFile)
	}
	return filepath.Join(o.Dir, manifestFile)
}

// Content is what the overlays hold and the declaration selects, before any of it has a place.
type Content struct {
	loaders []*loader // in rank order
}

// Read reads every enabled overlay. The result does not depend on the order of declaration.
//
// It fails only if it cannot go on, as when a source is missing. A problem with one resource waits in
// [Content.Problems], so that [Content.Place] can report it together with its own.
func Read(in Input) (*Content, error) {
	in.isAlone = in.isAlone || in.Only != nil
	loaders, err := gather(in)
	if err != nil {
		return nil, err
	}
	for _, l := range loaders {
		if l.Unavailable {
			continue
		}
		l.read(loaders)
		if err := l.checkRepeats(); err != nil {
			return nil, err
		}
	}
	return &Content{loaders}, nil
}

// Resources returns the selected resources, with their overlays in rank order. Two overlays may have the same id.
// References to an overlay's folder are still variables.
func (c *Content) Resources() []*schema.Resource {
	var all []*schema.Resource
	for _, l := range c.loaders {
		for _, it := range l.items {
			all = append(all, it.Resource)
		}
	}
	return all
}

// Problems returns the warnings and errors of reading. Call it once, and only in place of [Content.Place].
func (c *Content) Problems() ([]diag.Problem, error) {
	for _, l := range c.loaders {
		l.addTreeProblems()
	}
	_, warnings, err := summarize(c.loaders)
	return warnings, err
}

// Manifests reads only the manifests and what they require, which is quick.
func Manifests(in Input) ([]Overlay, []diag.Problem, error) {
	loaders, err := gather(in)
	if err != nil {
		return nil, nil, err
	}
	return summarize(loaders)
}
