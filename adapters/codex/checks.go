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

// settings are the keys of config.toml, any of which an agent's file may set.
var settings = []string{
	"nickname_candidates", "tools", "skills",
}
