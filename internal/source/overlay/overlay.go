// Package overlay reads the declared overlays into resources, guidance and plain files, and settles
// what clashes between them. It reads only through disk.FS, and never writes or fetches.
package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// Variable stands for an overlay's installed path. In the hooks and servers of a [Set] it is the only spelling.
const Variable = "${AGENTS_OVERLAY_DIR}"

// Source is where a declared overlay's content lies.
type Source struct {
	Dir         string // the absolute root of the source, before the overlay's dir
	Remote      bool   // it comes from git, so the user cannot fix it
	Unavailable bool   // it is not at hand: the overlay is frozen, without a warning
}

// Input is all that resolving depends on.
type Input struct {
	FS        disk.FS
	Root      state.Root
	Config    *schema.Config
	Sources   map[string]Source       // by declared name, for each enabled overlay
	Hosts     []string                // declared, expanded and sorted
	Expand    func([]string) []string // expands umbrellas
	HostNames []string                // every registered host
	Declared  []*schema.Resource      // the declaration's own entries, with hosts resolved; they beat any overlay's
	// Generated reports whether dotpack wrote the file at a location without links, which is then never
	// a source. It must not hold for a file that was only adopted. It is called concurrently, and may be nil.
	Generated func(location string) bool
	// Ignores, if set, keeps out what a local source's git ignores. With KeepIgnored, that is only listed.
	Ignores     Ignores
	KeepIgnored bool

	repeats *repeats
	listed  map[string][]string // the folders in a folder, sorted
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
	// Installed is the path of its installed files, or empty. If a setup script will run, it is the whole copy.
	Installed   string
	Files       schema.Files
	Hosts       []string
	Requires    []string // the names of other overlays of the set
	Remote      bool
	Frozen      bool // it could not be read, so all that is recorded for it, or via it, stays
	Prompts     []schema.PromptRow
	SetupScript string // "setup.py", "setup", or "" if none will run
	HasSetup    bool
	Hash        string // of its content, if SetupScript is set
	// IgnoredBy is the rule by which git ignores all of it, so that it is read whole. Else Ignored has what would have been read.
	IgnoredBy *diag.Position
	Ignored   []Ignored
}

// IsBroken reports whether the overlay is frozen although it is at hand, since its manifest cannot be read.
func (o Overlay) IsBroken() bool { return o.Frozen && o.Dir != "" }

// Shadow records that one overlay's resource or file hides another's. An empty name is the declaration.
type Shadow struct {
	Resource      schema.ID
	Winner, Loser string
}

// Set is what the overlays and the declaration's entries come to.
type Set struct {
	Overlays  []Overlay          // in rank order
	Resources []*schema.Resource // by id; an id repeats only for disjoint hosts
	Guidance  []*schema.Resource // in rank order: Body is a manifest's always-on rules, and Routing its lines
	Files     []state.Want       // plain files, by path
	Shadows   []Shadow
	Warnings  []diag.Problem
}

// Resolve reads every enabled overlay. The result does not depend on the order of declaration.
func Resolve(in Input) (*Set, error) {
	layers, err := gather(in)
	if err != nil {
		return nil, err
	}
	for _, l := range layers {
		if l.Frozen {
			continue
		}
		l.load(layers)
		if err := l.checkRepeats(); err != nil {
			return nil, err
		}
	}
	set := &Set{}
	set.Overlays, set.Warnings, err = summarize(layers)
	for _, l := range layers {
		if l.guidance != nil {
			set.Guidance = append(set.Guidance, l.guidance)
		}
	}
	if err := errors.Join(err, set.settleResources(in.Declared, layers), set.settleFiles(layers)); err != nil {
		return nil, err
	}
	return set, nil
}

// Manifests reads only the manifests and what they require, which is quick. It leaves
// Installed and Hash empty, and Files too unless it is declared.
func Manifests(in Input) ([]Overlay, []diag.Problem, error) {
	layers, err := gather(in)
	if err != nil {
		return nil, nil, err
	}
	return summarize(layers)
}

// layer is an overlay being read.
type layer struct {
	Overlay
	in       *Input
	declared schema.Overlay // for one that is pulled in, only what it inherits
	source   string         // the root of its source, without links
	tree     *tree
	manifest manifest

	resources []*schema.Resource
	guidance  *schema.Resource
	plain     []state.Want
	leftOut   []leftOut
	warnings  []diag.Problem
	errs      []error
}

func (l *layer) load(all []*layer) {
	chosen := l.newSelection()
	found := l.find()
	l.read(found, all)
	kept := chosen.resources(l.name(found))
	l.readAssets(kept)
	l.install(kept, len(found) > 0)
	l.readPlainFiles(chosen)
	l.requireScripts()
	l.compose(chosen)
	chosen.reportUnused()
	l.noteIgnored()
	l.fail(l.tree.failures(l.tree.root))
	l.warnings = append(l.warnings, l.tree.skipped()...)
}

func summarize(layers []*layer) (overlays []Overlay, warnings []diag.Problem, err error) {
	var errs []error
	seen := map[diag.Problem]bool{} // one folder may be met by several searches
	for _, l := range layers {
		overlays = append(overlays, l.Overlay)
		for _, warning := range l.warnings {
			if !seen[warning] {
				seen[warning], warnings = true, append(warnings, warning)
			}
		}
		for _, problem := range diag.All(errors.Join(l.errs...)) {
			if !seen[problem] {
				seen[problem], errs = true, append(errs, problem)
			}
		}
	}
	return overlays, warnings, errors.Join(errs...)
}

func byRank(a, b *layer) int { return cmp.Or(a.Rank.Compare(b.Rank), strings.Compare(a.Name, b.Name)) }

// at returns where a field of the overlay is declared, or else where the overlay that pulled it in is.
func (l *layer) at(field ...string) diag.Position {
	if l.in.Config.Locate == nil {
		return diag.Position{}
	}
	if l.Via != "" {
		return l.in.Config.Locate("overlays", l.Via)
	}
	return l.in.Config.Locate(slices.Concat([]string{"overlays", l.Name}, field)...)
}

// setting words the fix of giving the overlay a field.
func (l *layer) setting(field string) string {
	if l.Via != "" {
		return fmt.Sprintf("declare the overlay %q, with %s", l.Name, field)
	}
	return fmt.Sprintf("give the overlay %q %s", l.Name, field)
}

func (l *layer) fail(err error) {
	if err != nil {
		l.errs = append(l.errs, err)
	}
}

// reject reports broken content: as an error, or as a warning where the user cannot fix it.
func (l *layer) reject(id schema.ID, err error) {
	for _, found := range diag.All(err) {
		if found.Resource = string(id); !l.Remote {
			l.fail(found)
			continue
		}
		found.Message += fmt.Sprintf("; the overlay %q is installed without it", l.Name)
		if found.Mend = "report it to the overlay's authors"; id != "" {
			found.Mend += fmt.Sprintf(", or add %q to exclude", id)
		}
		l.warnings = append(l.warnings, found)
	}
}

func (l *layer) warn(at diag.Position, fix, format string, args ...any) {
	l.warnings = append(l.warnings, problem(at, fix, format, args...))
}

func problem(at diag.Position, fix, format string, args ...any) diag.Problem {
	return diag.Problem{Position: at, Message: fmt.Sprintf(format, args...), Mend: fix}
}

func inFile(location string) diag.Position { return diag.Position{File: location} }
