package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestCaptureOfADeclaredServer(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const cue = fourHosts +
		"mcp: wiki: {\n\tcommand: \"wiki-mcp\" // ours\n\targs: [\"--stdio\"]\n\tenv: LEVEL: \"1\"\n}\n" +
		"mcp: docs: url: \"https://docs.example.test/a\"\n"
	p := applied(t, tree{"dotpack.cue": cue})
	p.edit(".codex/config.toml", "wiki-mcp", "wiki2")
	p.write(tree{
		".codex/config.toml": p.read(".codex/config.toml") + "\n[mcp_servers.wiki.tools.find]\napproval_mode = \"approve\"\n",
	})
	p.edit(".gemini/settings.json", "test/a", "test/b")
	p.captureAndApply()
	want := strings.NewReplacer("wiki-mcp", "wiki2", "test/a", "test/b").Replace(cue)
	same(t, p.read("dotpack.cue"), want)
	contains(t, p.read(".codex/config.toml"), "approval_mode")

	p.edit("opencode.json", `"LEVEL": "1"`, `"LEVEL": "1", "KEY": "{env:KEY}"`)
	p.captureAndApply()
	same(t, p.read("dotpack.cue"), strings.Replace(want, "\"1\"\n", "\"1\"\n\tenv: KEY:   \"${KEY}\"\n", 1))
	contains(t, p.read(".codex/config.toml"), "env_vars")
}

func TestCaptureRefusesAComputedOrSecretField(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const cue = fourHosts + "_bin: \"wiki-mcp\"\nmcp: wiki: {command: _bin, env: WIKI_TOKEN: \"${WIKI_TOKEN}\"}\n"
	t.Run("computed", func(t *testing.T) {
		t.Parallel()
		p := applied(t, tree{"dotpack.cue": cue})
		p.edit(".mcp.json", "wiki-mcp", "other")
		p.captureRefuses("CUE computes mcp.wiki.command", "dotpack.cue:")
	})
	t.Run("secret", func(t *testing.T) {
		t.Parallel()
		p := applied(t, tree{"dotpack.cue": cue})
		p.edit(".mcp.json", "${WIKI_TOKEN}", "f3Kq9Zr27LmXw8Tb41")
		if strings.Contains(p.captureRefuses("secret"), "f3Kq9") {
			t.Error("the secret was printed")
		}
	})
}

func TestCaptureOfADeclaredHook(t *testing.T) {
	t.Parallel()
	const cue = fourHosts +
		`hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "./guard.sh", timeout: 15}` + "\n"
	p := applied(t, tree{"dotpack.cue": cue})
	p.edit(".gemini/settings.json", "./guard.sh", "./guard.sh --strict", "15000", "30000")
	p.captureAndApply()
	same(t, p.read("dotpack.cue"), strings.NewReplacer("guard.sh", "guard.sh --strict", "15", "30").Replace(cue))
	for _, name := range []string{".claude/settings.json", ".gemini/settings.json", ".codex/hooks.json"} {
		if content := p.read(name); strings.Count(content, "guard.sh") != 1 || !strings.Contains(content, "--strict") {
			t.Errorf("%s:\n%s", name, content)
		}
	}
}

func TestCaptureOfAnOverlaysHook(t *testing.T) {
	t.Parallel()
	const source = `{"hooks": {
  "PreToolUse": [{"matcher": "Bash",
    "hooks": [{"type": "command", "command": "${AGENTS_OVERLAY_DIR}/guard.sh --lax"}]}],
  "Stop": [{"hooks": [{"type": "command", "command": "echo done"}]}]
}}`
	for _, name := range []string{".claude/settings.json", ".codex/hooks.json"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := applied(t, tree{"src/hooks/all.hook.json": source, "src/guard.sh*": "exit 0\n"})
			p.edit(name, "--lax", "--strict", `Bash`, `Write`, "echo done", "echo done twice")
			p.captureAndApply()
			same(t, p.read("src/hooks/all.hook.json"),
				strings.NewReplacer("--lax", "--strict", "Bash", "Write", "echo done", "echo done twice").Replace(source))
		})
	}
}

