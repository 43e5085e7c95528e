package copilotcli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

var checks = adapters.Checks{Reading: map[schema.Kind]adapters.Reading{
	schema.KindSkill:  {Deep: true},
	schema.KindAgent:  {Deep: true, Suffixes: []string{".md"}},
	schema.KindRule:   {Deep: true},
	schema.KindMemory: {Once: true},
}}
