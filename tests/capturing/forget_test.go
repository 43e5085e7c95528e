package capturing

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestForgetSettlesDriftAndTouchesNoHostFile(t *testing.T) {
	tree := testenv.Tree{
		"dotpack.cue": declared + `mcp: wiki: command: "wiki-mcp"` + "\n", "src/skills/review/SKILL.md": skill, "src/memory/a.md": "Alpha.\n",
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
			p := applied(t, tree)
			p.edit(c.file, c.old, "mine")
			before := p.tree()
			p.Must(0, "forget", argument)
			p.is("dotpack.cue", tree["dotpack.cue"]+`unmanaged: ["`+argument+"\"]\n")
			for name, content := range before {
				if name != "dotpack.cue" && !strings.HasPrefix(name, ".dotpack/") {
					p.is(name, content)
				}
			}
			p.Must(0, "check")
			holds(t, p.Must(0, "forget", argument).Stdout, "No changes")
			p.Must(0, "revert")
			p.stillIs(before)
			p.Must(0, "forget", argument)
			p.Must(0, "destroy")
			holds(t, p.read(c.file), "mine")
		})
	}
}

func TestForgetAppliesNothingElse(t *testing.T) {
	p := applied(t, testenv.Tree{"src/skills/review/SKILL.md": skill, "src/commands/fix.md": "Fix it.\n"})
	p.edit("src/commands/fix.md", "Fix", "Mend")
	p.Must(0, "forget", "skill/review")
	holds(t, p.read(".claude/commands/fix.md"), "Fix it.")
	holds(t, p.Must(2, "check").Stdout, "command/fix")
}

func TestForgetSettlesWhatWasThereFirst(t *testing.T) {
	p := applied(t, testenv.Tree{"src/memory/a.md": "Alpha.\n", ".claude/commands/fix.md": "Mine.\n"})
	p.write("src/commands/fix.md", "Fix it.\n")
	holds(t, p.Must(2, "apply").Stdout, "exists and is not ours")
	p.Must(0, "forget", ".claude/commands/fix.md")
	p.Must(0, "check")
	p.is(".claude/commands/fix.md", "Mine.\n")
}

func TestForgetWithIgnoredOutput(t *testing.T) {
	p := applied(t, testenv.Tree{"dotpack.cue": declared + `output: "ignore"`, "src/skills/review/SKILL.md": skill, "src/commands/fix.md": "Fix it.\n"})
	p.Must(0, "forget", ".claude/skills/review")
	p.Must(0, "check")
	if strings.Contains(p.read(".gitignore"), ".claude/skills/review") {
		t.Error("git still ignores a skill that nothing generates")
	}
	holds(t, p.Must(0, "forget", "command/fix").Stderr, "still hides the files of command/fix")
	p.Must(0, "check")
}

func TestForgetAPersonalResource(t *testing.T) {
	const personal = `overlays: mine: source: "./mine"` + "\n"
	p := applied(t, testenv.Tree{"dotpack.cue": fourHosts, "dotpack.local.cue": personal, "mine/skills/review/SKILL.md": skill})
	p.Must(0, "forget", "skill/review")
	p.is("dotpack.cue", fourHosts)
	p.is("dotpack.local.cue", personal+"unmanaged: [\"skill/review\"]\n")
	p.Must(0, "check")
}

func TestForgetThroughALink(t *testing.T) {
	p := applied(t, testenv.Tree{"src/skills/review/SKILL.md": skill, ".agents/skills/": "", ".claude/skills@": "../.agents/skills"})
	p.edit(".claude/skills/review/SKILL.md", "diff", "code")
	p.Must(0, "forget", ".claude/skills/review")
	p.Must(0, "check")
}

func TestForgetRefusesWhatItDoesNotKnow(t *testing.T) {
	p := applied(t, testenv.Tree{"src/skills/review/SKILL.md": skill})
	before := p.tree()
	holds(t, p.Must(1, "forget", "skill/review", "skill/reveiw").Stderr, `did you mean "skill/review"?`)
	holds(t, p.Must(1, "forget", "review").Stderr, `did you mean "skill/review"?`)
	holds(t, p.Must(1, "forget", ".claude/skills/review/SKIL.md").Stderr, `did you mean ".claude/skills/review/SKILL.md"?`)
	p.Must(1, "forget", ".")
	p.stillIs(before)
}
