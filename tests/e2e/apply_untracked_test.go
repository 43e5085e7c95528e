//go:build !windows

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/value"
)

func madeUpRecord(path, rest, hash string) tree {
	return tree{".dotpack/ledger/mcp-server.x.claims": fmt.Sprintf(
		"{\"version\":1}\n{\"resource\":\"mcp-server/x\",\"path\":%q,%s,\"origin\":\"created\",\"made\":9,\"hash\":%q}\n",
		path, rest, hash)}
}

func TestACommittedLedgerRemovesNothingThatGitDoesNotCarry(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const settings = `{"permissions":{"deny":["Bash(rm:*)"]},"model":"mine"}`
	cases := map[string]struct{ path, content, claim, hash string }{
		"a file":        {".env", "A=1\n", `"form":"file"`, digest.Content([]byte("A=1\n"))},
		"a forced file": {".env", "A=1\n", `"form":"file"`, "0"},
		"an entry":      {"private.json", settings, `"form":"entry","key":["model"]`, digest.Value(value.String("mine"))},
		"an element": {
			"private.json", settings, `"form":"element","key":["permissions","deny"]`, digest.Value(value.String("Bash(rm:*)")),
		},
		"a section": {
			"NOTES.md", "<!-- dotpack:begin -->\nMine.\n<!-- dotpack:end -->\n", `"form":"section","part":"memory","lines":1`,
			digest.Exact([]byte("Mine.")),
		},
	}
	for name, c := range cases {
		for _, status := range []string{"ignored", "untracked", "tracked"} {
			t.Run(name+" that is "+status, func(t *testing.T) {
				t.Parallel()
				p := withPack(t, "commit", madeUpRecord(c.path, c.claim, c.hash))
				if status == "ignored" {
					p.write(tree{".gitignore": c.path + "\n"})
				}
				p.commit()
				p.write(tree{c.path: c.content})
				if status == "tracked" {
					p.commit()
				}
				for _, command := range []string{"destroy", "apply"} {
					p.Must(0, command, "--force")
					if isKept := p.readOrEmpty(c.path) == c.content; isKept == (status == "tracked") {
						t.Fatalf("after %s the file is %q", command, p.readOrEmpty(c.path))
					}
					p.git("checkout", "-q", ".")
				}
			})
		}
	}
}

func TestAMadeUpClaimGainsNothingByLeavingTheIndex(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	reverted := func(p project) {
		p.applyAndCommit()
		p.Must(0, "revert")
	}
	for name, c := range map[string]struct {
		ignored string
		leave   func(project)
	}{
		"a revert brings it back":             {".env\n", reverted},
		"and the file is not ignored":         {"", reverted},
		"and the branch ignores the ledger":   {".env\n.dotpack/\n", reverted},
		"its commit is undone, keeping files": {".env\n", func(p project) { p.git("rm", "-rq", "--cached", ".dotpack") }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const mine = "A=1\n"
			p := withPack(t, "commit", tree{".gitignore": c.ignored},
				madeUpRecord(".env", `"form":"file"`, digest.Content([]byte(mine))))
			p.git("add", "-f", ".dotpack")
			p.commit()
			c.leave(p)
			contains(t, p.git("status", "--porcelain", "--ignored", "-uall"), "mcp-server.x.claims")
			p.write(tree{".env": mine})
			p.Must(0, "apply")
			same(t, p.read(".env"), mine)
		})
	}
}

func TestAMadeUpClaimOverwritesNoIgnoredEntry(t *testing.T) {
	t.Parallel()
	const mine = `{"mcpServers":{"x":{"command":"mine"}}}`
	p := withPack(t, "commit", tree{
		".gitignore": ".mcp.json\n", "dotpack.cue": packDeclaration("commit", "mcp: x: command: \"theirs\"\n"),
	},
		madeUpRecord(".mcp.json", `"form":"entry","key":["mcpServers","x"],"fields":[["command"]]`, digest.Value(value.Map{
			{Key: "command", Value: value.String("mine")},
		})))
	p.commit()
	p.write(tree{".mcp.json": mine})
	contains(t, p.Must(2, "apply").Stdout, "exists and is not ours")
	same(t, p.read(".mcp.json"), mine)
	contains(t, p.read(".dotpack/ledger/mcp-server.x.claims"), `"made":9`)
	p.Must(0, "apply", "--force")
	contains(t, p.read(".mcp.json"), "theirs")
	p.Must(0, "destroy")
	contains(t, p.read(".mcp.json"), "mine")
}

func TestAnOriginInTheLedgerDeletesNoFileThatWasHereFirst(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	ours := withPack(t, "ignore")
	ours.applyAndCommit(oneResource("skill", "same", "v1"), oneResource("skill", "other", "v1"))
	clone := ours.clone("clone")
	clone.write(tree{installedSkill("same"): ours.read(installedSkill("same"))})
	clone.Must(0, "apply")
	clone.wantSettled()
	clone.Must(0, "destroy")
	contains(t, clone.read(installedSkill("same")), "same-v1")
	same(t, clone.readOrEmpty(installedSkill("other")), "")
}

const hostFilesIgnored = "/.claude/\n/.codex/\n/.agents/\n/.mcp.json\n/AGENTS.md\n"

