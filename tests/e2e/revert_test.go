//go:build !windows

package e2e

import (
	"io/fs"
	"testing"
)

func TestRevertUndoesEachKindOfRunAndItself(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		undoes := func(args ...string) {
			t.Helper()
			before := r.tree(".dotpack")
			r.Must(0, args...)
			after := r.tree()
			r.Must(0, "revert")
			same(t, r.tree(".dotpack"), before)
			r.Must(0, "revert")
			same(t, r.tree(), after)
		}
		contains(t, r.Must(1, "revert").Stderr, "no run to revert")
		undoes("apply")
		r.write(everyKind("v2", "a", "b"), tree{installedSkill("a"): "an edit\n", installedSkill("b"): "there first\n"})
		r.edit(".mcp.json", "a-v1", "edited")
		undoes("apply", "--force")
		r.Must(0, "check")
		r.chmod(0o640, installedSkill("a"))
		undoes("destroy")
		same(t, r.read(installedSkill("b")), "there first\n")
		same(t, r.historyCommands(), []string{
			"revert", "revert", "destroy", "revert", "revert", "apply", "revert", "revert", "apply",
		})
		r.Must(0, "revert")
		same(t, r.mode(installedSkill("a")), 0o640)
		same(t, r.mode(".dotpack/local"), 0o700)
		r.Must(0, "check")
	})
}

func TestRevertKeepsLaterEdits(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := withPack(t, output, ownFiles(), everyKind("v1", "a"))
		twin := withPack(t, output, ownFiles())
		edit := func(word string) {
			for _, each := range []project{r, twin} {
				each.edit("AGENTS.md", "# Project", "# Project "+word)
				each.edit(".mcp.json", "own-server", "own-server-"+word)
				each.edit(".codex/config.toml", "own comment", "own comment "+word)
				each.edit(".claude/settings.json", `"model"`, `"`+word+`": true, "model"`)
				each.edit(".gitignore", "*.log", word+"\n*.log")
				each.write(tree{".claude/agents/" + word + ".md": word})
			}
		}
		r.Must(0, "apply")
		r.write(everyKind("v2", "a", "b"))
		r.Must(0, "apply")
		edit("first")
		r.Must(0, "destroy")
		edit("second")
		r.Must(0, "revert")
		r.Must(0, "check")
		edit("third")
		r.Must(0, "revert", "1")
		same(t, r.tree("pack", ".dotpack"), twin.tree("pack"))
	})
}

func TestRevertLeavesAnEditOfItsOwnFile(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"), oneResource("skill", "b", "v1"))
	r.Must(0, "apply")
	r.write(tree{installedSkill("a"): "mine\n"})
	contains(t, r.Must(2, "revert").Stdout, "skill/a", "edited by hand")
	same(t, r.readOrEmpty(installedSkill("a"))+r.readOrEmpty(installedSkill("b")), "mine\n")
	contains(t, r.Must(1, "revert", "7").Stderr, "dotpack history")
}

func TestRevertWorksWhereGitKeepsTheModes(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit")
	r.git("config", "core.fileMode", "false")
	r.applyAndCommit(oneResource("skill", "a", "v1"))
	r.applyAndCommit(oneResource("skill", "a", "v2"))
	r.Must(0, "revert")
	contains(t, r.read(installedSkill("a")), "a-v1")
}

func TestARevertRestoresTheModesOfFolders(t *testing.T) {
	t.Parallel()
	r := withPack(t, "commit", oneResource("skill", "a", "v1"))
	r.Must(0, "apply")
	r.chmod(0o700, ".claude")
	inner := r.mode(".claude/skills")
	r.Must(0, "destroy")
	same(t, r.has(".claude"), false)
	r.Must(0, "revert")
	same(t, []fs.FileMode{r.mode(".claude"), r.mode(".claude/skills")}, []fs.FileMode{0o700, inner})
}
