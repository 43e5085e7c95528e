package doctoring_test

import (
	"encoding/json"
	"strings"
	"testing"

	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestHostsNeedsNoDeclaration(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, tree{"dotpack.cue": "not CUE ["})
	wantLines(t, []string{p.Must(0, "hosts").Stdout}, "HOST…MCP-SERVER…\ncodex…P U (memory)…\nhermes…documented…agents-cli is an umbrella for antigravity-cli, codex, gemini-cli.")
	detail := p.Must(0, "hosts", "codex").Stdout
	wantLines(t, []string{detail}, "proven by running…~/.codex/config.toml…mcp_servers…CODEX_HOME…32 KiB…trust the project")
	wantLines(t, []string{p.Must(0, "hosts", "-v").Stdout}, "antigravity-cli…documents only…"+detail+"…qwen-code")
	wantLines(t, []string{p.Must(1, "hosts", "claude", "codx").Stderr}, `did you mean "claude-code"?…did you mean "codex"?`)

	var got struct {
		Version int
		inventory.Matrix
	}
	printed := p.Must(0, "hosts", "agents-cli", "--format=json").Stdout
	if err := json.Unmarshal([]byte(printed), &got); err != nil || got.Version != 1 || len(got.Hosts) != 3 || len(got.Umbrellas) != 1 || strings.Contains(printed, "null") {
		t.Errorf("%v:\n%s", err, printed)
	}
}
