package e2e

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestDoctorDoesNotRunTheProgramOfAProjectsHost(t *testing.T) {
	t.Parallel()
	const definition = "version: 1\nprogram: \"heron\"\nskill: %s\n"
	p := withOnlyGit(t, tree{
		".agents/hosts/heron.cue":     fmt.Sprintf(definition, `project: ".heron/skills"`),
		".heron/skills/lint/SKILL.md": "Lint.\n",
	})
	p.home().write(tree{"bin/heron*": "#!/bin/sh\n: > '" + filepath.Join(p.Home, "ran") + "'\necho 1.2.3\n"})
	report := p.Must(0, "doctor", "heron", "--format", "json").Stdout
	contains(t, report, `"installed": true`, ".heron/skills/lint/SKILL.md")
	same(t, p.home().has("ran"), false)

	p.home().write(tree{".agents/hosts/heron.cue": fmt.Sprintf(definition, `user: "~/.heron/skills"`)})
	contains(t, p.Must(0, "doctor", "heron", "--scope", "user").Stdout, "1.2.3")
	same(t, p.home().has("ran"), true)
}
