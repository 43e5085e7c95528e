package bridge_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const (
	ruleFile = ".agents/bridge/host.json"
	denials  = `{"version":1,"deny":["Bash(git push *)","Read(./secrets/**)","Edit(./locked/**)",` +
		`"mcp__my-db__drop","mcp__mail","WebFetch(domain:a.test)","Agent(deployer)"],` +
		`"agents":{"reader":{"tools":["Read"]}}}`
)

func TestOneListOfDenialsHoldsOnEveryHost(t *testing.T) {
	s := newSite(t, testenv.Tree{ruleFile: denials})
	check := func(host, input, rule string) {
		t.Helper()
		got := s.run(line.Spec{Host: host, Event: pre, Rules: ruleFile}, input)
		passes := got == "" || got == `{"permission":"allow"}`
		if rule == "" && !passes || rule != "" && !strings.Contains(got, rule+" denies") {
			t.Errorf("%s %s: got %s, want the rule %q", host, input, got, rule)
		}
	}
	for _, host := range adapters.Default().Hosts() {
		for command, rule := range map[string]string{
			"git status":                     "",
			"A=1 sh -c 'git -C . push'":      "Bash(git push *)",
			"cat secrets/key":                "Read(./secrets/**)",
			"git push origin; echo 'no end ": "Bash(git push *)",
		} {
			if host.Hooks.Bridge.Name != "" {
				check(host.Name, shellCall(host.Name, command), rule)
			}
		}
	}
	moves := quoted(patchOf("*** Update File: a", "*** Move to: locked/a", "@@", "-x", "+y"))
	for _, c := range []struct{ host, tool, arguments, rule string }{
		{"pi", "read", `{"path":"@secrets/key"}`, "Read(./secrets/**)"},
		{"pi", "read", `{"path":"src/a.txt"}`, ""},
		{"vscode", "run_in_terminal", `{"command":"git push","explanation":"x"}`, "Bash(git push *)"},
		{"vscode", "run_in_terminal", `{"command":"git status"}`, ""},
		{"vscode", "read_file", `{"filePath":"/P/secrets/key"}`, "Read(./secrets/**)"},
		{"vscode", "multi_replace_string_in_file", `{"replacements":[{"filePath":"/P/a"},{"filePath":"/P/locked/a"}]}`,
			"Edit(./locked/**)"},
		{"cline", "read_files", `{"files":[{"path":"src/a.txt"},{"path":"secrets/key"}]}`, "Read(./secrets/**)"},
		{"gemini-cli", "read_many_files", `{"include":["src/a.txt","secrets/key"]}`, "Read(./secrets/**)"},
		{"gemini-cli", "web_fetch", `{"prompt":"see https://b.test and https://a.test/x."}`, "WebFetch(domain:a.test)"},
		{"opencode", "bash", `{"command":"cat key","workdir":"secrets"}`, "Read(./secrets/**)"},
		{"opencode", "bash", `{"command":"cat ../secrets/key","workdir":"src"}`, "Read(./secrets/**)"},
		{"copilot-cli", "Write", `{"path":"/P/locked/a","file_text":"x"}`, "Edit(./locked/**)"},
		{"copilot-cli", "Edit", moves, "Edit(./locked/**)"},
		{"codex", "apply_patch", `{"command":` + quoted(patchOf("*** Delete File: locked/a")) + `}`, "Edit(./locked/**)"},
		{"codex", "apply_patch", `{"command":` + quoted(patchOf("*** Delete File: src/a.txt")) + `}`, ""},
		{"codex", "mcp__my_db__drop", `{}`, "mcp__my-db__drop"},
		{"codex", "mcp__my_db__ping", `{}`, ""},
		{"codex", "some_new_tool", `{"command":"git push"}`, ""},
		{"copilot-cli", "my-db-drop", `{}`, "mcp__my-db__drop"},
		{"opencode", "mail_send_all", `{}`, "mcp__mail"},
		{"cursor", "MCP:drop", `{}`, "mcp__my-db__drop"},
		{"cursor", "MCP:ping", `{}`, ""},
		{"claude-code", "PowerShell", `{"command":"git -C . push"}`, "Bash(git push *)"},
		{"claude-code", "PowerShell", `{"command":"Get-Content secrets/key"}`, "Read(./secrets/**)"},
		{"claude-code", "PowerShell", `{"command":"git status"}`, ""},
		{"claude-code", "Monitor", `{}`, ""},
		{"claude-code", "MultiEdit", `{"file_path":"/P/locked/a"}`, "Edit(./locked/**)"},
		{"claude-code", "MultiEdit", `{"file_path":"/P/src/a.txt"}`, ""},
		{"claude-code", "NotebookRead", `{"notebook_path":"secrets/a.ipynb"}`, "Read(./secrets/**)"},
		{"claude-code", "Task", `{"subagent_type":"deployer"}`, "Agent(deployer)"},
		{"claude-code", "Task", `{"subagent_type":"reader"}`, ""},
	} {
		check(c.host, toolCall(c.host, c.tool, c.arguments), c.rule)
	}
}

