package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestInitInTheUserScope(t *testing.T) {
	t.Parallel()
	p, profile := atHome(t, tree{".qwen/settings.json": "{}"}), testenv.Dir(t)
	testenv.Write(t, profile, tree{"config.toml": ""})
	p.write(tree{"CLAUDE.md": "The project's.\n"})
	p.Env = []string{"CODEX_HOME=" + profile}
	contains(t, p.Must(1, "plan", userScope).Stderr, "dotpack init --scope user")
	p.Must(0, "init", userScope)
	contains(t, snapshot(t, p.Home)[".agents/dotpack.cue"], `hosts: ["codex", "qwen-code"]`)
	same(t, snapshot(t, p.Dir), tree{"CLAUDE.md": "The project's.\n"})
	p.Must(0, "check", userScope)
	p.Must(1, "init", userScope)
}