func TestFilesThatTheProjectIgnoresFollowAPull(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	ours := withPack(t, "commit", tree{".gitignore": hostFilesIgnored})
	ours.applyAndCommit(everyKind("v1", "kept", "gone"))
	clone := ours.clone("clone")
	clone.Must(0, "apply")
	ours.removeFiles(everyKind("v1", "gone"))
	ours.applyAndCommit(everyKind("v2", "kept", "new"))
	clone.git("pull", "-q")
	contains(t, clone.Must(0, "capture").Stdout, "No changes") // the old text is no edit
	clone.Must(0, "apply")
	same(t, clone.git("status", "--porcelain"), "")
	same(t, clone.tree(), ours.tree())

	clone.edit(".mcp.json", "kept-v2", "kept-v3")
	clone.edit(installedSkill("kept"), "kept-v2", "kept-v3")
	contains(t, clone.Must(2, "apply").Stdout, "edited by hand")
	same(t, clone.git("status", "--porcelain"), "")
	clone.Must(0, "capture")
	clone.write(everyKind("v4", "kept"))
	clone.Must(0, "apply")
	clone.Must(0, "destroy")
	same(t, len(holding(clone.tree("pack"), "-v")), 0)
}

func TestALedgerThatGitDoesNotCarryIsThisCheckouts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", tree{".gitignore": hostFilesIgnored + "/.dotpack/\n"})
	p.applyAndCommit(everyKind("v1", "one"))
	must(t, os.RemoveAll(filepath.Join(p.Dir, ".dotpack", "local")))
	p.applyAndCommit(everyKind("v2", "one"))
	same(t, len(holding(p.tree(), "one-v1")), 0)
	p.Must(0, "destroy")
	same(t, len(holding(p.tree("pack"), "one-v2")), 0)
}

func TestTheHistoryCountsWhereThereIsNoLocalRecord(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, ignored := range map[string]string{
		"an earlier release wrote it": hostFilesIgnored, "only the ledger was committed": "",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPack(t, "commit", tree{".gitignore": ignored}, everyKind("v1", "one"))
			p.Must(0, "apply")
			p.git("add", ".dotpack")
			must(t, os.RemoveAll(filepath.Join(p.Dir, ".dotpack", "local", "written.claims")))
			p.Must(0, "check")
			p.write(everyKind("v2", "one"))
			p.Must(0, "apply")
			p.Must(0, "destroy")
			same(t, len(holding(p.tree("pack"), "one-v")), 0)
		})
	}
}

func TestAClaimKnownOnlyFromTheHistoryOutlastsIt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", tree{".gitignore": hostFilesIgnored})
	p.applyAndCommit(everyKind("v1", "old"))
	local := filepath.Join(p.Dir, ".dotpack", "local")
	must(t, os.Remove(filepath.Join(local, "written.claims"))) // as an earlier release left it
	p.applyAndCommit(oneResource("skill", "other", "v1"))
	must(t, os.RemoveAll(filepath.Join(local, "history")))
	p.applyAndCommit(everyKind("v2", "old"))
	same(t, len(holding(p.tree(), "old-v1")), 0)

	must(t, os.RemoveAll(local))
	contains(t, p.Must(0, "destroy").Stdout, "left in place, since this checkout has no record")
	contains(t, p.tree()[installedSkill("old")], "old-v2")
}

func TestCaptureAndForgetKeepThisCheckoutsRecord(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", tree{".gitignore": "/.mcp.json\n"})
	p.applyAndCommit(everyKind("v1", "one"))
	const added = ".claude/skills/one/added.md"
	p.write(tree{added: "first\n"})
	p.Must(0, "capture")
	p.write(tree{"pack/skills/one/added.md": "second\n"})
	p.Must(0, "apply")
	same(t, p.tree()[added], "second\n")

	packDeclaration := p.tree()["dotpack.cue"]
	p.Must(0, "forget", "mcp-server/one")
	p.write(tree{"dotpack.cue": packDeclaration})
	p.Must(0, "destroy")
	contains(t, p.tree()[".mcp.json"], "one-v1")
	same(t, p.tree()[added], "")
}

func TestAnOverlayWhoseNewPinIsNotCachedAwaitsApply(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	ours := withPack(t, "ignore")
	far := ours.at("../far")
	far.write(everyKind("v1", "kept", "gone"))
	far.git("init", "-q")
	far.commit()
	ours.applyAndCommit(tree{
		"dotpack.cue": packDeclaration("ignore",
			fmt.Sprintf("overlays: far: {source: %q, dir: \"pack\"}\n", "file://"+far.Dir)),
	})
	clone := ours.clone("clone")
	clone.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	clone.Must(0, "apply")
	clone.Must(0, "git-hooks", "install")
	far.removeFiles(everyKind("v1", "gone"))
	far.write(everyKind("v2", "kept", "new"))
	far.commit()
	ours.Must(0, "update")
	ours.applyAndCommit()

	out := clone.git("pull", "-q")
	contains(t, out, "dotpack apply")
	lacks(t, strings.ToLower(out), "conflict")
	contains(t, clone.readOrEmpty(installedSkill("gone"))+clone.readOrEmpty(installedSkill("kept")), "gone-v1", "kept-v1")
	clone.Must(2, "check", "--offline")
	clone.Must(0, "apply")
	same(t, clone.tree(), ours.tree())
}
