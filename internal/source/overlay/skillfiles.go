package overlay

import (
	"path"
	"slices"
	"strings"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// readSkillFiles adds to each selected skill the files beside its SKILL.md, but for those that exclude leaves out.
func (l *loader) readSkillFiles() {
	patterns := slices.DeleteFunc(slices.Clone(l.selection.exclude), func(p *pattern) bool {
		return schema.ID(p.glob).Kind() != schema.KindFile
	})
	used := make([][]pattern, len(l.items))
	l.fail(parallel.Each(len(l.items), func(i int) (err error) {
		if it := l.items[i]; it.Kind == schema.KindSkill {
			used[i], err = l.readFilesOf(it, patterns)
		}
		return err
	}))
	for i, copies := range used {
		for n, p := range copies {
			patterns[n].used = patterns[n].used || p.used
			if p.used {
				l.thinned[l.items[i]] = true
			}
		}
	}
}

// readFilesOf runs concurrently, so it marks as used only copies of the patterns, which it returns.
func (l *loader) readFilesOf(skill *item, patterns []*pattern) ([]pattern, error) {
	copies := make([]pattern, len(patterns))
	var inside []*pattern
	for i, p := range patterns {
		copies[i].glob = p.glob
		if !p.coversSkill(skill) {
			inside = append(inside, &copies[i])
		}
	}
	dir := skill.from.file.parent
	for _, e := range l.tree.filesToCopy(dir) {
		name := e.below(dir)
		if strings.EqualFold(name, resource.SkillFile) || e.path == manifestFile || e.path == cueFile ||
			inside != nil && matching(inside, fileID(e.path)) != nil {
			continue
		}
		file, err := l.tree.content(e)
		if err != nil {
			return copies, err
		}
		file.Path = name
		skill.Files = append(skill.Files, file)
	}
	return copies, nil
}

// coversSkill reports whether a pattern matches a skill's SKILL.md too, as file/skills/** does.
// It is then meant for the overlay's plain copy, and leaves the skill whole.
func (p *pattern) coversSkill(skill *item) bool {
	// Matches does not count p as used. A locked skill loses no file.
	return slices.Contains(p.spares, skill) || Matches(p.glob, fileID(skill.from.file.path))
}

func fileID(segments ...string) schema.ID {
	return schema.NewID(schema.KindFile, path.Join(segments...))
}