func TestOnlyTheNamedSubagentIsLimited(t *testing.T) {
	s := newSite(t, testenv.Tree{ruleFile: denials})
	for agent, isRefused := range map[string]bool{"reader": true, "writer": false, "": false} {
		input := `{"agent_type":"` + agent + `","tool_name":"Bash","tool_input":{"command":"rm a"}}`
		if got := s.run(line.Spec{Host: "codex", Event: pre, Rules: ruleFile}, input); refuses(got) != isRefused {
			t.Errorf("%q: got %s", agent, got)
		}
	}
}

func TestPersonalAndUserRules(t *testing.T) {
	s := newSite(t, testenv.Tree{
		ruleFile:                         denials,
		".agents/bridge/host.local.json": `{"version":1,"deny":["Bash(rm *)","Read(!secrets/key)"]}`,
	})
	testenv.Write(t, s.home, testenv.Tree{
		".agents/bridge/host.json": `{"version":1,"deny":["Bash(curl *)"]}`,
		"store/bridge/host.json":   `{"version":1,"deny":["Bash(wget *)"]}`,
	})
	refused := func(spec line.Spec) (programs string) {
		spec.Host, spec.Event = "codex", pre
		for _, command := range []string{"git push", "rm", "curl", "wget"} {
			if refuses(s.run(spec, shellCall("codex", command))) {
				programs += command + ";"
			}
		}
		return programs
	}
	user := line.Spec{Rules: "~/.agents/bridge/host.json", User: true}
	project, usual := refused(line.Spec{Rules: ruleFile}), refused(user)
	if project != "git push;rm;" || usual != "curl;" {
		t.Errorf("the project refuses %q, and the user %q", project, usual)
	}
	got := s.run(line.Spec{Host: "codex", Event: pre, Rules: ruleFile}, shellCall("codex", "cat secrets/key"))
	if !refuses(got) {
		t.Errorf("a personal exception lifted the project's denial: %s", got)
	}
	s.env = append(s.env, "AGENTS_HOME="+s.home+"/store")
	for rules, want := range map[string]string{user.Rules: "curl;", "$AGENTS_HOME/bridge/host.json": "wget;"} {
		if got := refused(line.Spec{Rules: rules, User: true}); got != want {
			t.Errorf("with AGENTS_HOME set, %s refuses %q", rules, got)
		}
	}
}

func refuses(answer string) bool { return strings.Contains(answer, `"permissionDecision":"deny"`) }

func TestTheCaseOfAVariableCountsButOnWindows(t *testing.T) {
	s := newSite(t, nil)
	testenv.Write(t, s.home, testenv.Tree{"store/bridge/host.json": denials})
	s.env = append(s.env, "Agents_Home="+filepath.Join(s.home, "store"))
	spec := line.Spec{Host: "codex", Event: pre, Rules: "$AGENTS_HOME/bridge/host.json", User: true}
	if got := s.run(spec, shellCall("codex", "git push")); refuses(got) != (runtime.GOOS == "windows") {
		t.Errorf("got %s", got)
	}
}
