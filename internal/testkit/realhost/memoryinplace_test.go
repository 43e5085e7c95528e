//go:build realhosts

package realhost_test

import (
	"maps"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestImportedMemoryArrivesOnce(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		hosts    []string
		overlays string
		more     testenv.Tree
		atRoot   []string
	}{
		"by name": {
			hosts: []string{"claude-code", "codex", "gemini-cli", "copilot-cli"}, atRoot: []string{"CANARY_ROOT"},
		},
		"by copy, beside an overlay and an AGENTS.md": {
			hosts: []string{"claude-code", "codex", "gemini-cli", "opencode"}, overlays: `overlays: team: source: "./team"`,
			more:   testenv.Tree{"team/memory/team.md": "CANARY_TEAM\n", "AGENTS.md": "Also: CANARY_OTHER\n"},
			atRoot: []string{"CANARY_ROOT", "CANARY_TEAM", "CANARY_OTHER"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tree := testenv.Tree{
				"dotpack.cue": hostsField(c.hosts...) + c.overlays + "\n",
				"CLAUDE.md":   "CANARY_ROOT\n", "inner/CLAUDE.md": "CANARY_INNER\n", "inner/main.go": "package main\n",
			}
			maps.Copy(tree, c.more)
			project := newProject(t, tree)
			project.Must(0, "import", "--memory")
			if applied := apply(t, project); len(applied.Warnings)+len(applied.Losses) > 0 {
				t.Errorf("got %v and %v", applied.Warnings, applied.Losses)
			}
			wantOnce := func(result *realhost.Result) {
				for _, canary := range c.atRoot {
					result.Want(canary, 1)
				}
				result.Want("CANARY_INNER", 1)
			}
			for _, name := range c.hosts {
				t.Run(name, func(t *testing.T) {
					host := realhost.Named(t, name)
					runner := host.In(t, project).Approve()
					if name == "codex" { // it reads no folder below the one that it starts in
						runner.Prompt("hello").Want("CANARY_ROOT", 1).Want("CANARY_INNER", 0)
					} else if name != "opencode" {
						wantOnce(runner.Prompt("hello", host.Read(filepath.Join(project.Dir, "inner", "main.go"))))
					}
					if name != "gemini-cli" && name != "copilot-cli" { // Gemini CLI finds no settings from a subfolder
						wantOnce(runner.From("inner").Prompt("hello"))
					}
				})
			}
		})
	}
}
