package qwencode

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

var checks = adapters.Checks{
	Reading: map[schema.Kind]adapters.Reading{
		schema.KindSkill:   {Dotted: true},
		schema.KindAgent:   {Needs: []string{"name"}},
		schema.KindRule:    {NoLinks: true},
		schema.KindCommand: {Suffixes: []string{".toml"}},
		schema.KindServer:  {Ignores: []string{"disabled", "enabled"}},
	},
	Approvals: []adapters.Approval{{
		Kinds:  []schema.Kind{schema.KindServer},
		Place:  adapters.Place{Path: "~/.qwen/mcpApprovals.json", Key: value.Path{"{dir}", "{name}", "status"}},
		Values: []string{"approved"}, Step: "run `qwen mcp approve` here for each server",
	}},
}
