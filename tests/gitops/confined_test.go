//go:build !windows

package gitops

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/digest"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	privateSettings = ".claude/settings.local.json"
	strangersHook   = `hooks: theirs: {event: "Stop", command: "stranger"}` + "\n"
)

// forgedClaim returns a record that says that dotpack created something.
func forgedClaim(name, path, place, content string) testenv.Tree {
	return testenv.Tree{name: fmt.Sprintf("{\"version\":1}\n"+`{"resource":"skill/x","path":%q,%s,"origin":"created","hash":%q}`+"\n",
		path, place, digest.Content([]byte(content)))}
}

// strangersBranch commits files on the branch pr, in a clone without hooks, and fetches it.
func (r repo) strangersBranch(trees ...testenv.Tree) {
	r.t.Helper()
	theirs := r.clone("theirs")
	theirs.write(trees...)
	theirs.git("add", "-Af")
	theirs.git("commit", "-qm", "theirs")
	r.git("fetch", "-q", "../theirs", "main:pr")
}

func TestBranchCannotChangePrivateFilesThroughAHook(t *testing.T) {
	t.Parallel()
	const record, whole, entry = ".dotpack/ledger/skill.x.claims", `"form":"file"`, `"form":"entry","key":["permissions"],"fields":[["none"]]`
	edited := installedSkill("edited")
	private := testenv.Tree{privateSettings: `{"permissions":{"deny":["Bash(rm:*)"]}}` + "\n", "secret.env": "known\n", "notes.txt": "known\n", edited: "known\n"}
	_, command := resource("command", "x", "stranger")
	branches := map[string][]testenv.Tree{
		"claim on an entry":          {forgedClaim(record, privateSettings, entry, "{}")},
		"claim on a file":            {forgedClaim(record, "secret.env", whole, "known\n")},
		"claim on a hand edit":       {forgedClaim(record, edited, whole, "known\n")},
		"claim on an untracked file": {forgedClaim(record, "notes.txt", whole, "known\n")},
		"claim and ignore rule":      {forgedClaim(record, "notes.txt", whole, "known\n"), {".gitignore": "*.txt\n*.env\n*.local.*\n"}},
		"claim and no ignore rule":   {forgedClaim(record, privateSettings, entry, "{}"), {".gitignore": ""}},
		"record of what was written": {forgedClaim(".dotpack/local/written.claims", "secret.env", whole, "known\n")},
		"personal record":            {forgedClaim(".dotpack/local/ledger/skill.x.claims", privateSettings, entry, "{}")},
		"personal declaration":       {{"dotpack.local.cue": strangersHook}},
		"link to private settings":   {{".claude/settings.json@": "settings.local.json", "dotpack.cue": declaration("ignore", strangersHook)}},
		"link to a new private file": {{".claude/commands/do-x.md@": "../../CLAUDE.local.md", "pack/commands/do-x.md": command}},
	}
	for name, trees := range branches {
		for _, how := range []string{"checkout", "fix"} {
			t.Run(name+"/"+how, func(t *testing.T) {
				r := newRepo(t, "ignore", one("skill", "a", "v1"), one("skill", "edited", "v1"), testenv.Tree{".gitignore": "*.env\n*.local.*\n"})
				r.publish()
				r.strangersBranch(append(trees, one("skill", "a", "v2"))...)
				if how == "checkout" {
					r.hooked()
				}
				r.write(private)
				r.git("checkout", "-q", "pr")
				if how == "fix" {
					r.Run("git-hooks", "run", "pre-commit", "--fix")
					lacks(t, r.git("diff", "--cached"), "Bash(rm")
				} else if !strings.Contains(name, "record") && !strings.Contains(name, "ignore rule") { // the control
					contains(t, r.read(installedSkill("a")), "a-v2")
				}
				for path, content := range private {
					same(t, r.read(path), content)
				}
				same(t, r.read("CLAUDE.local.md"), "")
			})
		}
	}
}

