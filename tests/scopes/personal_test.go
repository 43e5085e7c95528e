package scopes_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	personalFile = "dotpack.local.cue"
	personal     = `overlays: mine: source: "~/mine"
disable: ["mcp-server/wiki"]
`
)

var teamHosts = []string{"claude-code", "codex", "gemini-cli", "opencode"}

// committed returns a project that has been applied and committed, with a personal overlay waiting in the home.
func committed(t *testing.T, subdir string, tree testenv.Tree) *testenv.Project {
	t.Helper()
	p := testenv.NewProject(t, tree)
	p.Dir = filepath.Join(p.Dir, subdir)
	testenv.Write(t, p.Home, testenv.Tree{"mine/skills/notes/SKILL.md": skill("notes")})
	p.Must(0, "apply")
	testenv.Git(t, p.Dir, "add", "--all")
	testenv.Git(t, p.Dir, "commit", "--quiet", "--message=Declare")
	return p
}

func wantClean(t *testing.T, p *testenv.Project) {
	t.Helper()
	if status := testenv.Git(t, p.Dir, "status", "--porcelain", "--untracked-files=all"); status != "" {
		t.Errorf("git status is not clean:\n%s", status)
	}
}

func excluded(t *testing.T, p *testenv.Project) string {
	t.Helper()
	data, _ := os.ReadFile(testenv.Git(t, p.Dir, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude"))
	return string(data)
}

func worktreeOf(t *testing.T, p *testenv.Project) *testenv.Project {
	t.Helper()
	linked := *p
	linked.Dir = filepath.Join(testenv.Dir(t), "linked")
	testenv.Git(t, p.Dir, "worktree", "add", "--quiet", "--detach", linked.Dir)
	return &linked
}

func TestAPersonalFileLeavesGitStatusClean(t *testing.T) {
	t.Parallel()
	for _, output := range []string{"commit", "ignore"} {
		for _, layout := range []string{"root", "worktree", "subfolder"} {
			t.Run(output+"/"+layout, func(t *testing.T) {
				t.Parallel()
				subdir := map[string]string{"subfolder": "services/my api/"}[layout]
				tree := declaring(subdir, teamHosts...)
				tree[subdir+"dotpack.cue"] += `output: "` + output + `"` + "\n"
				p := committed(t, subdir, tree)
				if layout == "worktree" {
					p = worktreeOf(t, p)
					p.Must(0, "apply")
				}
				before, excludedBefore := snapshot(t, p.Dir), excluded(t, p)

				testenv.Write(t, p.Dir, testenv.Tree{personalFile: personal})
				p.Must(2, "check")
				p.Must(0, "check", "--staged")
				wantIn(t, "the warnings", p.Must(0, "apply").Stderr, "codex, gemini-cli: no private way to disable")
				wantClean(t, p)
				after := snapshot(t, p.Dir)
				wantIn(t, "Claude Code's skill", after[".claude/skills/notes/SKILL.md"], "Does notes.")
				wantIn(t, "the others' skill", after[".agents/skills/notes/SKILL.md"], "Does notes.")
				wantIn(t, "Claude Code's switch", after[".claude/settings.local.json"], "disabledMcpjsonServers", "wiki")
				wantIn(t, "OpenCode's switch", after[".opencode/opencode.json"], "wiki", `"enabled": false`)
				for name, content := range before {
					if after[name] != content {
						t.Errorf("%s changed", name)
					}
				}
				p.Must(0, "check")
				p.Must(0, "check", "--staged")

				must(t, os.Remove(filepath.Join(p.Dir, personalFile)))
				p.Must(2, "check")
				p.Must(0, "apply")
				wantSame(t, "without the personal file", before, snapshot(t, p.Dir))
				if diff := cmp.Diff(excludedBefore, excluded(t, p)); diff != "" {
					t.Errorf("info/exclude (-before +after):\n%s", diff)
				}
			})
		}
	}
}

func TestAPersonalFileEditsNoTrackedFile(t *testing.T) {
	t.Parallel()
	p := committed(t, "", joined(declaring(""), testenv.Tree{
		".claude/settings.local.json": "{}\n", "CLAUDE.local.md": "Tracked by mistake.\n", ".claude/skills/notes/SKILL.md": skill("theirs"),
	}))
	testenv.Write(t, p.Home, testenv.Tree{
		"mine/memory/me.md": "Call me Sam.\n", "mine/rules/terse.md": "Be terse.\n", "mine/skills/lint/SKILL.md": skill("my-lint"),
		"mine/rules/scoped.md": "---\npaths: [\"*.py\"]\n---\nNo tabs.\n",
	})
	testenv.Write(t, p.Dir, testenv.Tree{personalFile: personal + `mcp: own: command: "own-mcp"
hooks: bell: {event: "Stop", command: "bell"}
`})
	wantIn(t, "the warnings", p.Must(0, "apply", "--force", "-v").Stderr, "no private place", "mcp-server/own", "hook/bell", "skill/notes", "skill/lint")
	wantClean(t, p)
	p.Must(0, "check")
}

func TestABrokenPersonalFileStopsNoCommit(t *testing.T) {
	t.Parallel()
	p := committed(t, "", declaring("", teamHosts...))
	testenv.Write(t, p.Dir, testenv.Tree{personalFile: `disable: ["mcp-server/wikki"]` + "\n"})
	wantIn(t, "the error", p.Must(1, "check").Stderr, personalFile+":1:", `did you mean "mcp-server/wiki"?`)
	p.Must(0, "check", "--staged")
}

func TestAPersonalHostGetsTheProjectsResourcesOnce(t *testing.T) {
	t.Parallel()
	p := committed(t, "", declaring("", "claude-code"))
	before := snapshot(t, p.Dir)
	testenv.Write(t, p.Dir, testenv.Tree{personalFile: `hosts: ["codex", "copilot-cli", "cursor", "qwen-code"]
disable: ["mcp-server/wiki"]
`})
	// Copilot CLI and Qwen Code read the project's .mcp.json, and only Qwen Code has a switch.
	wantIn(t, "the warnings", p.Must(0, "apply").Stderr, "copilot-cli: no private way to disable")
	wantClean(t, p)
	after := snapshot(t, p.Dir)
	wantIn(t, "Qwen Code's settings", after[".qwen/settings.json"], `"excluded"`, "wiki")
	for word, want := range map[string][]string{
		"guard --strict": {".claude/settings.json", ".codex/hooks.json", ".qwen/settings.json"},
		"wiki-mcp":       {".mcp.json"},
		"db-mcp":         {".codex/config.toml", ".cursor/mcp.json", ".mcp.json"},
		"Does lint.":     {".agents/skills/lint/SKILL.md", ".claude/skills/lint/SKILL.md"},
	} {
		if got := holding(after, word); !slices.Equal(got, want) {
			t.Errorf("%q is in %q, want %q", word, got, want)
		}
	}
	p.Must(0, "check")
	must(t, os.Remove(filepath.Join(p.Dir, personalFile)))
	p.Must(0, "apply")
	wantSame(t, "without the personal file", before, snapshot(t, p.Dir))
}

func TestAPersonalHostWhoseFilesAnotherReadsIsReported(t *testing.T) {
	t.Parallel()
	p := committed(t, "", declaring("", "copilot-cli"))
	testenv.Write(t, p.Dir, testenv.Tree{personalFile: `hosts: ["claude-code"]` + "\n"})
	wantIn(t, "the warnings", p.Must(0, "apply").Stderr, "copilot-cli also reads the files of your own hosts", "hook/guard")
	wantClean(t, p)
}

func TestAPersonalFileOutsideGit(t *testing.T) {
	t.Parallel()
	p := atHome(t, testenv.Tree{"mine/skills/notes/SKILL.md": skill("notes")})
	p.Dir = testenv.Dir(t)
	before := joined(declaring("", "claude-code"), testenv.Tree{personalFile: personal})
	testenv.Write(t, p.Dir, before)
	p.Must(0, "apply")
	if got := holding(snapshot(t, p.Dir), "Does notes."); len(got) != 1 {
		t.Errorf("the skill is in %q", got)
	}
	p.Must(0, "destroy")
	wantSame(t, "destroy", before, snapshot(t, p.Dir))
}
