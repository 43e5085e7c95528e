package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func declareSource(source, more string) tree {
	return tree{"dotpack.cue": `hosts: ["claude-code"]` + "\noverlays: main: source: \"" + source + "\"\n" + more}
}

func TestAnInstalledCopyThatBecomesTheSourceStays(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, command := range []string{"apply", "destroy"} {
		p := newProject(t, tree{"src/overlay.toml": "", "src/skills/lint/SKILL.md": lintSkill})
		p.write(declareSource("./src", ""))
		p.Must(0, "apply")
		p.write(declareSource("./.agents/overlays/main", ""))
		p.Must(0, command)
		same(t, p.at(mainOverlay).tree(), p.at("src").tree())
		same(t, p.has(".claude/skills/lint/SKILL.md"), command == "apply")
	}
}

func TestUnmanagedPathsAreFollowedThroughLinks(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, entry := range []string{".claude/skills/lint", ".claude/skills/*/SKILL.md", "config/skills/lint"} {
		p := newProject(t, tree{"src/skills/lint/SKILL.md": lintSkill, "config/": "", ".claude@": "config"})
		p.write(declareSource("./src", ""))
		p.Must(0, "apply")
		p.write(declareSource("./src", `unmanaged: ["`+entry+`"]`))
		p.write(tree{"config/skills/lint/SKILL.md": "mine"})
		p.Must(0, "apply", "--force")
		p.Must(0, "check")
		if got := p.tree()["config/skills/lint/SKILL.md"]; got != "mine" {
			t.Errorf("with %s unmanaged, the skill holds %q", entry, got)
		}
	}
}
