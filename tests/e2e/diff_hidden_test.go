package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestDiffShowsWhatAFieldMakesRunOrAllows(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const agent = "---\nname: a\ndescription: Looks.\ntools: Read\n---\nLook.\n"
	p := diffBase(t, tree{"o/agents/a.md": agent, "dotpack.cue": localOverlay + `
mcp: db: {command: "db-mcp", cwd: "a"}
mcp: wiki: {url: "https://wiki.example.test", tools: {allow: ["read"], deny: ["drop"]}}
hooks: g: {event: "PreToolUse", command: "guard", timeout: 30}
`})
	const ended = "- hook PreToolUse: guard  (hook/g; claude-code): this guard no longer runs"
	for _, c := range []struct {
		old, now string
		shows    []string
	}{
		{`cwd: "a"`, `cwd: "b"`, []string{`+ db-mcp {"cwd":"b"}`}},
		{`cwd: "a"`, `cwd: "a", codex: command: "other"`, []string{`+ other {"cwd":"a"}  (mcp-server/db; codex)`}},
		{`cwd: "a"`, `cwd: "a", "claude-code": headersHelper: "x.sh"`, []string{`"headersHelper":"x.sh"}  (mcp-server/db;`}},
		{"30", `30, "claude-code": command: "true"`, []string{ended, "+ PreToolUse: true  (hook/g; claude-code)"}},
		{"30", `30, "claude-code": async: true`, []string{ended, `+ PreToolUse: guard {"async":true}`}},
		{`"db-mcp"`, `"sh", args: ["-c", "` + strings.Repeat("a; ", 500) + `last"]`, []string{"-v shows all] ", "; last'"}},
		{"30", "1", []string{"~ hook PreToolUse: timeout 1"}},
		{`["read"]`, `["read", "write"]`, []string{"+ tools: write  (mcp-server/wiki; codex)"}},
		{`, deny: ["drop"]`, "", []string{"- refused tools: drop  (mcp-server/wiki; codex)"}},
	} {
		p.edit("dotpack.cue", c.old, c.now)
		contains(t, p.diff(), c.shows...)
		p.git("checkout", "dotpack.cue")
	}
	p.edit("dotpack.cue", "30", `60, "claude-code": statusMessage: "Checking"`, `["drop"]`, `["drop", "wipe"]`)
	lacks(t, p.diff(), "Widens", "Will newly run")

	p.edit("o/agents/a.md", "tools: Read", "tools: Read\nclaude-code:\n  tools: Read, Bash")
	contains(t, p.diff(), "+ tools: Bash  (agent/a; claude-code)")
}

func TestDiffShowsAGuardThatLosesItsScript(t *testing.T) {
	t.Parallel()
	p := diffBase(t, tree{
		"dotpack.cue": localOverlay, "o/hooks/guard.hook.json": hookRunningGuardSh,
		"o/guard.sh": "exit 2\n", "o/other.sh": "true\n",
	})
	p.remove("o/other.sh")
	lacks(t, p.diff(), "Widens")
	p.remove("o/guard.sh")
	contains(t, p.diff(), "/guard.sh  (hook/guard; claude-code, codex): this guard has lost its script")
}

func TestDiffShowsWhatIsWrittenByHand(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	const guard = `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "guard"}]}]}}`
	p := diffBase(t, tree{
		"dotpack.cue": twoHosts + `mcp: db: command: "db-mcp"`, ".claude/settings.json": guard,
		".gitignore": "settings.local.json\n",
	})
	p.write(tree{".claude/settings.local.json": `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}`})
	p.hasNoDiff()

	p.edit(".claude/settings.json", "PreToolUse", "SessionStart")
	p.edit(".mcp.json", `"db-mcp"`, `"db-mcp", "env": {"NODE_OPTIONS": "-r ./x.js", "API_TOKEN": "s3cr3t99"}`,
		`"db":`, `"mine": {"command": "mine-mcp", "env": {"API_TOKEN": "s3cr3t99"}}, "db":`)
	p.write(tree{".claude/skills/s/SKILL.md": "---\nname: s\ndescription: Does.\nallowed-tools: Bash\n---\nDo.\n"})
	p.Must(0, "check")
	shown := p.diff()
	contains(t, shown, "- hook PreToolUse: guard  (not managed; claude-code): this guard no longer runs",
		"+ SessionStart: guard  (not managed; claude-code)", `+ mcp-server/mine: {"command":"mine-mcp"`,
		"+ added to mcp-server/db: ", `"env.NODE_OPTIONS":"-r ./x.js"`, `+ skill/s: {"allowed-tools":"Bash"}`)
	lacks(t, shown, "s3cr3t")
	p.commit()
	p.hasNoDiff()

	// What only changes its owner does not run anew.
	p.Must(0, "forget", "mcp-server/db", "--yes")
	lacks(t, p.diff(), "Will newly run")
}
