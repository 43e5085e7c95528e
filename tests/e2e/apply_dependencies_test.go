//go:build !windows

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// upstream is a git repository with an overlay that is released under tags.
type upstream struct {
	t   *testing.T
	dir string
}

func newUpstream(t *testing.T) upstream { return upstream{t, testenv.Dir(t)} }

func (u upstream) release(tag string, files tree) (commit string) {
	u.t.Helper()
	testenv.Write(u.t, u.dir, files)
	commit = testenv.Commit(u.t, u.dir)
	testenv.Git(u.t, u.dir, "tag", tag)
	return commit
}

// entry returns the line that names the repository as an overlay, in a declaration or an overlay.cue.
func (u upstream) entry(name, fields string) string {
	return fmt.Sprintf("overlays: %s: {source: %q, %s}\n", name, "file://"+u.dir, fields)
}

// releasedLibrary has the command hi, which says its version.
func releasedLibrary(t *testing.T, tags ...string) upstream {
	u := newUpstream(t)
	for _, tag := range tags {
		u.release(tag, tree{"commands/hi.md": tag + "\n"})
	}
	return u
}

// releasedWith has v1.0.0, with that overlay.cue.
func releasedWith(t *testing.T, overlayFile string) upstream {
	u := newUpstream(t)
	u.release("v1.0.0", tree{"overlay.cue": overlayFile})
	return u
}

func onClaude(entries ...string) tree {
	return tree{"dotpack.cue": hostsField("claude-code") + strings.Join(entries, "")}
}

const (
	libraryCommand = ".claude/commands/hi.md"
	libraryPin     = ".dotpack/ledger/overlay.lib.pin"
)

func TestADependencyIsPinnedUpdatedAndRemovedWithItsParent(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	lib, other := newUpstream(t), releasedWith(t, `mcp: other: command: "one"`)
	first := lib.release("v1.0.0", tree{
		"commands/hi.md": "v1.0.0\n", "commands/unwanted.md": "No.\n",
		"overlay.cue": "inputs: team!: string\nmcp: tickets: command: \"tickets-\\(inputs.team)\"\n",
	})
	base := releasedWith(t, "inputs: name!: string\n"+
		lib.entry("lib", `ref: "^1", with: team: inputs.name, exclude: ["command/unwanted"]`))
	p := newProject(t, onClaude(base.entry("base", `with: name: "pay"`), other.entry("other", "")))
	p.says(0, "", "apply")
	contains(t, p.read(".mcp.json"), "tickets-pay")
	same(t, p.has(".claude/commands/unwanted.md"), false)
	contains(t, p.read(libraryPin), `{"version":2}`, first, `"via":"base","neededBy":["base"]`)
	contains(t, p.read(".dotpack/ledger/mcp-server.other.claims"), `{"version":2}`)

	lib.release("v1.1.0", tree{"commands/hi.md": "v1.1.0\n"})
	lib.release("v2.0.0", tree{"commands/hi.md": "v2.0.0\n"})
	p.withNewHome().says(0, "", "check")
	containsWords(t, p.Must(2, "outdated", "--exit-code").Stdout, "NEEDED BY", "lib ^1 v1.0.0 v1.1.0 v2.0.0 behind base")
	p.Must(0, "update", "other")
	contains(t, p.read(libraryCommand), "v1.0.0")
	p.says(1, "is a dependency, whose ref is set by base", "update", "lib", "--ref", "^2")
	p.says(0, "v1.0.0 -> v1.1.0", "update", "base")
	contains(t, p.read(libraryCommand), "v1.1.0")
	p.Must(0, "outdated", "--exit-code")

	pin := p.read(libraryPin)
	p.edit("dotpack.cue", "with:", "enabled: false, with:")
	p.Must(0, "apply")
	same(t, p.has(libraryCommand), false)
	same(t, p.read(libraryPin), pin)
	p.write(onClaude())
	p.Must(0, "apply")
	same(t, p.has(libraryPin), false)
}

