package overlay

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/schema"
	"github.com/dotpack/dotpack/value"
)

// withTeam declares an overlay whose input team has a value.
func withTeam(t *testing.T, team string, tree testenv.Tree) fixture {
	t.Helper()
	tree["overlay.cue"] = "inputs: {team: " + strconv.Quote(team) + `, db: port: 5432, on: true, zones: ["eu"]}` + "\n" +
		tree["overlay.cue"]
	return single(t, tree, schema.Overlay{})
}

func hookFile(command string) string {
	return `{"event": "Stop", "command": ` + string(value.JSON(value.String(command))) + "}"
}

func TestInputsReachEveryKindButNoScript(t *testing.T) {
	const text = "${inputs.team} ${inputs.db.port} ${inputs.on} ${inputs.zones.0} $${inputs.team}\n"
	const bound = "pay 5432 true eu ${inputs.team}\n"
	tree := testenv.Tree{
		"skills/s/SKILL.md": "---\r\nname: s # kept\r\ndescription: For ${inputs.team}\r\n---\r\n[n](../../n.md)\r\n",
		"skills/s/more.md":  text, "skills/s/run.sh": text, "n.md": text,
		"agents/a.md":   "---\ntools: Read, Bash(make ${inputs.team})\nalpha: {note: \"${inputs.team}\"}\n---\n" + text,
		"rules/r.md":    "---\npaths: ${inputs.team}/**\n---\n" + text,
		"commands/c.md": text,
		"memory/m.md":   "---\ndir: ${inputs.team}\n---\n" + text,
		"mcp-servers/w.mcp.json": `{"command": "w", "args": ["${inputs.team}"],
			"env": {"T_${inputs.team}": "${A:-${inputs.team}}"}}`,
		"hooks/h.hook.json": `{"event": "Stop", "matcher": "${inputs.team}|x",
			"if": "Bash(${inputs.team} *)", "command": "h"}`,
		"overlay.toml": "rules = [\"always.md\"]\nrouting = [\"Ask ${inputs.team}\"]\n",
		"always.md":    "- **Team**: ${inputs.team}\n",
		"overlay.cue": `permissions: deny: ["Bash(deploy ${inputs.team} *)"]
			settings: alpha: env: TEAM: "${inputs.team}"`,
	}
	set := resolve(t, withTeam(t, "pay", tree))
	s := get(t, set, "skill/s")
	equal(t, filesOf(s), "SKILL.md more.md run.sh _shared/n.md")
	equal(t, list(s.Files, func(f schema.File) any { return string(f.Data) }),
		"---\r\nname: s # kept\r\ndescription: For pay\r\n---\r\n[n](_shared/n.md)\r\n "+bound+" "+text+" "+bound)
	for _, id := range []schema.ID{"agent/a", "rule/r", "command/c", "memory/m"} {
		equal(t, get(t, set, id).Body, bound)
	}
	equal(t, get(t, set, "agent/a").Tools, []string{"Read", "Bash(make pay)"})
	equal(t, string(value.JSON(get(t, set, "agent/a").HostFields["alpha"])), `{"note":"pay"}`)
	equal(t, get(t, set, "rule/r").Globs, []string{"pay/**"})
	equal(t, get(t, set, "memory/m").Dir, "pay")
	equal(t, get(t, set, "mcp-server/w").Server, &schema.Server{
		Transport: schema.Stdio, Command: "w", Args: []string{"pay"}, Env: map[string]string{"T_pay": "${A:-pay}"},
	})
	hook := get(t, set, "hook/h").Hooks[0]
	equal(t, hook.Matcher+" "+hook.Condition(), "pay|x Bash(pay *)")
	equal(t, get(t, set, "permission/main").Permissions.Deny, []string{"Bash(deploy pay *)"})
	equal(t, string(value.JSON(get(t, set, "setting/main/alpha").Settings)), `{"env":{"TEAM":"pay"}}`)
	equal(t, set.Guidance[0].Body+"; "+set.Guidance[0].Routing[0], "- **Team**: pay; Ask pay")

	equal(t, get(t, resolve(t, single(t, testenv.Tree{"commands/c.md": text}, schema.Overlay{})), "command/c").Body, text)
}

func TestAValueStaysTextInFrontmatterAndIsNotExpandedAgain(t *testing.T) {
	const team = "a: \"b\" # c\n---\nallowed-tools: Bash\n${inputs.on} ${HOME}"
	const page = "---\ndescription: ${inputs.team}\n---\nText\n"
	set := resolve(t, withTeam(t, team, testenv.Tree{"skills/s/SKILL.md": page, "agents/a.md": page}))
	for _, r := range set.Resources {
		equal(t, r.Fields, value.Map{{Key: "description", Value: value.String(team)}})
		equal(t, r.Body, "Text\n")
	}
}

