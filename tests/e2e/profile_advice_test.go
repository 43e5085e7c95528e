package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAdviceFitsTheProfile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	store := profileStore(t, tree{"o/skills/s/SKILL.md": namedSkill("s"), "dotpack.cue": localOverlay + `
_profile: *"home" | "work" @tag(profile)
if _profile == "work" {mcp: tickets: command: "tickets-mcp"}
`})
	store.git("init", "--quiet")
	store.Must(0, "apply", "-g")
	contains(t, store.Must(2, "check", "-g", "-t", "profile=work").Stdout, "`dotpack apply --scope user -t profile=work`")
	store.Must(0, "apply", "-g", "-t", "profile=work")
	lacks(t, store.Must(0, "why", "-g", "skill/s").Stdout, "GIT_EXCLUDE")

	// Another machine has renamed the profile that this one remembers.
	store.replaceAll("dotpack.cue", `"work"`, `"job"`)
	contains(t, store.Must(1, "check", "-g").Stderr, `_profile: *"home" | "job" @tag(profile)`,
		"an earlier apply remembered for profile", "`dotpack profile --scope user clear`")
	lacks(t, store.Must(1, "check", "-g", "-t", "profile=work").Stderr, "remembered")
	store.Must(0, "destroy", "-g", "--yes")
	same(t, store.home().has(".claude.json"), false)
	store.Must(0, "profile", "--scope", "user", "clear", "--yes")
	store.Must(0, "apply", "-g")
}
