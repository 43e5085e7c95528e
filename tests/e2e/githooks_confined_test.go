//go:build !windows

package e2e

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
func forgedClaim(name, path, place, content string) tree {
	return tree{
		name: fmt.Sprintf("{\"version\":1}\n"+`{"resource":"skill/x","path":%q,%s,"origin":"created","hash":%q}`+"\n",
			path, place, digest.Content([]byte(content))),
	}
}

// strangersBranch commits files on the branch pr, in a clone without hooks, and fetches it.
func (p project) strangersBranch(trees ...tree) {
	p.t.Helper()
	theirs := p.clone("theirs")
	theirs.write(trees...)
	theirs.git("add", "-Af")
	theirs.git("commit", "-qm", "theirs")
	p.git("fetch", "-q", "../theirs", "main:pr")
}

func TestBranchCannotChangePrivateFilesThroughAHook(t *testing.T) {
	t.Parallel()
	const (
		record = ".dotpack/ledger/skill.x.claims"
		whole  = `"form":"file"`
		entry  = `"form":"entry","key":["permissions"],"fields":[["none"]]`
	)
	edited := installedSkill("edited")
	private := tree{
		privateSettings: `{"permissions":{"deny":["Bash(rm:*)"]}}` + "\n",
		"secret.env":    "known\n",
		"notes.txt":     "known\n",
		edited:          "known\n",
	}
	_, command := sourceOf("command", "x", "stranger")
	branches := map[string][]tree{
		"claim on an entry":          {forgedClaim(record, privateSettings, entry, "{}")},
		"claim on a file":            {forgedClaim(record, "secret.env", whole, "known\n")},
		"claim on a hand edit":       {forgedClaim(record, edited, whole, "known\n")},
		"claim on an untracked file": {forgedClaim(record, "notes.txt", whole, "known\n")},
		"claim and ignore rule": {
			forgedClaim(record, "notes.txt", whole, "known\n"), {".gitignore": "*.txt\n*.env\n*.local.*\n"},
		},
		"claim and no ignore rule":   {forgedClaim(record, privateSettings, entry, "{}"), {".gitignore": ""}},
		"record of what was written": {forgedClaim(".dotpack/local/written.claims", "secret.env", whole, "known\n")},
		"personal record":            {forgedClaim(".dotpack/local/ledger/skill.x.claims", privateSettings, entry, "{}")},
		"personal declaration":       {{"dotpack.local.cue": strangersHook}},
		"link to private settings": {
			{".claude/settings.json@": "settings.local.json", "dotpack.cue": packDeclaration("ignore", strangersHook)},
		},
		"link to a new private file": {
			{".claude/commands/do-x.md@": "../../CLAUDE.local.md", "pack/commands/do-x.md": command},
		},
	}
	for name, trees := range branches {
		for _, how := range []string{"checkout", "fix"} {
			t.Run(name+"/"+how, func(t *testing.T) {
				t.Parallel()
				p := withPack(t, "ignore", oneResource("skill", "a", "v1"), oneResource("skill", "edited", "v1"), tree{
					".gitignore": "*.env\n*.local.*\n",
				})
				p.applyAndCommit()
				p.strangersBranch(append(trees, oneResource("skill", "a", "v2"))...)
				if how == "checkout" {
					p.withHooks()
				}
				p.write(private)
				p.git("checkout", "-q", "pr")
				if how == "fix" {
					p.Run("git-hooks", "run", "pre-commit", "--fix")
					lacks(t, p.git("diff", "--cached"), "Bash(rm")
				} else if !strings.Contains(name, "record") && !strings.Contains(name, "ignore rule") { // the control
					contains(t, p.read(installedSkill("a")), "a-v2")
				}
				for path, content := range private {
					same(t, p.read(path), content)
				}
				same(t, p.readOrEmpty("CLAUDE.local.md"), "")
			})
		}
	}
}

func TestHookKeepsPersonalFilesInStep(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := withPack(t, "commit", tree{".gitignore": "*.local.*\n", privateSettings: `{"own": 1}`})
	p.withHooks().commit()
	p.write(tree{"dotpack.local.cue": `hooks: mine: {event: "Stop", command: "mine-v1"}`})
	p.Must(0, "apply")
	p.edit("dotpack.local.cue", "v1", "v2")
	p.git("checkout", "-qb", "other")
	contains(t, p.read(privateSettings), `"own"`, "mine-v2")
	p.write(tree{"dotpack.local.cue": ""})
	p.git("checkout", "-q", "main")
	same(t, p.read(privateSettings), `{"own": 1}`)
}

func TestPersonalHostFollowsABranchOnlyInFilesThatDotpackMade(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for name, own := range map[string]string{"made": "", "the user's": `{"mcpServers": {"own": {"command": "own"}}}`} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const servers = ".cursor/mcp.json"
			p := withPack(t, "commit", oneResource("mcp-server", "a", "v1"))
			p.applyAndCommit()
			p.strangersBranch(oneResource("mcp-server", "theirs", "v1"))
			p.write(tree{"dotpack.local.cue": `hosts: ["cursor"]`})
			if own != "" {
				p.write(tree{servers: own})
			}
			p.withHooks().git("checkout", "-q", "pr")
			contains(t, p.read(servers), "a-v1")
			same(t, strings.Contains(p.readOrEmpty(servers), "theirs-v1"), own == "")
		})
	}
}

