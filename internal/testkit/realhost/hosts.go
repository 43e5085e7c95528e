//go:build realhosts

package realhost

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// Host says how to drive one real host.
type Host struct {
	// Name is the host's name in a declaration.
	Name string
	// Shell is a call that prints ShellOutput.
	Shell Call
	// Read returns a call that reads a file. It is nil if the host has no tool for that.
	Read func(file string) Call
	// Ping returns a call of a server canary's tool; only that of "wiki" is allowed.
	// It is nil if the host has no servers.
	Ping func(server string) Call
	// TerminalFlag comes before a message for the terminal UI. It is set if commands work only there.
	TerminalFlag string

	program  string
	prompt   []string // the arguments before the message
	plan     []string // the flags of plan mode
	env      []string
	command  func(name, arguments string) turn
	subagent func(name string) []Call
	prepare  func(*Runner) // before each run
	approve  func(*Runner)
}

const (
	apiKey = "mock-key"
	task   = "Do your job."
)

var hosts = []*Host{
	{
		Name: "claude-code", program: "claude",
		prompt: []string{"--allowedTools", "Bash(echo *),mcp__wiki", "-p"},
		plan:   []string{"--permission-mode", "plan"},
		env: []string{
			"ANTHROPIC_BASE_URL=" + mockURL, "ANTHROPIC_API_KEY=" + apiKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		},
		Shell:    Call{Tool: "Bash", Args: Args{"command": shellCommand}},
		Read:     reader("Read", "file_path"),
		Ping:     pinger("mcp__%s__ping"),
		command:  typed("/"),
		subagent: delegate("Agent", "subagent_type", Args{"description": task, "run_in_background": false}),
	},
	{
		Name: "codex", program: "codex",
		prompt: []string{
			"exec", "--skip-git-repo-check", "--model", "mock", "-c", "model_provider=mock", "-c", "analytics.enabled=false",
			"-c", `model_providers.mock={name="mock",base_url="` + mockURL + `/v1",env_key="MOCK_KEY"}`,
		},
		env:     []string{"MOCK_KEY=" + apiKey},
		Shell:   Call{Tool: "exec_command", Args: Args{"cmd": shellCommand}},
		Ping:    pinger("mcp__%s/ping"),
		command: typed("$"),
		subagent: func(name string) []Call {
			return []Call{
				{Tool: "multi_agent_v1/spawn_agent", Args: Args{"agent_type": name, "message": task}},
				{Tool: "multi_agent_v1/wait_agent", Args: Args{"targets": []string{Found}}, After: `"agent_id":\s*"([^"]+)"`},
			}
		},
		approve: approveCodex,
	},
	{
		Name: "gemini-cli", program: "gemini",
		prompt:   []string{"--model", "gemini-2.5-pro", "--allowed-tools", "run_shell_command,mcp_wiki_ping", "-p"},
		env:      []string{"GOOGLE_GENAI_USE_VERTEXAI=true", "GOOGLE_VERTEX_BASE_URL=" + mockURL, "GOOGLE_API_KEY=" + apiKey},
		Shell:    Call{Tool: "run_shell_command", Args: Args{"command": lingeringCommand}},
		Read:     reader("read_file", "file_path"),
		Ping:     pinger("mcp_%s_ping"),
		command:  typed("/"),
		subagent: delegate("invoke_agent", "agent_name", nil),
		approve:  approveGemini,
	},
	{
		Name: "opencode", program: "opencode",
		prompt: []string{"run", "--model", "mock/mock"},
		env: []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true",
			`OPENCODE_CONFIG_CONTENT={"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","models":{"mock":{}},` +
				`"options":{"baseURL":"` + mockURL + `/v1","apiKey":"` + apiKey + `"}}}}`,
		},
		Shell: Call{Tool: "bash", Args: Args{"command": shellCommand, "description": task}},
		Read:  reader("read", "filePath"),
		Ping:  pinger("%s_ping"),
		command: func(name, arguments string) turn {
			// OpenCode puts quotes around an argument that holds a space, so each word goes alone.
			return turn{text: "--command=" + name, flags: strings.Fields(arguments)}
		},
		subagent: delegate("task", "subagent_type", Args{"description": task}),
	},
	{
		Name: "pi", program: "pi",
		prompt:  []string{"--provider", "mock", "--model", "mock", "-p"},
		env:     []string{"PI_OFFLINE=1"},
		Shell:   Call{Tool: "bash", Args: Args{"command": shellCommand}},
		Read:    reader("read", "path"),
		command: typed("/"),
		prepare: preparePi,
	},
	{
		Name: "qwen-code", program: "qwen",
		// In the automatic approval mode, Qwen asks the model whether a subagent may start.
		prompt: []string{
			"--auth-type", "openai", "--approval-mode", "default",
			"--allowed-tools", "run_shell_command,agent,mcp__wiki__ping", "-p",
		},
		env:      []string{"OPENAI_BASE_URL=" + mockURL + "/v1", "OPENAI_API_KEY=" + apiKey, "OPENAI_MODEL=mock"},
		Shell:    Call{Tool: "run_shell_command", Args: Args{"command": lingeringCommand, "is_background": false}},
		Read:     reader("read_file", "file_path"),
		Ping:     pinger("mcp__%s__ping"),
		command:  typed("/"),
		subagent: delegate("agent", "subagent_type", Args{"description": task, "run_in_background": false}),
		approve:  func(r *Runner) { r.Subcommand("mcp", "approve", "--all") },
	},
	{
		Name: "copilot-cli", program: "copilot",
		prompt: []string{"--allow-tool", "shell(echo)", "--allow-tool", "wiki", "-p"},
		env: []string{
			"COPILOT_PROVIDER_BASE_URL=" + mockURL + "/v1", "COPILOT_PROVIDER_API_KEY=" + apiKey,
			"COPILOT_MODEL=mock", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
		},
		Shell:   Call{Tool: "bash", Args: Args{"command": shellCommand, "description": task}},
		Read:    reader("view", "path"),
		Ping:    pinger("%s-ping"),
		command: typed("/"), TerminalFlag: "-i",
		subagent: delegate("task", "agent_type", Args{"description": task, "name": "errand", "mode": "sync"}),
		approve:  func(r *Runner) { r.Env = append(r.Env, "COPILOT_ALLOW_ALL=true") },
	},
}

// typed describes a command that the user types after a sigil.
func typed(sigil string) func(name, arguments string) turn {
	return func(name, arguments string) turn {
		return turn{text: strings.TrimSpace(sigil + name + " " + arguments)}
	}
}

func reader(tool, key string) func(file string) Call {
	return func(file string) Call { return Call{Tool: tool, Args: Args{key: file}} }
}

func pinger(format string) func(server string) Call {
	return func(server string) Call { return Call{Tool: fmt.Sprintf(format, server)} }
}

// delegate describes a tool that runs a subagent to its end.
func delegate(tool, nameKey string, fixed Args) func(name string) []Call {
	return func(name string) []Call {
		args := Args{nameKey: name, "prompt": task}
		maps.Copy(args, fixed)
		return []Call{{Tool: tool, Args: args}}
	}
}

// Names lists the hosts that can be run.
func Names() []string {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i] = host.Name
	}
	return names
}

// Named returns one host.
func Named(t testing.TB, name string) *Host {
	t.Helper()
	for _, host := range hosts {
		if host.Name == name {
			return host
		}
	}
	t.Fatalf("no host is called %q; there are %q", name, Names())
	return nil
}
