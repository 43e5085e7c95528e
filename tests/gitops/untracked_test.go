//go:build !windows

package gitops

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

func madeUpRecord(path, rest, hash string) testenv.Tree {
	return testenv.Tree{".dotpack/ledger/mcp-server.x.claims": fmt.Sprintf(
		"{\"version\":1}\n{\"resource\":\"mcp-server/x\",\"path\":%q,%s,\"origin\":\"created\",\"made\":9,\"hash\":%q}\n", path, rest, hash)}
}

func TestACommittedLedgerRemovesNothingThatGitDoesNotCarry(t *testing.T) {
	t.Parallel()
	const settings = `{"permissions":{"deny":["Bash(rm:*)"]},"model":"mine"}`
	cases := map[string]struct{ path, content, claim, hash string }{
		"a file":        {".env", "A=1\n", `"form":"file"`, digest.Content([]byte("A=1\n"))},
		"a forced file": {".env", "A=1\n", `"form":"file"`, "0"},
		"an entry":      {"private.json", settings, `"form":"entry","key":["model"]`, digest.Value(value.String("mine"))},
		"an element":    {"private.json", settings, `"form":"element","key":["permissions","deny"]`, digest.Value(value.String("Bash(rm:*)"))},
		"a section": {
			"NOTES.md", "<!-- dotpack:begin -->\nMine.\n<!-- dotpack:end -->\n", `"form":"section","part":"memory","lines":1`, digest.Exact([]byte("Mine.")),
		},
	}
	for name, c := range cases {
		for _, status := range []string{"ignored", "untracked", "tracked"} {
			t.Run(name+" that is "+status, func(t *testing.T) {
				r := newRepo(t, "commit", madeUpRecord(c.path, c.claim, c.hash))
				if status == "ignored" {
					r.write(testenv.Tree{".gitignore": c.path + "\n"})
				}
				r.commit()
				if r.write(testenv.Tree{c.path: c.content}); status == "tracked" {
					r.commit()
				}
				for _, command := range []string{"destroy", "apply"} {
					r.Must(0, command, "--force")
					if isKept := r.read(c.path) == c.content; isKept == (status == "tracked") {
						t.Fatalf("after %s the file is %q", command, r.read(c.path))
					}
					r.git("checkout", "-q", ".")
				}
			})
		}
	}
}

func TestAMadeUpClaimGainsNothingByLeavingTheIndex(t *testing.T) {
	t.Parallel()
	reverted := func(r repo) {
		r.publish()
		r.Must(0, "revert")
	}
	for name, c := range map[string]struct {
		ignored string
		leave   func(repo)
	}{
		"a revert brings it back":             {".env\n", reverted},
		"and the file is not ignored":         {"", reverted},
		"and the branch ignores the ledger":   {".env\n.dotpack/\n", reverted},
		"its commit is undone, keeping files": {".env\n", func(r repo) { r.git("rm", "-rq", "--cached", ".dotpack") }},
	} {
		t.Run(name, func(t *testing.T) {
			const mine = "A=1\n"
			r := newRepo(t, "commit", testenv.Tree{".gitignore": c.ignored}, madeUpRecord(".env", `"form":"file"`, digest.Content([]byte(mine))))
			r.git("add", "-f", ".dotpack")
			r.commit()
			c.leave(r)
			contains(t, r.git("status", "--porcelain", "--ignored", "-uall"), "mcp-server.x.claims")
			r.write(testenv.Tree{".env": mine})
			r.Must(0, "apply")
			same(t, r.read(".env"), mine)
		})
	}
}

func TestAMadeUpClaimOverwritesNoIgnoredEntry(t *testing.T) {
	const mine = `{"mcpServers":{"x":{"command":"mine"}}}`
	r := newRepo(t, "commit", testenv.Tree{".gitignore": ".mcp.json\n", "dotpack.cue": declaration("commit", "mcp: x: command: \"theirs\"\n")},
		madeUpRecord(".mcp.json", `"form":"entry","key":["mcpServers","x"],"fields":[["command"]]`, digest.Value(value.Map{{Key: "command", Value: value.String("mine")}})))
	r.commit()
	r.write(testenv.Tree{".mcp.json": mine})
	contains(t, r.Must(2, "apply").Stdout, "exists and is not ours")
	same(t, r.read(".mcp.json"), mine)
	contains(t, r.read(".dotpack/ledger/mcp-server.x.claims"), `"made":9`)
	r.Must(0, "apply", "--force")
	contains(t, r.read(".mcp.json"), "theirs")
	r.Must(0, "destroy")
	contains(t, r.read(".mcp.json"), "mine")
}

func TestAnOriginInTheLedgerDeletesNoFileThatWasHereFirst(t *testing.T) {
	ours := newRepo(t, "ignore")
	ours.publish(one("skill", "same", "v1"), one("skill", "other", "v1"))
	clone := ours.clone("clone")
	clone.write(testenv.Tree{installedSkill("same"): ours.read(installedSkill("same"))})
	clone.Must(0, "apply")
	clone.settled()
	clone.Must(0, "destroy")
	contains(t, clone.read(installedSkill("same")), "same-v1")
	same(t, clone.read(installedSkill("other")), "")
}

const hostFilesIgnored = "/.claude/\n/.codex/\n/.agents/\n/.mcp.json\n/AGENTS.md\n"

