package resolve

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/markdown"
	"github.com/dotpack/dotpack/internal/base/sets"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

// warnOfDeadLinks names the relative paths that lead somewhere from a source in place, and nowhere from a copy.
// They are not rewritten, so that equal copies stay equal.
func (r *resolver) warnOfDeadLinks(wants []state.Want, sources []*schema.Resource) {
	if sources == nil {
		return
	}
	byID, wanted := map[schema.ID]*schema.Resource{}, map[string]bool{}
	for _, source := range sources {
		byID[source.ID()] = source
	}
	for i := range wants {
		for at := r.w.Root.Abs(wants[i].Path); !wanted[at]; at = filepath.Dir(at) {
			wanted[at] = true
		}
	}
	fsys := r.confined()
	exists := func(location string) bool {
		_, info, _ := disk.Resolve(fsys, location)
		return info != nil
	}
	var first string
	var ids, dead []string
	for i := range wants {
		want, source := &wants[i], byID[wants[i].Resource]
		if source == nil {
			continue
		}
		from, isSkill := cmp.Or(want.File.Source, source.Source.File), source.Files != nil
		for _, link := range relativePaths(r.textOf(want, isSkill), isSkill) {
			to := filepath.Join(filepath.Dir(r.w.Root.Abs(want.Path)), link)
			if meant := filepath.Join(filepath.Dir(from), link); meant != from && exists(meant) && !wanted[to] && !exists(to) {
				first, ids, dead = cmp.Or(first, from), append(ids, string(want.Resource)), append(dead, link)
			}
		}
	}
	if first != "" {
		r.warnOnce(diag.Problem{
			Position: diag.Position{File: first},
			Message: "these paths lead nowhere from other hosts' copies of " + text.Some(sets.Unique(ids), 3) + ": " +
				text.Some(sets.Unique(dead), 3),
			Mend: "write them from the top of the project or the home, or move a skill's files into its folder",
		})
	}
}

// textOf returns what a model reads of a want.
func (r *resolver) textOf(want *state.Want, isSkill bool) string {
	data := want.File.Data
	if isSkill && !markdown.IsFile(want.Path) {
		return ""
	} else if data == nil && want.File.Source != "" {
		data, _ = disk.ReadFile(r.w.FS, want.File.Source) // one that is too large to parse is only copied
	}
	return want.Text + string(data)
}

// relativePaths returns the paths in a text that start at its file. Of a skill's, only those with .. can leave it.
func relativePaths(content string, isSkill bool) []string {
	var paths []string
	for link := range markdown.Links(content) {
		isExample := link.InFence && link.Form != markdown.Bare || strings.Trim(link.Path, "./") == ""
		if !isExample && (link.After == "" || strings.Contains(link.After, "SKILL_DIR")) {
			paths = append(paths, link.Path)
		}
	}
	if isSkill {
		return slices.DeleteFunc(paths, func(name string) bool { return !strings.Contains(name, "../") })
	}
	for word := range strings.FieldsSeq(content) {
		if name, isImport := strings.CutPrefix(strings.TrimRight(word, ".,;:)"), "@"); isImport && name != "" {
			paths = append(paths, name)
		}
	}
	return paths
}
