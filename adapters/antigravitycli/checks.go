package antigravitycli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

var checks = adapters.Checks{Reading: map[schema.Kind]adapters.Reading{
	schema.KindAgent: {Deep: true, Needs: []string{"name", "description"}, Fields: []adapters.Field{
		{Name: "tools", Type: adapters.List}, {Name: "model", Values: adapters.Same("inherit", "flash", "pro")},
	}},
	schema.KindRule: {Needs: []string{"trigger"}, Fields: []adapters.Field{
		{Name: "trigger", Values: adapters.Same("always_on", "glob", "model_decision", "manual")},
	}},
}}
