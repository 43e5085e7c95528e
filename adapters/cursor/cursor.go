// Package cursor describes Cursor, from its documents.
package cursor

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

const approve = "open the project in Cursor and trust it"

var remote = &adapters.Shape{URL: "url", Headers: "headers"}

var host = adapters.Host{
	Name: "cursor", Title: "Cursor", Program: "cursor-agent",
	Markers:    []string{".cursor", ".cursorrules", "~/.cursor"},
	ServerTool: "MCP:{tool}",

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"},
			Reads: []string{".cursor/skills", ".claude/skills", ".codex/skills", "~/.cursor/skills", "~/.claude/skills", "~/.codex/skills"},
		},
		// Its own copy of an agent wins over the others, and only that one can hold a limit on tools.
		schema.KindAgent: {
			Project: []string{".cursor/agents"}, User: []string{"~/.cursor/agents"}, ByName: true,
			Reads: []string{".claude/agents", ".codex/agents", "~/.claude/agents", "~/.codex/agents"},
		},
		schema.KindRule: {Project: []string{".cursor/rules"}},
		schema.KindCommand: {
			Project: []string{".cursor/commands"}, User: []string{"~/.cursor/commands"},
			Borrows: []string{".agents/skills", ".codex/skills", "~/.agents/skills", "~/.codex/skills"},
		},
		schema.KindMemory: {Project: []string{"AGENTS.md"}},
		schema.KindServer: {Project: []string{".cursor/mcp.json"}, User: []string{"~/.cursor/mcp.json"}, Key: value.Path{"mcpServers"}},
		schema.KindHook: {
			Project: []string{".cursor/hooks.json"}, User: []string{"~/.cursor/hooks.json"}, Key: value.Path{"hooks"},
			Borrows: []string{".claude/settings.json", ".claude/settings.local.json", "~/.claude/settings.json"}, Step: approve,
		},
	},

	Memory: adapters.Memory{Tiers: [][]string{{"AGENTS.md"}}},
	Skills: adapters.Skills{NeedsName: true, NeedsDescription: true, NameIsFolder: true, Manual: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".md", Fields: []adapters.Field{
			{Name: "model", Values: adapters.Names{{"inherit", ""}}, Pattern: `^(claude|gpt|gemini|composer)-\S+$`},
			{Name: "readonly", Type: adapters.Flag}, {Name: "background", Native: "is_background", Type: adapters.Flag},
		}},
		Named: true, ReadOnly: value.Map{{Key: "readonly", Value: value.Bool(true)}}, ReadOnlyHolds: true,
	},
	Commands: adapters.Commands{Format: adapters.Format{Suffix: ".md"}, BodyOnly: true},
	Rules: adapters.Rules{
		Format:  adapters.Format{Suffix: ".mdc", Nested: true, Fields: []adapters.Field{{Name: "description"}}},
		GlobKey: "globs", Joined: true, Bare: true,
		Scoped: value.Map{{Key: "alwaysApply", Value: value.Bool(false)}},
		Always: value.Map{{Key: "alwaysApply", Value: value.Bool(true)}},
	},
	Servers: adapters.Servers{
		Stdio: &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("stdio")}}, Command: "command", Args: "args", Env: "env"},
		HTTP:  remote, SSE: remote,
		Fields:    []adapters.Field{{Name: "envFile"}, {Name: "auth", Type: adapters.Table}},
		Reference: [2]string{"${env:", "}"}, ProjectDir: "${workspaceFolder}",
	},
	Hooks: adapters.Hooks{
		Events: append(adapters.Names{
			{"PreToolUse", "preToolUse"}, {"PostToolUse", "postToolUse"}, {"PostToolUseFailure", "postToolUseFailure"},
			{"UserPromptSubmit", "beforeSubmitPrompt"}, {"Stop", "stop"}, {"SessionStart", "sessionStart"},
			{"SessionEnd", "sessionEnd"}, {"SubagentStart", "subagentStart"}, {"SubagentStop", "subagentStop"},
			{"PreCompact", "preCompact"},
		}, adapters.Same("beforeShellExecution", "afterShellExecution", "beforeMCPExecution", "afterMCPExecution",
			"beforeReadFile", "afterFileEdit", "afterAgentResponse", "afterAgentThought", "beforeTabFileRead",
			"afterTabFileEdit", "workspaceOpen")...),
		Tools: adapters.Names{
			{"Bash", "Shell"}, {"Read", "Read"}, {"Write", "Write"}, {"Edit", "Write"}, {"MultiEdit", "Write"},
			{"Grep", "Grep"}, {"Task", "Task"}, {"Agent", "Task"}, {"Delete", "Delete"},
		},
		Flat: true, Top: value.Map{{Key: "version", Value: value.Number("1")}},
		Fields:     []adapters.Field{{Name: "failClosed", Type: adapters.Flag}, {Name: "loop_limit", Type: adapters.Count}},
		TimeoutKey: "timeout", SetsProjectDir: true,
	},
}
