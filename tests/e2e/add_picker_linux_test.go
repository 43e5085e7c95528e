package e2e

import (
	"strings"
	"testing"
)

// withManySkills returns a project that holds a source, zoo, which is large enough for the picker.
func withManySkills(t *testing.T) project {
	t.Helper()
	files := tree{"dotpack.cue": `hosts: ["claude-code"]` + "\n"}
	for _, name := range []string{"ant", "bee", "cat", "dog", "eel", "fox"} {
		files["zoo/skills/"+name+"/SKILL.md"] = "---\nname: " + name + "\ndescription: Feeds it.\n---\nFeed it.\n"
	}
	return newProject(t, files)
}

func TestAddPicksOnATerminalAndThenAsks(t *testing.T) {
	t.Parallel()
	p := withManySkills(t)
	before := p.tree()["dotpack.cue"]
	for _, typed := range []string{"q", "1\nn"} {
		screen, code := onTerminal(t, p, typed, "add", "zoo", "--apply")
		if code != 1 || p.tree()["dotpack.cue"] != before || !strings.Contains(screen, "nothing was changed") {
			t.Errorf("declined with %q: exit code %d\n%s", typed, code, screen)
		}
	}
	screen, code := onTerminal(t, p, "1 dgo\n1 dog\ny", "add", "zoo", "--apply")
	contains(t, screen, `did you mean "dog"`)
	if files := p.tree(); code != 0 || files[".claude/skills/dog/SKILL.md"] == "" ||
		files[".claude/skills/bee/SKILL.md"] != "" {
		t.Errorf("exit code %d\n%s", code, screen)
	}
	// What is declared has no number any more.
	onTerminal(t, p, "1", "add", "zoo")
	contains(t, p.tree()["dotpack.cue"], `include: ["skill/ant", "skill/dog", "skill/bee"]`)
}

func TestAddAsksOnlyWhereNothingWasChosenOfMany(t *testing.T) {
	t.Parallel()
	p := withManySkills(t)
	for args, asks := range map[string]bool{
		"zoo": true, "zoo --yes": false, "zoo --format json": false, "zoo --only ant": false, "zoo/skills/ant": false,
	} {
		screen, code := onTerminal(t, p, "", strings.Fields("add --dry-run "+args)...)
		if code != 0 || strings.Contains(screen, "Add: ") != asks {
			t.Errorf("%s: exit code %d\n%s", args, code, screen)
		}
	}
}