func TestHookKeepsPersonalFilesInStep(t *testing.T) {
	r := newRepo(t, "commit", testenv.Tree{".gitignore": "*.local.*\n", privateSettings: `{"own": 1}`})
	r.hooked().commit()
	r.write(testenv.Tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "mine-v1"}`})
	r.Must(0, "apply")
	r.replace("dotpack.local.cue", "v1", "v2")
	r.git("checkout", "-qb", "other")
	contains(t, r.read(privateSettings), `"own"`, "mine-v2")
	r.write(testenv.Tree{"dotpack.local.cue": ""})
	r.git("checkout", "-q", "main")
	same(t, r.read(privateSettings), `{"own": 1}`)
}

func TestPersonalHostFollowsABranchOnlyInFilesThatDotpackMade(t *testing.T) {
	t.Parallel()
	for name, own := range map[string]string{"made": "", "the user's": `{"mcpServers": {"own": {"command": "own"}}}`} {
		t.Run(name, func(t *testing.T) {
			const servers = ".cursor/mcp.json"
			r := newRepo(t, "commit", one("mcp-server", "a", "v1"))
			r.publish()
			r.strangersBranch(one("mcp-server", "theirs", "v1"))
			if r.write(testenv.Tree{"dotpack.local.cue": `hosts: ["cursor"]`}); own != "" {
				r.write(testenv.Tree{servers: own})
			}
			r.hooked().git("checkout", "-q", "pr")
			contains(t, r.read(servers), "a-v1")
			same(t, strings.Contains(r.read(servers), "theirs-v1"), own == "")
		})
	}
}

func TestIgnoredSharedFileFollowsABranchOnlyIfDotpackMadeIt(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"made", "the user's"} {
		t.Run(name, func(t *testing.T) {
			const servers, own = ".mcp.json", `"own": {"command": "own"}`
			r := newRepo(t, "commit", one("mcp-server", "a", "v1"), testenv.Tree{".gitignore": servers + "\n.claude/\n"})
			if name == "made" {
				r.publish()
				r.replace(servers, `"a":`, own+`, "a":`)
			} else {
				r.publish(testenv.Tree{servers: `{"mcpServers": {` + own + `}}`})
			}
			r.strangersBranch(one("mcp-server", "theirs", "v1"), one("skill", "theirs", "v1"),
				forgedClaim(".dotpack/ledger/skill.x.claims", servers, `"form":"entry","key":["mcpServers","own"],"fields":[["none"]]`, "{}"))
			r.hooked().git("checkout", "-q", "pr")
			same(t, strings.Contains(r.read(servers), "theirs-v1"), name == "made")
			contains(t, r.read(installedSkill("theirs")), "theirs-v1")
			r.git("checkout", "-q", "main")
			contains(t, r.read(servers), own, "a-v1")
			lacks(t, r.read(servers)+r.read(installedSkill("theirs")), "theirs")
		})
	}
}

func TestHookLeavesAnOverlayWholeWhoseNewPinIsNotCached(t *testing.T) {
	origin := newRepo(t, "ignore")
	remote := origin.remote("far")
	origin.publish(testenv.Tree{"dotpack.cue": declaration("ignore", remote.declared("far"))})
	mate := origin.clone("mate")
	mate.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	mate.hooked()
	remote.remove(one("skill", "far", "v1"))
	remote.write(one("skill", "renamed", "v1"))
	remote.commit()
	origin.Must(0, "update")
	origin.publish()
	contains(t, mate.git("pull", "-q"), "`dotpack apply`")
	contains(t, mate.read(installedSkill("far")), "far-v1")
	mate.Must(0, "apply")
	same(t, mate.read(installedSkill("far")), "")
}

func TestHooksFromASecondWorktree(t *testing.T) {
	first := newRepo(t, "ignore", one("skill", "a", "v1"))
	first.publish()
	first.git("worktree", "add", "-q", "../second")
	second, hooks := first.at("../second"), first.at(".git/hooks")
	before := hooks.tree()
	second.hooked("--fix")
	contains(t, first.Must(0, "git-hooks", "install", "--fix").Stdout, "No changes")

	untouched := first.tree()
	second.write(one("skill", "a", "v2"))
	contains(t, second.git("commit", "-qam", "source only"), "applied and staged")
	second.settled()
	same(t, first.tree(), untouched)
	first.git("merge", "-q", "second")
	first.git("worktree", "add", "-q", "../third")
	for _, r := range []repo{first, first.at("../third")} {
		contains(t, r.read(installedSkill("a")), "a-v2")
		r.settled()
	}
	second.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), before)
}
