package overlay

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/guard/rulefile"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/state"
)

// Output says where earlier runs of dotpack have written, so that an overlay that holds the project or the store,
// as the source "." does, reads the same before and after an apply. With the zero value, every file is a source.
type Output struct {
	Dir    string // the project's folder, or the home: absolute, without links
	Store  string // absolute
	IsHome bool
	// Generated reports whether dotpack wrote the file at a location without links. It must not hold for a
	// file that was only adopted. It is called concurrently, and may be nil.
	Generated func(location string) bool
}

// OutputOf returns the output of runs in root.
func OutputOf(root state.Root, generated func(location string) bool) Output {
	return Output{Dir: root.Dir, IsHome: root.User, Store: root.Abs(root.Store), Generated: generated}
}

func (o Output) liesIn(dir string) bool { return o.Dir != "" && disk.Within(dir, o.Dir) }

func (o Output) isGenerated(location string) bool { return o.Generated != nil && o.Generated(location) }

// ownOutput recognises the [Output] inside one overlay.
type ownOutput struct {
	in        *Input
	generated func(location string) bool
	store     string // without links
	copies    string // the folder of installed copies, if it lies inside the overlay
	holdsRoot bool   // the overlay holds the project or the store
	inPlace   bool
}

func newOwnOutput(l *loader) (ownOutput, error) {
	own := ownOutput{in: l.in}
	output := l.in.Output
	if l.Remote || output.Store == "" {
		return own, nil
	}
	var err error
	if own.store, _, err = disk.Resolve(l.in.FS, output.Store); err != nil {
		return own, err
	}
	own.generated, own.inPlace = output.Generated, l.InPlace != nil
	if own.inPlace && l.in.Places != nil {
		own.generated = l.in.Places.IsOwned
	}
	own.holdsRoot = disk.Within(l.Dir, own.store) || output.liesIn(l.Dir)
	copies := filepath.Join(own.store, copiesFolder)
	if own.holdsRoot {
		own.copies = copies
	} else if l.Dir == copies {
		own.copies = filepath.Join(copies, l.Name)
	}
	return own, nil
}

// holds reports whether e is an installed copy or a generated file.
func (o ownOutput) holds(e *entry) bool {
	if o.copies != "" && disk.Within(o.copies, e.location) {
		return true
	}
	if e.dir { // what someone adds to the copy of a skill is no source either
		return o.inPlace && o.generated != nil && o.generated(filepath.Join(e.location, resource.SkillFile))
	}
	return o.generated != nil && o.generated(e.location)
}

// isEdited reports whether e is the declaration, or a host's file that an apply may edit. Such
// a file changes with each apply, so it is never copied, whether or not it is ours yet.
func (o ownOutput) isEdited(e *entry) bool {
	if !o.holdsRoot || e.parent == nil {
		return false
	}
	name := e.name()
	stem, _, _ := strings.Cut(name, ".")
	// A memory file, such as AGENTS.md or GEMINI.md, may be in any folder.
	inCapitals := strings.HasSuffix(name, ".md") && stem == strings.ToUpper(stem)
	if inCapitals && (stem == "AGENTS" || plugin.HostCalled(strings.ToLower(stem), o.in.HostNames) != "") {
		return true
	}
	if e.parent.name() == rulefile.Folder && filepath.Dir(e.parent.location) == o.store {
		return rulefile.IsName(rulefile.Folder+"/"+name, o.in.HostNames)
	}
	if e.parent.location != o.in.Output.Dir && e.parent.location != o.store {
		return false
	}
	if stem == "" { // such as .claude or .mcp.json
		return name != plugin.Folder && !disk.Within(e.location, o.store)
	}
	return !e.dir && (stem == "dotpack" || slices.Contains(o.in.HostNames, stem))
}
