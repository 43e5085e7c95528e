package importing

import (
	"maps"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestASecondHostAddsToTheFirst(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"claude-code", "codex"}, {"codex", "claude-code"}} {
		p := testenv.NewProject(t, testenv.Tree{
			".mcp.json":          `{"mcpServers": {"db": {"command": "db"}, "both": {"command": "both"}, "odd": {"command": "one"}}}`,
			".codex/config.toml": "[mcp_servers.wiki]\ncommand = 'wiki'\n[mcp_servers.both]\ncommand = 'both'\n[mcp_servers.odd]\ncommand = 'two'\n",
		})
		first := imported(t, p, "--from", order[0])
		same(t, []string{order[0]}, first.Hosts)
		second := imported(t, p, "--from", order[1])
		own := map[string]string{"claude-code": "mcp-server/db main claude-code", "codex": "mcp-server/wiki main codex"}
		has(t, strings.Join(first.outline(), "\n"), own[order[0]])
		has(t, strings.Join(second.outline(), "\n"),
			own[order[1]], "mcp-server/both main claude-code,codex", "mcp-server/odd main-"+order[1]+" "+order[1])
		for _, r := range second.Resources {
			same(t, map[string]string{"mcp-server/odd": "from that of " + order[0] + " in its command"}[r.Resource], r.Differs)
		}
		// A further host gets each server once, without a clash between the two versions.
		edit(t, p, "dotpack.cue", `hosts: [`, `hosts: ["gemini-cli", `)
		p.Must(0, "apply")
		has(t, read(t, p, ".gemini/settings.json"), `"db"`, `"wiki"`, `"both"`, `"odd"`)
	}
}

func TestHostsOneAtATimeInAnyOrder(t *testing.T) {
	t.Parallel()
	for _, order := range []string{"gemini-cli codex claude-code copilot-cli", "copilot-cli claude-code codex gemini-cli"} {
		p := testenv.NewProject(t, team())
		for host := range strings.FieldsSeq(order) {
			imported(t, p, "--from", host) // a host that reads two folders of skills leaves one to a later host
		}
		last := imported(t, p)
		same(t, "", last.left())
		same(t, 0, len(last.Writes))
	}
}

func TestFilesThatAppearLaterAreAdded(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	testenv.Write(t, p.Dir, testenv.Tree{".claude/commands/new.md": "New.\n"})
	edit(t, p, ".gemini/settings.json", `"hooks": {"Before`, `"mcpServers": {"wiki": {"command": "wiki-mcp", "env": {"TOKEN": "$TOKEN"}}}, "hooks": {"Before`)
	edit(t, p, ".claude/settings.json", `"PreToolUse": [`, `"PreToolUse": [{"matcher": "Edit", "hooks": [{"type": "command", "command": "./guard.sh"}]}, `)
	same(t, []string{
		"command/new main claude-code", "hook/pre-tool-use-guard-2 main claude-code", "mcp-server/wiki main claude-code,codex,gemini-cli",
	}, imported(t, p).outline())
	if strings.Contains(read(t, p, "dotpack.cue"), "mcp-server/wiki") {
		t.Error("the exception for a host that now has the server is still there")
	}
	// Undoing it deletes the new sources and only changes the declaration, and the plan tells the two apart.
	has(t, strings.Join(strings.Fields(p.Must(0, "revert", "--yes").Stdout), " "), "- "+overlay+"commands/new.md", "~ dotpack.cue")
}

func TestADeclarationKeepsItsTextAndItsMeaning(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue":              "// ours\nhosts: [\"claude-code\"] // so far\noverlays: main: source: \"./kit\"\nmcp: db: command: \"db\"\nunmanaged: [\"mcp-server/mine\"]\n",
		"kit/skills/tidy/SKILL.md": skill,
	})
	p.Must(0, "apply")
	testenv.Write(t, p.Dir, testenv.Tree{".codex/config.toml": "[mcp_servers.wiki]\ncommand = 'wiki'\n[mcp_servers.mine]\ncommand = 'mine'\n"})
	same(t, []string{"mcp-server/wiki imported codex"}, imported(t, p).outline())
	has(t, read(t, p, "dotpack.cue"), "// ours\nhosts: [\"claude-code\", \"codex\"] // so far\noverlays: main: source: \"./kit\"\nmcp: db: command: \"db\"\n")
}

func TestWhatWasPendingStaysPending(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue": "hosts: [\"claude-code\"]\nmcp: db: command: \"db\"\n", ".mcp.json": `{"mcpServers": {"wiki": {"command": "wiki"}}}`,
	})
	same(t, []string{"mcp-server/wiki main claude-code"}, run(t, p).outline())
	same(t, `{"mcpServers": {"wiki": {"command": "wiki"}}}`, read(t, p, ".mcp.json"))
	has(t, p.Must(2, "check").Stdout, "mcp-server/db")
	p.Must(0, "apply")
	has(t, read(t, p, ".mcp.json"), `"db"`, `"wiki"`)
}

func TestAnEditedHookIsNotImportedAsANewOne(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, team())
	imported(t, p)
	edit(t, p, ".claude/settings.json", "guard.sh", "other.sh")
	r := run(t, p)
	has(t, r.left(), "may be a hand edit")
	same(t, 0, len(r.Writes))
}

func TestACopyOfWhatIsDeclaredIsLeftToApply(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{
		"dotpack.cue": "hosts: [\"claude-code\"]\nmcp: db: command: \"db\"\n", ".mcp.json": `{"mcpServers": {"db": {"command": "other"}}}`,
	})
	r := run(t, p)
	has(t, r.left(), "mcp-server/db is declared already")
	same(t, 0, len(r.Writes))
}

func TestIgnoredOutputLeavesImportedFilesCommitted(t *testing.T) {
	t.Parallel()
	p := testenv.NewProject(t, testenv.Tree{"dotpack.cue": "hosts: [\"claude-code\"]\noutput: \"ignore\"\n", ".claude/commands/ok.md": "Fine.\n"})
	same(t, []string{"command/ok main claude-code"}, imported(t, p).outline())
}

func TestASecondImportTakesBackWhatDestroyLeft(t *testing.T) {
	t.Parallel()
	files := team()
	files[".gemini/commands/git/fix.toml"] = "prompt = 'A version of its own.'\n"
	files[".claude/rules/kind.md"] = "Be kind.\n"
	p := testenv.NewProject(t, files)
	first := imported(t, p)
	state := withoutLocal(testenv.Read(t, p.Dir))
	p.Must(0, "destroy")
	second := imported(t, p)
	same(t, first.outline(), second.outline())
	same(t, "", second.left())
	same(t, state, withoutLocal(testenv.Read(t, p.Dir)))

	// A host that has no copies, and a copy that has changed since, wait for an apply.
	p.Must(0, "destroy")
	edit(t, p, "dotpack.cue", `hosts: [`, `hosts: ["opencode", `)
	edit(t, p, ".claude/rules/go.md", "gofmt", "tabs")
	has(t, run(t, p).left(), ".claude/rules/go.md: rule/go is declared already")
	const record = ".dotpack/ledger/mcp-server.wiki.claims"
	same(t, state[record], read(t, p, record))
}

func withoutLocal(tree testenv.Tree) testenv.Tree {
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasPrefix(name, ".dotpack/local/") })
	return tree
}
