package overlay

import (
	"fmt"
	"testing"

	"github.com/dotpack/dotpack/internal/source/plugin"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func serverOf(t *testing.T, set *Set, name string) string {
	t.Helper()
	return string(value.JSON(resource.ServerEntry(get(t, set, schema.NewID(schema.KindServer, name)))))
}

func TestAManifestIsReadInEveryPlace(t *testing.T) {
	for _, file := range []string{
		".codex-plugin/plugin.json", ".cursor-plugin/plugin.json", ".github/plugin/plugin.json", ".plugin/plugin.json",
		"plugin.json", "gamma-extension.json",
	} {
		set := resolve(t, single(t, skillsAt(testenv.Tree{
			file: `{"name": "kit", "description": "D", "skills": "./more/", "mcpServers": {"s": ` + aServer + `}}`,
		}, "skills/a", "more/b"), schema.Overlay{}))
		equal(t, file+": "+ids(set)+" "+set.Overlays[0].Description, file+": mcp-server/s skill/a skill/b D")
	}
	// Files of these names belong to other programs too.
	set := resolve(t, single(t, testenv.Tree{
		"plugin.json": `{"name": "panel", "description": "D", "hooks": {"load": "x"}}`, "marketplace.json": "[",
		"chrome-extension.json": `{"mcpServers": {"s": ` + aServer + `}}`, "rules/r.md": "",
	}, schema.Overlay{}))
	equal(t, ids(set)+set.Overlays[0].Description, "rule/r")
}

func TestAPortablePluginsCommandsStartInItsFolder(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"plugin.json": `{"$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json", "name": "kit"}`,
		"mcp.json": `{"$schema": "x", "mcpServers": {"own": {"type": "stdio", "command": "./run", "cwd": "./data"},
			"script": {"command": "node", "args": ["s.js"]}, "package": {"command": "npx", "args": ["-y", "wiki"]},
			"far": {"type": "streamable-http", "url": "https://example.com/mcp"}}}`,
		"hooks.json": `{"Stop": [{"command": "sh ./run ./data"}, {"command": "./gradlew check"}]}`,
		"run*":       "", "s.js": "", "data/x": "", "bin/tool": "",
	}, schema.Overlay{}))
	const env = `"env":{"PLUGIN_ROOT":"${AGENTS_OVERLAY_DIR}"}`
	equal(t, serverOf(t, set, "own"), `{"command":"${AGENTS_OVERLAY_DIR}/run",`+env+`,"cwd":"${AGENTS_OVERLAY_DIR}/data"}`)
	equal(t, serverOf(t, set, "script"), `{"command":"node","args":["s.js"],`+env+`,"cwd":"${AGENTS_OVERLAY_DIR}"}`)
	equal(t, serverOf(t, set, "package"), `{"command":"npx","args":["-y","wiki"]}`)
	equal(t, serverOf(t, set, "far"), `{"type":"http","url":"https://example.com/mcp"}`)
	equal(t, get(t, set, "hook/main-Stop-1").Hooks[0].Command, `sh "${AGENTS_OVERLAY_DIR}/run" ./data`)
	equal(t, get(t, set, "hook/main-Stop-2").Hooks[0].Command, "./gradlew check")
}

func TestAPortableManifestListsRulesAndGlobs(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		".cursor-plugin/plugin.json": `{"rules": "./style/*.mdc", "skills": "./skills/", "agents": "./gone", "apps": "a"}`,
		"style/go.mdc":               "", "style/notes.md": "",
	}, schema.Overlay{}), "left out: apps", `plugin.json:1: the path "./gone" does not exist`)
	equal(t, ids(set), "rule/go")
	resolve(t, single(t, testenv.Tree{".codex-plugin/plugin.json": "{"}, schema.Overlay{}), "is not valid JSON")
}

