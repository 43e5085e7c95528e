package e2e

import (
	"slices"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestAnUmbrellaIsItsMembers(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	members := []string{"antigravity-cli", "codex", "gemini-cli"}
	p := newProject(t, withRulesAndSettings(declaring("", "agents-cli"), "", members...))
	changes := decode[planResult](t, p.Must(0, "apply", "--format=json").Stdout).Changes
	for _, host := range members {
		table, _ := adapters.Default().Host(host)
		for _, kind := range schema.Kinds() {
			hasKind := len(table.Locations[table.StoredAs(kind)].Project) > 0
			if hasKind && !slices.ContainsFunc(changes, func(c planChange) bool {
				return schema.ID(c.Resource).Kind() == kind && slices.Contains(c.Hosts, host)
			}) {
				t.Errorf("%s got no %s", host, kind)
			}
		}
	}
	got := hostFilesHolding(snapshot(t, p.Dir), "Does lint.")
	if !slices.Equal(got, []string{".agents/skills/lint/SKILL.md"}) {
		t.Errorf("the skill is in %q", got)
	}
	for _, hosts := range [][]string{members, {"codex", "agents-cli"}, {"agents-cli", "gemini-cli"}} {
		p.write(withRulesAndSettings(declaring("", hosts...), "", members...))
		p.Must(0, "check")
	}

	p.write(declaring("", "codex"))
	p.Must(0, "apply")
	alone := newProject(t, declaring("", "codex"))
	alone.Must(0, "apply")
	same(t, snapshot(t, p.Dir), snapshot(t, alone.Dir))
}

func TestAnUmbrellaNarrowsAnEntry(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": `hosts: ["claude-code", "codex"]
mcp: db: {command: "db-mcp", hosts: ["agents-cli"]}
`})
	p.Must(0, "apply")
	if got := hostFilesHolding(snapshot(t, p.Dir), "db-mcp"); !slices.Equal(got, []string{".codex/config.toml"}) {
		t.Errorf("the server is in %q", got)
	}
}

func TestFieldsForOneHostReachOnlyThatHost(t *testing.T) {
	t.Parallel()
	files := declaring("")
	files["dotpack.cue"] += `mcp: db: codex: startup_timeout_sec: 4711
hooks: guard: "gemini-cli": name: "only-gemini"
`
	files["main/agents/scout.md"] = "---\ndescription: Looks.\nopencode:\n  model: maker/only-opencode\nclaude-code:\n" +
		"  memory: only-claude\n---\nLook around the code.\n"
	files["main/commands/ship.md"] = "---\ndescription: Ships.\npi:\n  argument-hint: only-pi\n---\nShip it.\n"
	files["main/rules/go.md"] = "---\npaths: [\"*.go\"]\ncursor:\n  description: only-cursor\n---\nRun gofmt.\n"
	p := newProject(t, files)
	p.Must(0, "apply")
	after := snapshot(t, p.Dir)
	for word, want := range map[string]string{
		"= 4711": ".codex/config.toml", "only-gemini": ".gemini/settings.json", "only-opencode": ".opencode/agents/scout.md",
		"only-claude": ".claude/agents/scout.md", "only-pi": ".pi/prompts/ship.md", "only-cursor": ".cursor/rules/go.mdc",
	} {
		if got := hostFilesHolding(after, word); !slices.Equal(got, []string{want}) {
			t.Errorf("%q is in %q, want only %s", word, got, want)
		}
	}

	p.write(tree{"dotpack.cue": files["dotpack.cue"] + "mcp: db: codx: cwd: \"x\"\n"})
	contains(t, p.Must(1, "plan").Stderr, `did you mean "codex"?`)
}
