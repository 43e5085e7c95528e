package overlay

import (
	"strings"

	"github.com/dotpack/dotpack/internal/base/parallel"
	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/schema"
)

// readSkillFiles adds to each selected skill the files beside its SKILL.md.
func (l *loader) readSkillFiles() {
	l.fail(parallel.Each(len(l.items), func(i int) error {
		it := l.items[i]
		if it.Kind != schema.KindSkill {
			return nil
		}
		dir := it.from.file.parent
		for _, e := range l.tree.filesToCopy(dir) {
			name := e.below(dir)
			if strings.EqualFold(name, resource.SkillFile) || e.path == manifestFile {
				continue
			}
			file, err := l.tree.content(e)
			if err != nil {
				return err
			}
			file.Path = name
			it.Files = append(it.Files, file)
		}
		return nil
	}))
}

func (l *loader) warnOfPluginRootInSkills() {
	const reference = "${" + plugin.RootVariable + "}"
	var names []string
	for _, it := range l.items {
		if it.Kind == schema.KindSkill && strings.Contains(it.Body, reference) {
			names = append(names, it.Name)
		}
	}
	if names != nil {
		l.warn(l.at(), "exclude a skill that depends on it",
			"skills are copied as they are, and these of the overlay %q mention %s, which is not set for them: %s",
			l.Name, reference, some(names))
	}
}
