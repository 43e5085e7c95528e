//go:build realhosts

package realhost_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// hookInput is what Claude Code gives a tool's hook.
type hookInput struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	Tool    string `json:"tool_name"`
	Input   struct {
		Command string `json:"command"`
		File    string `json:"file_path"`
	} `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
}

func TestExitCodeTwoBlocksATool(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		project := newProject(t, testenv.Tree{"dotpack.cue": hostsField(host.Name) +
			`hooks: deny: {event: "PreToolUse", matcher: "Bash", command: "canary hook deny CANARY_REASON 2"}`})
		apply(t, project)
		host.In(t, project).Approve().Shell().Want(realhost.ShellOutput, 0).Hook("deny")
	}, "codex", "gemini-cli", "qwen-code", "copilot-cli")
}

// Claude Code is here as the measure for the two hosts whose hooks run through a plugin.
func TestPluginsRunHooksAsClaudeCodeDoes(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		project := newProject(t, testenv.Tree{"main.go": "package main\n", "dotpack.cue": hostsField(host.Name) + `
hooks: start: {event: "SessionStart", matcher: "startup", command: "canary hook start CANARY_START"}
hooks: deny: {event: "PreToolUse", matcher: "Bash", command: "canary hook deny CANARY_REASON 2"}
hooks: fail: {event: "PreToolUse", matcher: "Read", command: "canary hook fail CANARY_FAILURE 1"}
hooks: after: {event: "PostToolUse", command: "canary hook after"}
`})
		apply(t, project)
		file := filepath.Join(project.Dir, "main.go")
		result := host.In(t, project).Prompt("hello", host.Shell, host.Read(file))
		result.Want("CANARY_START", 1).Want(realhost.ShellOutput, 0).RequestWith("package main")
		result.RequestWith("CANARY_REASON")

		inputOf := func(name, event, tool string) (in hookInput) {
			stdin := result.Hook(name).Stdin
			err := json.Unmarshal([]byte(stdin), &in)
			if err != nil || in.Event != event || in.Tool != tool || in.Dir != project.Dir || in.Session == "" {
				t.Errorf("hook %s got %s", name, stdin)
			}
			return in
		}
		if in := inputOf("deny", "PreToolUse", "Bash"); !strings.HasPrefix(in.Input.Command, "echo CANARY_") {
			t.Errorf("the command is %q", in.Input.Command)
		}
		if in := inputOf("fail", "PreToolUse", "Read"); in.Input.File != file {
			t.Errorf("the file is %q", in.Input.File)
		}
		if in := inputOf("after", "PostToolUse", "Read"); !strings.Contains(string(in.Response), "package main") {
			t.Errorf("the response is %s", in.Response)
		}
	}, "claude-code", "opencode", "pi")
}
