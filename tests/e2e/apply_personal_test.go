package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	personalFile        = "dotpack.local.cue"
	personalDeclaration = `overlays: mine: source: "~/mine"
disable: ["mcp-server/wiki"]
`
)

var teamHosts = []string{"claude-code", "codex", "gemini-cli", "opencode"}

// committedProject returns a project that has been applied and committed, with a personal overlay waiting in the home.
func committedProject(t *testing.T, subdir string, files tree) project {
	t.Helper()
	p := newProject(t, files)
	p.Dir = filepath.Join(p.Dir, subdir)
	p.home().write(tree{"mine/skills/notes/SKILL.md": namedSkill("notes")})
	p.Must(0, "apply")
	p.commit()
	return p
}

func wantClean(t *testing.T, p project) {
	t.Helper()
	same(t, p.git("status", "--porcelain", "--untracked-files=all"), "")
}

func excluded(t *testing.T, p project) string {
	t.Helper()
	data, _ := os.ReadFile(testenv.Git(t, p.Dir, "rev-parse", "--path-format=absolute", "--git-path", "info/exclude"))
	return string(data)
}

func worktreeOf(t *testing.T, p project) project {
	t.Helper()
	linked := p.in(filepath.Join(testenv.Dir(t), "linked"))
	p.git("worktree", "add", "--quiet", "--detach", linked.Dir)
	return linked
}

func TestAPersonalFileLeavesGitStatusClean(t *testing.T) {
	t.Parallel()
	for _, output := range []string{"commit", "ignore"} {
		for _, layout := range []string{"root", "worktree", "subfolder"} {
			t.Run(output+"/"+layout, func(t *testing.T) {
				t.Parallel()
				subdir := map[string]string{"subfolder": "services/my api/"}[layout]
				files := declaring(subdir, teamHosts...)
				files[subdir+"dotpack.cue"] += `output: "` + output + `"` + "\n"
				p := committedProject(t, subdir, files)
				if layout == "worktree" {
					p = worktreeOf(t, p)
					p.Must(0, "apply")
				}
				before, excludedBefore := snapshot(t, p.Dir), excluded(t, p)

				p.write(tree{personalFile: personalDeclaration})
				p.Must(2, "check")
				p.Must(0, "check", "--staged")
				contains(t, p.Must(0, "apply").Stderr, "codex, gemini-cli: no private way to disable")
				wantClean(t, p)
				after := snapshot(t, p.Dir)
				contains(t, after[".claude/skills/notes/SKILL.md"], "Does notes.")
				contains(t, after[".agents/skills/notes/SKILL.md"], "Does notes.")
				contains(t, after[".claude/settings.local.json"], "disabledMcpjsonServers", "wiki")
				contains(t, after[".opencode/opencode.json"], "wiki", `"enabled": false`)
				for name, content := range before {
					if after[name] != content {
						t.Errorf("%s changed", name)
					}
				}
				p.Must(0, "check")
				p.Must(0, "check", "--staged")

				p.remove(personalFile)
				p.Must(2, "check")
				p.Must(0, "apply")
				same(t, snapshot(t, p.Dir), before)
				same(t, excluded(t, p), excludedBefore)
			})
		}
	}
}

func TestAPersonalFileEditsNoTrackedFile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := committedProject(t, "", merged(declaring(""), tree{
		".claude/settings.local.json":   "{}\n",
		"CLAUDE.local.md":               "Tracked by mistake.\n",
		".claude/skills/notes/SKILL.md": namedSkill("theirs"),
	}))
	p.home().write(tree{
		"mine/memory/me.md":         "Call me Sam.\n",
		"mine/rules/terse.md":       "Be terse.\n",
		"mine/skills/lint/SKILL.md": namedSkill("my-lint"),
		"mine/rules/scoped.md":      "---\npaths: [\"*.py\"]\n---\nNo tabs.\n",
	})
	p.write(tree{personalFile: personalDeclaration + `mcp: own: command: "own-mcp"
hooks: bell: {event: "Stop", command: "bell"}
`})
	contains(t, p.Must(0, "apply", "--force", "-v").Stderr, "no private place", "mcp-server/own", "hook/bell",
		"skill/notes", "skill/lint")
	wantClean(t, p)
	p.Must(0, "check")
}

func TestABrokenPersonalFileStopsNoCommit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := committedProject(t, "", declaring("", teamHosts...))
	p.write(tree{personalFile: `disable: ["mcp-server/wikki"]` + "\n"})
	contains(t, p.Must(1, "check").Stderr, personalFile+":1:", `did you mean "mcp-server/wiki"?`)
	p.Must(0, "check", "--staged")
}

func TestAPersonalHostGetsTheProjectsResourcesOnce(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := committedProject(t, "", declaring("", "claude-code"))
	before := snapshot(t, p.Dir)
	p.write(tree{personalFile: `hosts: ["codex", "copilot-cli", "cursor", "qwen-code"]
disable: ["mcp-server/wiki"]
`})
	// Copilot CLI and Qwen Code read the project's .mcp.json, and only Qwen Code has a switch.
	contains(t, p.Must(0, "apply").Stderr, "copilot-cli: no private way to disable")
	wantClean(t, p)
	after := snapshot(t, p.Dir)
	contains(t, after[".qwen/settings.json"], `"excluded"`, "wiki")
	for word, want := range map[string][]string{
		"guard --strict": {".claude/settings.json", ".codex/hooks.json", ".qwen/settings.json"},
		"wiki-mcp":       {".mcp.json"},
		"db-mcp":         {".codex/config.toml", ".cursor/mcp.json", ".mcp.json"},
		"Does lint.":     {".agents/skills/lint/SKILL.md", ".claude/skills/lint/SKILL.md"},
	} {
		if got := hostFilesHolding(after, word); !slices.Equal(got, want) {
			t.Errorf("%q is in %q, want %q", word, got, want)
		}
	}
	p.Must(0, "check")
	p.remove(personalFile)
	p.Must(0, "apply")
	same(t, snapshot(t, p.Dir), before)
}

func TestAPersonalHostWhoseFilesAnotherReadsIsReported(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := committedProject(t, "", declaring("", "copilot-cli"))
	p.write(tree{personalFile: `hosts: ["claude-code"]` + "\n"})
	contains(t, p.Must(0, "apply").Stderr, "copilot-cli also reads the files of your own hosts", "hook/guard")
	wantClean(t, p)
}

func TestAPersonalFileOutsideGit(t *testing.T) {
	t.Parallel()
	p := atHome(t, tree{"mine/skills/notes/SKILL.md": namedSkill("notes")})
	p.Dir = testenv.Dir(t)
	before := merged(declaring("", "claude-code"), tree{personalFile: personalDeclaration})
	p.write(before)
	p.Must(0, "apply")
	if got := hostFilesHolding(snapshot(t, p.Dir), "Does notes."); len(got) != 1 {
		t.Errorf("the skill is in %q", got)
	}
	p.Must(0, "destroy")
	same(t, snapshot(t, p.Dir), before)
}
