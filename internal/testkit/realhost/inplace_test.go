//go:build realhosts

package realhost_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAnAddedHostSeesAnEditInPlace(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		first, source := "claude-code", ".claude/skills/lint/SKILL.md"
		if host.Name == first {
			first, source = "gemini-cli", ".gemini/skills/lint/SKILL.md"
		}
		skill := func(description string) string {
			return "---\nname: lint\ndescription: " + description + "\n---\nRun the linter.\n"
		}
		project := newProject(t, testenv.Tree{source: skill("CANARY_BEFORE")})
		team := testenv.Read(t, project.Dir)
		project.Must(0, "import", "--in-place")
		project.Must(0, "check")

		declaration := testenv.ReadFile(t, project.Dir, "dotpack.cue")
		declaration = strings.Replace(declaration, `["`+first+`"`, `["`+first+`", "`+host.Name+`"`, 1)
		testenv.Write(t, project.Dir, testenv.Tree{"dotpack.cue": declaration})
		apply(t, project)
		team[source], team["dotpack.cue"] = skill("CANARY_EDITED"), declaration
		testenv.Write(t, project.Dir, testenv.Tree{source: team[source]})
		apply(t, project)
		applied := testenv.Read(t, project.Dir)
		host.In(t, project).Approve().Prompt("hello").Want("CANARY_EDITED", 1).Want("CANARY_BEFORE", 0)

		project.Must(0, "destroy")
		left := testenv.Read(t, project.Dir)
		for name := range left {
			if _, isKnown := applied[name]; !isKnown { // the host's own files
				delete(left, name)
			}
		}
		if diff := cmp.Diff(team, left); diff != "" {
			t.Errorf("destroy did not leave the team's files (-want +got):\n%s", diff)
		}
	}, "claude-code", "codex")
}