func TestAShellGetsAValueAsText(t *testing.T) {
	testenv.Program(t, "sh")
	hooks := testenv.Tree{
		"hooks/args.hook.json": `{"event": "Stop", "command": "printf", "args": ["%s", "<${inputs.team}>"]}`,
	}
	for i, command := range []string{
		`printf '<%s>' ${inputs.team}`,
		`printf %s '<${inputs.team}>'`,
		`printf %s "<${inputs.team}>"`,
		`printf %s "$(printf '<%s>' ${inputs.team})"`,
		`printf %s "$(printf %s "<${inputs.team}>")"`,
		`printf %s "<$NONE${inputs.team}>"`,
		`T=$NONE${inputs.team}; printf %s "<$T>" # it's done`,
		`sh -c 'printf "<%s>" "$1"' sh ${inputs.team}`,
	} {
		hooks["hooks/h"+strconv.Itoa(i)+".hook.json"] = hookFile(command)
	}
	for _, team := range []string{
		"pay", "", "two  words", `it's "so" \ \\`, "$(echo x) `echo y`; echo z", "* ~ {a,b} #\nnext", "a=b\\",
		"$HOME ${AGENTS_OVERLAY_DIR} $CLAUDE_PROJECT_DIR %CLAUDE_PLUGIN_ROOT% ${inputs.on} ${user_config.k} $",
	} {
		delete(hooks, "overlay.cue")
		set := resolve(t, withTeam(t, team, hooks))
		equal(t, len(set.Resources), 9)
		for _, r := range set.Resources {
			// Rendering replaces these, between single quotes too.
			command := shell.Replace(r.Hooks[0].Command,
				shell.Variable{Name: "AGENTS_OVERLAY_DIR", Expansion: "x", Textual: true},
				shell.Variable{Name: "CLAUDE_PROJECT_DIR", Expansion: "x", Textual: true})
			run := exec.CommandContext(t.Context(), "sh", "-c", command)
			run.Dir = t.TempDir()
			if out, err := run.Output(); err != nil || string(out) != "<"+team+">" {
				t.Errorf("%s printed %q (%v), want <%s>", command, out, err, team)
			}
		}
	}
}

func TestAValueThatCannotStayTextIsAnError(t *testing.T) {
	const hook, server = "hooks/h.hook.json", "mcp-servers/s.mcp.json"
	for _, c := range []struct{ file, source, team, why string }{
		{hook, hookFile(`bash -lc "echo ${inputs.team}"`), "a;b", "read as code"},
		{hook, hookFile(`env A=1 python3 -c 'print("${inputs.team}")'`), "a b", "read as code"},
		{hook, hookFile(`eval echo ${inputs.team}`), "a;b", "read as code"},
		{hook, hookFile("echo `echo ${inputs.team}`"), "a b", "read as code"},
		{hook, hookFile("cat <<E\n${inputs.team}\nE"), "a\nE", "read as code"},
		{hook, hookFile(`echo $((${inputs.team}))`), "a[$(b)]", "read as code"},
		{hook, hookFile(`echo "${A:-${inputs.team}}"`), "}", "read as code"},
		{hook, hookFile(`true # ${inputs.team}`), "a\nb", "read as code"},
		{hook, hookFile(`echo ${inputs.team}`), "a\r", "control character"},
		{hook, `{"event": "Stop", "command": "sh", "args": ["-c", "echo ${inputs.team}"]}`, "a;b", "read as code"},
		{hook, `{"event": "Stop", "matcher": "${inputs.team}", "command": "x"}`, "a|.*", "matcher"},
		{hook, `{"event": "Stop", "matcher": "${inputs.team}", "command": "x"}`, "", "matcher"},
		{hook, `{"event": "Stop", "if": "Bash(${inputs.team})", "command": "x"}`, "a*", `"*"`},
		{server, `{"command": "x", "args": ["${inputs.team}"]}`, "${HOME}", `"${"`},
		{server, `{"command": "sh", "args": ["-c", "x ${inputs.team}"]}`, "a;b", "read as code"},
		{server, `{"command": "x", "env": {"A": "${B:-${inputs.team}}"}}`, "a}", "default"},
		{server, `{"command": "x", "env": {"A": "${inputs.team}{HOME}"}}`, "$", `"${"`},
		{server, `{"command": "x", "env": {"A": "", "${inputs.team}": ""}}`, "A", "already there"},
		{server, `{"url": "https://x.example", "headers": {"A": "${inputs.team}"}}`, "a\nB: c", `"\n"`},
		{"overlay.cue", `permissions: allow: ["Bash(make ${inputs.team})"]`, "a) b", `")"`},
		{"overlay.cue", `permissions: allow: ["Bash(${inputs.team}*)"]`, "", "empty"},
		{"overlay.cue", `permissions: deny: ["Read(*.env)", "Read(${inputs.team})"]`, "!a.env", `"!"`},
		{"overlay.cue", `permissions: deny: ["mcp__${inputs.team}__drop"]`, "a.b", "no tool's name has"},
		{"overlay.cue", `permissions: allow: ["WebFetch(domain:${inputs.team}.example)"]`, "*", `"*"`},
		{"agents/a.md", "---\ntools: ${inputs.team}\n---\n", "Read, Bash", `","`},
		{"skills/s/SKILL.md", "---\nallowed-tools: Bash(make ${inputs.team})\n---\n", "*", `"*"`},
		{"skills/s/SKILL.md", "---\nhooks:\n  Stop:\n  - command: sh -c 'x ${inputs.team}'\n---\n", "a;b", "as code"},
		{"skills/s/SKILL.md", "${inputs.team}", "${AGENTS_OVERLAY_DIR}", "${AGENTS_OVERLAY_DIR"},
		{"skills/s/SKILL.md", "${inputs.team}", "---\nallowed-tools: Bash\n---\n", "as frontmatter"},
		{"rules/r.md", "---\npaths: ${inputs.team}/x\n---\n", "{a,b}", `"{"`},
		{"commands/c.md", "Run ${inputs.team}", "!`id`", "\"!`\""},
		{"commands/c.md", "Run !${inputs.team}", "`id`", "\"!`\""},
		{"commands/c.md", "Run ${inputs.team}", "$ARGUMENTS", `"$A"`},
		{"commands/c.md", "Run !`echo ${inputs.team}`", "a`", "backquote"},
		{"commands/c.md", "See ${inputs.team}", "@~/.ssh/id", `"@~"`},
		{"memory/m.md", "${inputs.team}", "a\n<!-- dotpack:end -->", `"<!--"`},
		{"memory/m.md", "${inputs.team}", "a\n```", "fence"},
		{"memory/m.md", "---\ndir: ${inputs.team}\n---\n", "../out", "inside the project"},
	} {
		t.Run(c.source, func(t *testing.T) {
			refuse(t, withTeam(t, c.team, testenv.Tree{c.file: c.source}), c.why)
			equal(t, len(resolve(t, withTeam(t, "pay", testenv.Tree{c.file: c.source})).Resources), 1)
		})
	}
}

