// Package geminicli describes Google's Gemini CLI.
package geminicli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

const trust = "start gemini here and trust the folder"

var (
	settings     = []string{".gemini/settings.json"}
	userSettings = []string{"~/.gemini/settings.json"}
)

var tools = adapters.Names{
	{"Bash", "run_shell_command"}, {"Read", "read_file"}, {"Write", "write_file"}, {"Edit", "replace"},
	{"Grep", "grep_search"}, {"Glob", "glob"}, {"LS", "list_directory"}, {"WebFetch", "web_fetch"},
	{"WebSearch", "google_web_search"}, {"TodoWrite", "write_todos"}, {"Skill", "activate_skill"},
	{"MultiEdit", "replace"}, {"Read", "read_many_files"},
}

var host = adapters.Host{
	Name: "gemini-cli", Title: "Gemini CLI", Program: "gemini", Proven: "0.61.0",
	Markers:    []string{".gemini", "GEMINI.md", "~/.gemini/settings.json"},
	Homes:      []adapters.Home{{Variable: "GEMINI_CLI_HOME", Moves: map[string]string{"~": ""}}},
	Comments:   true,
	ServerTool: "mcp_{server}_{tool}",

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"},
			Reads: []string{".gemini/skills", "~/.gemini/skills"}, ByName: true, Step: trust,
			Off: &adapters.Switch{Files: settings, Key: value.Path{"skills", "disabled"}, Element: "{name}"},
		},
		schema.KindAgent: {
			Project: []string{".gemini/agents"}, User: []string{"~/.gemini/agents"}, ByName: true,
			Step: "start gemini here and acknowledge each new or changed agent; until then it is absent",
		},
		schema.KindCommand: {Project: []string{".gemini/commands"}, User: []string{"~/.gemini/commands"}, ByName: true, Step: trust},
		schema.KindMemory:  {Project: []string{"AGENTS.md"}, User: []string{"~/.gemini/GEMINI.md"}, Reads: []string{"GEMINI.md"}, Step: trust},
		schema.KindServer: {
			Project: settings, User: userSettings, Key: value.Path{"mcpServers"}, ByName: true, Step: trust,
			Off: &adapters.Switch{Files: settings, Key: value.Path{"mcp", "excluded"}, Element: "{name}"},
		},
		schema.KindHook: {Project: settings, User: userSettings, Key: value.Path{"hooks"}, Step: trust},
	},

	Memory: adapters.Memory{
		Tiers: [][]string{{"GEMINI.md"}}, UserTiers: [][]string{{"~/.gemini/GEMINI.md"}},
		Imports: true, Pointer: "GEMINI.md",
		FileNames: adapters.Place{Path: settings[0], Key: value.Path{"context", "fileName"}},
	},
	Skills: adapters.Skills{NeedsName: true, NeedsDescription: true, NoBOM: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".md", Fields: []adapters.Field{
			{Name: "model", Values: adapters.Names{{"inherit", ""}}, Pattern: `^gemini-\S+$`},
			{Name: "display_name"}, {Name: "temperature", Type: adapters.Number},
			{Name: "maxTurns", Native: "max_turns", Type: adapters.Count}, {Name: "timeout_mins", Type: adapters.Count},
		}},
		Named: true, MinBody: 1, Tools: tools, ToolStyle: adapters.ToolList,
	},
	Commands: adapters.Commands{
		Format:    adapters.Format{Suffix: ".toml", BodyKey: "prompt", Nested: true},
		Arguments: "{{args}}", Shell: [2]string{"!{", "}"},
		Escapes: adapters.Names{{"{{args}}", `{\{args}}`}, {"!{", `!\{`}, {"@{", `@\{`}},
	},
	Servers: adapters.Servers{
		// No shape has a type key, which some versions refuse.
		Stdio: &adapters.Shape{Command: "command", Args: "args", Env: "env"},
		HTTP:  &adapters.Shape{URL: "httpUrl", Headers: "headers"},
		SSE:   &adapters.Shape{URL: "url", Headers: "headers"},
		Fields: []adapters.Field{
			{Name: "cwd"}, {Name: "timeout", Type: adapters.Count}, {Name: "description"},
			{Name: "includeTools", Type: adapters.List}, {Name: "excludeTools", Type: adapters.List},
		},
		Reference: [2]string{"${", "}"}, Defaults: true, Unbraced: true,
	},
	Hooks: adapters.Hooks{
		Events: adapters.Names{
			{"PreToolUse", "BeforeTool"}, {"PostToolUse", "AfterTool"}, {"UserPromptSubmit", "BeforeAgent"},
			{"Stop", "AfterAgent"}, {"SessionStart", "SessionStart"}, {"SessionEnd", "SessionEnd"},
			{"Notification", "Notification"}, {"PreCompact", "PreCompress"},
			{"BeforeModel", "BeforeModel"}, {"AfterModel", "AfterModel"}, {"BeforeToolSelection", "BeforeToolSelection"},
		},
		Tools:     append(adapters.Names{{"Agent", "invoke_agent"}, {"Task", "invoke_agent"}}, tools...),
		Substring: true, Triggers: adapters.TriggersExact,
		Fixed:      value.Map{{Key: "type", Value: value.String("command")}},
		Fields:     []adapters.Field{{Name: "name"}, {Name: "description"}},
		TimeoutKey: "timeout", Milliseconds: true, SetsProjectDir: true, AddsContext: true,
	},
}
