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

	program    string
	start      func(model string) []string // the first arguments of a turn
	allow      []string                    // then the flags that allow Shell and Ping
	auto       []string                    // or else those of the auto-approve mode
	prompt     []string                    // then those before the message
	autoEnv    []string
	shell      func(command string) Call
	write      func(file, content string) Call // nil if the host can only patch
	edit       func(file, before, after string) Call
	patch      func(text string) Call
	served     string            // the name of a server's tool, from those of the server and the tool
	respell    *strings.Replacer // of a server's name, in those of its tools
	readsFirst bool              // the host refuses to edit a file that the model has not read
	// losesOutput is set if commands may run in a pseudo-terminal, which can lose the output of one that ends at once.
	losesOutput bool
	plan        []string // the flags of plan mode
	env         []string
	command     func(name, arguments string) turn
	subagent    func(name string) []Call
	prepare     func(*Runner) // before each run
	approve     func(*Runner)
}

const (
	apiKey   = "mock-key"
	task     = "Do your job."
	gptModel = "gpt-5.5"
)

var hosts = []*Host{
	{
		Name: "claude-code", program: "claude",
		start: always(), prompt: []string{"-p"},
		allow: []string{"--allowedTools", "Bash(echo *),mcp__wiki"},
		// As root, Claude Code takes that mode only when told that it is in a sandbox, as it is here.
		auto: []string{"--permission-mode", "bypassPermissions"}, autoEnv: []string{"IS_SANDBOX=1"},
		plan: []string{"--permission-mode", "plan"},
		env: []string{
			"ANTHROPIC_BASE_URL=" + mockURL, "ANTHROPIC_API_KEY=" + apiKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		},
		shell: caller("Bash", "command", nil),
		write: writer("Write", "file_path", "content"),
		edit:  editor("Edit", "file_path", "old_string", "new_string"), readsFirst: true,
		Read:     caller("Read", "file_path", nil),
		served:   "mcp__%s__%s",
		command:  typed("/"),
		subagent: delegate("Agent", "subagent_type", Args{"description": task, "run_in_background": false}),
	},
	{
		Name: "codex", program: "codex",
		start: func(model string) []string {
			return []string{
				"exec", "--skip-git-repo-check", "--model", model, "-c", "model_provider=mock", "-c", "analytics.enabled=false",
				"-c", `model_providers.mock={name="mock",base_url="` + mockURL + `/v1",env_key="MOCK_KEY"}`,
			}
		},
		auto:   []string{"--dangerously-bypass-approvals-and-sandbox"},
		env:    []string{"MOCK_KEY=" + apiKey},
		shell:  caller("exec_command", "cmd", Args{"login": false}), // a login shell would reset PATH
		patch:  func(text string) Call { return Call{Tool: "apply_patch", Text: text} },
		served: "mcp__%s/%s", respell: strings.NewReplacer("-", "_"),
		command: typed("$"),
		subagent: func(name string) []Call {
			return []Call{
				{Tool: "multi_agent_v1/spawn_agent", Args: Args{"agent_type": name, "message": task}},
				{
					Tool: "multi_agent_v1/wait_agent", Args: Args{"targets": []string{Found}},
					After: `"agent_id":\s*"([^"]+)"`, GoesFirst: true,
				},
			}
		},
		approve: approveCodex,
	},
	{
		Name: "gemini-cli", program: "gemini",
		start: always("--model", "gemini-2.5-pro"), prompt: []string{"-p"},
		allow: []string{"--allowed-tools", "run_shell_command,mcp_wiki_ping"}, auto: []string{"--yolo"},
		env:   []string{"GOOGLE_GENAI_USE_VERTEXAI=true", "GOOGLE_VERTEX_BASE_URL=" + mockURL, "GOOGLE_API_KEY=" + apiKey},
		shell: caller("run_shell_command", "command", nil), losesOutput: true,
		write: writer("write_file", "file_path", "content"),
		edit: func(file, before, after string) Call {
			call := editor("replace", "file_path", "old_string", "new_string")(file, before, after)
			call.Args["instruction"] = task
			return call
		},
		Read:     caller("read_file", "file_path", nil),
		served:   "mcp_%s_%s",
		command:  typed("/"),
		subagent: delegate("invoke_agent", "agent_name", nil),
		approve:  approveGemini,
	},
	{
		Name: "opencode", program: "opencode",
		start: func(model string) []string { return []string{"run", "--model", "mock/" + model} },
		auto:  []string{"--auto"},
		env: []string{
			"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true",
			`OPENCODE_CONFIG_CONTENT={"provider":{"mock":{"npm":"@ai-sdk/openai-compatible",` +
				`"models":{"mock":{},"` + gptModel + `":{}},` +
				`"options":{"baseURL":"` + mockURL + `/v1","apiKey":"` + apiKey + `"}}}}`,
		},
		shell:  caller("bash", "command", Args{"description": task}),
		write:  writer("write", "filePath", "content"),
		edit:   editor("edit", "filePath", "oldString", "newString"),
		patch:  caller("apply_patch", "patchText", nil),
		Read:   caller("read", "filePath", nil),
		served: "%s_%s",
		command: func(name, arguments string) turn {
			// OpenCode puts quotes around an argument that holds a space, so each word goes alone.
			return turn{text: "--command=" + name, flags: strings.Fields(arguments)}
		},
		subagent: delegate("task", "subagent_type", Args{"description": task}),
	},
	{
		Name: "pi", program: "pi",
		start: always("--provider", "mock", "--model", "mock"), prompt: []string{"-p"},
		env:   []string{"PI_OFFLINE=1"},
		shell: caller("bash", "command", nil),
		write: writer("write", "path", "content"),
		edit: func(file, before, after string) Call {
			return Call{Tool: "edit", Args: Args{"path": file, "edits": []Args{{"oldText": before, "newText": after}}}}
		},
		Read:    caller("read", "path", nil),
		command: typed("/"),
		prepare: preparePi,
	},
	{
		Name: "qwen-code", program: "qwen",
		start: always("--auth-type", "openai"), prompt: []string{"-p"},
		// In the automatic approval mode, Qwen asks the model whether a subagent may start.
		allow: []string{"--approval-mode", "default", "--allowed-tools", "run_shell_command,agent,mcp__wiki__ping"},
		auto:  []string{"--yolo"},
		env:   []string{"OPENAI_BASE_URL=" + mockURL + "/v1", "OPENAI_API_KEY=" + apiKey, "OPENAI_MODEL=mock"},
		shell: caller("run_shell_command", "command", Args{"is_background": false}), losesOutput: true,
		write: writer("write_file", "file_path", "content"),
		edit:  editor("edit", "file_path", "old_string", "new_string"), readsFirst: true,
		Read:     caller("read_file", "file_path", nil),
		served:   "mcp__%s__%s",
		command:  typed("/"),
		subagent: delegate("agent", "subagent_type", Args{"description": task, "run_in_background": false}),
		approve:  func(r *Runner) { r.Subcommand("mcp", "approve", "--all") },
	},
	{
		Name: "copilot-cli", program: "copilot",
		start: always(), prompt: []string{"-p"},
		allow: []string{"--allow-tool", "shell(echo)", "--allow-tool", "wiki"}, auto: []string{"--yolo"},
		env: []string{
			"COPILOT_PROVIDER_BASE_URL=" + mockURL + "/v1", "COPILOT_PROVIDER_API_KEY=" + apiKey,
			"COPILOT_MODEL=mock", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false",
		},
		shell:   caller("bash", "command", Args{"description": task}),
		write:   writer("create", "path", "file_text"),
		edit:    editor("edit", "path", "old_str", "new_str"),
		Read:    caller("view", "path", nil),
		served:  "%s-%s",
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

func always(args ...string) func(model string) []string {
	return func(string) []string { return args }
}

// caller describes a tool of which one argument varies.
func caller(tool, key string, fixed Args) func(text string) Call {
	return func(text string) Call {
		args := Args{key: text}
		maps.Copy(args, fixed)
		return Call{Tool: tool, Args: args}
	}
}

func writer(tool, fileKey, contentKey string) func(file, content string) Call {
	return func(file, content string) Call {
		return Call{Tool: tool, Args: Args{fileKey: file, contentKey: content}}
	}
}

func editor(tool, fileKey, beforeKey, afterKey string) func(file, before, after string) Call {
	return func(file, before, after string) Call {
		return Call{Tool: tool, Args: Args{fileKey: file, beforeKey: before, afterKey: after}}
	}
}

// delegate describes a tool that runs a subagent to its end.
func delegate(tool, nameKey string, fixed Args) func(name string) []Call {
	return func(name string) []Call {
		call := caller(tool, nameKey, fixed)(name)
		call.Args["prompt"] = task
		return []Call{call}
	}
}

// completed returns a copy with the calls that follow from its other fields.
func (h Host) completed() *Host {
	h.Shell = h.shell(shellCommand)
	if h.losesOutput {
		h.Shell = h.shell(shellCommand + " && sleep 0.3")
	}
	if h.served != "" {
		h.Ping = func(server string) Call { return Call{Tool: fmt.Sprintf(h.served, server, "ping")} }
	}
	return &h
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
			return host.completed()
		}
	}
	t.Fatalf("no host is called %q; there are %q", name, Names())
	return nil
}