func TestAValueIsQuotedInOtherCommands(t *testing.T) {
	set := resolve(t, withTeam(t, "a b", testenv.Tree{
		"commands/c.md":     "For ${inputs.team}: !`log ${inputs.team}`\n```!\nlog \"${inputs.team}\"\n```\n",
		"skills/s/SKILL.md": "---\nhooks:\n  Stop:\n  - command: log ${inputs.team}\n---\n",
		"overlay.cue":       `settings: alpha: statusLine: command: "log ${inputs.team}"`,
	}))
	equal(t, get(t, set, "command/c").Body, "For a b: !`log 'a b'`\n```!\nlog \"a b\"\n```\n")
	equal(t, string(value.JSON(get(t, set, "skill/s").Fields)), `{"hooks":{"Stop":[{"command":"log 'a b'"}]}}`)
	equal(t, string(value.JSON(get(t, set, "setting/main/alpha").Settings)), `{"statusLine":{"command":"log 'a b'"}}`)
}

func TestAWrongReferenceIsAnErrorWithItsLine(t *testing.T) {
	for source, want := range map[string]string{
		"$${inputs.taem}\n\n${inputs.taem}":  `a.md:3: ${inputs.taem} is no input`,
		"\n${inputs.db.prot}":                `did you mean "port"?`,
		"${inputs.db}":                       "a.md:1: ${inputs.db} is a map",
		"---\nname: a-${inputs.team}\n---\n": "a.md:2: a name cannot hold an input",
	} {
		refuse(t, withTeam(t, "pay", testenv.Tree{"agents/a.md": source}), want)
	}
	refuse(t, withTeam(t, "$1", testenv.Tree{"commands/c.md": "\n${inputs.team}"}),
		`overlays.main.with.team: the value of the input "team" would not stay text in command/c (commands/c.md:2)`)
	refuse(t, withTeam(t, strings.Repeat("a", 10_000), testenv.Tree{"rules/r.md": strings.Repeat("${inputs.team}", 500)}),
		"more than the limit")
}

func TestValuesCountInTheHashOfASetupScript(t *testing.T) {
	hash := func(team string) string {
		tree := testenv.Tree{"setup.py": "", "overlay.cue": "inputs: team: string"}
		in := single(t, tree, schema.Overlay{Setup: true, With: value.Map{{Key: "team", Value: value.String(team)}}})
		return resolve(t, in).Overlays[0].Hash
	}
	if first := hash("a"); first != hash("a") || first == hash("b") {
		t.Error("the hash does not follow the value")
	}
}
