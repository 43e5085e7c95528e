package overlay

import (
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// namePackedHooks joins the handlers of a pack into the hooks that they came from. It reports false if the record does
// not fit them, as after an edit.
func (c *candidate) namePackedHooks() bool {
	if c.part == nil || len(c.part.Hooks) != len(c.Resources) {
		return false
	}
	var hooks []*schema.Resource
	for i, packed := range c.part.Hooks {
		r := *c.Resources[i]
		r.Name, r.Hooks = packed.Name, slices.Clone(r.Hooks)
		r.Hooks[0].Bridge = packed.Bridge
		switch at := slices.IndexFunc(hooks, func(other *schema.Resource) bool { return other.Name == r.Name }); {
		case at < 0:
			hooks = append(hooks, &r)
		case !reflect.DeepEqual(hooks[at].HostFields, r.HostFields):
			return false
		default:
			hooks[at].Hooks = append(hooks[at].Hooks, r.Hooks...)
		}
	}
	c.Resources, c.isInHostForm = hooks, false // their scripts were not written for the pack's host
	return true
}

func (c *candidate) isInPackedExtension() bool {
	return c.plugin != nil && c.plugin.PackedAs.Style == plugin.Extension
}

// respellPacked makes the paths into an installed extension, which pack writes, lead to the overlay's files.
func (c *candidate) respellPacked() {
	if !c.isInPackedExtension() {
		return
	}
	folder := c.plugin.PackedAs.InHome(c.plugin.Name)
	paths := strings.NewReplacer("~"+folder+"/", Variable+"/", "$HOME"+folder+"/", Variable+"/")
	for _, r := range c.Resources {
		_ = resource.MapStrings(r, paths.Replace) // a kind with a row has a codec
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
