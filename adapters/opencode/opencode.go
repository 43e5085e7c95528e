// Package opencode describes OpenCode.
package opencode

import (
	_ "embed"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

//go:embed plugin.js
var plugin string

var (
	config  = []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}
	private = []string{".opencode/opencode.json", ".opencode/opencode.jsonc"}
)

var host = adapters.Host{
	Name: "opencode", Title: "OpenCode", Program: "opencode", Proven: "1.18.33",
	Markers: []string{".opencode", "opencode.json", "opencode.jsonc", "~/.config/opencode"},
	Homes: []adapters.Home{
		{Variable: "OPENCODE_CONFIG_DIR", Moves: map[string]string{"~/.config/opencode/AGENTS.md": "AGENTS.md"}},
		{Variable: "XDG_CONFIG_HOME", Moves: map[string]string{"~/.config": ""}},
	},
	Comments: true, TrailingCommas: true,
	ServerTool: "{server}_{tool}",

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"}, ByName: true,
			Reads: append(folders("skill"), ".claude/skills", "~/.claude/skills"),
			Off:   &adapters.Switch{Files: private, Key: value.Path{"permission", "skill", "{name}"}, Value: value.String("deny")},
		},
		schema.KindAgent: {
			Project: []string{".opencode/agents"}, User: []string{"~/.config/opencode/agents"}, Reads: folders("agent"), ByName: true,
			Off: &adapters.Switch{Files: private, Key: value.Path{"agent", "{name}", "disable"}, Value: value.Bool(true)},
		},
		schema.KindCommand: {
			Project: []string{".opencode/commands"}, User: []string{"~/.config/opencode/commands"}, Reads: folders("command"), ByName: true,
		},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, Local: []string{".opencode/AGENTS.local.md"}, User: []string{"~/.config/opencode/AGENTS.md"},
			Reads: []string{"CLAUDE.md", "~/.claude/CLAUDE.md"},
		},
		schema.KindServer: {
			Project: config, Local: private, Key: value.Path{"mcp"}, ByName: true,
			User:  []string{"~/.config/opencode/opencode.json", "~/.config/opencode/opencode.jsonc", "~/.config/opencode/config.json"},
			Reads: []string{"~/.opencode/opencode.json"},
			Off:   &adapters.Switch{Files: private, Key: value.Path{"mcp", "{name}", "enabled"}, Value: value.Bool(false)},
		},
		schema.KindHook: {Project: []string{".opencode/plugins"}, User: []string{"~/.config/opencode/plugins"}, Reads: folders("plugin")},
	},

	Memory: adapters.Memory{
		Tiers:     [][]string{{"AGENTS.md"}, {"CLAUDE.md"}},
		UserTiers: [][]string{{"~/.config/opencode/AGENTS.md"}, {"~/.claude/CLAUDE.md"}},
		Extra:     value.Path{"instructions"},
	},
	Skills: adapters.Skills{NeedsName: true, NeedsDescription: true},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".md", Fields: []adapters.Field{
			{Name: "mode", Values: adapters.Same("subagent", "primary", "all")}, model, {Name: "variant"},
			{Name: "temperature", Type: adapters.Number}, {Name: "top_p", Type: adapters.Number},
			{Name: "maxTurns", Native: "steps", Type: adapters.Count}, {Name: "maxSteps", Type: adapters.Count},
			{Name: "hidden", Type: adapters.Flag}, {Name: "disable", Type: adapters.Flag},
			{Name: "permission", Type: adapters.Table}, {Name: "options", Type: adapters.Table},
			{Name: "color", Pattern: `^(#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$`, Values: adapters.Names{
				{"red", "#ef4444"}, {"orange", "#f97316"}, {"yellow", "#eab308"}, {"green", "#22c55e"},
				{"cyan", "#06b6d4"}, {"blue", "#3b82f6"}, {"purple", "#a855f7"}, {"pink", "#ec4899"},
			}},
		}},
		Defaults: value.Map{{Key: "mode", Value: value.String("subagent")}},
		// One switch governs all writing.
		Tools: adapters.Names{
			{"Bash", "bash"}, {"Read", "read"}, {"Edit", "edit"}, {"Write", "edit"}, {"MultiEdit", "edit"}, {"Grep", "grep"},
			{"Glob", "glob"}, {"LS", "list"}, {"WebFetch", "webfetch"}, {"WebSearch", "websearch"}, {"TodoWrite", "todowrite"},
			{"Agent", "task"}, {"Task", "task"}, {"Skill", "skill"},
		},
		ToolStyle: adapters.ToolSwitches, OtherTools: "*_*",
	},
	Commands: adapters.Commands{
		Format: adapters.Format{Suffix: ".md", Nested: true, Fields: []adapters.Field{
			{Name: "agent"}, model, {Name: "variant"}, {Name: "subtask", Type: adapters.Flag},
		}},
		Arguments: "$ARGUMENTS", Positional: true, First: 1, Greedy: true, Shell: [2]string{"!`", "`"},
	},
	Servers: adapters.Servers{
		Stdio: &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("local")}}, Command: "command", Env: "environment"},
		HTTP:  remote, SSE: remote,
		Fields:    []adapters.Field{{Name: "enabled", Type: adapters.Flag}, {Name: "timeout", Type: adapters.Count}},
		Reference: [2]string{"{env:", "}"}, Active: []string{"{env:", "{file:"},
	},
	Hooks: adapters.Hooks{
		Events: adapters.Same("PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "Stop", "PreCompact", "PostCompact"),
		Tools: adapters.Names{
			{"Bash", "bash"}, {"Read", "read"}, {"Edit", "edit"}, {"Write", "write"}, {"MultiEdit", "multiedit"},
			{"Edit", "apply_patch"}, {"Write", "apply_patch"}, {"Grep", "grep"}, {"Glob", "glob"}, {"LS", "list"},
			{"WebFetch", "webfetch"}, {"WebSearch", "websearch"}, {"TodoWrite", "todowrite"}, {"Agent", "task"},
			{"Task", "task"}, {"Skill", "skill"},
		},
		Triggers: adapters.TriggersPattern,
		Suffix:   ".js", Plugin: plugin, TimeoutKey: "timeout", SetsProjectDir: true, AddsContext: true,
	},
}

var (
	model  = adapters.Field{Name: "model", Values: adapters.Names{{"inherit", ""}}, Pattern: `^[^\s/]+/\S+$`}
	remote = &adapters.Shape{Fixed: value.Map{{Key: "type", Value: value.String("remote")}}, URL: "url", Headers: "headers"}
)

// folders returns the places of a kind, whose folder may be named in the singular or the plural.
func folders(kind string) []string {
	var all []string
	for _, base := range []string{".opencode/", "~/.config/opencode/", "~/.opencode/"} {
		all = append(all, base+kind+"s", base+kind)
	}
	return all
}
