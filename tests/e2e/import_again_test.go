package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestASecondHostAddsToTheFirst(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, order := range [][]string{{"claude-code", "codex"}, {"codex", "claude-code"}} {
		p := newProject(t, tree{
			".mcp.json": `{"mcpServers": {"db": {"command": "db"}, "both": {"command": "both"}, ` +
				`"odd": {"command": "one"}}}`,
			".codex/config.toml": "[mcp_servers.wiki]\ncommand = 'wiki'\n[mcp_servers.both]\ncommand = 'both'\n" +
				"[mcp_servers.odd]\ncommand = 'two'\n",
		})
		first := imported(t, p, "--from", order[0])
		same(t, first.Hosts, []string{order[0]})
		second := imported(t, p, "--from", order[1])
		own := map[string]string{"claude-code": "mcp-server/db main claude-code", "codex": "mcp-server/wiki main codex"}
		contains(t, strings.Join(first.outline(), "\n"), own[order[0]])
		contains(t, strings.Join(second.outline(), "\n"),
			own[order[1]], "mcp-server/both main claude-code,codex", "mcp-server/odd main-"+order[1]+" "+order[1])
		for _, r := range second.Resources {
			same(t, r.Differs, map[string]string{"mcp-server/odd": "from that of " + order[0] + " in its command"}[r.Resource])
		}
		// A further host gets each server once, without a clash between the two versions.
		p.edit("dotpack.cue", `hosts: [`, `hosts: ["gemini-cli", `)
		p.Must(0, "apply")
		contains(t, p.read(".gemini/settings.json"), `"db"`, `"wiki"`, `"both"`, `"odd"`)
	}
}

func TestHostsOneAtATimeInAnyOrder(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, order := range []string{
		"gemini-cli codex claude-code copilot-cli", "copilot-cli claude-code codex gemini-cli",
	} {
		p := newProject(t, threeHostsFiles())
		for host := range strings.FieldsSeq(order) {
			imported(t, p, "--from", host) // a host that reads two folders of skills leaves one to a later host
		}
		last := imported(t, p)
		same(t, last.left(), "")
		same(t, len(last.Writes), 0)
	}
}

func TestFilesThatAppearLaterAreAdded(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	p.write(tree{".claude/commands/new.md": "New.\n"})
	p.edit(".gemini/settings.json", `"hooks": {"Before`,
		`"mcpServers": {"wiki": {"command": "wiki-mcp", "env": {"TOKEN": "$TOKEN"}}}, "hooks": {"Before`)
	p.edit(".claude/settings.json", `"PreToolUse": [`,
		`"PreToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "./guard.sh"}]}, `)
	same(t, imported(t, p).outline(), []string{
		"command/new main claude-code", "hook/pre-tool-use-guard-2 main claude-code",
		"mcp-server/wiki main claude-code,codex,gemini-cli",
	})
	if strings.Contains(p.read("dotpack.cue"), "mcp-server/wiki") {
		t.Error("the exception for a host that now has the server is still there")
	}
	// Undoing it deletes the new sources and only changes the declaration, and the plan tells the two apart.
	contains(t, strings.Join(strings.Fields(p.Must(0, "revert", "--yes").Stdout), " "), "- "+mainOverlay+"commands/new.md",
		"~ dotpack.cue")
}

func TestADeclarationKeepsItsTextAndItsMeaning(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": "// ours\nhosts: [\"claude-code\"] // so far\noverlays: main: source: \"./kit\"\n" +
			"mcp: db: command: \"db\"\nunmanaged: [\"mcp-server/mine\"]\n",
		"kit/skills/tidy/SKILL.md": tidySkill,
	})
	p.Must(0, "apply")
	p.write(tree{".codex/config.toml": "[mcp_servers.wiki]\ncommand = 'wiki'\n[mcp_servers.mine]\ncommand = 'mine'\n"})
	same(t, imported(t, p).outline(), []string{"mcp-server/wiki imported codex"})
	contains(t, p.read("dotpack.cue"),
		"// ours\nhosts: [\"claude-code\", \"codex\"] // so far\noverlays: main: source: \"./kit\"\n"+
			"mcp: db: command: \"db\"\n")
}

func TestWhatWasPendingStaysPending(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": "hosts: [\"claude-code\"]\nmcp: db: command: \"db\"\n",
		".mcp.json":   `{"mcpServers": {"wiki": {"command": "wiki"}}}`,
	})
	same(t, runImport(t, p).outline(), []string{"mcp-server/wiki main claude-code"})
	same(t, p.read(".mcp.json"), `{"mcpServers": {"wiki": {"command": "wiki"}}}`)
	contains(t, p.Must(2, "check").Stdout, "mcp-server/db")
	p.Must(0, "apply")
	contains(t, p.read(".mcp.json"), `"db"`, `"wiki"`)
}

func TestAnEditedHookIsNotImportedAsANewOne(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, threeHostsFiles())
	imported(t, p)
	p.edit(".claude/settings.json", "guard.sh", "other.sh")
	r := runImport(t, p)
	contains(t, r.left(), "may be a hand edit")
	same(t, len(r.Writes), 0)
}

func TestACopyOfWhatIsDeclaredIsLeftToApply(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": "hosts: [\"claude-code\"]\nmcp: db: command: \"db\"\n",
		".mcp.json":   `{"mcpServers": {"db": {"command": "other"}}}`,
	})
	r := runImport(t, p)
	contains(t, r.left(), "mcp-server/db is declared already")
	same(t, len(r.Writes), 0)
}

func TestIgnoredOutputLeavesImportedFilesCommitted(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": "hosts: [\"claude-code\"]\noutput: \"ignore\"\n", ".claude/commands/ok.md": "Fine.\n",
	})
	same(t, imported(t, p).outline(), []string{"command/ok main claude-code"})
}

func TestASecondImportTakesBackWhatDestroyLeft(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	files := threeHostsFiles()
	files[".gemini/commands/git/fix.toml"] = "prompt = 'A version of its own.'\n"
	files[".claude/rules/kind.md"] = "Be kind.\n"
	p := newProject(t, files)
	first := imported(t, p)
	state := p.tree()
	p.Must(0, "destroy")
	second := imported(t, p)
	same(t, second.outline(), first.outline())
	same(t, second.left(), "")
	same(t, p.tree(), state)

	// A host that has no copies, and a copy that has changed since, wait for an apply.
	p.Must(0, "destroy")
	p.edit("dotpack.cue", `hosts: [`, `hosts: ["opencode", `)
	p.edit(".claude/rules/go.md", "gofmt", "tabs")
	contains(t, runImport(t, p).left(), ".claude/rules/go.md: rule/go is declared already")
	const record = ".dotpack/ledger/mcp-server.wiki.claims"
	same(t, p.read(record), state[record])
}
