package overlay

import (
	"errors"
	"path"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// copiesFolder is the store's folder of whole copies.
const copiesFolder = "overlays"

// Destination is where content is to be installed.
type Destination struct {
	Root state.Root
	// Declared are the declaration's own entries, with hosts resolved. They beat any overlay's.
	Declared []*schema.Resource
	// FindsSelfContained asks for [Set.SelfContained].
	FindsSelfContained bool
}

// Shadow records that one overlay's resource or file hides another's. An empty name is the declaration.
type Shadow struct {
	Resource      schema.ID
	Winner, Loser string
}

// Set is what gets installed from the overlays and the declaration's entries.
type Set struct {
	Overlays  []Overlay          // in rank order
	Resources []*schema.Resource // by id; an id repeats only for disjoint hosts
	Guidance  []*schema.Resource // in rank order: Body is a manifest's always-on rules, and Routing its lines
	Files     []state.Want       // plain files, by path
	Shadows   []Shadow
	Warnings  []diag.Problem
	// SelfContained is nil unless the destination asks for it.
	SelfContained *SelfContained

	Locks    map[schema.ID]*Lock // of the resources, guidance and plain files that are locked
	Covered  map[string]*Lock    // by overlay, the first lock that applies to it
	StandIns []StandIn
	Breaches []diag.Problem // the declaration's attempts on those, which have had no effect
}

// Place decides what is installed where. It reports the problems of reading too.
// It changes c's resources rather than copy them, so c can be placed only once.
func (c *Content) Place(to Destination) (*Set, error) {
	set := &Set{}
	var placers []*placer
	known := newDirectory(c.loaders)
	for _, l := range c.loaders {
		p := &placer{loader: l, root: to.Root, known: known}
		placers = append(placers, p)
		if p.Unavailable {
			continue
		}
		p.placeResources()
		p.placePlainFiles()
		p.lockFiles()
		p.renameInPlainFiles()
		p.requireScripts()
		guidance := p.placeGuidance()
		if guidance != nil {
			set.Guidance = append(set.Guidance, guidance)
		}
		p.warnOfExcludedFiles(guidance)
		p.warnOfUnusedPatterns()
		p.noteIgnored()
		p.addTreeProblems()
		if err := p.checkRepeats(); err != nil {
			return nil, err
		}
	}
	for _, p := range placers {
		set.StandIns = append(set.StandIns, p.standIns()...)
		p.warnOfUnusedLocks()
	}
	declared := refuseShadows(to.Declared, placers)
	refuseFileShadows(placers)
	set.addLocks(placers)
	var err error
	set.Overlays, set.Warnings, err = summarize(c.loaders)
	if err := errors.Join(err, set.addResources(declared, placers), set.addFiles(placers)); err != nil {
		return nil, err
	}
	if to.FindsSelfContained {
		set.SelfContained = findSelfContained(to.Declared, placers)
	}
	return set, nil
}

// placer places one overlay that has been read.
type placer struct {
	*loader
	root  state.Root
	known *directory
	names *scopedNames

	resources []*schema.Resource
	plain     []state.Want
	leftOut   []leftOut
	namesCopy map[*item]bool // its text now has the path of the overlay's installed files
}

// copyPath returns the path of the overlay's whole copy, such as .agents/overlays/kit.
func (p *placer) copyPath() string { return path.Join(p.root.Store, copiesFolder, p.Name) }

// installDir returns the value of [Variable], whether or not anything is installed there.
func (p *placer) installDir() string {
	if p.Files == schema.FilesFlat {
		return p.root.Store
	}
	return p.copyPath()
}

// isSource reports whether an installed path is the overlay's own folder.
func (p *placer) isSource(installed string) bool { return p.isAt(p.root.Abs(installed)) }

// placeResources decides how the plain files are installed, and points the resources at them.
func (p *placer) placeResources() {
	var needFiles []*schema.Resource
	if p.InPlace == nil { // a copy says what its source does, which a host reads as it stands
		p.keepReferences()
	}
	for _, it := range p.items {
		p.resources = append(p.resources, it.Resource)
		if p.namesCopy[it] || it.runsOwnFiles {
			needFiles = append(needFiles, it.Resource)
		}
	}
	p.keepLockedFiles(needFiles)
	p.chooseFiles(len(needFiles) > 0 || p.locksFiles())
	if p.Files != schema.FilesNone || p.isSource(p.installDir()) {
		p.Installed = p.installDir()
	} else {
		p.reportMissingFiles(needFiles)
	}
	for i, r := range p.resources {
		r.Installed = p.Installed
		if from := p.items[i].from.plugin; from != nil && p.Installed != "" && runs(r) {
			r.PluginRoot = path.Join(p.Installed, from.Dir)
		}
	}
	if p.SetupScript != "" {
		p.Installed = p.copyPath()
	}
	isBare := !p.hasResources && p.manifest.location == "" && p.CUE == nil && !p.HasSetup
	if isBare && p.Remote && p.declared.Files == "" && p.Via == "" {
		p.warn(p.at("source"), "point dir or paths at its resources",
			"the overlay %q has no resources and no %s, so it is only copied", p.Name, manifestFile)
	}
}

// chooseFiles gives the field files its default. A setup script always needs a copy to run in.
func (p *placer) chooseFiles(areNeeded bool) {
	switch {
	case p.SetupScript != "" && p.Files != schema.FilesFlat:
		p.Files = schema.FilesDir
	case p.Files == "" && p.hasResources && p.manifest.location == "" && !areNeeded:
		p.Files = schema.FilesNone
	case p.Files == "":
		p.Files = schema.FilesDir
	}
}

// reportMissingFiles is for resources that refer to files which are not installed. Only a command would fail for that.
func (p *placer) reportMissingFiles(resources []*schema.Resource) {
	for _, r := range resources {
		found := problemWith(r, p.fixBySetting(`files: "dir"`)+", or exclude "+string(r.ID()),
			`%s needs the files of the overlay %q, which has files: "none"`, r.ID(), p.Name)
		if runs(r) {
			p.fail(found)
		} else {
			p.warnings = append(p.warnings, found)
		}
	}
}
