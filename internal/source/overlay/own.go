package overlay

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/source/plugin"
)

// ownOutput recognises what dotpack writes, so that an overlay that holds the project or the
// store, as the source "." does, reads the same before and after an apply.
type ownOutput struct {
	in        *Input
	generated func(location string) bool
	store     string // without links
	copies    string // the folder of installed copies, if it lies inside the overlay
	live      bool   // the overlay holds the project or the store
}

func newOwnOutput(l *layer) (ownOutput, error) {
	own := ownOutput{in: l.in}
	if l.Remote {
		return own, nil
	}
	var err error
	if own.store, _, err = disk.Resolve(l.in.FS, l.in.Root.Abs(l.in.Root.Store)); err != nil {
		return own, err
	}
	own.generated = l.in.Generated
	own.live = disk.Within(l.Dir, own.store) || disk.Within(l.Dir, l.in.Root.Dir)
	if copies := filepath.Join(own.store, copiesFolder); own.live {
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
	return !e.dir && o.generated != nil && o.generated(e.location)
}

// shares reports whether e is the declaration, or a host's file that an apply may edit. Such
// a file changes with each apply, so it is never copied, whether or not it is ours yet.
func (o ownOutput) shares(e *entry) bool {
	if !o.live || e.parent == nil {
		return false
	}
	name := e.name()
	stem, _, _ := strings.Cut(name, ".")
	namesHost := func(word string) bool {
		return slices.ContainsFunc(o.in.HostNames, func(host string) bool { return host == word || strings.HasPrefix(host, word+"-") })
	}
	if strings.HasSuffix(name, ".md") && stem == strings.ToUpper(stem) && (stem == "AGENTS" || namesHost(strings.ToLower(stem))) {
		return true
	}
	if e.parent.location != o.in.Root.Dir && e.parent.location != o.store {
		return false
	}
	if stem == "" {
		return name != plugin.Folder && !disk.Within(e.location, o.store)
	}
	return !e.dir && (stem == "dotpack" || slices.Contains(o.in.HostNames, stem))
}
