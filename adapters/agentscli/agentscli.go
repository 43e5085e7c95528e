// Package agentscli describes the umbrella over the hosts that grew up around the .agents folder.
package agentscli

import (
	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/schema"
)

func init() {
	adapters.RegisterUmbrella(adapters.Umbrella{
		Name:    "agents-cli",
		Members: []string{"antigravity-cli", "codex", "gemini-cli"},
		Writers: map[schema.Kind]string{schema.KindSkill: "codex", schema.KindMemory: "codex"},
	})
}