func TestFilesThatTheProjectIgnoresFollowAPull(t *testing.T) {
	ours := newRepo(t, "commit", testenv.Tree{".gitignore": hostFilesIgnored})
	ours.publish(everyKind("v1", "kept", "gone"))
	clone := ours.clone("clone")
	clone.Must(0, "apply")
	ours.remove(everyKind("v1", "gone"))
	ours.publish(everyKind("v2", "kept", "new"))
	clone.git("pull", "-q")
	contains(t, clone.Must(0, "capture").Stdout, "No changes") // the old text is no edit
	clone.Must(0, "apply")
	same(t, clone.git("status", "--porcelain"), "")
	same(t, clone.tree(), ours.tree())

	clone.replace(".mcp.json", "kept-v2", "kept-v3")
	clone.replace(installedSkill("kept"), "kept-v2", "kept-v3")
	contains(t, clone.Must(2, "apply").Stdout, "edited by hand")
	same(t, clone.git("status", "--porcelain"), "")
	clone.Must(0, "capture")
	clone.write(everyKind("v4", "kept"))
	clone.Must(0, "apply")
	clone.Must(0, "destroy")
	same(t, len(holding(clone.tree("pack"), "-v")), 0)
}

func TestALedgerThatGitDoesNotCarryIsThisCheckouts(t *testing.T) {
	r := newRepo(t, "commit", testenv.Tree{".gitignore": hostFilesIgnored + "/.dotpack/\n"})
	r.publish(everyKind("v1", "one"))
	r.must(os.RemoveAll(filepath.Join(r.Dir, ".dotpack", "local")))
	r.publish(everyKind("v2", "one"))
	same(t, len(holding(r.tree(), "one-v1")), 0)
	r.Must(0, "destroy")
	same(t, len(holding(r.tree("pack"), "one-v2")), 0)
}

func TestTheHistoryVouchesForWhatHasNoLocalRecord(t *testing.T) {
	for name, ignored := range map[string]string{"an earlier release wrote it": hostFilesIgnored, "only the ledger was committed": ""} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t, "commit", testenv.Tree{".gitignore": ignored}, everyKind("v1", "one"))
			r.Must(0, "apply")
			r.git("add", ".dotpack")
			r.must(os.RemoveAll(filepath.Join(r.Dir, ".dotpack", "local", "written.claims")))
			r.Must(0, "check")
			r.write(everyKind("v2", "one"))
			r.Must(0, "apply")
			r.Must(0, "destroy")
			same(t, len(holding(r.tree("pack"), "one-v")), 0)
		})
	}
}

func TestWhatOnlyTheHistoryVouchesForOutlastsIt(t *testing.T) {
	r := newRepo(t, "commit", testenv.Tree{".gitignore": hostFilesIgnored})
	r.publish(everyKind("v1", "old"))
	local := filepath.Join(r.Dir, ".dotpack", "local")
	r.must(os.Remove(filepath.Join(local, "written.claims"))) // as an earlier release left it
	r.publish(one("skill", "other", "v1"))
	r.must(os.RemoveAll(filepath.Join(local, "history")))
	r.publish(everyKind("v2", "old"))
	same(t, len(holding(r.tree(), "old-v1")), 0)

	r.must(os.RemoveAll(local))
	contains(t, r.Must(0, "destroy").Stdout, "left in place, since this checkout has no record")
	contains(t, r.tree()[installedSkill("old")], "old-v2")
}

func TestCaptureAndForgetKeepThisCheckoutsRecord(t *testing.T) {
	r := newRepo(t, "commit", testenv.Tree{".gitignore": "/.mcp.json\n"})
	r.publish(everyKind("v1", "one"))
	const added = ".claude/skills/one/added.md"
	r.write(testenv.Tree{added: "first\n"})
	r.Must(0, "capture")
	r.write(testenv.Tree{"pack/skills/one/added.md": "second\n"})
	r.Must(0, "apply")
	same(t, r.tree()[added], "second\n")

	declaration := r.tree()["dotpack.cue"]
	r.Must(0, "forget", "mcp-server/one")
	r.write(testenv.Tree{"dotpack.cue": declaration})
	r.Must(0, "destroy")
	contains(t, r.tree()[".mcp.json"], "one-v1")
	same(t, r.tree()[added], "")
}

func TestAnOverlayWhoseNewPinIsNotCachedAwaitsApply(t *testing.T) {
	ours := newRepo(t, "ignore")
	far := ours.at("../far")
	far.write(everyKind("v1", "kept", "gone"))
	far.git("init", "-q")
	far.commit()
	ours.publish(testenv.Tree{"dotpack.cue": declaration("ignore", fmt.Sprintf("overlays: far: {source: %q, dir: \"pack\"}\n", "file://"+far.Dir))})
	clone := ours.clone("clone")
	clone.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	clone.Must(0, "apply")
	clone.Must(0, "git-hooks", "install")
	far.remove(everyKind("v1", "gone"))
	far.write(everyKind("v2", "kept", "new"))
	far.commit()
	ours.Must(0, "update")
	ours.publish()

	out := clone.git("pull", "-q")
	contains(t, out, "dotpack apply")
	lacks(t, strings.ToLower(out), "conflict")
	contains(t, clone.read(installedSkill("gone"))+clone.read(installedSkill("kept")), "gone-v1", "kept-v1")
	clone.Must(2, "check", "--offline")
	clone.Must(0, "apply")
	same(t, clone.tree(), ours.tree())
}
