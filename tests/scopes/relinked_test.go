package scopes_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAnImportedCopyThatTheHostNoLongerReadsStays(t *testing.T) {
	t.Parallel()
	needsUnix(t)
	m := firstMachine(t, testenv.Tree{"dots/skills/notes/SKILL.md": skill("notes"), ".claude/skills@": "../dots/skills"})
	m.Must(0, "import", user)
	must(t, os.Remove(filepath.Join(m.Home, ".claude", "skills")))
	m.Must(2, "check", user)
	m.Must(0, "apply", user)
	m.Must(0, "check", user)
	wantIn(t, "the host's copy", m.files()[".claude/skills/notes/SKILL.md"], "Does notes.")
	wantIn(t, "the old copy", m.files()["dots/skills/notes/SKILL.md"], "Does notes.")
}
