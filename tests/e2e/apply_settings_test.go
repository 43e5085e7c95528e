package e2e

import (
	"fmt"
	"testing"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const claudeSettings = ".claude/settings.json"

// driven returns the in-process driver of a project.
func (p project) driven() inProcess { return inProcess{p.Dir, p.Home} }

// declareAndSettle applies a declaration, after which nothing may be pending.
func (p project) declareAndSettle(declaration string) {
	p.t.Helper()
	p.write(tree{"dotpack.cue": declaration})
	_, err := p.driven().apply()
	must(p.t, err)
	must(p.t, p.driven().settled())
}

func TestSettingsStandBesideTheUsersOwn(t *testing.T) {
	t.Parallel()
	own := tree{
		claudeSettings:       "{\n  \"env\": {\"MINE\": \"1\"},\n  \"companyAnnouncements\": [\"mine\"]\n}\n",
		".codex/config.toml": "# mine\nmodel = \"o3\" # why\n\n[tui]\nanimations = false\n",
	}
	p := newProject(t, own)
	p.declareAndSettle(twoHosts + `
settings: "claude-code": {
	env: "A.B": "x \"quoted\" ${HOME}"
	companyAnnouncements: ["b", "a"]
	enabledPlugins: "lint@acme": true
	cleanupPeriodDays: 12345678901234567891
	attribution: {}
	availableModels: []
	outputStyle: null
}
settings: codex: {tui: theme: "dark", shell_environment_policy: set: "a.b": "c"}`)
	containsWords(t, p.read(claudeSettings), `"MINE": "1"`, `"A.B": "x \"quoted\" ${HOME}"`, `["mine", "b", "a"]`,
		`"lint@acme": true`, "12345678901234567891", `"attribution": {}`, `"availableModels": []`, `"outputStyle": null`)
	contains(t, p.read(".codex/config.toml"), "# why", "animations = false\ntheme = \"dark\"", `"a.b" = "c"`)

	must(t, p.driven().destroy())
	for name, content := range own {
		same(t, p.read(name), content)
	}
}

func TestSettingsInEachScope(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	declaration := hostsField(everyHost()...)
	for _, host := range everyHost() {
		declaration += fmt.Sprintf("settings: %q: probe: \"SET\"\n", host)
	}
	p := newProject(t, tree{
		"dotpack.cue":       declaration,
		"dotpack.local.cue": `settings: {"claude-code": probe: "MINE", codex: other: "MINE"}`,
	})
	p.home().write(tree{".agents/dotpack.cue": declaration})
	contains(t, p.Must(0, "apply").Stderr, "left out for antigravity-cli", "no private place")
	same(t, len(hostFilesHolding(p.tree(), "SET")), 13)
	same(t, hostFilesHolding(p.tree(), "MINE"), []string{".claude/settings.local.json"})
	p.Must(0, "apply", userScope)
	same(t, len(holding(snapshot(t, p.Home), "SET")), 17+1) // the declaration holds it too
}

func TestSettingsThatAreRefused(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for declared, want := range map[string]string{
		"codex: {model: \"a\"\nprojects: \"/x\": trust_level: \"trusted\"}": `3: projects./x.trust_level records`,
		`codex: hooks: state: k: trusted_hash: "a"`:                         "2: hooks.state.k.trusted_hash records",
		"\"claude-code\": {\nenabledMcpjsonServers: [\"a\", \"b\"]}":        "3: enabledMcpjsonServers records",
		`"claude-code": enableAllProjectMcpServers: true`:                   "2: enableAllProjectMcpServers records",
		`"gemini-cli": mcpServers: db: trust: true`:                         "2: mcpServers.db.trust records",
		"codex: {\n\ntui: a: [{b: null}]}":                                  "4: tui.a holds null",
		`"agents-cli": model: "a"`:                                          "2: agents-cli is an umbrella",
		`codx: model: "a"`:                                                  `2: …"codx"…did you mean "codex"?`,
		`opencode: permission: {bash: ls: "allow", "*": "deny"}`:            "2: permission.* is a pattern that follows",

		"codex: mcp_servers: db: command: \"db\"\nmcp: db: command: \"db\"": "2: setting/declared/codex and mcp-server/db " +
			"both set mcp_servers.db.command in .codex/config.toml",
		"\"claude-code\": hooks: {}\nhooks: h: {event: \"Stop\", command: \"x\"}": "2: setting/declared/claude-code and " +
			"hook/h both set hooks",
	} {
		p.write(tree{"dotpack.cue": fourHosts + "settings: " + declared})
		_, err := p.driven().apply()
		var got []string
		for _, problem := range diag.All(err) {
			got = append(got, fmt.Sprintf("%d: %s; %s", problem.Line, problem.Message, problem.Mend))
		}
		wantLines(t, got, want)
	}
	same(t, p.has(".claude") || p.has(".codex"), false)
}

func TestWarningsAboutSettings(t *testing.T) {
	t.Parallel()
	const secret = "q8Zr2LmX9vTb4KwN7pYc"
	p := newProject(t, tree{"dotpack.cue": twoHosts + `settings: pi: theme: "dark"
settings: codex: notify: ["say", "-v", "a b"]
settings: "claude-code": {
	apiKeyHelper: "./get-key.sh"
	env: {MAX_THINKING_TOKENS: "8000", API_KEY: "` + secret + `"}
}`})
	out := p.Must(0, "plan").Output()
	contains(t, out, "setting/declared/pi names none of the declared hosts", "runs: ./get-key.sh", "runs: say -v 'a b'",
		"dotpack.cue:6:37: env.API_KEY holds a literal secret", "notify, which counts only in the user scope")
	lacks(t, out, secret, "apiKeyHelper holds", "TOKENS holds")
}

func TestCaptureMovesSettingsIntoTheDeclaration(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t)
	p.declareAndSettle(twoHosts + `settings: "claude-code": {
	model: "sonnet" // the team's
	env: "A.B": "1"
	companyAnnouncements: ["hello"]
}
settings: codex: model: "a"
`)
	p.edit(claudeSettings, "sonnet", "opus", `"1"`, `"2"`, "hello", "bye", "{", `{"theme": "mine",`)
	p.edit(".codex/config.toml", `"a"`, `"b"`)
	p.says(0, `"hello" of setting/declared/claude-code is missing from companyAnnouncements`, "capture")
	contains(t, p.read("dotpack.cue"), `model: "opus" // the team's`, `env: "A.B": "2"`, `["hello"]`, `codex: model: "b"`)
	lacks(t, p.read("dotpack.cue"), "mine")
	p.edit(claudeSettings, "bye", "hello")
	must(t, p.driven().settled())

	before := p.read("dotpack.cue")
	p.edit(claudeSettings, `"2"`, `"ghp_q8Zr2LmX9vTb4KwN7pYcq8Zr2LmX9vTb4KwN"`)
	p.edit(".codex/config.toml", `"b"`, `["b"]`)
	contains(t, p.Must(2, "capture").Output(), "holds a literal secret", "model has become a list")
	same(t, p.read("dotpack.cue"), before)

	p.Must(0, "forget", "setting/declared/claude-code", "setting/declared/codex")
	must(t, p.driven().settled())
	must(t, p.driven().destroy())
	contains(t, p.read(claudeSettings), "opus")
}
