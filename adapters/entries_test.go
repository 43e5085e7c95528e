package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func TestServers(t *testing.T) {
	t.Setenv("T", "canary-123") // a variable's value is never written
	plain := server("s", schema.Server{Command: "c"})
	local := func(env string) *schema.Resource {
		return server("s", schema.Server{Command: "c", Env: files{"T": env}})
	}
	remote := func(headers files) *schema.Resource {
		return server("s", schema.Server{Transport: schema.HTTP, URL: "u", Headers: headers})
	}
	lenient := files{".mcp.json": "{} // x", ".gemini/settings.json": `{"a":[1,]}`}
	const entry = `mcpServers.s = {"command":"c"}`
	checkOutlines(t, []outlineCase{
		{"a plain entry", input("gemini-cli", plain), []string{".gemini/settings.json [gemini-cli] " + entry}},
		{"the host's spelling of a reference", input("opencode", local("${T}")), []string{
			`opencode.json [opencode] mcp.s = {"type":"local","command":["c"],"environment":{"T":"{env:T}"}}`,
		}},
		{"a default that is lost", input("opencode", remote(files{"K": "a ${T:-d}"})), []string{
			`opencode.json [opencode] mcp.s = {"type":"remote","url":"u","headers":{"K":"a {env:T}"}}`,
			"opencode loses mcp-server/s: the default value of a variable",
		}},
		{"text that would be filled in", input("opencode", local("{file:x}")), []string{
			"opencode omits mcp-server/s: text with {file:…}, which the host would fill in",
		}},
		{"an inherited variable", input("codex", local("${T}")), []string{
			`.codex/config.toml [codex] mcp_servers.s = {"command":"c","env_vars":["T"]}`,
		}},
		{"variables named by keys",
			input("codex", remote(files{"Authorization": "Bearer ${T}", "K": "${K}", "L": "l"})), []string{
				`.codex/config.toml [codex] mcp_servers.s = {"url":"u","bearer_token_env_var":"T",` +
					`"http_headers":{"L":"l"},"env_http_headers":{"K":"K"}}`,
			}},
		{"a reference that no key can name", input("codex", local("${OTHER}")), []string{
			"codex omits mcp-server/s: a reference to a variable in env",
		}},
		{"an unbraced name", input("gemini-cli", local("pa$word")), []string{
			`.gemini/settings.json [gemini-cli] mcpServers.s = {"command":"c","env":{"T":"pa$word"}}`,
			"gemini-cli loses mcp-server/s: text such as $NAME, which the host takes for a variable",
		}},
		{"one shared file", input("claude-code copilot-cli qwen-code", plain), []string{
			".mcp.json [claude-code copilot-cli qwen-code] " + entry,
		}},
		{"references need a file of the host's own", input("claude-code qwen-code", local("${T}")), []string{
			`.mcp.json [claude-code] mcpServers.s = {"command":"c","env":{"T":"${T}"}}`,
			`.qwen/settings.json [qwen-code] mcpServers.s = {"command":"c","env":{"T":"${T}"}}`,
		}},
		{"the file in use", seeing(input("copilot-cli", plain), files{".github/mcp.json": "{}"}), []string{
			".github/mcp.json [copilot-cli] " + entry,
		}},
		{"a hidden file", seeing(input("claude-code copilot-cli", plain), files{".github/mcp.json": "{}"}), []string{
			".mcp.json [claude-code copilot-cli] " + entry,
			"warning: .github/mcp.json is no longer read by copilot-cli once .mcp.json is there",
		}},
		{"files that are rejected", seeing(input("claude-code gemini-cli", plain), lenient), []string{
			".mcp.json [claude-code] " + entry, ".gemini/settings.json [gemini-cli] " + entry,
			"warning: .gemini/settings.json has a trailing comma, for which gemini-cli rejects the whole file",
			"warning: .mcp.json has a comment or a trailing comma, for which claude-code ignores the whole file",
		}},
		{"a comment that is allowed", seeing(input("gemini-cli", plain), files{".gemini/settings.json": "{\"a\": 1 // x\n}"}),
			[]string{".gemini/settings.json [gemini-cli] " + entry}},
	})
}

