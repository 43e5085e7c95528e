//go:build realhosts

package realhost_test

import (
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// Claude Code reads AGENTS.md only if there is no CLAUDE.md, and skips an import from above its working directory.
// A zero marks where a file that is not dotpack's has ended that fallback, so that only the user's approval helps.
func TestClaudeCodeFindsMemoryFromAnyFolder(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		own              testenv.Tree
		fromSub, ofInner int // how often the root's memory arrives in a subfolder, and a folder's at the root
	}{
		"with no files of its own": {nil, 1, 1},
		"beside CLAUDE.md":         {testenv.Tree{"CLAUDE.md": "Ours.\n"}, 0, 1},
		"beside a personal file":   {testenv.Tree{"CLAUDE.local.md": "Mine.\n"}, 0, 0},
		"below another CLAUDE.md":  {testenv.Tree{"../CLAUDE.md": "Mine.\n"}, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			project := newProject(t, testenv.Tree{
				"dotpack.cue":          hostsField("claude-code") + `overlays: team: source: "./team"`,
				"team/memory/team.md":  "CANARY_MEMORY\n",
				"team/memory/inner.md": "---\ndir: inner\n---\nCANARY_INNER\n",
				"AGENTS.md":            ownMemory,
				"inner/main.go":        "package main\n",
			})
			testenv.Write(t, project.Dir, c.own)
			apply(t, project)
			host := realhost.Named(t, "claude-code")
			runner := host.In(t, project)
			runner.Prompt("hello", host.Read(filepath.Join(project.Dir, "inner", "main.go"))).
				Want("CANARY_MEMORY", 1).Want("OWN_MEMORY", 1).Want("CANARY_INNER", c.ofInner)
			runner.Dir = filepath.Join(project.Dir, "inner")
			runner.Prompt("hello").Want("CANARY_MEMORY", c.fromSub).Want("OWN_MEMORY", c.fromSub).Want("CANARY_INNER", c.ofInner)
		})
	}
}