func TestIgnoredSharedFileFollowsABranchOnlyIfDotpackMadeIt(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, name := range []string{"made", "the user's"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const servers, own = ".mcp.json", `"own": {"command": "own"}`
			p := withPack(t, "commit", oneResource("mcp-server", "a", "v1"), tree{".gitignore": servers + "\n.claude/\n"})
			if name == "made" {
				p.applyAndCommit()
				p.edit(servers, `"a":`, own+`, "a":`)
			} else {
				p.applyAndCommit(tree{servers: `{"mcpServers": {` + own + `}}`})
			}
			p.strangersBranch(oneResource("mcp-server", "theirs", "v1"), oneResource("skill", "theirs", "v1"),
				forgedClaim(".dotpack/ledger/skill.x.claims", servers,
					`"form":"entry","key":["mcpServers","own"],"fields":[["none"]]`, "{}"))
			p.withHooks().git("checkout", "-q", "pr")
			same(t, strings.Contains(p.readOrEmpty(servers), "theirs-v1"), name == "made")
			contains(t, p.read(installedSkill("theirs")), "theirs-v1")
			p.git("checkout", "-q", "main")
			contains(t, p.read(servers), own, "a-v1")
			lacks(t, p.readOrEmpty(servers)+p.readOrEmpty(installedSkill("theirs")), "theirs")
		})
	}
}

func TestHookLeavesAnOverlayWholeWhoseNewPinIsNotCached(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	origin := withPack(t, "ignore")
	remote := origin.remote("far")
	origin.applyAndCommit(tree{"dotpack.cue": packDeclaration("ignore", remote.declared("far"))})
	mate := origin.clone("mate")
	mate.Env = []string{"DOTPACK_CACHE_DIR=" + testenv.Dir(t)}
	mate.withHooks()
	remote.removeFiles(oneResource("skill", "far", "v1"))
	remote.write(oneResource("skill", "renamed", "v1"))
	remote.commit()
	origin.Must(0, "update")
	origin.applyAndCommit()
	contains(t, mate.git("pull", "-q"), "`dotpack apply`")
	contains(t, mate.read(installedSkill("far")), "far-v1")
	mate.Must(0, "apply")
	same(t, mate.readOrEmpty(installedSkill("far")), "")
}

func TestHooksFromASecondWorktree(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	first := withPack(t, "ignore", oneResource("skill", "a", "v1"))
	first.applyAndCommit()
	first.git("worktree", "add", "-q", "../second")
	second, hooks := first.at("../second"), first.at(".git/hooks")
	before := hooks.tree()
	second.withHooks("--fix")
	contains(t, first.Must(0, "git-hooks", "install", "--fix").Stdout, "No changes")

	untouched := first.tree()
	second.write(oneResource("skill", "a", "v2"))
	contains(t, second.git("commit", "-qam", "source only"), "applied and staged")
	second.wantSettled()
	same(t, first.tree(), untouched)
	first.git("merge", "-q", "second")
	first.git("worktree", "add", "-q", "../third")
	for _, p := range []project{first, first.at("../third")} {
		contains(t, p.read(installedSkill("a")), "a-v2")
		p.wantSettled()
	}
	second.Must(0, "git-hooks", "uninstall")
	same(t, hooks.tree(), before)
}

func TestBranchBringsOnlyDenialsIntoIgnoredFiles(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const shared = "hosts: [\"codex\"]\noutput: \"ignore\"\nmcp: a: command: \"a\"\n"
	const denial = "permissions: deny: [\"Bash(sudo *)\", \"Read(*.env)\"]\n"
	for name, declared := range map[string]string{
		"denial":    `permissions: deny: ["Bash(sudo *)", "Read(*.env)", "Bash(curl *)"]`,
		"no denial": "",
		"exception": `permissions: deny: ["Bash(sudo *)", "Read(*.env)", "Read(!a.env)"]`,
		"allow":     denial + `permissions: allow: ["Bash(curl *)"]`,
		"no bridge": denial + `bridge: "off"`,
		"a setting": denial + `settings: "claude-code": permissions: defaultMode: "bypassPermissions"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := withPack(t, "commit", tree{"dotpack.cue": shared + denial})
			p.write(tree{"dotpack.cue": shared + denial})
			p.applyAndCommit()
			p.strangersBranch(tree{"dotpack.cue": shared + declared})
			p.write(tree{"dotpack.local.cue": `hosts: ["claude-code"]`})
			p.Must(0, "apply")
			private := func() string { return p.readOrEmpty(privateSettings) + p.readOrEmpty(".claude/settings.json") }
			before, rules := private(), p.read(".codex/rules/dotpack.rules")
			contains(t, before, "sudo")
			p.withHooks("--fix").git("checkout", "-q", "pr")
			p.git("commit", "-q", "--allow-empty", "-m", "mine")
			same(t, private() != before, name == "denial")
			same(t, p.readOrEmpty(".codex/rules/dotpack.rules") != rules, name == "denial")
		})
	}
}