func TestHooks(t *testing.T) {
	on := func(event, matcher string) *schema.Resource {
		return hook("h", schema.Hook{Event: event, Matcher: matcher, Command: "c", Bridge: schema.BridgeOff})
	}
	const handlers = `"hooks":[{"type":"command","command":"c"}]}`
	gemini := func(event, matcher string) string {
		return ".gemini/settings.json [gemini-cli] hooks." + event + ` += {"matcher":"` + matcher + `",` + handlers
	}
	withAgentHook := files{".claude/settings.json": `{"hooks":{"Stop":[{"hooks":[{"type":"agent"}]}]}}`}
	twin := on("Stop", "")
	twin.Name = "twin"
	asking := hook("h", schema.Hook{Event: "Stop", Extra: value.Map{{Key: "type", Value: value.String("prompt")}}})
	checkOutlines(t, []outlineCase{
		{"no matcher", input("claude-code", on("PreToolUse", "")), []string{
			".claude/settings.json [claude-code] hooks.PreToolUse += {" + handlers,
		}},
		{"a path into files that are not installed",
			input("claude-code", hook("h", schema.Hook{Event: "Stop", Command: "${CLAUDE_PLUGIN_ROOT}/check.sh"})),
			[]string{"claude-code omits hook/h: a path into its overlay, whose files are not installed"}},
		{"reused, and alike", input("claude-code copilot-cli cursor", on("Stop", ""), twin),
			[]string{".claude/settings.json [claude-code copilot-cli cursor] hooks.Stop += {" + handlers}},
		{"not reused, where it would never fire", input("claude-code copilot-cli", on("PreToolUse", "mcp__s__t")), []string{
			`.claude/settings.json [claude-code] hooks.PreToolUse += {"matcher":"mcp__s__t",` + handlers,
			".github/hooks/h.json [copilot-cli]",
		}},
		{"reused, where part of it fires", input("claude-code copilot-cli", on("PreToolUse", "Bash|mcp__s__t")), []string{
			`.claude/settings.json [claude-code copilot-cli] hooks.PreToolUse += {"matcher":"Bash|mcp__s__t",` + handlers,
			"copilot-cli loses hook/h: a matcher for MCP tools, in a hook that also matches other things",
		}},
		{"not reused from a file that it would then ignore",
			seeing(input("claude-code copilot-cli", asking, twin), files{".claude/settings.json": "{}"}), []string{
				`.claude/settings.json [claude-code] hooks.Stop += {"hooks":[{"type":"prompt"}]}`,
				".claude/settings.json [claude-code] hooks.Stop += {" + handlers, ".github/hooks/twin.json [copilot-cli]",
				"copilot-cli omits hook/h: hook type prompt",
				"warning: .claude/settings.json gets a type of hook for which copilot-cli ignores the whole file, " +
					"with any hand-written hooks",
			}},
		{"a file that it ignores already", seeing(input("claude-code copilot-cli", twin), withAgentHook), []string{
			".claude/settings.json [claude-code copilot-cli] hooks.Stop += {" + handlers,
			"warning: .claude/settings.json has a type of hook for which copilot-cli ignores the whole file",
		}},
		{"tools", input("gemini-cli", on("PreToolUse", "Edit,MultiEdit, NotebookEdit")), []string{
			gemini("BeforeTool", "^(replace)$"), "gemini-cli loses hook/h: a matcher for tool NotebookEdit",
		}},
		{"an expression", input("gemini-cli", on("PostToolUse", "^(Web.*|mcp__db__.*)$")),
			[]string{gemini("AfterTool", "^(web_fetch|google_web_search|mcp_db_.*)$")}},
		{"every server", input("gemini-cli", on("PreToolUse", "mcp__.*")), []string{gemini("BeforeTool", "^(mcp_.*_.*)$")}},
		{"exact triggers", input("gemini-cli", on("SessionStart", "startup|clear")), []string{
			gemini("SessionStart", "startup"), gemini("SessionStart", "clear"),
		}},
		{"a trigger that is ignored in another's file",
			input("claude-code copilot-cli", on("SessionStart", "compact")), []string{
				`.claude/settings.json [claude-code] hooks.SessionStart += {"matcher":"compact",` + handlers,
				"copilot-cli omits hook/h: a matcher on event SessionStart",
				"warning: copilot-cli sees what is meant for other hosts in .claude/settings.json: hook/h",
			}},
		{"no such event", input("gemini-cli", on("SubagentStop", "")), []string{
			"gemini-cli omits hook/h: event SubagentStop",
		}},
		{"no such tool", input("pi", on("PreToolUse", "WebFetch")), []string{"pi omits hook/h: a matcher for tool WebFetch"}},
		{"a prompt", input("codex", asking), []string{"codex omits hook/h: hook type prompt"}},
		{"a file that it ignores",
			seeing(input("codex", on("Stop", "")), files{".codex/hooks.json": `{"version":1}`}), []string{
				".codex/hooks.json [codex] hooks.Stop += {" + handlers,
				`warning: .codex/hooks.json has the key "version", for which codex ignores the whole file`,
			}},
		{"no shell", atHome(input("hermes", hook("h", schema.Hook{Event: "Stop", Command: "a | b", Timeout: 400}))), []string{
			`~/.hermes/config.yaml [hermes] hooks.post_llm_call += {"command":"sh -c 'a | b'","timeout":300}`,
			"hermes loses hook/h: a timeout above 300 seconds",
			"warning: hook/h may fail to block on hermes, since a hook there gets the host's own input",
		}},
	})
	if !render(t, input("codex", on("Stop", ""))).Wants[0].Positional {
		t.Error("a hook that is approved by its index is not positional")
	}
}

