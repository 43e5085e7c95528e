package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestWorktreesShareTheExcludeList(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	cases := map[string]struct {
		original    tree // git's info folder
		leave       string
		firstLeaves bool
	}{
		"the first applies":  {tree{"exclude": "own\n"}, "apply", true},
		"the second applies": {tree{"exclude": "no newline"}, "apply", false},
		"the first destroys": {tree{"other": ""}, "destroy", true},
		"the first reverts":  {tree{"exclude": ""}, "revert", true},
		"there is no folder": {nil, "apply", true},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := committedProject(t, "", declaring("", "claude-code"))
			second, info := worktreeOf(t, first), filepath.Join(first.Dir, ".git", "info")
			must(t, os.RemoveAll(info))
			if c.original != nil {
				testenv.Write(t, info, c.original)
			}
			leaving, staying := second, first
			if c.firstLeaves {
				leaving, staying = first, second
			}
			staying.write(tree{personalFile: personalDeclaration})
			leaving.write(tree{personalFile: personalDeclaration + `hosts: ["cursor"]`})
			first.Must(0, "apply")
			second.Must(0, "apply")
			wantClean(t, first)
			wantClean(t, second)
			if count := strings.Count(excluded(t, first), "/"+personalFile); count != 1 {
				t.Errorf("the personal file is listed %d times", count)
			}

			leaving.remove(personalFile)
			leaving.Run(c.leave)
			wantClean(t, staying)
			staying.Must(0, "check")
			if strings.Contains(excluded(t, first), ".cursor") {
				t.Errorf("a line that nobody needs stays:\n%s", excluded(t, first))
			}
			staying.remove(personalFile)
			staying.Must(0, "apply")
			if c.original != nil {
				same(t, testenv.Read(t, info), c.original)
			} else if _, err := os.Stat(info); err == nil {
				t.Error("the folder that dotpack made stays")
			}
		})
	}
}

func TestAPersonalResourceOverridesTheProjectsOnAnExtraHost(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := committedProject(t, "", declaring("", "claude-code"))
	p.home().write(tree{
		"mine/skills/lint/SKILL.md": namedSkill("lint") + "My way.\n",
		"mine/agents/scout.md":      "---\nname: scout\ndescription: Mine.\n---\nMy scout.\n",
	})
	p.write(tree{personalFile: `hosts: ["cursor", "codex"]
overlays: mine: source: "~/mine"
mcp: db: {command: "my-db", hosts: ["cursor"]}
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "my-guard"}
`})
	p.Must(0, "apply")
	p.Must(0, "check")
	wantClean(t, p)
	files := snapshot(t, p.Dir)
	contains(t, files[".cursor/mcp.json"], "my-db", "wiki-mcp")
	contains(t, files[".codex/config.toml"], "db-mcp")
	contains(t, files[".mcp.json"], "db-mcp")
	contains(t, files[".agents/skills/lint/SKILL.md"], "My way.")
	if hooks := files[".codex/hooks.json"]; !strings.Contains(hooks, "my-guard") || strings.Contains(hooks, "--strict") {
		t.Errorf("the hook is not overridden:\n%s", hooks)
	}
}
