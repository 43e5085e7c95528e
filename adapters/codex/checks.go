package codex

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

const userConfig = "~/.codex/config.toml"

var checks = adapters.Checks{
	Reading: map[schema.Kind]adapters.Reading{
		schema.KindSkill: {Deep: true, NoLinks: true},
		schema.KindAgent: {
			Deep: true, NoLinks: true, Needs: []string{"name", "developer_instructions"}, Only: settings,
			Fields: []adapters.Field{{Name: "tools", Type: adapters.Table}, {Name: "skills", Type: adapters.Table}},
		},
		schema.KindServer: {Merges: true, Ignores: []string{"headers"}},
	},
	Approvals: []adapters.Approval{
		{
			Kinds:  []schema.Kind{schema.KindAgent, schema.KindServer, schema.KindHook},
			Place:  adapters.Place{Path: userConfig, Key: value.Path{"projects", "{dir}", "trust_level"}},
			Values: []string{"trusted"}, Step: "start codex here and trust the project",
		},
		{
			Kinds: []schema.Kind{schema.KindHook}, User: true,
			Place: adapters.Place{Path: userConfig, Key: value.Path{"hooks", "state", "{file}:{event}:{group}:{index}", "trusted_hash"}},
			Step:  "start codex and approve each hook",
		},
	},
}

// settings are the keys that an agent's file may set beside its own: those of config.toml that bear on a session.
var settings = []string{
	"nickname_candidates", "tools", "skills", "mcp_servers", "hooks", "features", "agents", "apps", "plugins", "memories",
	"approval_policy", "approvals_reviewer", "auto_review", "permissions", "default_permissions", "sandbox_workspace_write",
	"shell_environment_policy", "allow_login_shell", "web_search", "personality", "service_tier", "notify", "profile", "profiles",
	"model_provider", "model_providers", "review_model", "model_context_window", "model_auto_compact_token_limit",
	"model_reasoning_summary", "model_verbosity", "model_catalog_json", "plan_mode_reasoning_effort", "hide_agent_reasoning",
	"show_raw_agent_reasoning", "instructions", "model_instructions_file", "compact_prompt", "include_apps_instructions",
	"include_environment_context", "include_permissions_instructions", "include_collaboration_mode_instructions",
	"project_doc_max_bytes", "project_doc_fallback_filenames", "project_root_markers", "tool_output_token_limit",
	"background_terminal_max_timeout", "history", "openai_base_url",
}
