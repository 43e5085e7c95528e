package pi

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

var checks = adapters.Checks{Reading: map[schema.Kind]adapters.Reading{
	schema.KindSkill: {Deep: true},
	schema.KindHook:  {Suffixes: []string{".ts"}},
}}
