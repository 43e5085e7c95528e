package e2e

import (
	"slices"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAHookInAForgottenFileIsNotOnThatHost(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": twoHosts + `hooks: guard: {event: "Stop", command: "guard"}`,
		"policy.cue":  `resources: "hook/guard": {hosts: ["claude-code", "codex"], states: [_]: "in step"}`,
	})
	p.Must(0, "apply")
	p.Must(0, "check", "--policy", "policy.cue")
	p.Must(0, "forget", ".claude/settings.json")
	p.remove(".claude/settings.json")
	wantStates(t, p, "hook/guard", map[string]string{"claude-code": "unmanaged", "codex": "in step"})
	p.Must(2, "check", "--policy", "policy.cue")
}

func TestMemoryIsNotOnAHostWhosePointerIsForgotten(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": twoHosts + `overlays: main: source: "./ov"`, "ov/memory/m.md": "Remember.\n"})
	p.Must(0, "apply")
	wantStates(t, p, "memory/m", map[string]string{"claude-code": "in step", "codex": "in step"})
	p.Must(0, "forget", "host/claude-code")
	wantStates(t, p, "memory/m", map[string]string{"claude-code": "unmanaged", "codex": "in step"})
}

func TestListFollowsThePersonalDeclaration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": twoHosts +
			`overlays: main: source: "./ov", mcp: wiki: command: "wiki", mcp: docs: command: "docs"`,
		"dotpack.local.cue":    `hosts: ["cursor"], disable: ["mcp-server/docs"]`,
		"ov/skills/a/SKILL.md": skillWithBody("a", "Body"),
	})
	wantStates(t, p, "mcp-server/wiki", map[string]string{"cursor": "pending"})
	p.Must(0, "apply")
	wantStates(t, p, "mcp-server/wiki", map[string]string{"claude-code": "in step", "cursor": "in step"})
	// Codex has no private switch, so it still has the server.
	wantStates(t, p, "mcp-server/docs", map[string]string{"claude-code": "disabled", "codex": "in step"})
	wantStates(t, p, "skill/a", map[string]string{"cursor": "in step"})
	p.write(tree{".agents/skills/a/SKILL.md": skillWithBody("a", "Edited")})
	wantStates(t, p, "skill/a", map[string]string{"claude-code": "in step", "cursor": "conflict"})
}

type listedStates struct {
	Resources map[string]struct {
		Hosts  []string
		States map[string]string
	}
}

func wantStates(t *testing.T, p project, id string, want map[string]string) {
	t.Helper()
	got := decode[listedStates](t, p.Must(0, "list", "--format", "json").Stdout).Resources[id]
	for host, state := range want {
		isOnHost := state != "unmanaged" && state != "disabled"
		if got.States[host] != state || slices.Contains(got.Hosts, host) != isOnHost {
			t.Errorf("%s on %s: got %+v, want %q", id, host, got, state)
		}
	}
}
