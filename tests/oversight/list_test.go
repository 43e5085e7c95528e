package oversight

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// layered has an overlay that pulls in another, one that shadows, a git source and an entry.
func layered(t *testing.T) (p *testenv.Project, commit string) {
	url, commit := gitSource(t, tree{"skills/far/SKILL.md": skill("far", "Far."), "skills/noisy/SKILL.md": skill("noisy", "No."), "setup*": "#!/bin/sh\n"})
	return testenv.NewProject(t, tree{
		"dotpack.cue": twoHosts + `overlays: web: {source: "./packs/web", priority: 600}
overlays: far: {source: "` + url + `", setup: false,
	exclude: ["skill/noisy"]}
overlays: off: {source: "./packs/off", enabled: false}
mcp: wiki: {command: "wiki-mcp", args: ["--stdio"], env: WIKI_TOKEN: "${WIKI_TOKEN}"}
`,
		"packs/web/overlay.toml":          "requires = [\"base\"]\n",
		"packs/web/skills/lint/SKILL.md":  skill("lint", "Web."),
		"packs/web/skills/lint/notes.txt": "Notes.\n",
		"packs/web/agents/scout.md":       "---\ndescription: Looks.\ntools: Read\n---\nLook.\n",
		"packs/base/skills/lint/SKILL.md": skill("lint", "Base."),
		"packs/base/rules/style.md":       "Use tabs.\n",
		"packs/base/setup*":               "#!/bin/sh\n",
		".claude/skills/mine/SKILL.md":    skill("mine", "Mine."),
		".claude/skills/loop@":            ".",
		".claude/commands/deep/ship.md":   "Ship.\n",
		".claude/settings.json":           `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./bell.sh"}]}]}}`,
		".mcp.json":                       `{"mcpServers": {"db": {"command": "db-mcp"}}}`,
		"AGENTS.md":                       "Run make test.\n",
		"docs/readme.txt":                 "Hello.\n",
	}), commit
}

