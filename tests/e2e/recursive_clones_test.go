package e2e

import (
	"maps"
	"slices"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestRecursiveOverAFolderOfClones(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	fleet := newProject(t).in(testenv.Dir(t))
	for _, name := range []string{"a", "team/b"} {
		clone := fleet.at(name)
		clone.write(tree{"dotpack.cue": localOverlay, "o/rules/tests.md": "Run the tests.\n"})
		clone.git("init", "-q")
		clone.Must(0, "apply")
	}
	type listing struct {
		Projects map[string]struct {
			Resources map[string]struct{ State string }
		}
		Errors []struct{ Project string }
	}
	list := func(code int) listing {
		return decode[listing](t, fleet.Must(code, "list", "-r", "--format", "json").Stdout)
	}
	contains(t, fleet.Must(0, "check", "-r").Stdout, "2 projects: 2 in step")
	contains(t, fleet.Must(0, "list", "-r").Stdout, "==> a/dotpack.cue", "==> team/b/dotpack.cue", "rule/tests")
	fleet.Must(1, "apply", "-r")

	fleet.write(tree{"team/b/o/rules/tests.md": "Changed.\n"})
	contains(t, fleet.Must(2, "check", "-r").Stdout, "1 in step, 1 not in step")
	contains(t, fleet.Must(2, "check", "-r", "--format", "markdown").Stdout, "team/b/AGENTS.md")
	same(t, list(0).Projects["a"].Resources["rule/tests"].State, "in step")
	same(t, list(0).Projects["team/b"].Resources["rule/tests"].State, "pending")

	// A clone that lacks the commit does not stop the others.
	fleet.at("team/b").commit()
	compared := fleet.Must(1, "diff", "-r")
	contains(t, compared.Stdout, "==> team/b/dotpack.cue")
	contains(t, compared.Stderr, "a/dotpack.cue: this branch has no commit yet")

	fleet.write(tree{"a/dotpack.cue": "hosts: ["})
	same(t, slices.Collect(maps.Keys(list(1).Projects)), []string{"team/b"})
	same(t, list(1).Errors[0].Project, "a")

	// Inside a repository, those below it are another's.
	fleet.git("init", "-q")
	for _, command := range []string{"list", "check", "outdated"} {
		contains(t, fleet.Must(1, command, "-r").Stderr, "there is no dotpack.cue in this folder or below it")
	}
}
