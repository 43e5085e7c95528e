//go:build !windows

package core_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAPolicyIsNotReadThroughALinkOutOfTheProject(t *testing.T) {
	t.Parallel()
	p := withPrivateHome(t, testenv.Tree{"dotpack.cue": forClaude, "out.cue@": "../home/private/notes.yaml", "in.cue@": "policy.cue", "policy.cue": ""})
	p.Must(0, "check", "--policy", "in.cue")
	refused := p.Must(1, "check", "--policy", "out.cue")
	contains(t, refused.Stderr, "leads out of the project")
	lacksText(t, refused, canary)
}

func TestAMigrationCopiesNothingFromGitsFolder(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{".ruler/style.md": "Style.\n", ".ruler/leak.md@": "../.git/config"})
	testenv.Git(t, p.Dir, "config", "http.extraheader", canary)
	result := p.Run("import", "--from", "ruler")
	contains(t, result.Stdout+result.Stderr, "git folder")
	if read(t, p.Dir, ".agents/overlays/main/rules/style.md"); holdsCanary(t, p.Dir) {
		t.Fatal("git's configuration was imported")
	}
}
