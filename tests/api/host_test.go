package api_test

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

var heron = adapters.Host{
	Name: "heron", Title: "Heron", Program: "heron",
	Markers: []string{".heron"},
	Homes:   []adapters.Home{{Variable: "HERON_HOME", Moves: map[string]string{"~/.heron": ""}}},

	Locations: map[schema.Kind]adapters.Location{
		schema.KindSkill:   {Project: []string{".agents/skills"}, User: []string{"~/.heron/skills"}},
		schema.KindCommand: {Project: []string{".heron/prompts"}, User: []string{"~/.heron/prompts"}},
		schema.KindMemory:  {Project: []string{"AGENTS.md"}, User: []string{"~/.heron/AGENTS.md"}},
		schema.KindServer: {
			Project: []string{".heron/servers.pairs"}, User: []string{"~/.heron/servers.pairs"},
			Step: "run `heron allow` here",
		},
	},

	Memory:   adapters.Memory{Tiers: [][]string{{"AGENTS.md"}}, UserTiers: [][]string{{"~/.heron/AGENTS.md"}}},
	Skills:   adapters.Skills{NeedsDescription: true},
	Commands: adapters.Commands{Format: adapters.Format{Suffix: ".md"}, BodyOnly: true, Arguments: "<input>"},
	Servers: adapters.Servers{
		Stdio:     &adapters.Shape{Command: "run", Env: "vars"},
		Reference: [2]string{"%", "%"},
	},
}
