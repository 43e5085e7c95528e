package adapters_test

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/base/text"
	"github.com/dotpack/dotpack/internal/frontmatter"
	"github.com/dotpack/dotpack/internal/source/resource"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/state"
)

func TestSkillsGetTheLeastRepair(t *testing.T) {
	const loose = "---\n# note\nname:   s\ndescription: Use: now\n---\nBody"
	for _, c := range []struct{ name, hosts, source, want string }{
		{"untouched", "claude-code codex", loose, loose},
		{"a colon", "claude-code pi", loose, "---\n# note\nname:   s\ndescription: \"Use: now\"\n---\nBody"},
		{"a colon and CRLF", "pi", "---\r\ndescription: a: b\r\n---\r\nBody\r\n", "---\r\ndescription: \"a: b\"\r\n---\r\nBody\r\n"},
		{"a mark that does no harm", "claude-code", text.BOM + loose, text.BOM + loose},
		{"a mark", "claude-code codex", text.BOM + loose, loose},
		{"no name", "gemini-cli", "---\ndescription: d\n---\nBody", "---\ndescription: d\nname: s\n---\nBody"},
		{"no frontmatter", "codex", "# Title\n", "---\ndescription: Title\n---\n# Title\n"},
		{"another name", "cursor", "---\nname: S\ndescription: d\n---\n", "---\nname: s\ndescription: d\n---\n"},
		{"too long", "copilot-cli", "---\ndescription: " + strings.Repeat("a", 1100) + "\n---\n", "---\ndescription: " + strings.Repeat("a", 1024) + "\n---\n"},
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
		{"F09", "opencode", "color: mauve\ntemperature: hot\nowner: me", "mode: subagent\n", "field color,field temperature,field owner"},
		{"its own fields", "opencode", "mode: primary\ntools: {write: false}\nsteps: 3\nmodel: a/b\npermission: {bash: ask}",
			"mode: primary\ntools:\n  write: false\nsteps: 3\nmodel: a/b\npermission:\n  bash: ask\n", ""},
		{"a denied tool", "opencode", "disallowedTools: Write, mcp__db", "mode: subagent\ntools:\n  edit: false\n  \"db_*\": false\n", ""},
		{"part of a tool", "gemini-cli", "tools: Read, Bash(git:*), mcp__db__find", "tools:\n  - read_file\n  - mcp_db_find\n", "tool Bash(git:*)"},
		{"a denied server", "qwen-code", "tools: Read, mcp__db__find\ndisallowedTools: mcp__db", "tools:\n  - read_file\n", ""},
		{"canonical", "claude-code", "tools: [Read]\nowner: me\nmodel: opus", "tools: Read\nowner: me\nmodel: opus\n", ""},
		{"a block for the host", "gemini-cli", "model: opus\ngemini-cli: {model: gemini-x}\ncodex: {a: b}", "model: gemini-x\n", ""},
	} {
		out := render(t, input(c.host, read(t, schema.KindAgent, "scout", "---\ndescription: d\n"+c.fields+"\n---\nLook around.\n")))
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

// F25
func TestALimitThatCannotHoldLeavesTheAgentOut(t *testing.T) {
	agent := func(fields string) *schema.Resource {
		return read(t, schema.KindAgent, "scout", "---\n"+fields+"\n---\nLook around.")
	}
	allowed := input("codex", agent("tools: Read, Bash"))
	allowed.Lossy = schema.LossyAllow
	checkOutlines(t, []outlineCase{
		{"tools", input("codex", agent("tools: Read, Bash")), []string{"codex omits agent/scout: field tools"}},
		{"a sandbox that does not hold", input("codex", agent("tools: Read")), []string{"codex omits agent/scout: field tools"}},
		{"no tool is left", input("qwen-code", agent("tools: Strange")), []string{"qwen-code omits agent/scout: field tools"}},
		{"a mode", input("gemini-cli", agent("permissionMode: plan")), []string{"gemini-cli omits agent/scout: field permissionMode"}},
		{"another host's limit", input("claude-code", agent("permission: {edit: deny}")), []string{"claude-code omits agent/scout: field permission"}},
		{"allowed", allowed, []string{".codex/agents/scout.toml [codex]", "codex loses agent/scout: field tools"}},
	})
	allowed.Lossy = schema.LossyError
	if _, err := adapters.Default().Render(allowed); err == nil || !strings.Contains(err.Error(), "codex cannot hold all of agent/scout: field tools") {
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
		if got := string(render(t, input(c.host, read(t, schema.KindCommand, "c", c.source))).Wants[0].File.Data); got != c.want {
			t.Errorf("%s: %q became %q, want %q", c.host, c.source, got, c.want)
		}
	}
}

func TestEachThingArrivesOnce(t *testing.T) {
	skill := read(t, schema.KindSkill, "lint", "---\nname: lint\ndescription: d\n---\n")
	command := func(name string) *schema.Resource { return read(t, schema.KindCommand, name, "Do it.") }
	scoped := read(t, schema.KindRule, "go", "---\npaths: [a]\n---\nText.")
	imported := input("codex gemini-cli", skill)
	imported.Imported = map[schema.ID]map[string]adapters.Place{"skill/lint": {"codex": {Path: ".codex/skills/group/lint/SKILL.md"}}}
	checkOutlines(t, []outlineCase{
		{"F24", input("agents-cli codex", skill), []string{".agents/skills/lint/SKILL.md [antigravity-cli codex gemini-cli]"}},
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
		{"borrowed", input("claude-code copilot-cli", command("c"), scoped),
			[]string{".claude/commands/c.md [claude-code copilot-cli]", ".claude/rules/go.md [claude-code copilot-cli]"}},
		{"meant for another", input("claude-code copilot-cli", only(command("c"), "claude-code")), []string{
			".claude/commands/c.md [claude-code]", "warning: copilot-cli sees what is meant for other hosts in .claude/commands: command/c",
		}},
		{"names that would collide", input("pi", skill, command("lint"), command("a/b"), command("a-b")), []string{
			".pi/prompts/a-b.md [pi]", ".pi/prompts/a-b-command.md [pi]", ".pi/prompts/lint-command.md [pi]", ".agents/skills/lint/SKILL.md [pi]",
			"pi loses command/a/b: its name, which is taken or refused", "pi loses command/lint: its name, which is taken or refused",
		}},
		{"a name that is no slug", input("claude-code gemini-cli", read(t, schema.KindAgent, "My.Scout", "Look around.")), []string{
			".claude/agents/My.Scout.md [claude-code]", ".gemini/agents/my-scout.md [gemini-cli]",
			"gemini-cli loses agent/My.Scout: its name, which is taken or refused",
		}},
		{"linked agents", seeing(input("claude-code opencode", read(t, schema.KindAgent, "a", "---\ntools: Read\n---\nText.")),
			files{".opencode/agents": "-> .claude/agents"}), []string{
			"claude-code omits agent/a: a folder of agents that is linked to another host's",
			"opencode omits agent/a: a folder of agents that is linked to another host's",
		}},
		{"F12", atHome(input("claude-code gemini-cli", skill, server("s", schema.Server{Command: "c"})), "CLAUDE_CONFIG_DIR", "/b", "GEMINI_CLI_HOME", "/g"), []string{
			`$CLAUDE_CONFIG_DIR/.claude.json [claude-code] mcpServers.s = {"command":"c"}`,
			`$GEMINI_CLI_HOME/.gemini/settings.json [gemini-cli] mcpServers.s = {"command":"c"}`,
			"$CLAUDE_CONFIG_DIR/skills/lint/SKILL.md [claude-code]", "$GEMINI_CLI_HOME/.agents/skills/lint/SKILL.md [gemini-cli]",
		}},
	})
}

func TestPublishedSourcesRenderForEveryHost(t *testing.T) {
	sources := testenv.Shared(t, "corpus/sources")
	var resources []*schema.Resource
	for _, kind := range []schema.Kind{schema.KindSkill, schema.KindAgent, schema.KindRule, schema.KindCommand, schema.KindHook} {
		err := filepath.WalkDir(filepath.Join(sources, string(kind)+"s"), func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(name)
			if r := published(kind, name, data); r != nil && !slices.ContainsFunc(resources, func(other *schema.Resource) bool { return other.ID() == r.ID() }) {
				r.Installed, resources = ".agents/overlays/o", append(resources, r)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	in := input(strings.Join(allHosts(), " "), resources...)
	in.Lossy = schema.LossyAllow
	out := render(t, in)
	if len(resources) < 100 {
		t.Errorf("read only %d resources", len(resources))
	}
	for _, loss := range out.Losses {
		if loss.Omitted && loss.Resource.Kind() != schema.KindHook && !strings.Contains(loss.What, "not yet supported") {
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
}

// published reads a source file, or returns nil for one that is no resource.
func published(kind schema.Kind, file string, data []byte) *schema.Resource {
	folder, name := filepath.Base(filepath.Dir(file)), strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	var r *schema.Resource
	if kind == schema.KindHook {
		if root, err := resource.ParseJSON(data); err == nil {
			r, _, _ = resource.Reader{}.Hook(folder+".hook.json", root)
		}
		return r
	}
	if name == "SKILL" {
		name = folder
	}
	r, _ = parse(kind, name, data)
	return r
}

func checkParses(t *testing.T, want state.Want) {
	t.Helper()
	switch extension := path.Ext(want.Path); extension {
	case ".md":
		document, err := frontmatter.Parse(text.LF(string(want.File.Data)))
		needsDescription := want.Resource.Kind() == schema.KindSkill || want.Resource.Kind() == schema.KindAgent
		if err != nil || document.Present && !document.Strict || needsDescription && document.Fields.Get("description") == nil {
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

func TestWhatAHostWouldDropIsNotLentToIt(t *testing.T) {
	const hosts, spaced = "claude-code copilot-cli", "---\nname: Two Words\ndescription: d\n---\nx"
	content(t, render(t, input(hosts, read(t, schema.KindCommand, "c", spaced))), ".github/skills/c/SKILL.md")
	content(t, render(t, input(hosts, read(t, schema.KindAgent, "a", "---\nskills: s\n---\nx"))), ".github/agents/a.agent.md")
	skill := content(t, render(t, input("qwen-code", read(t, schema.KindSkill, "s", spaced))), ".agents/skills/s/SKILL.md")
	if skill != "---\nname: s\ndescription: d\n---\nx" {
		t.Errorf("the skill is %q", skill)
	}
}
