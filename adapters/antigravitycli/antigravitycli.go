// Package antigravitycli describes Google's Antigravity CLI, from its documents.
package antigravitycli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

var tools = adapters.Names{
	{"Bash", "run_command"}, {"Read", "view_file"}, {"Write", "write_to_file"}, {"Edit", "replace_file_content"},
	{"Grep", "grep_search"}, {"Glob", "find_by_name"}, {"WebFetch", "read_url_content"}, {"WebSearch", "search_web"},
	{"Agent", "invoke_subagent"}, {"Task", "invoke_subagent"}, {"MultiEdit", "replace_file_content"},
}

var (
	skills = adapters.Location{
		Project: []string{".agents/skills"}, User: []string{"~/.gemini/config/skills"},
		Reads: []string{"~/.gemini/antigravity-cli/skills", "~/.gemini/skills"},
	}
	remote = &adapters.Shape{URL: "serverUrl", Headers: "headers"}
)

var host = adapters.Host{
	Name: "antigravity-cli", Title: "Antigravity CLI", Program: "agy",
	Markers:     []string{".agents/mcp_config.json", ".agents/hooks.json", "~/.gemini/antigravity-cli"},
	MemoryLimit: 24000,

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill:   skills,
		schema.KindAgent:   {Project: []string{".agents/agents"}, User: []string{"~/.gemini/config/agents"}},
		schema.KindRule:    {Project: []string{".agents/rules"}, User: []string{"~/.gemini/config/rules"}},
		schema.KindCommand: skills,
		schema.KindMemory:  {Project: []string{"AGENTS.md"}, User: []string{"~/.gemini/GEMINI.md"}, Reads: []string{"GEMINI.md"}},
		schema.KindServer: {
			Project: []string{".agents/mcp_config.json"}, User: []string{"~/.gemini/config/mcp_config.json"}, Key: value.Path{"mcpServers"},
		},
		schema.KindHook: {Project: []string{".agents/hooks.json"}, User: []string{"~/.gemini/config/hooks.json"}},
	},

	Memory: adapters.Memory{
		Tiers: [][]string{{"AGENTS.md", "GEMINI.md"}}, UserTiers: [][]string{{"~/.gemini/GEMINI.md"}}, LimitEach: true,
	},
	Skills: adapters.Skills{NeedsDescription: true, Manual: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".md", Fields: []adapters.Field{
			{Name: "model", Values: adapters.Names{{"inherit", ""}, {"haiku", "flash"}, {"opus", "pro"}, {"sonnet", "pro"}}, Pattern: `^(flash|pro)$`},
			{Name: "subagent", Type: adapters.Flag}, {Name: "mainAgent", Type: adapters.Flag}, {Name: "commandExecutionPolicy"},
		}},
		Named: true, Tools: tools, ToolStyle: adapters.FullToolList,
	},
	Commands: adapters.Commands{AsSkill: true},
	Rules: adapters.Rules{
		Format:  adapters.Format{Suffix: ".md", Fields: []adapters.Field{{Name: "description"}}},
		GlobKey: "globs", Joined: true,
		Scoped: value.Map{{Key: "trigger", Value: value.String("glob")}},
		Always: value.Map{{Key: "trigger", Value: value.String("always_on")}},
	},
	Servers: adapters.Servers{
		Stdio: &adapters.Shape{Command: "command", Args: "args", Env: "env"}, HTTP: remote, SSE: remote,
		Fields: []adapters.Field{{Name: "cwd"}, {Name: "disabled", Type: adapters.Flag}, {Name: "disabledTools", Type: adapters.List}},
	},
	Hooks: adapters.Hooks{
		Events: adapters.Same("PreToolUse", "PostToolUse", "Stop", "SessionStart", "PreInvocation", "PostInvocation"),
		Tools:  tools, Named: true,
		FlatEvents: []string{"Stop", "SessionStart", "PreInvocation", "PostInvocation"},
		Fixed:      value.Map{{Key: "type", Value: value.String("command")}},
		TimeoutKey: "timeout", StartsAside: true,
	},
}
