package adapters_test

import (
	"slices"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

func TestHostsAreMadeToLoadTheBlock(t *testing.T) {
	memory := func() *schema.Resource { return read(t, schema.KindMemory, "m", "Hi.") }
	with := func(hosts string, view files) adapters.Input { return seeing(input(hosts, memory()), view) }
	inFolder := read(t, schema.KindMemory, "m", "---\ndir: svc\n---\nHi.")
	const (
		claude  = "AGENTS.md [claude-code] memory: Hi."
		gemini  = "AGENTS.md [gemini-cli] memory: Hi."
		pointer = ".claude/CLAUDE.md [claude-code] imports: @../AGENTS.md"
		spare   = ".claude/rules/dotpack-memory.md [claude-code] imports: @../../AGENTS.md"
		setting = `.gemini/settings.json [gemini-cli] context.fileName += "AGENTS.md"`
	)
	checkOutlines(t, []outlineCase{
		{"a pointer", with("claude-code", files{"CLAUDE.md": "Own."}), []string{claude, pointer}},
		{"a link", with("claude-code", files{"CLAUDE.md": "-> AGENTS.md"}), []string{claude}},
		{"a link the other way", with("claude-code", files{"AGENTS.md": "-> CLAUDE.md", "CLAUDE.md": "Own."}),
			[]string{claude}},
		{"the pointer is a link", with("claude-code", files{".claude/CLAUDE.md": "-> AGENTS.md"}), []string{claude}},
		{"the pointer links to the root",
			with("claude-code", files{".claude/CLAUDE.md": "-> CLAUDE.md", "CLAUDE.md": "Own."}),
			[]string{claude, "CLAUDE.md [claude-code] imports: @AGENTS.md"}},
		{"an import of the user's", with("claude-code", files{"CLAUDE.md": "See @./AGENTS.md"}), []string{claude}},
		{"an import in a fence", with("claude-code", files{"CLAUDE.md": "```\n@AGENTS.md\n```"}), []string{claude, pointer}},
		{"an import in nested fences", with("claude-code", files{"CLAUDE.md": "````md\n```\n@AGENTS.md\n```\n````\n"}),
			[]string{claude, pointer}},
		{"a personal import", with("claude-code", files{"CLAUDE.local.md": "@AGENTS.md"}), []string{claude, spare}},
		{"linked rules", with("claude-code", files{".claude/rules": "-> rules"}), []string{claude}},
		{"a fallback stays loaded", with("claude-code", files{".claude/AGENTS.md": "Own."}), []string{claude, spare}},
		{"a fallback stays loaded beside a personal file",
			with("claude-code", files{".claude/AGENTS.md": "Own.", "CLAUDE.local.md": "Mine."}),
			[]string{claude, spare}},
		{"a list of names", with("gemini-cli", files{".gemini/settings.json": `{"context":{"fileName":["X.md"]}}`}),
			[]string{gemini, setting}},
		{"the one name", with("gemini-cli", files{".gemini/settings.json": `{"context":{"fileName":"AGENTS.md"}}`}),
			[]string{gemini}},
		{"another name", with("gemini-cli", files{".gemini/settings.json": `{"context":{"fileName":"X.md"}}`}),
			[]string{gemini, "GEMINI.md [gemini-cli] imports: @AGENTS.md"}},
		{"a hidden file is listed, or reported",
			with("opencode pi", files{"CLAUDE.md": "Own.", "opencode.jsonc": "{}"}), []string{
				"AGENTS.md [opencode pi] memory: Hi.", `opencode.jsonc [opencode] instructions += "CLAUDE.md"`,
				"warning: CLAUDE.md is no longer read by pi once AGENTS.md is there",
			}},
		{"a file that was hidden already", with("pi", files{"CLAUDE.md": "Own.", "AGENTS.md": "Own."}), []string{
			"AGENTS.md [pi] memory: Hi.",
		}},
		{"an override", with("codex", files{"AGENTS.override.md": "Own."}), []string{
			"AGENTS.md [codex] memory: Hi.",
			"warning: AGENTS.override.md hides AGENTS.md from codex, which therefore misses the managed block",
		}},
		{"read twice", with("copilot-cli", files{"CLAUDE.md": "@AGENTS.md"}), []string{
			"AGENTS.md [copilot-cli] memory: Hi.", "warning: CLAUDE.md imports AGENTS.md, so that copilot-cli reads it twice",
		}},
		{"meant for another", input("codex pi", only(memory(), "pi")), []string{
			"AGENTS.md [pi] memory: Hi.", "warning: codex sees what is meant for other hosts in AGENTS.md: memory/m",
		}},
		{"a folder", seeing(input("claude-code gemini-cli", inFolder), files{"AGENTS.md": "Own."}), []string{
			"svc/AGENTS.md [claude-code gemini-cli] memory: Hi.", setting,
		}},
		{"a folder without the fallback", seeing(input("claude-code", inFolder), files{"CLAUDE.md": "Own."}), []string{
			"svc/AGENTS.md [claude-code] memory: Hi.", "svc/" + pointer,
		}},
		{"guidance and a base", input("codex",
			&schema.Resource{Kind: schema.KindBlock, Name: "base", Body: "\nBase.\n"},
			&schema.Resource{
				Kind: schema.KindOverlay, Name: "o", Installed: ".agents/o", Body: "- **A**",
				Routing: []string{"Go: ${AGENTS_OVERLAY_DIR}/go.md", "- B"},
			},
		), []string{
			"AGENTS.md [codex] base: Base.",
			"AGENTS.md [codex] rules: - **A**",
			"AGENTS.md [codex] routing: - Go: .agents/o/go.md\n- B",
		}},

		{"at home, a fallback is listed", atHome(with("opencode", files{"~/.claude/CLAUDE.md": "Own."})), []string{
			"$AGENTS_HOME/AGENTS.md [] memory: Hi.", "~/.config/opencode/AGENTS.md [opencode] memory: Hi.",
			`~/.config/opencode/opencode.json [opencode] instructions += "~/.claude/CLAUDE.md"`,
		}},
		{"at home, a fallback is shared",
			atHome(with("opencode claude-code", files{"~/.claude/CLAUDE.md": "Own."})), []string{
				"$AGENTS_HOME/AGENTS.md [] memory: Hi.", "~/.claude/CLAUDE.md [claude-code opencode] memory: Hi.",
			}},
		{"at home, a persona is added to", atHome(with("hermes", files{"~/.hermes/SOUL.md": "Own."})),
			[]string{"$AGENTS_HOME/AGENTS.md [] memory: Hi.", "~/.hermes/SOUL.md [hermes] memory: Hi."}},
		{"at home, a link", atHome(with("qwen-code", files{"~/.qwen/AGENTS.md": "-> $AGENTS_HOME/AGENTS.md"})),
			[]string{"$AGENTS_HOME/AGENTS.md [] memory: Hi.", "~/.qwen/AGENTS.md [qwen-code] memory: Hi."}},
		{"at home, an import", atHome(with("claude-code", files{"~/.claude/CLAUDE.md": "@~/.agents/AGENTS.md"})),
			[]string{"$AGENTS_HOME/AGENTS.md [claude-code] memory: Hi."}},
	})
}

func TestAlwaysOn(t *testing.T) {
	view := disk{files: files{
		"AGENTS.md":             "A",
		"CLAUDE.md":             "@docs/x.md @../out.md @someone",
		"docs/x.md":             "@../CLAUDE.md",
		"AGENTS.override.md":    "B",
		".gemini/settings.json": `{"context":{"fileName":["AGENTS.md"]}}`, "opencode.json": `{"instructions":["docs/x.md"]}`,
	}}
	for name, want := range map[string][]string{
		"claude-code": {"CLAUDE.md", "docs/x.md"}, "codex": {"AGENTS.override.md"}, "gemini-cli": {"AGENTS.md"},
		"opencode": {"AGENTS.md", "docs/x.md"}, "copilot-cli": {"AGENTS.md", "CLAUDE.md", "docs/x.md"},
	} {
		host, _ := adapters.Default().Host(name)
		if got := host.AlwaysOn(schema.ScopeProject, input("").Root, view, view.Exists); !slices.Equal(got, want) {
			t.Errorf("%s loads %v, want %v", name, got, want)
		}
	}
}

func TestAlwaysOnFollowsOnlyAPointerThatPoints(t *testing.T) {
	host, _ := adapters.Default().Host("claude-code")
	const block = "<!-- dotpack:begin -->\n@../AGENTS.md\n<!-- dotpack:end -->\n"
	for pointer, want := range map[string][]string{
		"Own.": {".claude/CLAUDE.md"},
		block:  {".claude/CLAUDE.md", "AGENTS.md"},
	} {
		view := blockless{disk{files: files{"AGENTS.md": "A", ".claude/CLAUDE.md": pointer}}}
		if got := host.AlwaysOn(schema.ScopeProject, input("").Root, view, view.Exists); !slices.Equal(got, want) {
			t.Errorf("with %q it loads %v, want %v", pointer, got, want)
		}
	}
}

// blockless is a view whose files have no imports outside the managed block.
type blockless struct{ disk }

func (blockless) Text(string) string { return "" }

func TestLimit(t *testing.T) {
	host, _ := adapters.Default().Host("codex")
	raised := disk{files: files{".codex/config.toml": "project_doc_max_bytes = 65536"}}
	got := []int{
		host.Limit(schema.ScopeProject, disk{}),
		host.Limit(schema.ScopeProject, raised),
		host.Limit(schema.ScopeUser, disk{}),
	}
	if !slices.Equal(got, []int{32768, 65536, 0}) {
		t.Errorf("limits are %v", got)
	}
}
