// Package hermes describes Hermes Agent, from its documents. It has servers and hooks only in the user scope.
package hermes

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

const trust = "run `hermes skills trust` here"

var config = []string{"~/.hermes/config.yaml"}

var host = adapters.Host{
	Name: "hermes", Title: "Hermes Agent", Program: "hermes",
	Markers:     []string{".hermes", ".hermes.md", "HERMES.md", "~/.hermes"},
	Homes:       []adapters.Home{{Variable: "HERMES_HOME", Moves: map[string]string{"~/.hermes": ""}}},
	MemoryLimit: 20000, // for the smallest models

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.hermes/skills"}, Reads: []string{".hermes/skills"}, Step: trust,
		},
		schema.KindCommand: {
			Project: []string{".hermes/skills"}, User: []string{"~/.hermes/skills"}, Borrows: []string{".agents/skills"}, Step: trust,
		},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, User: []string{"~/.hermes/SOUL.md"},
			Reads: []string{".hermes.md", "HERMES.md", "AGENTS.override.md", "CLAUDE.md", ".cursorrules"},
		},
		schema.KindServer: {User: config, Key: value.Path{"mcp_servers"}},
		schema.KindHook: {
			User: config, Key: value.Path{"hooks"},
			UserStep: "start hermes and approve each new or changed hook; until then it is skipped",
		},
	},

	Memory: adapters.Memory{
		Tiers:     [][]string{{".hermes.md"}, {"HERMES.md"}, {"AGENTS.override.md"}, {"AGENTS.md"}, {"CLAUDE.md"}, {".cursorrules"}},
		UserTiers: [][]string{{"~/.hermes/SOUL.md"}},
		Persona:   true, LimitEach: true,
	},
	Skills:   adapters.Skills{NeedsName: true, NeedsDescription: true},
	Commands: adapters.Commands{AsSkill: true},
	Servers: adapters.Servers{
		Stdio:     &adapters.Shape{Command: "command", Args: "args", Env: "env"},
		HTTP:      &adapters.Shape{URL: "url", Headers: "headers"},
		SSE:       &adapters.Shape{Fixed: value.Map{{Key: "transport", Value: value.String("sse")}}, URL: "url", Headers: "headers"},
		Fields:    []adapters.Field{{Name: "enabled", Type: adapters.Flag}, {Name: "connect_timeout", Type: adapters.Number}},
		Reference: [2]string{"${", "}"},
	},
	Hooks: adapters.Hooks{
		Events: adapters.Names{
			{"PreToolUse", "pre_tool_call"}, {"PostToolUse", "post_tool_call"}, {"UserPromptSubmit", "pre_llm_call"},
			{"Stop", "post_llm_call"}, {"SessionStart", "on_session_start"}, {"SessionEnd", "on_session_finalize"},
			{"SubagentStart", "subagent_start"}, {"SubagentStop", "subagent_stop"}, {"PermissionRequest", "pre_approval_request"},
		},
		Tools: adapters.Names{
			{"Bash", "terminal"}, {"Read", "read_file"}, {"Write", "write_file"}, {"Edit", "patch"}, {"MultiEdit", "patch"},
			{"Grep", "search_files"}, {"Glob", "search_files"}, {"WebSearch", "web_search"}, {"WebFetch", "web_extract"},
			{"Agent", "delegate_task"}, {"Task", "delegate_task"},
		},
		Flat: true, Fields: []adapters.Field{{Name: "fail_closed", Type: adapters.Flag}},
		TimeoutKey: "timeout", MaxTimeout: 300, NoShell: true,
	},
}
