package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/schema"
)

func TestBridgeHoldsAnAgentsTools(t *testing.T) {
	const entry = `.agents/bridge/codex.json [codex] agents.scout = `
	for _, c := range []struct {
		limit  string
		mode   schema.Bridge
		rule   string
		losses []string
	}{
		{"tools: Read", "", "", []string{
			`codex omits agent/scout: field tools, which needs bridge: "auto" in dotpack.cue`,
		}},
		{"tools: Read", schema.BridgeOff, "", []string{"codex omits agent/scout: field tools"}},
		{"tools: Read", schema.BridgeAuto, `{"tools":["Read"]}`, []string{
			"codex loses agent/scout: its limit on WebSearch, which no hook sees",
		}},
		{"disallowedTools: Write", schema.BridgeRequired, `{"disallowedTools":["Write"]}`, nil},
		{"disallowedTools: WebSearch", schema.BridgeAuto, "", []string{
			"codex omits agent/scout: its limit on WebSearch, which no hook sees",
		}},
	} {
		agent := read(t, schema.KindAgent, "scout", "---\ndescription: Looks\n"+c.limit+"\n---\nLook.\n")
		agent.Bridge = c.mode
		out := render(t, input("codex", agent))
		if diff := cmp.Diff(c.losses, remarks(out)); diff != "" {
			t.Errorf("%s under %q (-want +got)\n%s", c.limit, c.mode, diff)
		}
		if c.rule == "" && len(out.Wants) > 0 || c.rule != "" && !slices.Contains(outline(out), entry+c.rule) {
			t.Errorf("%s under %q gave\n%s", c.limit, c.mode, strings.Join(outline(out), "\n"))
		}
	}
}

func TestAnySpellingOfTrueKeepsASkillManual(t *testing.T) {
	for _, word := range []string{"yes", "On", "1", `"true"`} {
		source := "---\nname: ship\ndescription: Ships\ndisable-model-invocation: " + word + "\n---\nShip.\n"
		skill := read(t, schema.KindSkill, "ship", source)
		out := render(t, input("codex pi gemini-cli", skill))
		content(t, out, ".agents/skills/ship/agents/openai.yaml")
		if got := content(t, out, ".agents/skills/ship/SKILL.md"); got != strings.Replace(source, word, "true", 1) {
			t.Errorf("%s became\n%s", word, got)
		}
		if want := []string{"gemini-cli loses skill/ship: field disable-model-invocation"}; !cmp.Equal(remarks(out), want) {
			t.Errorf("%s gave %q", word, remarks(out))
		}
		if got := content(t, render(t, input("claude-code", skill)), ".claude/skills/ship/SKILL.md"); got != source {
			t.Errorf("for a host that reads %s, it became\n%s", word, got)
		}
	}
}

func TestLostRestraintsAreNamed(t *testing.T) {
	const page = "---\nname: ship\ndescription: Ships\ndisallowed-tools: Bash\nhooks: {PreToolUse: []}\n---\nShip.\n"
	for want, r := range map[string]*schema.Resource{
		"pi loses skill/ship: field hooks; pi loses skill/ship: field disallowed-tools; " +
			"qwen-code loses skill/ship: field disallowed-tools": read(t, schema.KindSkill, "ship", page),
		"pi loses command/ship: field hooks; pi loses command/ship: field disallowed-tools": only(
			read(t, schema.KindCommand, "ship", page), "claude-code", "pi"),
		"qwen-code omits agent/scout: field readonly": only(
			read(t, schema.KindAgent, "scout", "---\nreadonly: yes\n---\nLook around here.\n"), "qwen-code"),
	} {
		if got := strings.Join(remarks(render(t, input("claude-code pi qwen-code", r))), "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