func TestAnExtensionHasContextAndMilliseconds(t *testing.T) {
	set := resolve(t, single(t, testenv.Tree{
		"gamma-extension.json": `{"name": "kit", "excludeTools": ["run_shell_command"], "mcpServers": {
			"quick": {"command": "${extensionPath}${/}run", "args": ["${workspacePath}"], "timeout": 500, "trust": true},
			"slow": {"url": "https://example.com/sse", "timeout": 30000}}}`,
		"GAMMA.md": "Be brief.\n@./docs/style.md\n@someone\n", "docs/style.md": "", "run*": "",
	}, schema.Overlay{}), "left out: excludeTools")
	equal(t, serverOf(t, set, "quick"),
		`{"command":"${AGENTS_OVERLAY_DIR}/run","args":["${CLAUDE_PROJECT_DIR}"],"tool_timeout_sec":0.5}`)
	equal(t, serverOf(t, set, "slow"), `{"type":"sse","url":"https://example.com/sse","timeout":30000}`)
	equal(t, get(t, set, "memory/kit").Body, "Be brief.\n@.agents/overlays/main/docs/style.md\n@someone\n")

	set = resolve(t, single(t, testenv.Tree{
		"gamma-extension.json": `{"name": "kit", "contextFileName": ["a.md", "docs/b.md"]}`,
		"GAMMA.md":             "", "a.md": "A", "docs/b.md": "B",
	}, schema.Overlay{}))
	equal(t, ids(set), "memory/kit-a memory/kit-b")
}

func TestTheCanonicalManifestSaysWhatIsInstalled(t *testing.T) {
	tree := skillsAt(testenv.Tree{
		".claude-plugin/plugin.json": `{"name": "kit"}`, ".mcp.json": `{"both": ` + aServer + `}`,
		"hooks/hooks.json":           `{"Stop": [{"command": "one"}]}`,
		".cursor-plugin/plugin.json": `{"hooks": {"stop": [{"command": "two"}]}, "agents": "./gone"}`,
		"gamma-extension.json":       `{"name": "kit", "mcpServers": {"both": {"command": "b"}, "more": {"command": "m"}}}`,
		"GAMMA.md":                   "Be brief.",
	}, "skills/a")
	set := resolve(t, single(t, tree, schema.Overlay{}), "left out: memory/kit, mcp-server/more")
	equal(t, ids(set)+" "+serverOf(t, set, "both"), `hook/main-Stop-1 mcp-server/both skill/a {"command":"run"}`)
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{Include: []string{"memory/kit"}}))), "memory/kit")
	tree["GAMMA.md"] = "@./skills/a/SKILL.md\n"
	resolve(t, single(t, tree, schema.Overlay{}), "left out: mcp-server/more")
}

func TestCommandsAsAMap(t *testing.T) {
	tree := testenv.Tree{
		".claude-plugin/plugin.json": `{"commands": {
			"ship": {"source": "./docs/x.md", "description": "Ships.", "argumentHint": "[tag]", "allowedTools": ["Bash"]},
			"../about": {"content": "Say hello.", "model": "haiku"}}}`,
		"docs/x.md": "---\ndescription: old\nmodel: opus\n---\nShip $ARGUMENTS\n", "commands/no.md": "",
	}
	set := resolve(t, single(t, tree, schema.Overlay{}))
	equal(t, ids(set), "command/about command/ship")
	ship, about := get(t, set, "command/ship"), get(t, set, "command/about")
	equal(t, string(value.JSON(ship.Fields))+ship.Body,
		`{"description":"Ships.","model":"opus","argument-hint":"[tag]","allowed-tools":["Bash"]}Ship $ARGUMENTS`+"\n")
	equal(t, about.Model+" "+about.Body, "haiku Say hello.")
	tree[".claude-plugin/plugin.json"] = `{"commands": {"a": {}, "b": {"source": "../x.md"}}}`
	refuse(t, single(t, tree, schema.Overlay{}), `"a" must have exactly one of source and content`, "leads out")
}

func TestBundlesAndSocketsAreLeftOut(t *testing.T) {
	tree := testenv.Tree{
		".claude-plugin/plugin.json": `{"mcpServers": ["./db.mcpb", "https://example.com/x.dxt"]}`, "db.mcpb": "PK\x03\x04",
		".mcp.json": `{"live": {"type": "ws", "url": "wss://example.com"}, "plain": ` + aServer + `}`,
	}
	set := resolve(t, single(t, tree, schema.Overlay{}), `bundle "./db.mcpb"`, "x.dxt", `.mcp.json:1: the server "live"`)
	equal(t, ids(set), "mcp-server/plain")
	resolve(t, single(t, tree, schema.Overlay{Include: []string{"mcp-server/plain"}}))
	resolve(t, single(t, tree, schema.Overlay{Include: []string{"mcp-server/live"}}), "WebSocket")
}

