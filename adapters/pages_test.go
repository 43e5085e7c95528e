package adapters_test

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/kind"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func TestSkillsGetTheLeastRepair(t *testing.T) {
	const loose = "---\n# note\nname:   s\ndescription: Use: now\n---\nBody"
	for _, c := range []struct{ name, hosts, source, want string }{
		{"untouched", "claude-code codex", loose, loose},
		{"a colon", "claude-code pi", loose, "---\n# note\nname:   s\ndescription: \"Use: now\"\n---\nBody"},
		{"a colon and CRLF", "pi", "---\r\ndescription: a: b\r\n---\r\nBody\r\n",
			"---\r\ndescription: \"a: b\"\r\n---\r\nBody\r\n"},
		{"a mark that does no harm", "claude-code", text.BOM + loose, text.BOM + loose},
		{"a mark", "claude-code codex", text.BOM + loose, loose},
		{"no name", "gemini-cli", "---\ndescription: d\n---\nBody", "---\ndescription: d\nname: s\n---\nBody"},
		{"no frontmatter", "codex", "# Title\n", "---\ndescription: Title\n---\n# Title\n"},
		{"another name", "cursor", "---\nname: S\ndescription: d\n---\n", "---\nname: s\ndescription: d\n---\n"},
		{"too long", "copilot-cli", "---\ndescription: " + strings.Repeat("a", 1100) + "\n---\n",
			"---\ndescription: " + strings.Repeat("a", 1024) + "\n---\n"},
	} {
		for _, want := range render(t, input(c.hosts, read(t, schema.KindSkill, "s", c.source))).Wants {
			if got := string(want.File.Data); got != c.want {
				t.Errorf("%s: %s is %q, want %q", c.name, want.Path, got, c.want)
			}
		}
	}
}

func TestAgentFields(t *testing.T) {
	for _, c := range []struct{ name, host, fields, want, lost string }{
		{"values that do not fit", "opencode", "color: mauve\ntemperature: hot\nowner: me", "mode: subagent\n",
			"field color,field temperature,field owner"},
		{"its own fields", "opencode", "mode: primary\ntools: {write: false}\nsteps: 3\nmodel: a/b\npermission: {bash: ask}",
			"mode: primary\ntools:\n  write: false\nsteps: 3\nmodel: a/b\npermission:\n  bash: ask\n", ""},
		{"a denied tool beside switches", "opencode", "tools: {webfetch: false}\ndisallowedTools: Bash",
			"mode: subagent\ntools:\n  webfetch: false\n  bash: false\n", ""},
		{"a denied tool", "opencode", "disallowedTools: Write, mcp__db",
			"mode: subagent\ntools:\n  edit: false\n  \"db_*\": false\n", ""},
		{"part of a tool", "gemini-cli", "tools: Read, Bash(git:*), mcp__db__find",
			"tools:\n  - read_file\n  - mcp_db_find\n", "tool Bash(git:*)"},
		{"a denied server", "qwen-code", "tools: Read, mcp__db__find\ndisallowedTools: mcp__db",
			"tools:\n  - read_file\n", ""},
		{"canonical", "claude-code", "tools: [Read]\nowner: me\nmodel: opus", "tools: Read\nowner: me\nmodel: opus\n", ""},
		{"a block for the host", "gemini-cli", "model: opus\ngemini-cli: {model: gemini-x}\ncodex: {a: b}",
			"model: gemini-x\n", ""},
	} {
		agent := read(t, schema.KindAgent, "scout", "---\ndescription: d\n"+c.fields+"\n---\nLook around.\n")
		out := render(t, input(c.host, agent))
		_, got, _ := strings.Cut(string(out.Wants[0].File.Data), "description: d\n")
		var lost []string
		for _, loss := range out.Losses {
			lost = append(lost, loss.What)
		}
		if got != c.want+"---\nLook around.\n" || strings.Join(lost, ",") != c.lost {
			t.Errorf("%s: got %q, losing %q", c.name, got, lost)
		}
	}
}

