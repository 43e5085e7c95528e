package core_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const lintSkill = "---\nname: lint\ndescription: Lints.\n---\nLint.\n"

func declareSource(source, more string) testenv.Tree {
	return testenv.Tree{"dotpack.cue": `hosts: ["claude-code"]` + "\noverlays: main: source: \"" + source + "\"\n" + more}
}

func TestAnInstalledCopyThatBecomesTheSourceStays(t *testing.T) {
	for _, command := range []string{"apply", "destroy"} {
		p := testenv.NewProject(t, testenv.Tree{"src/overlay.toml": "", "src/skills/lint/SKILL.md": lintSkill})
		testenv.Write(t, p.Dir, declareSource("./src", ""))
		p.Must(0, "apply")
		testenv.Write(t, p.Dir, declareSource("./.agents/overlays/main", ""))
		p.Must(0, command)
		if diff := cmp.Diff(testenv.Read(t, filepath.Join(p.Dir, "src")), testenv.Read(t, filepath.Join(p.Dir, ".agents/overlays/main"))); diff != "" {
			t.Errorf("after %s: %s", command, diff)
		}
		if _, err := os.Stat(filepath.Join(p.Dir, ".claude/skills/lint/SKILL.md")); (err == nil) != (command == "apply") {
			t.Errorf("after %s, the skill: %v", command, err)
		}
	}
}

func TestUnmanagedPathsAreFollowedThroughLinks(t *testing.T) {
	for _, entry := range []string{".claude/skills/lint", ".claude/skills/*/SKILL.md", "config/skills/lint"} {
		p := testenv.NewProject(t, testenv.Tree{"src/skills/lint/SKILL.md": lintSkill, "config/": "", ".claude@": "config"})
		testenv.Write(t, p.Dir, declareSource("./src", ""))
		p.Must(0, "apply")
		testenv.Write(t, p.Dir, declareSource("./src", `unmanaged: ["`+entry+`"]`))
		testenv.Write(t, p.Dir, testenv.Tree{"config/skills/lint/SKILL.md": "mine"})
		p.Must(0, "apply", "--force")
		p.Must(0, "check")
		if got := testenv.Read(t, p.Dir)["config/skills/lint/SKILL.md"]; got != "mine" {
			t.Errorf("with %s unmanaged, the skill holds %q", entry, got)
		}
	}
}
