package e2e

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	guardedHosts = `hosts: ["claude-code", "codex", "gemini-cli", "opencode", "qwen-code", "copilot-cli", "pi", "cursor"]
`
	teamRules = `permissions: {
	deny: ["Read(./.env)", "Bash(git push *)", "mcp__db__drop"]
	ask: ["Bash(git *)"]
	allow: ["Bash(npm test *)"]
}
`
)

// ownRules are hand-written rules, in each file that dotpack adds its own to.
func ownRules() tree {
	return tree{
		".claude/settings.json": `{"permissions": {"deny": ["Bash(rm *)", "Bash(git push *)"]}}`,
		".qwen/settings.json":   "{\n  // mine\n  \"permissions\": {\"allow\": []}\n}\n",
		".gemini/settings.json": `{"policyPaths": ["mine.toml"]}`,
		".codex/config.toml":    "[mcp_servers.db]\ncommand = \"db\"\ndisabled_tools = [\"wipe\"] # mine\n",
		".cursor/cli.json":      `{"permissions": {"allow": ["Shell(ls)"], "deny": []}}`,
		".cursorignore":         "dist\n",
		"opencode.json":         `{"permission": {"read": "ask", "bash": {"git push *": "allow"}}}`,
	}
}

func TestPermissionsStandBesideTheUsersRulesAndLeaveNoTrace(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, ownRules(), tree{"dotpack.cue": guardedHosts + teamRules})
	before := p.tree()
	p.Must(0, "apply")
	p.Must(0, "check")
	for name, own := range ownRules() {
		if now := p.read(name); now == own || !isSubsequence(own, now) {
			t.Errorf("%s was not added to:\n%s", name, now)
		}
	}
	contains(t, p.read(".codex/config.toml"), `disabled_tools = ["wipe", "drop"]`)

	// A rule that moves to another list takes its place in the order.
	p.edit("dotpack.cue", `"Bash(git push *)"`, `"Bash(git *)"`, `ask: ["Bash(git *)"]`, `ask: ["Bash(git push *)"]`)
	p.Must(0, "apply")
	p.Must(0, "check")
	containsWords(t, p.read("opencode.json"), `"git push *": "ask", "git *": "deny"`)

	clone := p.commitAndClone()
	clone.Must(0, "check")
	clone.Must(0, "destroy")
	clone.write(tree{"dotpack.cue": before["dotpack.cue"]})
	same(t, clone.tree(), before)
}

func TestPersonalPermissionsAddToTheProjectsAndStayOutOfGit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, output := range []string{"commit", "ignore"} {
		t.Run(output, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, tree{"dotpack.cue": `hosts: ["claude-code", "codex", "gemini-cli", "opencode"]` +
				"\noutput: \"" + output + "\"\n" + teamRules})
			p.Must(0, "apply")
			p.commit()
			before := p.tree()

			p.write(tree{personalFile: `hosts: ["qwen-code", "pi"]
permissions: {deny: ["Bash(make deploy *)", "Read(./.env)"], ask: ["Bash(git push origin *)"]}
settings: "qwen-code": model: name: "mine"
`})
			printed := p.Must(0, "apply").Stderr
			contains(t, printed, "ask Bash(git push origin *), which would outrank a stricter rule")
			lacks(t, printed, "deny ")
			p.Must(0, "check")
			wantClean(t, p)
			for _, name := range []string{
				".claude/settings.local.json", ".codex/rules/dotpack.local.rules", ".gemini/policies/dotpack.local.toml",
				".opencode/opencode.json", ".qwen/settings.json", ".agents/bridge/codex.local.json",
				".agents/bridge/pi.local.json",
			} {
				contains(t, p.read(name), "deploy")
			}
			contains(t, p.read(".qwen/settings.json"), "Bash(git push *)")
			contains(t, p.read(".agents/bridge/pi.json"), "Bash(git push *)")

			p.remove(personalFile)
			p.Must(0, "apply")
			same(t, p.tree(), before)
		})
	}
}

