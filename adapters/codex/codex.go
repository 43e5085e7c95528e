// Package codex describes OpenAI's Codex CLI.
package codex

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

func init() { adapters.Register(host) }

const (
	trust   = "start codex here and trust the project"
	approve = "start codex and approve each new or changed hook; until then it is skipped silently"
)

var host = adapters.Host{
	Name: "codex", Title: "Codex CLI", Program: "codex", Proven: "0.169.0",
	Markers:     []string{".codex", "~/.codex"},
	Homes:       []adapters.Home{{Variable: "CODEX_HOME", Moves: map[string]string{"~/.codex": ""}}},
	ServerTool:  "mcp__{server}__{tool}",
	MemoryLimit: 32768,

	Checks: checks,

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill: {
			Project: []string{".agents/skills"}, User: []string{"~/.agents/skills"},
			Reads: []string{".codex/skills", "~/.codex/skills"},
		},
		schema.KindAgent: {Project: []string{".codex/agents"}, User: []string{"~/.codex/agents"}, Step: trust},
		// Commands stay out of the shared folder, where hosts with commands of their own would find them again.
		schema.KindCommand: {
			Project: []string{".codex/skills"}, User: []string{"~/.codex/skills"},
			Borrows: []string{".agents/skills", "~/.agents/skills"},
		},
		schema.KindMemory: {
			Project: []string{"AGENTS.md"}, User: []string{"~/.codex/AGENTS.md"},
			Reads: []string{"AGENTS.override.md", "~/.codex/AGENTS.override.md"},
		},
		schema.KindServer: {
			Project: []string{".codex/config.toml"}, User: []string{"~/.codex/config.toml"}, Key: value.Path{"mcp_servers"},
			ByName: true, Step: trust,
		},
		schema.KindHook: {
			Project: []string{".codex/hooks.json"}, User: []string{"~/.codex/hooks.json"}, Key: value.Path{"hooks"},
			Reads: []string{".codex/config.toml", "~/.codex/config.toml"},
			Step:  approve, UserStep: approve,
		},
	},

	Memory: adapters.Memory{
		Tiers:        [][]string{{"AGENTS.override.md"}, {"AGENTS.md"}},
		UserTiers:    [][]string{{"~/.codex/AGENTS.override.md"}, {"~/.codex/AGENTS.md"}},
		LimitProject: true,
		LimitSetting: adapters.Place{Path: ".codex/config.toml", Key: value.Path{"project_doc_max_bytes"}},
	},
	Skills: adapters.Skills{
		NeedsDescription: true, NoBOM: true,
		ManualFile: "agents/openai.yaml", ManualText: "policy:\n  allow_implicit_invocation: false\n",
	},
	Agents: adapters.Agents{
		Format: adapters.Format{Suffix: ".toml", BodyKey: "developer_instructions", Fields: []adapters.Field{
			{Name: "model", Values: adapters.Names{{"inherit", ""}}, Pattern: `^(gpt-|codex-|o\d)\S*$`},
			{Name: "effort", Native: "model_reasoning_effort", Values: adapters.Same("low", "medium", "high", "xhigh")},
			{Name: "sandbox_mode", Values: adapters.Same("read-only", "workspace-write", "danger-full-access")},
		}},
		Named: true, MinBody: 1,
		// A spawned agent runs in its parent's sandbox, whatever its file says.
		ReadOnly: value.Map{{Key: "sandbox_mode", Value: value.String("read-only")}},
	},
	Commands: adapters.Commands{AsSkill: true},
	Servers: adapters.Servers{
		Stdio: &adapters.Shape{Command: "command", Args: "args", Env: "env"},
		HTTP:  &adapters.Shape{URL: "url", Headers: "http_headers"},
		Fields: []adapters.Field{
			{Name: "cwd"}, {Name: "enabled", Type: adapters.Flag},
			{Name: "startup_timeout_sec", Type: adapters.Number}, {Name: "tool_timeout_sec", Type: adapters.Number},
			{Name: "enabled_tools", Type: adapters.List}, {Name: "disabled_tools", Type: adapters.List},
		},
		NamePattern: `[^A-Za-z0-9_-]+`,
		ForwardKey:  "env_vars", BearerKey: "bearer_token_env_var", HeaderVarsKey: "env_http_headers",
	},
	Hooks: adapters.Hooks{
		Events: adapters.Same("PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart", "SessionEnd",
			"PermissionRequest", "PreCompact", "PostCompact", "SubagentStart", "SubagentStop", "Interrupt"),
		Tools: adapters.Names{
			{"Bash", "Bash"}, {"Edit", "Edit"}, {"Write", "Write"}, {"MultiEdit", "Edit"}, {"Edit", "apply_patch"},
		},
		Triggers:   adapters.TriggersPattern,
		OnlyKeys:   []string{"hooks", "description"},
		Fixed:      value.Map{{Key: "type", Value: value.String("command")}},
		Fields:     []adapters.Field{{Name: "statusMessage"}},
		Positional: true, TimeoutKey: "timeout", AddsContext: true,
	},
}
