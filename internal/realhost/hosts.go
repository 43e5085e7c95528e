//go:build realhosts

package realhost

import (
	"maps"
	"strings"
	"testing"
)

// Host says how to drive one real host.
type Host struct {
	// Name is the host's name in a declaration.
	Name string

	program  string
	prompt   []string // the arguments before the message
	plan     []string // the flags of plan mode
	env      []string
	shell    Call
	command  func(name, arguments string) turn
	subagent func(name string) []Call
	prepare  func(*Runner) // before each run
	approve  func(*Runner)
}

const (
	apiKey = "mock-key"
	errand = "Do your job."
)

var hosts = []*Host{
	{
		Name: "claude-code", program: "claude",
		prompt: []string{"--allowedTools", "Bash(echo *)", "-p"},
		plan:   []string{"--permission-mode", "plan"},
		env: []string{
			"ANTHROPIC_BASE_URL=" + mockURL, "ANTHROPIC_API_KEY=" + apiKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		},
		shell:    Call{Tool: "Bash", Args: Args{"command": shellCommand}},
		command:  typed("/"),
		subagent: delegate("Agent", "subagent_type", Args{"description": errand, "run_in_background": false}),
	},
	{
		Name: "codex", program: "codex",
		prompt: []string{
			"exec", "--skip-git-repo-check", "--model", "mock", "-c", "model_provider=mock", "-c", "analytics.enabled=false",
			"-c", `model_providers.mock={name="mock",base_url="` + mockURL + `/v1",env_key="MOCK_KEY"}`,
		},
		env:     []string{"MOCK_KEY=" + apiKey},
		shell:   Call{Tool: "exec_command", Args: Args{"cmd": shellCommand}},
		command: typed("$"),
		subagent: func(name string) []Call {
			return []Call{
				{Tool: "multi_agent_v1/spawn_agent", Args: Args{"agent_type": name, "message": errand}},
				{Tool: "multi_agent_v1/wait_agent", Args: Args{"targets": []string{Found}}, After: `"agent_id":\s*"([^"]+)"`},
			}
		},
		approve: approveCodex,
	},
	{
		Name: "gemini-cli", program: "gemini",
		prompt:   []string{"--model", "gemini-2.5-pro", "--allowed-tools", "run_shell_command", "-p"},
		env:      []string{"GOOGLE_GENAI_USE_VERTEXAI=true", "GOOGLE_VERTEX_BASE_URL=" + mockURL, "GOOGLE_API_KEY=" + apiKey},
		shell:    Call{Tool: "run_shell_command", Args: Args{"command": shellCommand}},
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
		shell: Call{Tool: "bash", Args: Args{"command": shellCommand, "description": errand}},
		command: func(name, arguments string) turn {
			// OpenCode puts quotes around an argument that holds a space, so each word goes alone.
			return turn{text: "--command=" + name, flags: strings.Fields(arguments)}
		},
		subagent: delegate("task", "subagent_type", Args{"description": errand}),
	},
	{
		Name: "pi", program: "pi",
		prompt:  []string{"--provider", "mock", "--model", "mock", "-p"},
		env:     []string{"PI_OFFLINE=1"},
		shell:   Call{Tool: "bash", Args: Args{"command": shellCommand}},
		command: typed("/"),
		prepare: preparePi,
	},
	{
		Name: "qwen-code", program: "qwen",
		// In the automatic approval mode, Qwen asks the model whether a subagent may start.
		prompt:   []string{"--auth-type", "openai", "--approval-mode", "default", "--allowed-tools", "run_shell_command,agent", "-p"},
		env:      []string{"OPENAI_BASE_URL=" + mockURL + "/v1", "OPENAI_API_KEY=" + apiKey, "OPENAI_MODEL=mock"},
		shell:    Call{Tool: "run_shell_command", Args: Args{"command": shellCommand, "is_background": false}},
		command:  typed("/"),
		subagent: delegate("agent", "subagent_type", Args{"description": errand, "run_in_background": false}),
		approve:  func(r *Runner) { r.Subcommand("mcp", "approve", "--all") },
	},
	{
		Name: "copilot-cli", program: "copilot",
		prompt: []string{"--allow-tool", "shell(echo)", "-p"},
		env: []string{
			"COPILOT_PROVIDER_BASE_URL=" + mockURL + "/v1", "COPILOT_PROVIDER_API_KEY=" + apiKey,
			"COPILOT_MODEL=mock", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
		},
		shell: Call{Tool: "bash", Args: Args{"command": shellCommand, "description": errand}},
		command: func(name, arguments string) turn {
			// Copilot expands no command when headless. It offers each to the model as a skill.
			return turn{text: "/" + name + " " + arguments, calls: []Call{{Tool: "skill", Args: Args{"skill": name}}}}
		},
		subagent: delegate("task", "agent_type", Args{"description": errand, "name": "errand", "mode": "sync"}),
		approve:  func(r *Runner) { r.Env = append(r.Env, "COPILOT_ALLOW_ALL=true") },
	},
}

// typed describes a command that the user types after a sigil.
func typed(sigil string) func(name, arguments string) turn {
	return func(name, arguments string) turn {
		return turn{text: strings.TrimSpace(sigil + name + " " + arguments)}
	}
}

// delegate describes a tool that runs a subagent to its end.
func delegate(tool, nameKey string, fixed Args) func(name string) []Call {
	return func(name string) []Call {
		args := Args{nameKey: name, "prompt": errand}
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