func TestAPluginThatIsOffByDefault(t *testing.T) {
	const off = `{"defaultEnabled": false}`
	tree := skillsAt(testenv.Tree{
		".claude-plugin/marketplace.json": `{"plugins": [{"name": "a", "source": "./a", "defaultEnabled": false},
			{"name": "b", "source": "./b"}, {"name": "c", "source": "./c", "defaultEnabled": true}]}`,
		"b/.claude-plugin/plugin.json": off, "c/.claude-plugin/plugin.json": off,
	}, "a/skills/a", "b/skills/b", "c/skills/c")
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{}), "off by default, and are left out: a, b")), "skill/c")
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{Exclude: []string{"skill/[ab]"}}))), "skill/c")
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{Include: []string{"skill/a"}}))), "skill/a")
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{Dir: "b"}))), "skill/b")
	equal(t, list(surveyOf(t, tree).Plugins, func(e plugin.Entry) any { return e.IsOffByDefault }), "true true false")
}

func TestAMarketplaceIsReadInEveryPlace(t *testing.T) {
	for file, source := range map[string]string{
		".agents/plugins/marketplace.json": `{"source": "local", "path": "./plugins/a"}`,
		".github/plugin/marketplace.json":  `"./plugins/a"`,
		".cursor-plugin/marketplace.json":  `"plugins/a"`,
		".plugin/marketplace.json":         `{"path": "a"}`,
		"marketplace.json":                 `{"source": "url", "url": "./", "path": "plugins/a"}`,
	} {
		tree := skillsAt(testenv.Tree{
			file: `{"metadata": {"pluginRoot": "plugins"},
				"plugins": [{"name": "one", "source": ` + source + `}]}`,
			"plugins/a/.mcp.json": `{"s": ` + aServer + `}`,
		}, "plugins/a/skills/a")
		equal(t, file+": "+ids(resolve(t, single(t, tree, schema.Overlay{}))), file+": mcp-server/s skill/a")
		equal(t, surveyOf(t, tree).Plugins, []plugin.Entry{{Name: "one", Dir: "plugins/a"}})
		tree["skills/usual/SKILL.md"] = skill
		equal(t, offers(surveyOf(t, tree)), "skill/usual skill/a? mcp-server/s?")
	}
}

func TestOfSeveralMarketplacesTheFirstCounts(t *testing.T) {
	catalog := surveyOf(t, skillsAt(testenv.Tree{
		".claude-plugin/marketplace.json": `{"plugins": [{"name": "one", "source": "./a"}]}`,
		".agents/plugins/marketplace.json": `{"plugins": [{"name": "one", "source": "./copy"},
			{"name": "alias", "source": "./a"}, {"name": "two", "source": "./b"}, {"id": "x", "source": "https://h/x"}]}`,
		"a/hooks/hooks.json": hookWithScript, "b/hooks/hooks.json": hookWithScript,
		"c/.claude-plugin/plugin.json": `{"name": "unlisted"}`, "c/commands/c.md": "",
	}, "a/skills/a", "copy/skills/a", "b/skills/b"))
	equal(t, offers(catalog), "skill/a hook/main-Stop-1 skill/b? hook/two-main-Stop-1? command/c?")
	equal(t, catalog.Plugins,
		[]plugin.Entry{{Name: "one", Dir: "a"}, {Name: "two", Dir: "b"}, {Name: "unlisted", Dir: "c"}})
}

