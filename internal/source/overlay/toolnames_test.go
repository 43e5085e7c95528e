package overlay

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
)

func TestPluginsToolsAreNamedAsInstalled(t *testing.T) {
	hook := func(matcher string) string {
		return `{"matcher": "` + matcher + `", "hooks": [{"type": "command", "if": "mcp__plugin_kit_db__drop",
			"command": "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh"}]}`
	}
	set := resolve(t, single(t, testenv.Tree{
		".claude-plugin/plugin.json": `{"name": "kit"}`,
		".mcp.json":                  `{"db": {"command": "db"}, "db.old": {"command": "old"}}`,
		"hooks/hooks.json": `{"hooks": {"PreToolUse": [` + hook("mcp__plugin_kit_db__drop|mcp__plugin_kit_db_old__.*") +
			"," + hook("mcp__plugin_kit_.*__drop") + "," + hook("mcp__plugin_kit_d[b]__drop") +
			"," + hook("mcp__plugin_.*__drop") + "," + hook("mcp__(plugin_kit_db|a)__drop") +
			"," + hook("mcp__plugin_other_db__drop") + `]}}`,
		"hooks/guard.sh": "grep -q mcp__plugin_kit_db__drop && exit 2\n",
		"agents/scout.md": "---\ntools: mcp__plugin_kit_db, mcp__plugin_kit_dbx__a, mcp__plugin_other_db__a\n" +
			"disallowedTools: mcp__plugin_kit_db__a__b\n---\nCall mcp__plugin_kit_db__ping.\n",
		"commands/ask.md":     "---\nallowed-tools: [mcp__plugin_kit_db__*]\n---\nAsk.\n",
		"skills/use/SKILL.md": "---\nallowed-tools: mcp__plugin_kit_db_old__ping\n---\nUse.\n",
	}, schema.Overlay{Prefix: "k-"}), "this script names a tool as", "the matcher of hook/k-main-PreToolUse-3",
		"the matcher of hook/k-main-PreToolUse-4", "the matcher of hook/k-main-PreToolUse-5")

	first, agent := get(t, set, "hook/k-main-PreToolUse-1").Hooks[0], get(t, set, "agent/k-scout")
	equal(t, first.Matcher, "mcp__k-db__drop|mcp__k-db_old__.*")
	equal(t, first.Condition(), "mcp__k-db__drop")
	equal(t, get(t, set, "hook/k-main-PreToolUse-2").Hooks[0].Matcher, "mcp__(k-db|k-db_old)__drop")
	equal(t, agent.Tools, []string{"mcp__k-db", "mcp__plugin_kit_dbx__a", "mcp__plugin_other_db__a"})
	equal(t, agent.DisallowedTools, []string{"mcp__k-db__a__b"})
	equal(t, agent.Body, "Call mcp__k-db__ping.\n")
	equal(t, pick.Texts(get(t, set, "command/k-ask").Fields.Get("allowed-tools")), []string{"mcp__k-db__*"})
	if text := string(get(t, set, "skill/k-use").Files[0].Data); !strings.Contains(text, ": mcp__k-db_old__ping\n") {
		t.Errorf("the skill is\n%s", text)
	}
}
