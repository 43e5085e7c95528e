package geminicli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var checks = adapters.Checks{
	Reading: map[schema.Kind]adapters.Reading{
		schema.KindAgent: {
			NoLinks: true, Needs: []string{"name", "description"}, Only: []string{"kind", "tools", "mcp_servers", "agent_card_url", "agent_card_json", "auth"},
			Fields: []adapters.Field{{Name: "tools", Type: adapters.List, Pattern: `^(\*|mcp_[^_]\S*|discovered_tool_\S+|[a-z]+(_[a-z]+)+|glob|replace)$`}},
		},
		schema.KindCommand: {Needs: []string{"prompt"}},
		schema.KindServer:  {Ignores: []string{"disabled", "enabled"}},
		schema.KindHook:    {Once: true},
	},
	Approvals: []adapters.Approval{
		{
			Kinds: schema.Kinds(), Place: adapters.Place{Path: "~/.gemini/trustedFolders.json", Key: value.Path{"{dir}"}},
			Values: []string{"TRUST_FOLDER", "TRUST_PARENT"}, Inherited: true, Variable: "GEMINI_CLI_TRUST_WORKSPACE",
			Step: "start gemini here and trust the folder",
		},
		{
			Kinds:  []schema.Kind{schema.KindAgent},
			Place:  adapters.Place{Path: "~/.gemini/acknowledgments/agents.json", Key: value.Path{"{dir}", "{name}"}},
			Values: []string{"{sha256}"}, Step: "start gemini here and acknowledge each agent",
		},
	},
}