func TestListAsJSON(t *testing.T) {
	p, commit := layered(t)
	p.Must(0, "apply")
	out := p.Must(0, "list", "--format", "json").Stdout
	wantNoText(t, out, "null", p.Dir, p.Home, `"unmanaged"`)
	wantText(t, out, `"setup": false`, `"command": ""`, `"url": ""`)
	all := decode[inventory.Inventory](t, out)
	base, far, scout := all.Overlays["base"], all.Overlays["far"], all.Resources["agent/scout"]
	got := []any{
		all.Version, all.Hosts, len(all.Overlays), len(all.Resources), base.Via, base.Setup, far.Setup, far.Commit,
		scout.Hosts, scout.States, all.Resources["skill/lint"].Overlay, all.Resources["skill/far"].Source,
		all.Resources["mcp-server/wiki"].Command, all.Resources["mcp-server/wiki"].Env, all.AlwaysOnBytes["codex"],
	}
	want := []any{
		1, []string{"claude-code", "codex"}, 3, 5, "web", true, false, commit,
		[]string{"claude-code"}, map[string]inventory.State{"claude-code": "in step", "codex": "left out"}, "web", "skills/far/SKILL.md",
		"wiki-mcp", []string{"WIKI_TOKEN"}, len(testenv.Read(t, p.Dir)["AGENTS.md"]),
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestListGivesTheStateOnEachHost(t *testing.T) {
	p, _ := layered(t)
	wantText(t, p.Must(0, "list").Stdout, "skill/lint pending on claude-code, codex", "pulled in by web", "the declaration mcp-server/wiki")
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, tree{".claude/skills/lint/notes.txt": "Mine.\n"})
	wantText(t, p.Must(0, "list").Stdout, "conflict on claude-code", "in step on codex", "left out on codex", "5 resources from 3 overlays")
}

func TestListUnmanaged(t *testing.T) {
	p, _ := layered(t)
	testenv.Write(t, p.Dir, tree{"packs/web/hooks/fmt.hook.json": `{"event": "Stop", "command": "./fmt.sh"}`})
	p.Must(0, "apply")
	var got []string
	for _, u := range decode[inventory.Inventory](t, p.Must(0, "list", "--unmanaged", "--format", "json").Stdout).Unmanaged {
		got = append(got, strings.TrimSpace(fmt.Sprintln(u.ID, u.Path, u.Hosts, u.Command)))
	}
	if diff := cmp.Diff([]string{
		"command/deep/ship .claude/commands/deep/ship.md [claude-code]",
		"hook/Stop-1 .claude/settings.json [claude-code] ./bell.sh",
		"mcp-server/db .mcp.json [claude-code] db-mcp",
		"memory/AGENTS.md AGENTS.md [claude-code codex]",
		"skill/mine .claude/skills/mine/SKILL.md [claude-code]",
	}, got); diff != "" {
		t.Error(diff)
	}
	wantText(t, p.Must(0, "list", "--unmanaged").Stdout, "mcp-server/db .mcp.json mcpServers.db claude-code")
}

func TestListHasVariantsAndNoMachinePath(t *testing.T) {
	p := testenv.NewProject(t, tree{"a/commands/x.md": "A.\n", "b/commands/x.md": "B.\n"})
	testenv.Write(t, p.Dir, tree{"dotpack.cue": twoHosts + `overlays: a: {source: "./a", hosts: ["codex"]}
overlays: b: {source: "` + filepath.ToSlash(p.Dir) + `/b", hosts: ["claude-code"]}`})
	out := p.Must(0, "list", "--format", "json").Stdout
	wantNoText(t, out, p.Dir)
	var got []string
	for _, v := range decode[inventory.Inventory](t, out).Resources["command/x"].All() {
		got = append(got, fmt.Sprint(v.Overlay, v.Hosts))
	}
	if slices.Sort(got); !slices.Equal(got, []string{"a[codex]", "b[claude-code]"}) {
		t.Errorf("variants: %v", got)
	}
}

func TestWhy(t *testing.T) {
	p, commit := layered(t)
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, tree{".agents/skills/far/SKILL.md": "Mine.\n"})
	before := testenv.Read(t, p.Dir)
	lint := []string{"skill/lint in step", "declared dotpack.cue:2", "source packs/web/skills/lint/SKILL.md", ".claude/skills/lint/ (2 files)", "shadows the one from base"}
	for query, want := range map[string][]string{
		"skill/lint":                      lint,
		"lint":                            lint,
		".claude/skills/lint/":            lint,
		".claude/skills/lint/notes.txt":   lint,
		"packs/web/skills/lint/notes.txt": lint,
		"rule/style":                      {"overlay base", "required by web", "declared dotpack.cue:2"},
		"skill/far":                       {"at " + commit[:12], "source far:skills/far/SKILL.md", "[conflict: edited by hand] for codex", "dotpack capture"},
		"agent/scout":                     {"lost all of it (field tools), on codex"},
		".mcp.json":                       {"mcp-server/wiki in step declared dotpack.cue:6", "mcp-server/db unmanaged"},
		"AGENTS.md":                       {"rule/style", "memory/AGENTS.md unmanaged"},
		"packs/base/skills/lint/SKILL.md": {"skill/lint shadowed", "the one from web"},
		"skill/noisy":                     {"skill/noisy excluded", "exclude (dotpack.cue:4)"},
		"overlay/off":                     {"not enabled", "dotpack.cue:5"},
		"overlay/base":                    {"required by web", "source packs/base"},
		".claude/skills/mine":             {"skill/mine unmanaged"},
		"docs/readme.txt":                 {"docs/readme.txt unmanaged"},
	} {
		wantText(t, p.Must(0, "why", query).Stdout, want...)
		wantNoText(t, p.Must(0, "why", query, "--format", "json").Stdout, "null", p.Dir, ".cache")
	}
	wantText(t, p.Must(0, "-C", ".claude/skills", "why", "./lint/SKILL.md").Stdout, lint...)
	wantText(t, p.Must(0, "-C", "docs", "why", ".claude/skills/lint").Stdout, lint...)
	wantText(t, p.Must(1, "why", "skill/lnit").Stderr, `did you mean "skill/lint"?`)
	wantText(t, p.Must(0, "__complete", "why", "").Stdout, "skill/lint")
	if diff := cmp.Diff(before, testenv.Read(t, p.Dir)); diff != "" {
		t.Error(diff)
	}
}

func TestWhyOfWhatIsGivenUpOrGoing(t *testing.T) {
	const overlay = twoHosts + "overlays: o: source: \"./o\"\n"
	p := testenv.NewProject(t, tree{"dotpack.cue": overlay + `mcp: wiki: command: "w"`, "o/skills/a/SKILL.md": skill("a", "A.")})
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, tree{"dotpack.cue": overlay + `unmanaged: ["skill/a"]`})
	wantText(t, p.Must(0, "why", "skill/a").Stdout, "listed as unmanaged at dotpack.cue:3")
	wantText(t, p.Must(0, "why", "mcp-server/wiki").Stdout, "[pending: no longer declared]")
	wantText(t, p.Must(0, "list").Stdout, "0 resources")
}