func TestAnEntryInstallsJustItsPlugin(t *testing.T) {
	tree := skillsAt(testenv.Tree{
		".claude-plugin/marketplace.json": `{"plugins": [
			{"name": "plain", "source": "./plain", "skills": ["./skills/a"]},
			{"name": "paths", "source": "./paths", "skills": "./more", "agents": ["./agents/x.md"]},
			{"name": "inline", "source": "./inline", "mcpServers": {"s": ` + aServer + `}},
			{"name": "left", "source": "./", "skills": ["./skills/e", "./skills/f"]},
			{"name": "right", "source": "./", "skills": ["./skills/f"]}]}`,
		"paths/agents/x.md": "", "paths/agents/y.md": "",
	}, "plain/skills/a", "paths/skills/b", "paths/more/c", "inline/skills/d", "skills/e", "skills/f")
	var got []string
	for _, e := range surveyOf(t, tree).Plugins {
		set := resolve(t, single(t, tree, schema.Overlay{Dir: e.Dir, Paths: e.Paths, Include: e.Include}))
		got = append(got, fmt.Sprintf("%s in %q: %s", e.Name, e.Dir, ids(set)))
	}
	equal(t, got, []string{
		`plain in "plain": skill/a`, `paths in "paths": agent/x skill/b skill/c`, `inline in "": mcp-server/s skill/d`,
		`left in "": skill/e skill/f`, `right in "": skill/f`,
	})
}

func TestEntriesThatLiveElsewhere(t *testing.T) {
	catalog := surveyOf(t, testenv.Tree{
		".claude-plugin/marketplace.json": `{"plugins": [
			{"name": "a", "description": "D", "source": {"source": "github", "repo": "o/a", "ref": "v1", "sha": "abc"}},
			{"name": "b", "source": {"source": "git-subdir", "url": "o/b", "path": "./x/", "ref": "v1"},
				"strict": false, "skills": ["./one"]},
			{"name": "c", "source": {"source": "url", "url": "file:///c"}, "skills": ["./skills/x"]},
			{"name": "d", "source": "https://example.com/d.git", "defaultEnabled": false},
			{"name": "e", "source": "./vendor/e/kit"},
			{"name": "f", "source": {"source": "npm", "package": "f"}},
			{"name": "g", "source": {"source": "url", "url": "https://example.com/g", "path": "../x"}},
			{"name": "h", "source": {"source": "github", "repo": "o/h"}, "mcpServers": {"s": {}}}]}`,
		".gitmodules": "[submodule \"e\"]\r\n\tpath = vendor/e\r\n",
	})
	equal(t, catalog.Plugins[:5], []plugin.Entry{
		{Name: "a", Description: "D", Source: "github:o/a", Ref: "abc"},
		{Name: "b", Source: "github:o/b", Ref: "v1", Dir: "x", Paths: map[schema.Kind][]string{"skill": {"one"}}},
		{Name: "c", Source: "file:///c", Paths: map[schema.Kind][]string{}},
		{Name: "d", Source: "https://example.com/d.git", IsOffByDefault: true},
		{Name: "e", Dir: "vendor/e/kit"},
	})
	equal(t, list(catalog.Plugins[5:], func(e plugin.Entry) any { return e.Unsupported + "." }),
		`its source is of the type "npm", and dotpack fetches only from git. its path "../x" leads out of its repository. `+
			"its mcpServers are written in the marketplace, and not in its repository.")
	expectProblems(t, catalog.Unread, nil)
}

func TestWarningsConcernOnlyWhatWasChosen(t *testing.T) {
	tree := skillsAt(testenv.Tree{
		".claude-plugin/marketplace.json": `{"plugins": [{"name": "a", "source": "./a", "lspServers": {}},
			{"name": "b", "source": "./b", "agents": "./gone"}, {"name": "far", "source": {"source": "npm"}}]}`,
		"b/commands/c.toml": "", "b/skills/broken/SKILL.md": "---\nname: a",
	}, "a/skills/a", "b/skills/b", "stray")
	with := func(include ...string) fixture { return remote(single(t, tree, schema.Overlay{Include: include})) }
	whole := resolve(t, with(), "left out: far", "lspServers", `"./gone"`, "c.toml", "broken/SKILL.md")
	expectProblems(t, whole.Overlays[0].WarningsOnChange, []string{"skill/stray"})
	resolve(t, with("skill/a", "skill/b"))
	resolve(t, with("skill/b*"), "broken/SKILL.md")
	resolve(t, with("skill/a", "agent/x"), `"./gone"`, `"agent/x" matches nothing`)
	// What cannot be read might have matched, so it must not pass for removed.
	tree["b/.claude-plugin/plugin.json"] = "{"
	refuse(t, single(t, tree, schema.Overlay{Include: []string{"skill/a*"}}), "b/.claude-plugin/plugin.json")
	resolve(t, single(t, tree, schema.Overlay{Include: []string{"skill/a"}}))
}
