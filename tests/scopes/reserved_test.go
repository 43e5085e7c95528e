package scopes_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestImportLeavesWhatAHostSyncs(t *testing.T) {
	t.Parallel()
	needsUnix(t)
	for folder, links := range map[string]testenv.Tree{".claude/skills": nil, ".agents/skills": {".claude/skills@": "../.agents/skills"}} {
		t.Run(folder, func(t *testing.T) {
			t.Parallel()
			synced := folder + "/synced/account/pdf/SKILL.md"
			p := atHome(t, links, testenv.Tree{synced: skill("pdf"), folder + "/group/synced/SKILL.md": skill("synced"), ".codex/config.toml": ""})
			result := p.Must(0, "import", user)
			wantIn(t, "the import", result.Stdout+result.Stderr, "is left to claude-code")
			home := snapshot(t, p.Home)
			wantIn(t, "a skill of the user's", home[".agents/overlays/main/skills/synced/SKILL.md"], "Does synced.")
			wantSame(t, "what holds the host's skill", testenv.Tree{synced: ""}, treeOf(holding(home, "Does pdf.")))
			testenv.Write(t, p.Home, testenv.Tree{synced: skill("pdf") + "Newer.\n"})
			p.Must(0, "check", user)
		})
	}
}
