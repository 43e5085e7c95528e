package scopes_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestWorktreesShareTheExcludeList(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		original    testenv.Tree // git's info folder
		leave       string
		firstLeaves bool
	}{
		"the first applies":  {testenv.Tree{"exclude": "own\n"}, "apply", true},
		"the second applies": {testenv.Tree{"exclude": "no newline"}, "apply", false},
		"the first destroys": {testenv.Tree{"other": ""}, "destroy", true},
		"the first reverts":  {testenv.Tree{"exclude": ""}, "revert", true},
		"there is no folder": {nil, "apply", true},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := committed(t, "", declaring("", "claude-code"))
			second, info := worktreeOf(t, first), filepath.Join(first.Dir, ".git", "info")
			must(t, os.RemoveAll(info))
			if c.original != nil {
				testenv.Write(t, info, c.original)
			}
			leaving, staying := second, first
			if c.firstLeaves {
				leaving, staying = first, second
			}
			testenv.Write(t, staying.Dir, testenv.Tree{personalFile: personal})
			testenv.Write(t, leaving.Dir, testenv.Tree{personalFile: personal + `hosts: ["cursor"]`})
			first.Must(0, "apply")
			second.Must(0, "apply")
			wantClean(t, first)
			wantClean(t, second)
			if count := strings.Count(excluded(t, first), "/"+personalFile); count != 1 {
				t.Errorf("the personal file is listed %d times", count)
			}

			must(t, os.Remove(filepath.Join(leaving.Dir, personalFile)))
			leaving.Run(c.leave)
			wantClean(t, staying)
			staying.Must(0, "check")
			if strings.Contains(excluded(t, first), ".cursor") {
				t.Errorf("a line that nobody needs stays:\n%s", excluded(t, first))
			}
			must(t, os.Remove(filepath.Join(staying.Dir, personalFile)))
			staying.Must(0, "apply")
			if c.original != nil {
				wantSame(t, "the last one out", c.original, testenv.Read(t, info))
			} else if _, err := os.Stat(info); err == nil {
				t.Error("the folder that dotpack made stays")
			}
		})
	}
}

func TestAPersonalResourceOverridesTheProjectsOnAnExtraHost(t *testing.T) {
	t.Parallel()
	p := committed(t, "", declaring("", "claude-code"))
	testenv.Write(t, p.Home, testenv.Tree{"mine/skills/lint/SKILL.md": skill("lint") + "My way.\n", "mine/agents/scout.md": "---\nname: scout\ndescription: Mine.\n---\nMy scout.\n"})
	testenv.Write(t, p.Dir, testenv.Tree{personalFile: `hosts: ["cursor", "codex"]
overlays: mine: source: "~/mine"
mcp: db: {command: "my-db", hosts: ["cursor"]}
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "my-guard"}
`})
	p.Must(0, "apply")
	p.Must(0, "check")
	wantClean(t, p)
	files := snapshot(t, p.Dir)
	wantIn(t, "the overriding host", files[".cursor/mcp.json"], "my-db", "wiki-mcp")
	wantIn(t, "the other extra host", files[".codex/config.toml"], "db-mcp")
	wantIn(t, "the project's host", files[".mcp.json"], "db-mcp")
	wantIn(t, "the skill", files[".agents/skills/lint/SKILL.md"], "My way.")
	if hooks := files[".codex/hooks.json"]; !strings.Contains(hooks, "my-guard") || strings.Contains(hooks, "--strict") {
		t.Errorf("the hook is not overridden:\n%s", hooks)
	}
}
