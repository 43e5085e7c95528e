package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// layered has an overlay that pulls in another, one that shadows, a git source and an entry.
func layered(t *testing.T) (p project, commit string) {
	url, commit := gitSource(t, tree{
		"skills/far/SKILL.md":   skillWithBody("far", "Far."),
		"skills/noisy/SKILL.md": skillWithBody("noisy", "No."),
		"setup*":                "#!/bin/sh\n",
	})
	return newProject(t, tree{
		"dotpack.cue": twoHosts + `overlays: web: {source: "./packs/web", priority: 600}
overlays: far: {source: "` + url + `", setup: false,
	exclude: ["skill/noisy"]}
overlays: off: {source: "./packs/off", enabled: false}
mcp: wiki: {command: "wiki-mcp", args: ["--stdio"], env: WIKI_TOKEN: "${WIKI_TOKEN}"}
`,
		"packs/web/overlay.toml":          "requires = [\"base\"]\n",
		"packs/web/skills/lint/SKILL.md":  skillWithBody("lint", "Web."),
		"packs/web/skills/lint/notes.txt": "Notes.\n",
		"packs/web/agents/scout.md":       "---\ndescription: Looks.\ntools: Read\n---\nLook.\n",
		"packs/base/skills/lint/SKILL.md": skillWithBody("lint", "Base."),
		"packs/base/rules/style.md":       "Use tabs.\n",
		"packs/base/setup*":               "#!/bin/sh\n",
		".claude/skills/mine/SKILL.md":    skillWithBody("mine", "Mine."),
		".claude/skills/loop@":            ".",
		".claude/commands/deep/ship.md":   "Ship.\n",
		".claude/settings.json":           `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./bell.sh"}]}]}}`,
		".mcp.json":                       `{"mcpServers": {"db": {"command": "db-mcp"}}}`,
		"AGENTS.md":                       "Run make test.\n",
		"docs/readme.txt":                 "Hello.\n",
	}), commit
}

func TestListAsJSON(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, commit := layered(t)
	p.Must(0, "apply")
	out := p.Must(0, "list", "--format", "json").Stdout
	lacks(t, out, "null", p.Dir, p.Home, "\n  \"unmanaged\"")
	containsWords(t, out, `"setup": false`, `"command": ""`, `"url": ""`)
	all := decode[inventory.Inventory](t, out)
	base, far, scout := all.Overlays["base"], all.Overlays["far"], all.Resources["agent/scout"]
	got := []any{
		all.Version, all.Hosts, len(all.Overlays), len(all.Resources), base.Via, base.Setup, far.Setup, far.Commit,
		scout.Hosts, scout.States, all.Resources["skill/lint"].Overlay, all.Resources["skill/far"].Source,
		all.Resources["mcp-server/wiki"].Command, all.Resources["mcp-server/wiki"].Env, all.AlwaysOnBytes["codex"],
	}
	want := []any{
		1, []string{"claude-code", "codex"}, 3, 5, "web", true, false, commit,
		[]string{"claude-code"}, map[string]inventory.State{"claude-code": "in step", "codex": "left out"}, "web",
		"skills/far/SKILL.md",
		"wiki-mcp", []string{"WIKI_TOKEN"}, len(p.tree()["AGENTS.md"]),
	}
	same(t, got, want)
}

func TestListGivesTheStateOnEachHost(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, _ := layered(t)
	containsWords(t, p.Must(0, "list").Stdout, "skill/lint pending on claude-code, codex", "pulled in by web",
		"the declaration mcp-server/wiki")
	p.Must(0, "apply")
	p.write(tree{".claude/skills/lint/notes.txt": "Mine.\n"})
	containsWords(t, p.Must(0, "list").Stdout, "conflict on claude-code", "in step on codex", "left out on codex",
		"5 resources from 3 overlays")
}

func TestListUnmanaged(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p, _ := layered(t)
	p.write(tree{"packs/web/hooks/fmt.hook.json": `{"event": "Stop", "command": "./fmt.sh"}`})
	p.Must(0, "apply")
	var got []string
	out := p.Must(0, "list", "--unmanaged", "--format", "json").Stdout
	for _, u := range decode[inventory.Inventory](t, out).Unmanaged {
		got = append(got, strings.TrimSpace(fmt.Sprintln(u.ID, u.Path, u.Hosts, u.Command)))
	}
	same(t, got, []string{
		"command/deep/ship .claude/commands/deep/ship.md [claude-code]",
		"hook/Stop-1 .claude/settings.json [claude-code] ./bell.sh",
		"mcp-server/db .mcp.json [claude-code] db-mcp",
		"memory/AGENTS.md AGENTS.md [claude-code codex]",
		"skill/mine .claude/skills/mine/SKILL.md [claude-code]",
	})
	containsWords(t, p.Must(0, "list", "--unmanaged").Stdout, "mcp-server/db .mcp.json mcpServers.db claude-code")
}

func TestListHasVariantsAndNoMachinePath(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"a/commands/x.md": "A.\n", "b/commands/x.md": "B.\n"})
	p.write(tree{"dotpack.cue": twoHosts + `overlays: a: {source: "./a", hosts: ["codex"]}
overlays: b: {source: "` + filepath.ToSlash(p.Dir) + `/b", hosts: ["claude-code"]}`})
	out := p.Must(0, "list", "--format", "json").Stdout
	lacks(t, out, p.Dir)
	var got []string
	for _, v := range decode[inventory.Inventory](t, out).Resources["command/x"].All() {
		got = append(got, fmt.Sprint(v.Overlay, v.Hosts))
	}
	slices.Sort(got)
	if !slices.Equal(got, []string{"a[codex]", "b[claude-code]"}) {
		t.Errorf("variants: %v", got)
	}
}
