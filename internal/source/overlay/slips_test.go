package overlay

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

const aGuard = `{"PreToolUse": [{"matcher": "Bash", "hooks": [{"command": "true"}]}]}`

func withFields(lines string) string { return "---\n" + lines + "\n---\nBody\n" }

func TestASlipWarnsWithItsLineAndWhatWasMeant(t *testing.T) {
	for _, c := range []struct{ file, content, place, meant string }{
		{"agents/a.md", withFields("description: Reads\ntools = Read"), "a.md:3", "tools: …"},
		{"agents/a.md", withFields("description: Reads\ntools Read, Grep"), "a.md:3", "tools: …"},
		{"agents/a.md", withFields("description: Reads\n  tools: Read"), "a.md:3", "tools: …"},
		{"agents/a.md", withFields("description: >\n  Reads\n  tools: Read"), "a.md:4", "tools: …"},
		{"agents/a.md", "---\r\nmodel: opus\r\ntools = Read\r\n---\r\n", "a.md:3", "tools: …"},
		{"agents/a.md", withFields("tools = Read"), "a.md:2", "tools: …"},
		{"agents/a.md", "----\ntools: Read\n----\n", "a.md:2", "tools: …"},
		{"agents/a.md", withFields("name: a\ntool: Read"), "a.md:3", "tools"},
		{"agents/a.md", withFields("Tools: Read"), "a.md:2", "tools"},
		{"agents/a.md", withFields("allowed-tools: Read"), "a.md:2", "tools"},
		{"agents/a.md", withFields("gamma_cli: {a: b}"), "a.md:2", "gamma-cli"},
		{"rules/r.md", withFields("path: src/**"), "r.md:2", "paths"},
		{"rules/r.md", withFields("files: src/**"), "r.md:2", "paths"},
		{"rules/r.md", withFields("applies_to: src/**"), "r.md:2", "paths"},
		{"rules/r.md", "paths: src/**\n---\nBody\n", "r.md:1", "paths: …"},
		{"rules/r.md", withFields("always_apply: false"), "r.md:2", "alwaysApply"},
		{"commands/c.md", withFields("allowedTools: Read"), "c.md:2", "allowed-tools"},
		{"skills/s/SKILL.md", withFields("descritpion: d"), "SKILL.md:2", "description"},
		{"memory/m.md", withFields("directory: api"), "m.md:2", "dir"},
		{"mcp-servers/s.mcp.json", "{\"command\": \"x\",\n\"arg\": []}", "s.mcp.json:2", "args"},
		{"mcp-servers/s.mcp.json", `{"a": {"command": "x", "environment": {}}}`, "s.mcp.json:1", "env"},
		{"hooks/h.hook.json", `{"Stop": [{"matchers": "a", "hooks": [{"command": "x"}]}]}`, "h.hook.json:1", "matcher"},
		{"hooks/h.hook.json", `{"Stop": [{"hooks": [{"command": "x", "timout": 1}]}]}`, "h.hook.json:1", "timeout"},
		{"hooks/guard.json", aGuard, "guard.json", "guard.hook.json"},
		{"hooks/guard.hooks.json", "", "guard.hooks.json", "guard.hook.json"},
		{"hooks/guard.hook.yaml", "", "guard.hook.yaml", "guard.hook.json"},
		{"guard.hook.json", aGuard, "guard.hook.json", "hooks/guard.hook.json"},
		{"hook/guard.hook.json", aGuard, "hook", "hooks"},
		{"command/c.md", "Do it", "command", "commands"},
		{"Agents/a.md", "Do it", "Agents", "agents"},
		{"rule/r.md", "Do it", "rule", "rules"},
		{"mcp/s.mcp.json", aServer, "mcp", "mcp-servers"},
		{"agents/a.markdown", skill, "a.markdown", "a.md"},
		{"skills/s.md", skill, "s.md", "s/SKILL.md"},
		{"skills/s/SKILLS.md", skill, "SKILLS.md", "SKILL.md"},
		{"overlay.yaml", "name: kit", "overlay.yaml", "overlay.toml"},
	} {
		t.Run(c.file+" "+c.meant, func(t *testing.T) {
			in := single(t, testenv.Tree{c.file: c.content, "commands/ok.md": "Do it"}, schema.Overlay{})
			warning := resolve(t, in, c.place+": ").Warnings[0]
			equal(t, warning.Mend[:len(`did you mean ""?`+c.meant)], `did you mean "`+c.meant+`"?`)
			// Whoever installs a git source cannot fix it, and is told only when it changes.
			equal(t, resolve(t, remote(in)).Overlays[0].WarningsOnChange[0].Mend, warning.Mend)
		})
	}
}

func TestWhatOnlyLooksLikeASlipIsQuiet(t *testing.T) {
	resolve(t, single(t, testenv.Tree{
		"agents/a.md":             withFields("description: Uses the\nmodel to read\nmode: subagent\ntool: x\ntools: Read"),
		"agents/b.md":             withFields("metadata:\n  tools: Read\nversion: 1"),
		"agents/c.md":             withFields("description: |\n  Reads with\n  tools: as few as it can"),
		"commands/sample.md":      "Use this:\n```yaml\nmodel: a\n---\nmodel: b\n```\n",
		"rules/heading.md":        "paths of this project\n---\nBody\n",
		"rules/r.md":              withFields("path: x\nglobs: src/**"),
		"commands/c.md":           "---\nmodel answers follow this rule\n",
		"agents/notes.txt":        "notes",
		"agent/main.go":           "",
		"agent/design.md":         "",
		"hooks/config.json":       `{"level": 1}`,
		"hooks/hooks-alpha.json":  aGuard,
		"hooks/a.sample.json":     aGuard,
		"skills/INDEX.md":         "# Skills",
		"skills/s/skill.md":       skill,
		"skills/s/command/doc.md": "",
	}, schema.Overlay{}))
	slipped := testenv.Tree{"agents/a.md": withFields("tool: Read"), "hooks/guard.json": aGuard}
	resolve(t, single(t, slipped, schema.Overlay{Files: "dir", Exclude: []string{"agent/a", "file/hooks/*"}}))
}

func TestAFolderOfSkillsWithASlipWarnsOnlyIfTheyAreLeftOut(t *testing.T) {
	tree := testenv.Tree{"skill/s/SKILL.md": skill}
	equal(t, ids(resolve(t, single(t, tree, schema.Overlay{}))), "skill/s")
	tree["overlay.toml"] = ""
	resolve(t, single(t, tree, schema.Overlay{}), "skill: is not read under this name", "left out: skill/s")
}