func TestOverlaysShareADependencyAtAVersionThatMeetsAll(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	lib := releasedLibrary(t, "v1.0.0", "v1.1.0", "v1.2.0")
	near := releasedWith(t, lib.entry("lib", `ref: "^1"`))
	far := releasedWith(t, releasedWith(t, lib.entry("lib", `ref: "~1.1"`)).entry("middle", ""))
	p := newProject(t, onClaude(near.entry("near", ""), far.entry("far", "")))
	p.says(0, "", "apply")
	contains(t, p.read(libraryCommand), "v1.1.0")
	contains(t, p.read(libraryPin), `"ref":"^1 & ~1.1"`, `"neededBy":["middle","near"]`)
	p.says(0, "", "check", "--offline")
	p.write(onClaude(far.entry("far", ""), near.entry("near", "")))
	p.says(0, "", "check")

	lib.release("v1.1.1", tree{"commands/hi.md": "v1.1.1\n"})
	p.Must(0, "update", "far")
	contains(t, p.read(libraryCommand), "v1.1.1")

	p.write(onClaude(near.entry("near", "")))
	p.Must(0, "apply", "--offline")
	contains(t, p.read(libraryCommand), "v1.1.1")
	p.Must(0, "update")
	contains(t, p.read(libraryCommand), "v1.2.0")
}

func TestAClashOfDependenciesShowsBothChainsAndTheDeclarationWins(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	lib, fork := releasedLibrary(t, "v1.0.0", "v2.0.0"), releasedLibrary(t, "v1.0.0")
	one := releasedWith(t, lib.entry("lib", `ref: "^1"`))
	for cause, c := range map[string]struct{ entry, warning string }{
		"no tag of its source is in all these ranges": {lib.entry("lib", `ref: "^2"`), "pinned outside what is asked"},
		"no one version meets these refs":             {lib.entry("lib", `ref: "v2.0.0"`), "pinned outside what is asked"},
		"they name different sources":                 {fork.entry("lib", `ref: "^1"`), "is declared as file://"},
		"their entries differ in prefix":              {lib.entry("lib", `ref: "^1", prefix: "x"`), "without the prefix"},
	} {
		both := one.entry("one", "") + releasedWith(t, "\n"+c.entry).entry("two", "")
		p := newProject(t, onClaude(both))
		contains(t, p.says(1, cause, "apply"), "one -> lib asks for", "(one:overlay.cue:1)", "two -> lib asks for",
			"(two:overlay.cue:2)", "declare it yourself")
		same(t, p.has(".claude"), false)

		p.write(onClaude(both, lib.entry("lib", `ref: "v1.0.0"`)))
		out := p.says(0, c.warning, "apply")
		contains(t, out, "two -> lib")
		lacks(t, out, "one -> lib")
		contains(t, p.read(libraryCommand), "v1.0.0")
		contains(t, p.read(libraryPin), `{"version":1}`)
	}
}

func TestADependencyThatMayNotBeFollowedIsAnError(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	lib := releasedLibrary(t, "v1.0.0", "v2.0.0")
	refused := func(want string, entries ...string) {
		t.Helper()
		p := newProject(t, onClaude(entries...))
		p.says(1, want, "apply")
		same(t, p.has(".claude"), false)
	}
	refused(`a:overlay.cue:1:16: the dependency "lib" is a local path`,
		releasedWith(t, fmt.Sprintf("overlays: lib: source: %q", lib.dir)).entry("a", ""))

	remote := newHTTPRemote(t)
	remote.commit(tree{"overlay.cue": lib.entry("lib", "")})
	refused("file:// URL in an overlay from another machine",
		fmt.Sprintf("overlays: a: source: %q\n", remote.server.URL+"/pack"))

	a, b := newUpstream(t), newUpstream(t)
	a.release("v1.0.0", tree{"overlay.cue": b.entry("b", "")})
	b.release("v1.0.0", tree{"overlay.cue": a.entry("a", "")})
	refused("in a cycle: a -> b -> a", a.entry("a", ""))
	refused(`in a cycle: mine -> b -> a, which is the source of "mine" again`, a.entry("mine", ""))
	refused("in a cycle: top -> a -> b -> a", releasedWith(t, a.entry("a", "")+b.entry("b", "")).entry("top", ""))

	twins := releasedWith(t, lib.entry("old", `ref: "^1"`)+lib.entry("new", `ref: "^2"`))
	refused(`the overlays "new" and "old" have the same source`, twins.entry("a", ""))
	refused(`the dependency "old" is disabled`, twins.entry("a", ""), lib.entry("old", "enabled: false"))
	refused("(a dependency: a -> lib)", releasedWith(t, lib.entry("lib", `ref: "^3"`)).entry("a", ""))
}