func TestALimitThatCannotHoldLeavesTheAgentOut(t *testing.T) {
	const lost = `agent/scout: field tools, which needs bridge: "auto" in dotpack.cue`
	agent := func(fields string) *schema.Resource {
		return read(t, schema.KindAgent, "scout", "---\n"+fields+"\n---\nLook around.")
	}
	omitted := func(host, field string) []string { return []string{host + " omits agent/scout: field " + field} }
	allowed := input("codex", agent("tools: Read, Bash"))
	allowed.Lossy = schema.LossyAllow
	checkOutlines(t, []outlineCase{
		{"tools", input("codex", agent("tools: Read, Bash")), []string{"codex omits " + lost}},
		{"a sandbox that does not hold", input("codex", agent("tools: Read")), []string{
			"codex omits " + lost,
		}},
		{"no tool is left", input("qwen-code", agent("tools: Strange")), []string{
			"qwen-code omits agent/scout: field tools",
		}},
		{"a mode", input("gemini-cli", agent("permissionMode: plan")), []string{
			"gemini-cli omits agent/scout: field permissionMode",
		}},
		{"another host's limit", input("claude-code", agent("permission: {edit: deny}")), []string{
			"claude-code omits agent/scout: field permission",
		}},
		{"a guard", input("gemini-cli", agent("hooks: {PreToolUse: []}")), omitted("gemini-cli", "hooks")},
		{"a nested question", input("pi codex", agent("permission: {bash: {git: ask}}")), []string{
			"codex omits agent/scout: field permission", "pi omits agent/scout: kind agent not yet supported by pi",
		}},
		{"a switch", input("codex", agent("readonly: true")), omitted("codex", "readonly")},
		{"a sandbox", input("cursor", agent("sandbox_mode: read-only")), omitted("cursor", "sandbox_mode")},
		{"values that take no right away", input("codex", agent("hooks: {Stop: []}\nreadonly: false")), []string{
			".codex/agents/scout.toml [codex]",
			"codex loses agent/scout: field hooks",
			"codex loses agent/scout: field readonly",
		}},
		{"allowed", allowed, []string{".codex/agents/scout.toml [codex]", "codex loses " + lost}},
	})
	allowed.Lossy = schema.LossyError
	_, err := adapters.Default().Render(allowed)
	if err == nil || !strings.Contains(err.Error(), "codex cannot hold all of agent/scout: field tools") {
		t.Errorf("got %v", err)
	}
}

func TestPrompts(t *testing.T) {
	for _, c := range []struct{ host, source, want string }{
		{"claude-code", "$0 $ARGUMENTS[1] !{x}", "$0 $ARGUMENTS[1] !{x}\n"},
		{"opencode", "$0 $ARGUMENTS[1] $ARGUMENTS !`ls $0` $250", "$1 $2 $ARGUMENTS !`ls $1` $250\n"},
		{"pi", `$ARGUMENTS, run "$@"`, "$ARGUMENTS, run \"${@}\"\n"},
		{"qwen-code", "$ARGUMENTS {{args}} !{rm} @{u} {{x}}", `{{args}} {\{args}} !\{rm} @\{u} {{x}}` + "\n"},
		{"qwen-code", "@$ARGUMENTS !$ARGUMENTS", "@ {{args}} ! {{args}}\n"},
		{"qwen-code", "!`log $ARGUMENTS @{u}` !`echo }`", "!{log {{args}} @\\{u}} !`echo }`\n"},
		{"cursor", "Fix $ARGUMENTS", "Fix $ARGUMENTS\n" + adapters.ArgumentsNote},
	} {
		out := render(t, input(c.host, read(t, schema.KindCommand, "c", c.source)))
		if got := string(out.Wants[0].File.Data); got != c.want {
			t.Errorf("%s: %q became %q, want %q", c.host, c.source, got, c.want)
		}
	}
}

