// Package all registers every host and umbrella that dotpack ships with.
package all

import (
	// Each package registers itself.
	_ "github.com/dotpack/dotpack/adapters/agentscli"
	_ "github.com/dotpack/dotpack/adapters/antigravitycli"
	_ "github.com/dotpack/dotpack/adapters/claudecode"
	_ "github.com/dotpack/dotpack/adapters/codex"
	_ "github.com/dotpack/dotpack/adapters/copilotcli"
	_ "github.com/dotpack/dotpack/adapters/cursor"
	_ "github.com/dotpack/dotpack/adapters/geminicli"
	_ "github.com/dotpack/dotpack/adapters/hermes"
	_ "github.com/dotpack/dotpack/adapters/opencode"
	_ "github.com/dotpack/dotpack/adapters/pi"
	_ "github.com/dotpack/dotpack/adapters/qwencode"
)
