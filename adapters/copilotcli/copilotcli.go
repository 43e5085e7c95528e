// Package copilotcli describes GitHub's Copilot CLI, which also reads many of Claude Code's files.
package copilotcli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

const trust = "start copilot here and trust the folder"

var host = adapters.Host{
	Name: "copilot-cli", Title: "Copilot CLI", Program: "copilot", Proven: "1.0.102",
	Markers: []string{
		".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/skills", ".github/hooks",
		".github/mcp.json", "~/.copilot",
	},
	Homes:      []adapters.Home{{Variable: "COPILOT_HOME", Moves: map[string]string{"~/.copilot": "", "~/.agents/skills": "skills"}}},
	Comments:   true,
	ServerTool: "{server}-{tool}",

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"},
			Reads: []string{".github/skills", ".claude/skills", "~/.copilot/skills"}, ByName: true,
		},
		schema.KindAgent: {
			Project: []string{".github/agents"}, User: []string{"~/.copilot/agents"}, Borrows: []string{".claude/agents"}, ByName: true,
		},
		schema.KindRule: {
			Project: []string{".github/instructions"}, User: []string{"~/.copilot/instructions"}, Borrows: []string{".claude/rules"},
		},
		schema.KindCommand: {
			Project: []string{".github/skills"}, User: []string{"~/.copilot/skills"},
			Borrows: []string{".claude/commands", ".agents/skills", "~/.agents/skills"}, ByName: true,
		},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, User: []string{"~/.copilot/copilot-instructions.md"},
			Reads: []string{"CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"},
		},
		schema.KindServer: {
			Project: []string{".mcp.json", ".github/mcp.json"}, User: []string{"~/.copilot/mcp-config.json"},
			Key: value.Path{"mcpServers"}, Exclusive: true, ByName: true, Step: trust,
		},
		schema.KindHook: {
			Project: []string{".github/hooks"}, User: []string{"~/.copilot/hooks"}, Key: value.Path{"hooks"},
			Borrows: []string{".claude/settings.json", ".claude/settings.local.json"}, Step: trust,
		},
	},

	Memory: adapters.Memory{
		Tiers:     [][]string{{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"}},
		UserTiers: [][]string{{"~/.copilot/copilot-instructions.md"}},
		Imports:   true,
	},
	Skills: adapters.Skills{PlainName: true, StrictYAML: true, MaxDescription: 1024, Manual: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".agent.md", Fields: []adapters.Field{
			{Name: "model", Values: adapters.Names{{"inherit", ""}}, Pattern: `^(gpt-\S+|gemini-\S+|claude-[a-z]+-\d+(\.\d+)?)$`},
			{Name: "user-invocable", Type: adapters.Flag}, {Name: "disable-model-invocation", Type: adapters.Flag},
			{Name: "target"}, {Name: "mcp-servers", Type: adapters.Table},
		}},
		Named: true, Checked: []adapters.Field{{Name: "skills", Type: adapters.List}},
		Tools: adapters.Names{
			{"Bash", "execute"}, {"Read", "read"}, {"Edit", "edit"}, {"Write", "edit"}, {"MultiEdit", "edit"},
			{"Grep", "search"}, {"Glob", "search"}, {"Agent", "agent"}, {"Task", "agent"}, {"WebFetch", "web"},
			{"WebSearch", "web"}, {"TodoWrite", "todo"},
		},
		ToolStyle: adapters.ToolList, ServerTool: "{server}/{tool}",
	},
	Commands: adapters.Commands{AsSkill: true, Arguments: "$ARGUMENTS", Positional: true},
	Rules: adapters.Rules{
		Format:  adapters.Format{Suffix: ".instructions.md", Fields: []adapters.Field{{Name: "description"}}},
		GlobKey: "applyTo", Joined: true, Always: value.Map{{Key: "applyTo", Value: value.String("**")}},
	},
	Servers: adapters.Servers{
		Stdio:     &adapters.Shape{Command: "command", Args: "args", Env: "env"},
		HTTP:      &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("http")}}, URL: "url", Headers: "headers"},
		SSE:       &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("sse")}}, URL: "url", Headers: "headers"},
		Fields:    []adapters.Field{{Name: "cwd"}, {Name: "tools", Type: adapters.List}, {Name: "disabled", Type: adapters.Flag}},
		Reference: [2]string{"${", "}"}, Defaults: true, Unbraced: true,
	},
	Hooks: adapters.Hooks{
		// The capitalised spellings get the canonical shape on stdin, and canonical tool names.
		Events: append(adapters.Same("PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
			"PostToolUseFailure", "PreCompact", "SubagentStart", "SubagentStop"), adapters.Names{
			{"PreToolUse", "preToolUse"}, {"PostToolUse", "postToolUse"}, {"UserPromptSubmit", "userPromptSubmitted"},
			{"Stop", "agentStop"}, {"SessionStart", "sessionStart"}, {"SessionEnd", "sessionEnd"},
			{"PostToolUseFailure", "postToolUseFailure"}, {"PreCompact", "preCompact"},
			{"SubagentStart", "subagentStart"}, {"SubagentStop", "subagentStop"},
		}...),
		Flat: true, Suffix: ".json", Types: []string{"command", "http"},
		Top:        value.Map{{Key: "version", Value: value.Number("1")}},
		Fixed:      value.Map{{Key: "type", Value: value.String("command")}},
		TimeoutKey: "timeoutSec", SetsProjectDir: true, AddsContext: true, BareContext: "COPILOT_CLI",
	},
}
