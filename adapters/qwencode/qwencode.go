// Package qwencode describes Qwen Code.
package qwencode

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

var (
	settings     = []string{".qwen/settings.json"}
	userSettings = []string{"~/.qwen/settings.json"}
)

var tools = adapters.Names{
	{"Bash", "run_shell_command"}, {"Read", "read_file"}, {"Write", "write_file"}, {"Edit", "edit"},
	{"Grep", "grep_search"}, {"Glob", "glob"}, {"LS", "list_directory"}, {"WebFetch", "web_fetch"},
	{"WebSearch", "web_search"}, {"TodoWrite", "todo_write"}, {"Skill", "skill"}, {"Agent", "agent"},
	{"Task", "agent"}, {"MultiEdit", "edit"},
}

var host = adapters.Host{
	Name: "qwen-code", Title: "Qwen Code", Program: "qwen", Proven: "0.24.4",
	Markers:    []string{".qwen", "QWEN.md", "~/.qwen"},
	Homes:      []adapters.Home{{Variable: "QWEN_HOME", Moves: map[string]string{"~/.qwen": ""}}},
	Comments:   true,
	ServerTool: "mcp__{server}__{tool}",

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"},
			Reads: []string{".qwen/skills", "~/.qwen/skills"}, ByName: true,
		},
		schema.KindAgent:   {Project: []string{".qwen/agents"}, User: []string{"~/.qwen/agents"}, ByName: true},
		schema.KindRule:    {Project: []string{".qwen/rules"}, User: []string{"~/.qwen/rules"}},
		schema.KindCommand: {Project: []string{".qwen/commands"}, User: []string{"~/.qwen/commands"}, ByName: true},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, User: []string{"~/.qwen/QWEN.md"}, Reads: []string{"QWEN.md", "~/.qwen/AGENTS.md"},
		},
		schema.KindServer: {
			Project: settings, User: userSettings, Key: value.Path{"mcpServers"}, Borrows: []string{".mcp.json"}, ByName: true,
			Step: "run `qwen mcp approve` here for each new or changed server",
			Off:  &adapters.Switch{Files: settings, Key: value.Path{"mcp", "excluded"}, Element: "{name}"},
		},
		schema.KindHook: {Project: settings, User: userSettings, Key: value.Path{"hooks"}},
	},

	Memory: adapters.Memory{
		Tiers: [][]string{{"QWEN.md", "AGENTS.md"}}, UserTiers: [][]string{{"~/.qwen/QWEN.md", "~/.qwen/AGENTS.md"}},
		Imports: true,
	},
	Skills: adapters.Skills{NeedsName: true, NeedsDescription: true, PlainName: true, Manual: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".md", Fields: []adapters.Field{
			{Name: "model", Values: adapters.Names{{"inherit", ""}}, Pattern: `^qwen\S+$`},
			{Name: "color", Values: adapters.Same("red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink")},
		}},
		Named: true, MinName: 2, MinBody: 10,
		Reserved: []string{"self", "system", "user", "model", "tool", "config", "default", "main"},
		Tools:    tools, ToolStyle: adapters.ToolList,
	},
	Commands: adapters.Commands{
		Format:    adapters.Format{Suffix: ".md", BodyKey: "prompt", Nested: true, Fields: []adapters.Field{{Name: "argument-hint"}}},
		Arguments: "{{args}}", Shell: [2]string{"!{", "}"},
		Escapes: adapters.Names{{"{{args}}", `{\{args}}`}, {"!{", `!\{`}, {"@{", `@\{`}},
	},
	Rules: adapters.Rules{Format: adapters.Format{Suffix: ".md", Nested: true, Fields: []adapters.Field{{Name: "description"}}}, GlobKey: "paths"},
	Servers: adapters.Servers{
		Stdio:     &adapters.Shape{Command: "command", Args: "args", Env: "env"},
		HTTP:      &adapters.Shape{URL: "httpUrl", Headers: "headers"},
		SSE:       &adapters.Shape{URL: "url", Headers: "headers"},
		Fields:    []adapters.Field{{Name: "cwd"}, {Name: "timeout", Type: adapters.Count}, {Name: "description"}},
		Reference: [2]string{"${", "}"}, Unbraced: true,
	},
	Hooks: adapters.Hooks{
		Events: adapters.Same("PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
			"PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptExpansion", "StopFailure", "SubagentStart",
			"SubagentStop", "PreCompact", "PostCompact", "PermissionRequest", "PermissionDenied", "InstructionsLoaded",
			"MessageDisplay", "SessionDelete", "TodoCreated", "TodoCompleted"),
		Tools: tools, Substring: true, Triggers: adapters.TriggersPattern,
		Fixed:  value.Map{{Key: "type", Value: value.String("command")}},
		Fields: []adapters.Field{{Name: "name"}, {Name: "description"}, {Name: "statusMessage"}, {Name: "async", Type: adapters.Flag}},
		// From 1000 up, a timeout would be taken for milliseconds.
		TimeoutKey: "timeout", MaxTimeout: 999, SetsProjectDir: true, AddsContext: true,
	},
}