func TestTheLocalScopeKeepsToPrivatePlaces(t *testing.T) {
	private := func(hosts string, view disk, resources ...*schema.Resource) adapters.Input {
		in := input(hosts, resources...)
		in.Scope, in.View = schema.ScopeLocal, view
		return in
	}
	team := disk{shared: []string{".mcp.json", "opencode.json", ".codex/config.toml", ".claude/skills/s/SKILL.md"}}
	disabling := private("claude-code codex opencode", team, server("notes", schema.Server{Command: "c"}))
	disabling.Disable = input("claude-code codex opencode", server("wiki", schema.Server{Command: "c"})).Resources
	checkOutlines(t, []outlineCase{
		{"servers", disabling, []string{
			`.opencode/opencode.json [opencode] mcp.notes = {"type":"local","command":["c"]}`,
			`.claude/settings.local.json [claude-code] disabledMcpjsonServers += "wiki"`,
			".opencode/opencode.json [opencode] mcp.wiki.enabled = false",
			"claude-code omits mcp-server/notes: no private place for kind mcp-server",
			"codex omits mcp-server/notes: no private place for kind mcp-server",
			"codex loses mcp-server/wiki: no private way to disable kind mcp-server",
		}},
		{"a shared file", private("claude-code", team, read(t, schema.KindSkill, "s", "x")), []string{
			"claude-code omits skill/s: no private place for kind skill",
		}},
		{"a fallback stays loaded",
			private("claude-code", disk{files: files{"AGENTS.md": "Own."}}, read(t, schema.KindMemory, "m", "Hi.")), []string{
				".claude/rules/memory.m.md [claude-code]",
			}},
		{"nothing to hide",
			private("claude-code", disk{files: files{"AGENTS.md": "Own.", "CLAUDE.md": "Own."}},
				read(t, schema.KindMemory, "m", "Hi.")),
			[]string{"CLAUDE.local.md [claude-code] memory: Hi."}},
	})

	everything := input(strings.Join(allHosts(), " "), sample(t)...)
	var claimed disk
	for _, want := range render(t, everything).Wants {
		claimed.shared = append(claimed.shared, want.Path)
	}
	everything.Scope, everything.View, everything.Disable = schema.ScopeLocal, claimed, everything.Resources
	for _, want := range render(t, everything).Wants {
		if slices.Contains(claimed.shared, want.Path) {
			t.Errorf("writes the shared %s", want.Path)
		}
	}
}