func TestSomeoneElsesHookIsNeverTakenForAnEdit(t *testing.T) {
	t.Parallel()
	const theirs = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./scripts/fmt2.sh"}]}]}}`
	const cue = fourHosts + `hooks: fmt: {event: "Stop", command: "./scripts/fmt.sh"}`
	p := applied(t, tree{"dotpack.cue": cue, ".claude/settings.json": theirs})
	p.git("add", ".")
	p.write(tree{".claude/settings.json": theirs})
	contains(t, p.Must(0, "capture").Stderr, "hook/fmt is missing")
	same(t, p.read("dotpack.cue"), cue)
}

func TestAnAddedHandlerIsCapturedOnlyByTheHooksID(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const source = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "ours"}]}]}}`
	p := applied(t, tree{"src/hooks/all.hook.json": source})
	p.edit(".claude/settings.json", `"ours"`, `"ours"}, {"type": "command", "command": "theirs"`)
	p.captureAndApply()
	same(t, p.read("src/hooks/all.hook.json"), source)
	p.captureAndApply("hook/all")
	contains(t, p.read(".codex/hooks.json"), "ours", "theirs")
}

func TestCaptureOfSections(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	sources := tree{
		"dotpack.cue": withSrc + `base: "base.md"`,
		"base.md": "# Team\n\nWelcome.\n\n## Load on demand\nRead first.\n\n" +
			"<!-- dotpack:placeholder --> None yet.\n\n## Last\nGoodbye.\n",
		"src/memory/a.md":  "---\ndescription: d\n---\n\nAlpha one.\n",
		"src/memory/b.md":  "Beta one.\r\nSee ${AGENTS_OVERLAY_DIR}/kb.md today.\r\n",
		"src/rules/tab.md": "Use tabs.\n",
		"src/overlay.toml": "rules = [\"x.md\", \"y.md\"]\n# Where to look.\nrouting = [\n" +
			"  \"Go: ${AGENTS_OVERLAY_DIR}/kb.md\",\n]\n",
		"src/x.md":  "# X\n\n- **Tests**: run them.\n\n## Why\nBecause.\n",
		"src/y.md":  "- **Lint**: heed it.\n",
		"src/kb.md": "kb\n",
	}
	type change struct{ source, old, now string }
	for name, changes := range map[string][]change{
		"memory":                 {{"src/memory/a.md", "Alpha one.", "Alpha two.\n\nAlpha three."}},
		"a line with a variable": {{"src/memory/b.md", "today", "tomorrow"}},
		"adjacent sections": {
			{"src/memory/a.md", "Alpha one", "Alpha two"}, {"src/memory/b.md", "Beta one", "Beta two"},
		},
		"a rule": {{"src/rules/tab.md", "tabs", "spaces"}},
		"a manifest's rules": {
			{"src/x.md", "run them", "write them"}, {"src/y.md", "heed it.", "heed it.\n- **New**: too."},
		},
		"routing":           {{"src/overlay.toml", "Go:", "Rust:"}},
		"rules and routing": {{"src/overlay.toml", "Go:", "Rust:"}, {"src/y.md", "heed", "obey"}},
		"the base": {
			{"base.md", "Welcome", "Hello"}, {"base.md", "Read first", "Read early"},
			{"base.md", "Goodbye.", "Goodbye.\nTruly."},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, want := applied(t, sources), map[string]string{}
			for _, c := range changes {
				p.edit("AGENTS.md", c.old, c.now)
				if want[c.source] == "" {
					want[c.source] = sources[c.source]
				}
				want[c.source] = strings.Replace(want[c.source], c.old, c.now, 1)
			}
			edited := p.read("AGENTS.md")
			p.captureAndApply("AGENTS.md")
			for name, content := range want {
				same(t, p.read(name), content)
			}
			same(t, p.read("AGENTS.md"), edited)
		})
	}
	t.Run("a new routing line", func(t *testing.T) {
		t.Parallel()
		p := applied(t, sources)
		p.edit("AGENTS.md", "kb.md\n\n## Last", "kb.md\n- SQL: ask\n\n## Last")
		p.captureAndApply()
		same(t, p.read("src/overlay.toml"), strings.Replace(sources["src/overlay.toml"], ",\n]", ",\n  \"SQL: ask\",\n]", 1))
	})
}
