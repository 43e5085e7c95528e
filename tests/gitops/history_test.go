//go:build !windows

package gitops

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func (r repo) commands() (commands []string) {
	r.t.Helper()
	var result struct{ Runs []struct{ Command string } }
	r.must(json.Unmarshal([]byte(r.Must(0, "history", "--format", "json").Stdout), &result))
	for _, run := range result.Runs {
		commands = append(commands, run.Command)
	}
	return commands
}

func (r repo) mode(path string) fs.FileMode {
	r.t.Helper()
	info, err := os.Stat(filepath.Join(r.Dir, path))
	r.must(err)
	return info.Mode().Perm()
}

func TestRevertUndoesEachKindOfRunAndItself(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, ownFiles(), everyKind("v1", "a"))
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
		r.write(everyKind("v2", "a", "b"), testenv.Tree{installedSkill("a"): "an edit\n", installedSkill("b"): "there first\n"})
		r.replace(".mcp.json", "a-v1", "edited")
		undoes("apply", "--force")
		r.Must(0, "check")
		r.must(os.Chmod(filepath.Join(r.Dir, installedSkill("a")), 0o640))
		undoes("destroy")
		same(t, r.read(installedSkill("b")), "there first\n")
		same(t, r.commands(), []string{"revert", "revert", "destroy", "revert", "revert", "apply", "revert", "revert", "apply"})
		r.Must(0, "revert")
		same(t, r.mode(installedSkill("a")), 0o640)
		same(t, r.mode(".dotpack/local"), 0o700)
		r.Must(0, "check")
	})
}

func TestRevertKeepsLaterEdits(t *testing.T) {
	eachOutput(t, func(t *testing.T, output string) {
		r := newRepo(t, output, ownFiles(), everyKind("v1", "a"))
		twin := serialRepo(t, output, ownFiles())
		edit := func(word string) {
			for _, each := range []repo{r, twin} {
				each.replace("AGENTS.md", "# Project", "# Project "+word)
				each.replace(".mcp.json", "own-server", "own-server-"+word)
				each.replace(".codex/config.toml", "own comment", "own comment "+word)
				each.replace(".claude/settings.json", `"model"`, `"`+word+`": true, "model"`)
				each.replace(".gitignore", "*.log", word+"\n*.log")
				each.write(testenv.Tree{".claude/agents/" + word + ".md": word})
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
	r := newRepo(t, "commit", one("skill", "a", "v1"), one("skill", "b", "v1"))
	r.Must(0, "apply")
	r.write(testenv.Tree{installedSkill("a"): "mine\n"})
	contains(t, r.Must(2, "revert").Stdout, "skill/a", "edited by hand")
	same(t, r.read(installedSkill("a"))+r.read(installedSkill("b")), "mine\n")
	contains(t, r.Must(1, "revert", "7").Stderr, "dotpack history")
}
