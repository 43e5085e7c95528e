// Package claudecode describes Claude Code, whose form is the canonical one.
package claudecode

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

var private = []string{".claude/settings.local.json"}

var host = adapters.Host{
	Name: "claude-code", Title: "Claude Code", Program: "claude", Proven: "2.1.328",
	Markers: []string{".claude", "CLAUDE.md", ".mcp.json", "~/.claude"},
	Homes: []adapters.Home{
		{Variable: "CLAUDE_CONFIG_DIR", Moves: map[string]string{"~/.claude": "", "~/.claude.json": ".claude.json"}},
	},
	Canonical:  true,
	ServerTool: "mcp__{server}__{tool}",

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".claude/skills"}, User: []string{"~/.claude/skills"}, ByName: true,
			Off: &adapters.Switch{Files: private, Key: value.Path{"skillOverrides", "{name}"}, Value: value.String("off")},
		},
		schema.KindAgent: {
			Project: []string{".claude/agents"}, User: []string{"~/.claude/agents"}, ByName: true,
			Off: &adapters.Switch{Files: private, Key: value.Path{"permissions", "deny"}, Element: "Agent({name})"},
		},
		schema.KindRule:    {Project: []string{".claude/rules"}, User: []string{"~/.claude/rules"}},
		schema.KindCommand: {Project: []string{".claude/commands"}, User: []string{"~/.claude/commands"}, ByName: true},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, Local: []string{"CLAUDE.local.md"}, User: []string{"~/.claude/CLAUDE.md"},
			Reads: []string{"CLAUDE.md", ".claude/CLAUDE.md", ".claude/AGENTS.md"},
		},
		schema.KindServer: {
			Project: []string{".mcp.json"}, User: []string{"~/.claude.json"}, Key: value.Path{"mcpServers"}, ByName: true,
			Step: "start claude here and approve the project's MCP servers",
			Off:  &adapters.Switch{Files: private, Key: value.Path{"disabledMcpjsonServers"}, Element: "{name}"},
		},
		schema.KindHook: {
			Project: []string{".claude/settings.json"}, Local: private, User: []string{"~/.claude/settings.json"},
			Key: value.Path{"hooks"},
		},
	},

	Memory: adapters.Memory{
		Tiers:     [][]string{{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, {"AGENTS.md", ".claude/AGENTS.md"}},
		UserTiers: [][]string{{"~/.claude/CLAUDE.md"}},
		Imports:   true,
		// Started in a subfolder, it takes any import from above for an external one.
		Pointer:     ".claude/CLAUDE.md",
		PointerStep: "when claude starts in a subfolder, allow it to import AGENTS.md; until then it skips that file there",
		Spare:       ".claude/rules/dotpack-memory.md",
	},
	Skills: adapters.Skills{Manual: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".md", Fields: []adapters.Field{model, {Name: "hooks", Type: adapters.Table}, {Name: "permissionMode"}}},
		Named:  true, ToolStyle: adapters.ToolText,
	},
	Commands: adapters.Commands{
		Format:    adapters.Format{Suffix: ".md", Nested: true, Fields: []adapters.Field{model}},
		Arguments: "$ARGUMENTS", Positional: true, Shell: [2]string{"!`", "`"},
	},
	Rules: adapters.Rules{Format: adapters.Format{Suffix: ".md", Nested: true}, GlobKey: "paths"},
	Servers: adapters.Servers{
		Stdio:     &adapters.Shape{Command: "command", Args: "args", Env: "env"},
		HTTP:      &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("http")}}, URL: "url", Headers: "headers"},
		SSE:       &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("sse")}}, URL: "url", Headers: "headers"},
		Reference: [2]string{"${", "}"}, Defaults: true,
	},
	Hooks: adapters.Hooks{
		Events: adapters.Same("PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
			"PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptExpansion", "StopFailure", "SubagentStart",
			"SubagentStop", "PreCompact", "PostCompact", "PreModelSwitch", "PostModelSwitch", "PermissionRequest",
			"PermissionDenied", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted", "Elicitation", "ElicitationResult",
			"ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded", "CwdChanged", "FileChanged",
			"DirectoryAdded", "MessageDisplay"),
		Triggers:   adapters.TriggersPattern,
		Fixed:      value.Map{{Key: "type", Value: value.String("command")}},
		TimeoutKey: "timeout", SetsProjectDir: true, AddsContext: true,
	},
}

// model refuses the display names and provider/model pairs of other hosts, which fail when called.
var model = adapters.Field{Name: "model", Pattern: `^(arn:\S+|[^\s/]+)$`}
