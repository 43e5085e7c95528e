package overlay

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/claims/script"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
)

// wholeCopy is the files of an overlay that would be installed in one folder, and the resources that may use them.
type wholeCopy struct {
	fsys      disk.FS
	name      string                 // the overlay's
	files     map[string]schema.File // by path in the overlay
	roots     []string               // "." and the folders of its plugins
	resources []*schema.Resource     // placed, with the guidance
}

func (c wholeCopy) isRoot(dir string) bool { return dir == "." || slices.Contains(c.roots, dir) }

// rootOf returns the folder of the innermost plugin that holds a file, or ".".
func (c wholeCopy) rootOf(name string) string {
	for name = path.Dir(name); !c.isRoot(name); {
		name = path.Dir(name)
	}
	return name
}

func (c wholeCopy) read(name string) []byte {
	file := c.files[name]
	if file.Data != nil || file.Source == "" {
		return file.Data
	}
	data, _ := disk.ReadFile(c.fsys, file.Source) // a file too large to parse is no script
	return data
}

// referrals follows the resources' references to the files. It also returns the roots that are named as a whole.
func (c wholeCopy) referrals() (found *script.Referrals, roots []string) {
	found = script.NewReferrals(script.Layout{Paths: slices.Collect(maps.Keys(c.files)), Read: c.read, Roots: c.roots})
	installed := path.Join(copiesFolder, c.name)
	for _, r := range c.resources {
		if !runs(r) {
			for _, text := range proseOf(r) {
				roots = append(roots, found.Installed(text, installed)...)
			}
		} else if text := strings.Join(commandStrings(r), "\n"); strings.Contains(text, Variable) {
			roots = append(roots, found.Installed(text, Variable)...)
			dir := strings.TrimPrefix(strings.TrimPrefix(r.PluginRoot, r.Installed), "/")
			found.Command(strings.ReplaceAll(text, Variable, ""), cmp.Or(dir, "."))
		}
	}
	return found, roots
}

// proseOf returns the text of a resource, or of an overlay's guidance, in which installed paths may stand.
func proseOf(r *schema.Resource) []string {
	texts := append([]string{r.Body}, r.Routing...)
	for _, file := range r.Files {
		if script.IsDocument(file.Path) {
			texts = append(texts, string(file.Data))
		}
	}
	if r.Kind != schema.KindOverlay {
		texts = append(texts, stringsIn(r)...)
	}
	return texts
}

// warnOfExcludedFiles names each file that a resource or its script refers to by path, and that exclude leaves out.
// A source may have come to need it since the pattern was written.
func (p *placer) warnOfExcludedFiles(guidance *schema.Resource) {
	if len(p.leftOut) == 0 || p.Files != schema.FilesDir || len(p.errs) > 0 {
		return
	}
	c := wholeCopy{fsys: p.in.FS, name: p.Name, files: map[string]schema.File{}, resources: p.resources}
	if guidance != nil {
		c.resources = append(slices.Clip(c.resources), guidance)
	}
	for _, want := range p.plain {
		c.files[want.File.Path] = want.File
	}
	for _, file := range p.leftOut {
		c.files[file.File.Path] = schema.File{} // what it refers to in turn is not needed yet
	}
	for _, it := range p.items {
		c.roots = append(c.roots, it.from.pluginDir())
	}
	c.roots = sets.Unique(c.roots)
	found, _ := c.referrals()
	for _, file := range p.leftOut {
		if found.Files[file.File.Path] {
			p.warn(file.at, file.fix, "the overlay %q refers to its file %s, which %s", p.Name, file.File.Path, file.why)
		}
	}
}
