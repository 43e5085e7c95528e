package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAnImportNamesNoLinkOfItsMachine(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	const own = ".claude/skills/notes/SKILL.md"
	cases := map[string]struct {
		home     tree
		variable string
	}{
		"a linked folder": {
			home: tree{"dots/skills/notes/SKILL.md": namedSkill("notes"), ".claude/skills@": "../dots/skills"},
		},
		"a linked store": {home: tree{own: namedSkill("notes"), "dots/agents/": "", ".agents@": "dots/agents"}},
		"a variable":     {home: tree{"dots/skills/notes/SKILL.md": namedSkill("notes")}, variable: "CLAUDE_CONFIG_DIR"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := firstMachine(t, c.home)
			if c.variable != "" {
				a.Env = []string{c.variable + "=" + filepath.Join(a.Home, "dots")}
			}
			a.Must(0, "import", userScope, "--from=claude-code")
			a.Must(0, "check", userScope)
			a.store.commit()
			b := a.cloned(".agents")
			for name, content := range b.files() {
				if strings.Contains(content, "dots") || strings.Contains(content, "../") {
					t.Errorf("%s names a place of one machine:\n%s", name, content)
				}
			}
			b.Must(0, "apply", userScope)
			contains(t, b.files()[own], "Does notes.")
			if b.home().has("dots") {
				t.Error("the other machine got ~/dots")
			}
		})
	}
}

func TestAnImportedCopyThatTheHostNoLongerReadsStays(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	testenv.Unix(t)
	m := firstMachine(t, tree{"dots/skills/notes/SKILL.md": namedSkill("notes"), ".claude/skills@": "../dots/skills"})
	m.Must(0, "import", userScope)
	must(t, os.Remove(filepath.Join(m.Home, ".claude", "skills")))
	m.Must(2, "check", userScope)
	m.Must(0, "apply", userScope)
	m.Must(0, "check", userScope)
	contains(t, m.files()[".claude/skills/notes/SKILL.md"], "Does notes.")
	contains(t, m.files()["dots/skills/notes/SKILL.md"], "Does notes.")
}

func TestImportLeavesWhatAHostSyncs(t *testing.T) {
	t.Parallel()
	testenv.Unix(t)
	for folder, links := range map[string]tree{
		".claude/skills": nil, ".agents/skills": {".claude/skills@": "../.agents/skills"},
	} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			synced := folder + "/synced/account/pdf/SKILL.md"
			p := atHome(t, links, tree{
				synced: namedSkill("pdf"), folder + "/group/synced/SKILL.md": namedSkill("synced"), ".codex/config.toml": "",
			})
			result := p.Must(0, "import", userScope)
			contains(t, result.Output(), "is left to claude-code")
			home := snapshot(t, p.Home)
			contains(t, home[".agents/overlays/main/skills/synced/SKILL.md"], "Does synced.")
			same(t, hostFilesHolding(home, "Does pdf."), []string{synced})
			p.home().write(tree{synced: namedSkill("pdf") + "Newer.\n"})
			p.Must(0, "check", userScope)
		})
	}
}
