// Package pi describes Pi, which has no subagents and no MCP servers.
package pi

import (
	_ "embed"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

func init() { adapters.Register(host) }

//go:embed plugin.js
var plugin string

var host = adapters.Host{
	Name: "pi", Title: "Pi", Program: "pi", Proven: "0.73.1",
	Markers: []string{".pi", "~/.pi"},
	Homes:   []adapters.Home{{Variable: "PI_CODING_AGENT_DIR", Moves: map[string]string{"~/.pi/agent": ""}}},

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"},
			Reads: []string{".pi/skills", "~/.pi/agent/skills"}, ByName: true,
		},
		schema.KindCommand: {Project: []string{".pi/prompts"}, User: []string{"~/.pi/agent/prompts"}, ByName: true},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, User: []string{"~/.pi/agent/AGENTS.md"},
			Reads: []string{"CLAUDE.md", ".pi/APPEND_SYSTEM.md", "~/.pi/agent/CLAUDE.md", "~/.pi/agent/APPEND_SYSTEM.md"},
		},
		schema.KindHook: {Project: []string{".pi/extensions"}, User: []string{"~/.pi/agent/extensions"}},
	},

	Memory: adapters.Memory{
		Tiers:     [][]string{{"AGENTS.md"}, {"CLAUDE.md"}},
		UserTiers: [][]string{{"~/.pi/agent/AGENTS.md"}, {"~/.pi/agent/CLAUDE.md"}},
	},
	Skills: adapters.Skills{NeedsDescription: true, StrictYAML: true, NoBOM: true, Manual: true},
	Commands: adapters.Commands{
		Format:    adapters.Format{Suffix: ".md", Fields: []adapters.Field{{Name: "argument-hint"}}},
		Arguments: "$ARGUMENTS", Positional: true, First: 1,
		Escapes: adapters.Names{{"$@", "${@}"}},
	},
	Hooks: adapters.Hooks{
		Events: adapters.Same("PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd", "Stop",
			"PreCompact", "PostCompact"),
		Tools: adapters.Names{
			{"Bash", "bash"}, {"Read", "read"}, {"Edit", "edit"}, {"Write", "write"}, {"MultiEdit", "edit"},
			{"Grep", "grep"}, {"Glob", "find"}, {"LS", "ls"},
		},
		Triggers: adapters.TriggersPattern,
		Suffix:   ".js", Plugin: plugin, TimeoutKey: "timeout", SetsProjectDir: true, AddsContext: true,
	},
}
