package overlay

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/dotpack/dotpack/internal/source/plugin"
)

// ReadAlone is [Read] for the one overlay of in.Config, without those that it requires or depends on.
func ReadAlone(in Input) (*Content, error) {
	loaders, err := gather(in.withOnly(in.Config.Overlays[0]))
	if err != nil {
		return nil, err
	}
	l := loaders[0]
	if l.Unavailable {
		return &Content{loaders}, nil
	}
	l.in.isAlone = false // its inputs are final
	if err := errors.Join(l.checkWith()...); err != nil {
		return nil, err
	}
	l.read(loaders)
	return &Content{loaders}, l.checkRepeats()
}

// KeepScopedNames makes [Content.Place] leave names such as kit:build as they are, for content that stays a plugin.
func (c *Content) KeepScopedNames() {
	for _, l := range c.loaders {
		for i := range l.callables {
			clear(l.callables[i].names[:])
		}
	}
}

// isOwnPack reports whether a folder, with these entries, is a pack inside an overlay that has a manifest. Without a
// manifest the source may be a collection of packs.
func (t *tree) isOwnPack(dir *entry, listed []fs.DirEntry) bool {
	marksPack := func(e fs.DirEntry) bool { return e.Name() == plugin.PackFolder }
	if dir.parent == nil || !slices.ContainsFunc(listed, marksPack) {
		return false
	}
	_, err := t.fsys.Lstat(filepath.Join(t.root.location, manifestFile))
	return err == nil
}