func TestEachThingArrivesOnce(t *testing.T) {
	skill := read(t, schema.KindSkill, "lint", "---\nname: lint\ndescription: d\n---\n")
	command := func(name string) *schema.Resource { return read(t, schema.KindCommand, name, "Do it.") }
	scoped := read(t, schema.KindRule, "go", "---\npaths: [a]\n---\nText.")
	both := input("claude-code gemini-cli", skill, server("s", schema.Server{Command: "c"}))
	imported := input("codex gemini-cli", skill)
	imported.Imported = map[schema.ID]map[string]adapters.Place{
		"skill/lint": {"codex": {Path: ".codex/skills/group/lint/SKILL.md"}},
	}
	checkOutlines(t, []outlineCase{
		{"one copy for an umbrella", input("agents-cli codex", skill), []string{
			".agents/skills/lint/SKILL.md [antigravity-cli codex gemini-cli]",
		}},
		{"linked skills", seeing(input("claude-code cursor", skill), files{".claude/skills": "-> .agents/skills"}),
			[]string{".claude/skills/lint/SKILL.md [claude-code cursor]"}},
		{"twice", input("claude-code cursor", skill), []string{
			".claude/skills/lint/SKILL.md [claude-code]", ".agents/skills/lint/SKILL.md [cursor]",
			"warning: cursor sees skill/lint twice, in .agents/skills and .claude/skills",
		}},
		{"imported", imported, []string{
			".codex/skills/group/lint/SKILL.md [codex]", ".agents/skills/lint/SKILL.md [gemini-cli]",
			"warning: codex sees skill/lint twice, in .agents/skills and .codex/skills",
		}},
		{"reused", input("claude-code copilot-cli", command("c"), scoped),
			[]string{".claude/commands/c.md [claude-code copilot-cli]", ".claude/rules/go.md [claude-code copilot-cli]"}},
		{"meant for another", input("claude-code copilot-cli", only(command("c"), "claude-code")), []string{
			".claude/commands/c.md [claude-code]",
			"warning: copilot-cli sees what is meant for other hosts in .claude/commands: command/c",
		}},
		{"names that would collide", input("pi", skill, command("lint"), command("a/b"), command("a-b")), []string{
			".pi/prompts/a-b.md [pi]",
			".pi/prompts/a-b-command.md [pi]",
			".pi/prompts/lint-command.md [pi]",
			".agents/skills/lint/SKILL.md [pi]",
			"pi loses command/a/b: its name, which is taken or refused",
			"pi loses command/lint: its name, which is taken or refused",
		}},
		{"a name that is no slug",
			input("claude-code gemini-cli", read(t, schema.KindAgent, "My.Scout", "Look around.")), []string{
				".claude/agents/My.Scout.md [claude-code]", ".gemini/agents/my-scout.md [gemini-cli]",
				"gemini-cli loses agent/My.Scout: its name, which is taken or refused",
			}},
		{"linked agents",
			seeing(input("claude-code opencode", read(t, schema.KindAgent, "a", "---\ntools: Read\n---\nText.")),
				files{".opencode/agents": "-> .claude/agents"}), []string{
				"claude-code omits agent/a: a folder of agents that is linked to another host's",
				"opencode omits agent/a: a folder of agents that is linked to another host's",
			}},
		{"homes that variables move", atHome(both, "CLAUDE_CONFIG_DIR", "/b", "GEMINI_CLI_HOME", "/g"), []string{
			`$CLAUDE_CONFIG_DIR/.claude.json [claude-code] mcpServers.s = {"command":"c"}`,
			`$GEMINI_CLI_HOME/.gemini/settings.json [gemini-cli] mcpServers.s = {"command":"c"}`,
			"$CLAUDE_CONFIG_DIR/skills/lint/SKILL.md [claude-code]",
			"$GEMINI_CLI_HOME/.agents/skills/lint/SKILL.md [gemini-cli]",
		}},
	})
}

func TestPublishedSourcesRenderForEveryHost(t *testing.T) {
	testenv.EachCorpus(t, "sources", func(t *testing.T, dir string) {
		in := input(strings.Join(allHosts(), " "), published(t, dir)...)
		in.Lossy = schema.LossyAllow
		out := render(t, in)
		for _, loss := range out.Losses {
			// The corpus names its folders OWNER__NAME, which the strictest hosts refuse for a skill.
			isOddSkill := strings.HasPrefix(loss.What, "a skill with ")
			if loss.Omitted && loss.Resource.Kind() != schema.KindHook && loss.Code != adapters.LossPlace && !isOddSkill {
				t.Errorf("%+v", loss)
			}
		}
		seen := map[string]bool{}
		for _, want := range out.Wants {
			if want.Form == state.FormFile {
				if seen[want.Path] {
					t.Errorf("%s is wanted twice", want.Path)
				}
				seen[want.Path] = true
				checkParses(t, want)
			}
		}

		// Render fails if a host gets neither a want nor a loss, in any scope.
		in.Lossy = schema.LossyWarn
		render(t, atHome(in))
		in.Scope = schema.ScopeLocal
		render(t, in)
	})
}

