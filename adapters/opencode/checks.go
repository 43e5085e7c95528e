package opencode

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

var checks = adapters.Checks{Reading: map[schema.Kind]adapters.Reading{
	schema.KindSkill: {Deep: true},
	schema.KindAgent: {Deep: true, Fatal: true, Fields: []adapters.Field{
		{Name: "tools", Type: adapters.Table},
		{Name: "mode", Values: adapters.Same("subagent", "primary", "all")},
		{Name: "color", Pattern: `^(#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$`},
	}},
	schema.KindServer: {
		Merges: true, NeedsFixed: true, Fatal: true, Ignores: []string{"env"},
		Fields: []adapters.Field{{Name: "type", Values: adapters.Same("local", "remote")}, {Name: "command", Type: adapters.List}},
	},
	schema.KindHook: {Suffixes: []string{".ts"}},
}}