func TestDependenciesStayAsRecordedWhileASourceIsNotCached(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	lib, middle := releasedLibrary(t, "v1.0.0"), newUpstream(t)
	middle.release("v1.0.0", tree{
		"main/overlay.cue": lib.entry("lib", `ref: "~1.0"`), "main/overlay.toml": `requires = ["side"]`,
		"side/commands/side.md": "Side.\n",
	})
	base, other := releasedWith(t, middle.entry("middle", `dir: "main"`)), releasedWith(t, lib.entry("lib", `ref: "^1"`))
	p := newProject(t, onClaude(base.entry("base", ""), other.entry("other", "")))
	p.says(0, "", "apply")
	before := p.tree()
	same(t, p.has(".claude/commands/side.md"), true)
	for _, absent := range []upstream{base, middle, lib, other} {
		q := p.withNewHome()
		for _, cached := range []upstream{base, middle, lib, other} {
			if cached != absent { // a listing follows no dependency
				q.Must(0, "add", "file://"+cached.dir, "--list")
			}
		}
		q.says(0, "is not in the cache", "check", "--offline")
		same(t, q.tree(), before)
		q.edit(libraryCommand, "v1", "edited")
		q.Must(2, "check", "--offline")
		q.edit(libraryCommand, "edited", "v1")
	}
}

func TestWhatWidensRightsNeedsTheConsumersOwnTrust(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	rights := func(name string) string {
		return strings.ReplaceAll(`permissions: {deny: ["Bash(deny-X *)"], ask: ["Bash(ask-X *)"], allow: ["Bash(allow-X *)"]}
settings: "claude-code": env: "setting-X": "1"
mcp: X: {command: "server-X", "gemini-cli": {trust: true, timeout: 1234}}
`, "X", name)
	}
	lib := releasedWith(t, rights("lib"))
	base := releasedWith(t, rights("base")+lib.entry("lib", `trust: ["*"]`))
	hosts := hostsField("claude-code", "gemini-cli")
	p := newProject(t, tree{"dotpack.cue": hosts + base.entry("base", "")})
	contains(t, p.Must(0, "apply").Output(), "`trust: [\"permission/base\"]`", "`trust: [\"setting/base/claude-code\"]`",
		`trust has no effect on the dependency "lib"`)
	contains(t, p.read(".claude/settings.json"), "deny-base", "ask-base", "deny-lib", "ask-lib")
	contains(t, p.read(".gemini/settings.json"), "server-base", "1234")
	same(t, holding(p.tree(), "allow-"), nil)
	same(t, holding(p.tree(), "setting-"), nil)
	lacks(t, p.read(".gemini/settings.json"), "trust")

	trusted := hosts + base.entry("base", `trust: ["*"]`)
	p.write(tree{"dotpack.cue": trusted})
	p.says(0, `declare the overlay "lib"`, "apply")
	contains(t, p.read(".claude/settings.json"), "allow-base", "setting-base")
	lacks(t, p.read(".claude/settings.json"), "allow-lib", "setting-lib")
	same(t, strings.Count(p.read(".gemini/settings.json"), `"trust"`), 1)

	p.write(tree{"dotpack.cue": trusted + lib.entry("lib", `trust: ["permission/*"]`)})
	p.Must(0, "apply")
	contains(t, p.read(".claude/settings.json"), "allow-lib")
	lacks(t, p.read(".claude/settings.json"), "setting-lib")
}

func TestAnUpdateSaysThatAShadowedResourceChanged(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	base := newUpstream(t)
	base.release("v1.0.0", tree{"commands/hi.md": "One.\n", "commands/same.md": "Same.\n"})
	p := newProject(t, onClaude(base.entry("base", ""), "overlays: mine: {source: \"./mine\", priority: 600}\n"),
		tree{"mine/commands/hi.md": "Mine.\n", "mine/commands/same.md": "Mine.\n"})
	p.Must(0, "apply")
	base.release("v1.1.0", tree{"commands/hi.md": "Two.\n"})
	const notice = "command/hi of overlay base has changed, but that of overlay mine shadows it"
	p.says(0, notice, "update", "--dry-run")
	out := p.says(0, notice, "update")
	contains(t, out, "mine/commands/hi.md")
	lacks(t, out, "command/same of overlay")
	p.says(0, "", "update")
}