func TestADenialWithNoPrivatePlaceIsNamedWhateverLossySays(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": `hosts: ["claude-code"]` + "\nlossy: \"allow\"\n" + teamRules, ".qwen/settings.json": "{}",
	})
	p.Must(0, "apply")
	p.commit()
	p.write(tree{personalFile: `hosts: ["qwen-code"]` + "\n" + `permissions: deny: ["Bash(make deploy *)"]`})
	contains(t, p.Must(0, "apply").Stderr, "deny Bash(make deploy *), for which it has no place",
		"rules that have no private place", "the bridge's hook, which has no private place")
	wantClean(t, p)
}

func TestAPersonalFileCannotDisablePermissionsOrSettings(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": guardedHosts + teamRules + `settings: codex: model: "a"`,
		personalFile:  `disable: ["permission/declared", "setting/declared/codex"]`,
	})
	contains(t, p.Must(1, "apply").Stderr, personalFile+":1:11: permission/declared cannot be disabled",
		"setting/declared/codex cannot be disabled")
}

func TestUnmanagedPermissionsKeepWhatMakesThemHold(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": guardedHosts + teamRules})
	p.Must(0, "apply")
	before := p.tree("dotpack.cue", ".dotpack")
	p.write(tree{"dotpack.cue": guardedHosts + teamRules + `unmanaged: ["permission/declared"]`})
	p.Must(0, "apply")
	p.Must(0, "check")
	same(t, p.tree("dotpack.cue", ".dotpack"), before)
}

func TestADeniedToolGoesWithItsServerOnCodex(t *testing.T) {
	t.Parallel()
	const hosts, server = `hosts: ["codex"]` + "\n", `mcp: db: {command: "db", tools: deny: ["wipe"]}`
	p := newProject(t, tree{"dotpack.cue": hosts + teamRules + server})
	p.Must(0, "apply")
	contains(t, p.read(".codex/config.toml"), `disabled_tools = ["wipe", "drop"]`)
	p.write(tree{"dotpack.cue": hosts + teamRules})
	p.Must(0, "apply")
	p.Must(0, "check")
	same(t, p.has(".codex/config.toml"), false) // Codex does not start with half a server
}

func TestPermissionsAtHomeAndOnAnOwnHost(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t)
	home := p.home()
	home.write(tree{
		".agents/dotpack.cue":     `hosts: ["heron", "gemini-cli", "hermes", "antigravity-cli"]` + "\n" + teamRules,
		".agents/hosts/heron.cue": `version: 1, permission: {user: "~/.heron/rules.json", key: "rules"}`,
		".gemini/settings.json":   `{"policyPaths": ["~/mine.toml"]}`,
	})
	before := home.tree(".cache")
	p.Must(0, "apply", "--scope", "user")
	p.Must(0, "check", "--scope", "user")
	containsWords(t, home.read(".heron/rules.json"), `"Read(./.env)"`, `"Bash(npm test *)"`)
	contains(t, home.read(".gemini/settings.json"),
		"~/.gemini/policies/dotpack.toml", "rules=@7E/.agents/bridge/gemini-cli.json")
	contains(t, home.read(".agents/bridge/hermes.json"), "Read(./.env)")
	p.Must(0, "destroy", "--scope", "user")
	same(t, home.tree(".cache", ".agents/.dotpack"), before)
}

func TestTheBridgesRulesAreNoOverlaysFiles(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": `hosts: ["pi"]
overlays: own: {source: "./.agents", files: "dir"}
overlays: kit: {source: "./kit", files: "flat"}
` + teamRules,
		".agents/notes.md": "Notes.", "kit/bridge/pi.local.json": `{"deny": ["Bash"]}`, "kit/bridge/other.json": "{}",
	})
	contains(t, p.Must(0, "apply").Stderr, "pi.local.json: would be a declaration")
	p.Must(0, "check")
	same(t, p.has(".agents/bridge/pi.local.json"), false)
	same(t, p.has(".agents/bridge/other.json"), true)
	same(t, p.has(".agents/overlays/own/bridge/pi.json"), false)
}
