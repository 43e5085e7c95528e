//go:build !windows

package checkouts

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func linked(t *testing.T) project {
	t.Helper()
	p := newProject(t, testenv.Tree{
		"dotpack.cue": `hosts: ["claude-code", "codex"], overlays: o: source: "./o"`,
		"CLAUDE.md":   "By hand.\n", "AGENTS.md@": "CLAUDE.md",
		".agents/skills/mine/SKILL.md": skill, ".claude/skills@": "../.agents/skills",
		"o/memory/m.md": "Remember.\n", "o/skills/a/SKILL.md": skill,
		"o/shared/run.sh*": script, "o/skills/a/run.sh@": "../../shared/run.sh", "o/skills/a/lib@": "../../shared",
	})
	p.commit()
	return p
}

func TestLinksCheckedOutAsTextGiveTheSameCommit(t *testing.T) {
	t.Parallel()
	origin := linked(t)
	p := origin.clone("core.symlinks=false")
	p.says(0, "AGENTS.md: is a link that git checked out as text", "apply")
	p.same("CLAUDE.md", p.read("AGENTS.md"))
	p.warm()
	p.commit()
	origin.says(0, "", "apply")
	origin.commit()
	p.same(origin.git("ls-tree", "-r", "HEAD"), p.git("ls-tree", "-r", "HEAD"))
	p.says(0, "", "check", "--staged")
	p.Must(0, "destroy", "--yes")
	p.git("add", "-A")
	p.same("", p.git("diff", "--cached", "HEAD~"))
}

func TestTextOfALinkIsGuarded(t *testing.T) {
	t.Parallel()
	p := linked(t).clone("core.symlinks=false")
	for text, cause := range map[string]string{"CLAUDE.md\n\nMore.\n": "checked out as text", "../outside.md": "leads out of the project"} {
		p.write(testenv.Tree{"AGENTS.md": text})
		p.says(1, cause, "apply")
		p.same(text, p.read("AGENTS.md"))
	}
}
