//go:build !windows

package oversight

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAHookInAForgottenFileIsNotOnThatHost(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, tree{
		"dotpack.cue": twoHosts + `hooks: guard: {event: "Stop", command: "guard"}`,
		"policy.cue":  `resources: "hook/guard": {hosts: ["claude-code", "codex"], states: [_]: "in step"}`,
	})
	p.Must(0, "apply")
	p.Must(0, "check", "--policy", "policy.cue")
	p.Must(0, "forget", ".claude/settings.json")
	if err := os.Remove(filepath.Join(p.Dir, ".claude/settings.json")); err != nil {
		t.Fatal(err)
	}
	wantStates(t, p, "hook/guard", map[string]string{"claude-code": "unmanaged", "codex": "in step"})
	p.Must(2, "check", "--policy", "policy.cue")
}

func TestMemoryIsNotOnAHostWhosePointerIsForgotten(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, tree{"dotpack.cue": twoHosts + `overlays: main: source: "./ov"`, "ov/memory/m.md": "Remember.\n"})
	p.Must(0, "apply")
	wantStates(t, p, "memory/m", map[string]string{"claude-code": "in step", "codex": "in step"})
	p.Must(0, "forget", "host/claude-code")
	wantStates(t, p, "memory/m", map[string]string{"claude-code": "unmanaged", "codex": "in step"})
}

func TestListFollowsThePersonalDeclaration(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, tree{
		"dotpack.cue":          twoHosts + `overlays: main: source: "./ov", mcp: wiki: command: "wiki", mcp: docs: command: "docs"`,
		"dotpack.local.cue":    `hosts: ["cursor"], disable: ["mcp-server/docs"]`,
		"ov/skills/a/SKILL.md": skill("a", "Body"),
	})
	wantStates(t, p, "mcp-server/wiki", map[string]string{"cursor": "pending"})
	p.Must(0, "apply")
	wantStates(t, p, "mcp-server/wiki", map[string]string{"claude-code": "in step", "cursor": "in step"})
	// Codex has no private switch, so it still has the server.
	wantStates(t, p, "mcp-server/docs", map[string]string{"claude-code": "disabled", "codex": "in step"})
	wantStates(t, p, "skill/a", map[string]string{"cursor": "in step"})
	testenv.Write(t, p.Dir, tree{".agents/skills/a/SKILL.md": skill("a", "Edited")})
	wantStates(t, p, "skill/a", map[string]string{"claude-code": "in step", "cursor": "conflict"})
}
