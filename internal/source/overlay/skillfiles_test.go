package overlay

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestExcludeReachesInsideASkill(t *testing.T) {
	tree := testenv.Tree{
		"skills/lint/SKILL.md": skill, "skills/lint/run.sh": "", "skills/lint/tests/a.sh": "",
		"skills/other/SKILL.md": skill, "skills/other/tests/a.sh": "",
	}
	set := resolve(t, single(t, tree, schema.Overlay{Prefix: "k-", Exclude: []string{"file/skills/lint/tests/**"}}))
	equal(t, filesOf(get(t, set, "skill/k-lint")), "SKILL.md run.sh")
	equal(t, filesOf(get(t, set, "skill/k-other")), "SKILL.md tests/a.sh")

	// A pattern that covers SKILL.md too is for the plain copy alone.
	set = resolve(t, single(t, tree, schema.Overlay{Files: schema.FilesDir, Exclude: []string{"file/skills/**"}}))
	equal(t, filesOf(get(t, set, "skill/lint")), "SKILL.md run.sh tests/a.sh")
	equal(t, plain(set), "")

	set = resolve(t, single(t, testenv.Tree{"SKILL.md": skill, "a.md": "", "tests/a.sh": ""},
		schema.Overlay{Exclude: []string{"file/tests/**", "file/gone/**"}}), `"file/gone/**" matches nothing`)
	equal(t, filesOf(set.Resources[0]), "SKILL.md a.md")
}