// published reads the resources of a corpus, and passes over its other files.
func published(t *testing.T, dir string) []*schema.Resource {
	var resources []*schema.Resource
	taken := map[schema.ID]bool{}
	for _, k := range []schema.Kind{
		schema.KindSkill, schema.KindAgent, schema.KindRule, schema.KindCommand, schema.KindHook,
	} {
		tree, before := testenv.Read(t, filepath.Join(dir, kind.Of(k).Folder)), len(resources)
		for _, file := range slices.Sorted(maps.Keys(tree)) {
			name := strings.TrimSuffix(path.Base(file), path.Ext(file))
			if name == "SKILL" || k == schema.KindHook {
				name = path.Base(path.Dir(file))
			}
			if r, _ := parse(k, name, []byte(tree[file])); r != nil && !taken[r.ID()] {
				r.Installed, taken[r.ID()] = ".agents/overlays/o", true
				resources = append(resources, r)
			}
		}
		if len(resources) == before {
			t.Errorf("read no %s", k)
		}
	}
	return resources
}

func TestEachLossHasACode(t *testing.T) {
	for what, c := range map[string]struct {
		in   adapters.Input
		code adapters.LossCode
	}{
		"a kind":   {input("pi", read(t, schema.KindAgent, "a", "Look.")), adapters.LossPlace},
		"a name":   {input("gemini-cli", read(t, schema.KindAgent, "A.b", "Look.")), adapters.LossName},
		"a field":  {input("gemini-cli", read(t, schema.KindAgent, "a", "---\ncolor: red\n---\nLook.")), adapters.LossField},
		"an event": {input("gemini-cli", hook("h", schema.Hook{Event: "SubagentStop", Command: "c"})), adapters.LossFeature},
	} {
		if losses := render(t, c.in).Losses; len(losses) != 1 || losses[0].Code != c.code {
			t.Errorf("%s: got %+v, want the code %q", what, losses, c.code)
		}
	}
}

func checkParses(t *testing.T, want state.Want) {
	t.Helper()
	switch extension := path.Ext(want.Path); extension {
	case ".md":
		document, err := frontmatter.Parse(text.LF(string(want.File.Data)))
		needsDescription := want.Resource.Kind() == schema.KindSkill || want.Resource.Kind() == schema.KindAgent
		lacksDescription := needsDescription && document.Fields.Get("description") == nil
		hasBareGlobs := strings.HasPrefix(want.Path, ".windsurf/rules/") // as its documents write them
		if err != nil || document.Present && !document.Strict && !hasBareGlobs || lacksDescription {
			t.Errorf("%s would be dropped: %v\n%.400s", want.Path, err, want.File.Data)
		}
	case ".toml", ".json":
		format, _ := backends.For(extension)
		if _, err := format.Decode(want.File.Data); err != nil {
			t.Errorf("%s: %v", want.Path, err)
		}
	}
}

func TestOneIDForDisjointHostsKeepsItsName(t *testing.T) {
	agent := func(host string) *schema.Resource { return only(read(t, schema.KindAgent, "a", "For "+host), host) }
	out := render(t, input("claude-code gemini-cli", agent("claude-code"), agent("gemini-cli")))
	content(t, out, ".claude/agents/a.md")
	content(t, out, ".gemini/agents/a.md")
}

func TestWhatAHostWouldDropIsNotSharedWithIt(t *testing.T) {
	const hosts, spaced = "claude-code copilot-cli", "---\nname: Two Words\ndescription: d\n---\nx"
	content(t, render(t, input(hosts, read(t, schema.KindCommand, "c", spaced))), ".github/skills/c/SKILL.md")
	agent := read(t, schema.KindAgent, "a", "---\nskills: s\n---\nx")
	content(t, render(t, input(hosts, agent)), ".github/agents/a.agent.md")
	out := render(t, input("qwen-code", read(t, schema.KindSkill, "s", spaced)))
	skill := content(t, out, ".agents/skills/s/SKILL.md")
	if skill != "---\nname: s\ndescription: d\n---\nx" {
		t.Errorf("the skill is %q", skill)
	}
}
