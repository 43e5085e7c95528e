package overlay

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/source/plugin"
)

// ReadAlone is [Read] for the one overlay of in.Config, without those that it requires or depends on.
func ReadAlone(in Input) (*Content, error) {
	l, err := openAlone(in)
	if err != nil {
		return nil, err
	}
	if l.Unavailable {
		return nil, l.whyBroken()
	}
	if err := errors.Join(l.checkWith()...); err != nil {
		return nil, err
	}
	content := &Content{[]*loader{l}}
	l.read(content.loaders)
	return content, l.checkRepeats()
}

// openAlone reads the manifests of the one overlay of in.Config, and of none that it requires or depends on.
func openAlone(in Input) (*loader, error) {
	loaders, err := gather(in.withOnly(in.Config.Overlays[0]))
	if err != nil {
		return nil, err
	}
	loaders[0].in.isAlone = false // or reading would pass over mistakes in references to inputs
	return loaders[0], nil
}

// whyBroken returns the problems in the manifests of an overlay that was never applied.
func (l *loader) whyBroken() error {
	var errs []error
	for _, found := range l.warnings {
		found.Message = strings.TrimSuffix(found.Message, l.staysApplied())
		errs = append(errs, found)
	}
	return errors.Join(errs...)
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
