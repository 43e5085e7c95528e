package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestForgetSettlesDriftAndTouchesNoHostFile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := tree{
		"dotpack.cue":                withSrc + `mcp: wiki: command: "wiki-mcp"` + "\n",
		"src/skills/review/SKILL.md": reviewSkill,
		"src/memory/a.md":            "Alpha.\n",
	}
	for argument, c := range map[string]struct{ file, old string }{
		"skill/review":          {".claude/skills/review/SKILL.md", "diff"},
		".claude/skills/review": {".claude/skills/review/SKILL.md", "diff"},
		"mcp-server/wiki":       {".codex/config.toml", "wiki-mcp"},
		".mcp.json":             {".mcp.json", "wiki-mcp"},
		"memory/a":              {"AGENTS.md", "Alpha"},
		"AGENTS.md":             {"AGENTS.md", "Alpha"},
	} {
		t.Run(argument, func(t *testing.T) {
			t.Parallel()
			p := applied(t, files)
			p.edit(c.file, c.old, "mine")
			before := p.tree()
			p.Must(0, "forget", argument)
			same(t, p.read("dotpack.cue"), files["dotpack.cue"]+`unmanaged: ["`+argument+"\"]\n")
			for name, content := range before {
				if name != "dotpack.cue" && !strings.HasPrefix(name, ".dotpack/") {
					same(t, p.read(name), content)
				}
			}
			p.Must(0, "check")
			contains(t, p.Must(0, "forget", argument).Stdout, "No changes")
			p.Must(0, "revert")
			same(t, p.tree(), before)
			p.Must(0, "forget", argument)
			p.Must(0, "destroy")
			contains(t, p.read(c.file), "mine")
		})
	}
}

func TestForgetAppliesNothingElse(t *testing.T) {
	t.Parallel()
	p := applied(t, tree{"src/skills/review/SKILL.md": reviewSkill, "src/commands/fix.md": "Fix it.\n"})
	p.edit("src/commands/fix.md", "Fix", "Mend")
	p.Must(0, "forget", "skill/review")
	contains(t, p.read(".claude/commands/fix.md"), "Fix it.")
	contains(t, p.Must(2, "check").Stdout, "command/fix")
}

func TestForgetSettlesWhatWasThereFirst(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := applied(t, tree{"src/memory/a.md": "Alpha.\n", ".claude/commands/fix.md": "Mine.\n"})
	p.write(tree{"src/commands/fix.md": "Fix it.\n"})
	contains(t, p.Must(2, "apply").Stdout, "exists and is not ours")
	p.Must(0, "forget", ".claude/commands/fix.md")
	p.Must(0, "check")
	same(t, p.read(".claude/commands/fix.md"), "Mine.\n")
}

func TestForgetWithIgnoredOutput(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := applied(t, tree{
		"dotpack.cue":                withSrc + `output: "ignore"`,
		"src/skills/review/SKILL.md": reviewSkill,
		"src/commands/fix.md":        "Fix it.\n",
	})
	p.Must(0, "forget", ".claude/skills/review")
	p.Must(0, "check")
	if strings.Contains(p.read(".gitignore"), ".claude/skills/review") {
		t.Error("git still ignores a skill that nothing generates")
	}
	contains(t, p.Must(0, "forget", "command/fix").Stderr, "still hides the files of command/fix")
	p.Must(0, "check")
}

func TestForgetAPersonalResource(t *testing.T) {
	t.Parallel()
	const personal = `overlays: mine: source: "./mine"` + "\n"
	p := applied(t, tree{
		"dotpack.cue": fourHosts, "dotpack.local.cue": personal, "mine/skills/review/SKILL.md": reviewSkill,
	})
	p.Must(0, "forget", "skill/review")
	same(t, p.read("dotpack.cue"), fourHosts)
	same(t, p.read("dotpack.local.cue"), personal+"unmanaged: [\"skill/review\"]\n")
	p.Must(0, "check")
}

func TestForgetThroughALink(t *testing.T) {
	t.Parallel()
	p := applied(t, tree{
		"src/skills/review/SKILL.md": reviewSkill, ".agents/skills/": "", ".claude/skills@": "../.agents/skills",
	})
	p.edit(".claude/skills/review/SKILL.md", "diff", "code")
	p.Must(0, "forget", ".claude/skills/review")
	p.Must(0, "check")
}

func TestForgetRefusesWhatItDoesNotKnow(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := applied(t, tree{"src/skills/review/SKILL.md": reviewSkill})
	before := p.tree()
	contains(t, p.Must(1, "forget", "skill/review", "skill/reveiw").Stderr, `did you mean "skill/review"?`)
	contains(t, p.Must(1, "forget", "review").Stderr, `did you mean "skill/review"?`)
	contains(t, p.Must(1, "forget", ".claude/skills/review/SKIL.md").Stderr,
		`did you mean ".claude/skills/review/SKILL.md"?`)
	p.Must(1, "forget", ".")
	same(t, p.tree(), before)
}
