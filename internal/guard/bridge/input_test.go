package bridge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	"github.com/dotpack/dotpack/internal/base/pick"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/value"
)

func TestAHookGetsEachHostsCallsInCanonicalForm(t *testing.T) {
	const (
		bash  = `["Bash",{"command":"ls"}]`
		read  = `["Read",{"file_path":"/P/a"}]`
		write = `["Write",{"file_path":"/P/a","content":"x"}]`
		edit  = `["Edit",{"file_path":"/P/a","old_string":"x","new_string":"y"}]`
		edit2 = `["Edit",{"file_path":"/P/a","old_string":"v","new_string":"w"}]`
	)
	add := quoted(patchOf("*** Add File: a", "+x"))
	added := `["Write",{"file_path":"/P/a","content":"x\n"}]`
	s := newSite(t, nil)
	for _, c := range []struct{ host, tool, arguments, want string }{
		{"claude-code", "Monitor", `{"command":"ls"}`, bash},
		{"codex", "Bash", `{"command":"ls"}`, bash},
		{"codex", "apply_patch", `{"command":` + add + `}`, added},
		{"codex", "view_image", `{"path":"a"}`, read},
		{"codex", "update_plan", `{"plan":[]}`, `["update_plan",{"plan":[]}]`},
		{"gemini-cli", "run_shell_command", `{"command":"ls","dir_path":"src"}`, bash},
		{"gemini-cli", "read_file", `{"file_path":"src/../a"}`, read},
		{"gemini-cli", "read_many_files", `{"include":["a","b"]}`, read + `,["Read",{"file_path":"/P/b"}]`},
		{"gemini-cli", "write_file", `{"file_path":"a","content":"x"}`, write},
		{"gemini-cli", "replace", `{"file_path":"a","old_string":"x","new_string":"y"}`, edit},
		{"gemini-cli", "web_fetch", `{"prompt":"see http://a.test/x, (https://b.test)"}`,
			`["WebFetch",{"prompt":"see http://a.test/x, (https://b.test)","url":"http://a.test/x"}],` +
				`["WebFetch",{"prompt":"see http://a.test/x, (https://b.test)","url":"https://b.test"}]`},
		{"qwen-code", "run_shell_command", `{"command":"ls"}`, bash},
		{"qwen-code", "edit", `{"file_path":"/P/a","old_string":"x","new_string":"y"}`, edit},
		{"copilot-cli", "Read", `{"path":"/P/a"}`, read},
		{"copilot-cli", "Read", `{"path":"/P/a","file_path":"/P/b"}`, read},
		{"copilot-cli", "Write", `{"path":"/P/a","file_text":"x"}`, write},
		{"copilot-cli", "Edit", `{"path":"/P/a","old_str":"x","new_str":"y"}`, edit},
		{"copilot-cli", "Edit", add, added},
		{"copilot-cli", "Grep", `{"pattern":"x","paths":"src"}`, `["Grep",{"pattern":"x","path":"/P/src"}]`},
		{"copilot-cli", "Grep", `{"pattern":"x"}`, `["Grep",{"pattern":"x"}]`},
		{"opencode", "read", `{"filePath":"a"}`, read},
		{"opencode", "edit", `{"filePath":"a","oldString":"x","newString":"y"}`, edit},
		{"opencode", "apply_patch", `{"patchText":` + add + `}`, added},
		{"pi", "read", `{"path":"@a"}`, read},
		{"pi", "write", `{"path":"~/shop/a","content":"x"}`, write},
		{"pi", "edit", `{"path":"a","edits":[{"oldText":"x","newText":"y"},{"oldText":"v","newText":"w"}]}`,
			edit + "," + edit2},
		{"cursor", "Shell", `{"command":"ls","working_directory":"/P"}`, bash},
		{"cursor", "Write", `{"file_path":"/P/a","content":"x"}`, write},
		{"cursor", "Write", `{"file_path":"/P/a","old_string":"x","new_string":"y"}`, edit},
		{"hermes", "terminal", `{"command":"ls"}`, bash},
		{"hermes", "patch", `{"path":"a","old_string":"x","new_string":"y"}`, edit},
		{"hermes", "patch", `{"mode":"patch","patch":` + add + `}`, added},
		{"antigravity-cli", "run_command", `{"CommandLine":"ls","Cwd":"/P"}`, bash},
		{"antigravity-cli", "write_to_file", `{"TargetFile":"/P/a","CodeContent":"x"}`, write},
		{"antigravity-cli", "multi_replace_file_content", `{"TargetFile":"/P/a","ReplacementChunks":[` +
			`{"TargetContent":"x","ReplacementContent":"y"},{"TargetContent":"v","ReplacementContent":"w"}]}`,
			edit + "," + edit2},
		{"antigravity-cli", "call_mcp_tool", `{"ServerName":"db","ToolName":"drop","Arguments":{"a":1}}`,
			`["mcp__db__drop",{"a":1}]`},
	} {
		got := value.List{}
		host, _ := adapters.Default().Host(c.host)
		for _, input := range s.seen(line.Spec{Host: c.host, Event: pre}, toolCall(c.host, c.tool, c.arguments)) {
			name := pick.Text(input.Get("tool_name"))
			got = append(got, value.List{value.String(name), input.Get("tool_input")})
			if input.Get("hook_event_name") != value.String(pre) || input.Get("session_id") != value.String("s") {
				t.Errorf("%s %s: the input is %s", c.host, c.tool, value.JSON(input))
			}
			if name != c.tool && !strings.HasPrefix(name, "mcp__") &&
				!slices.Contains(host.BridgedTools(), [2]string{name, c.tool}) {
				t.Errorf("%s: a matcher for %s would miss %s", c.host, name, c.tool)
			}
		}
		wantJSON(t, c.host+" "+c.tool, string(value.JSON(got)), "["+c.want+"]")
	}
}

func TestAPatchIsACallForEachFile(t *testing.T) {
	text := patchOf("*** Add File: new", "+x", "*** Delete File: gone",
		"*** Update File: kept", "@@", "-x", "+y", "*** Update File: from", "*** Move to: to", "@@", "-x", "+y")
	s := newSite(t, nil)
	for _, c := range []struct{ event, matcher, tool, text, want string }{
		{pre, "", "apply_patch", text, "Write /P/new, Write /P/gone, Edit /P/kept, Edit /P/from, Write /P/to"},
		{pre, "Edit", "apply_patch", text, "Edit /P/kept, Edit /P/from"},
		{post, "", "apply_patch", text, "Write /P/new, Edit /P/kept, Write /P/to"},
		{post, "", "apply_patch", patchOf("*** Delete File: gone"), ""},
		{pre, "Bash|Edit", "Bash", "cd src && apply_patch <<'EOF'\n" + text + "\nEOF",
			"Bash , Edit /P/src/kept, Edit /P/src/from"},
		{pre, "Edit", "Bash", "cat <<'EOF'\n" + text + "\nEOF", ""},
	} {
		var got []string
		spec := line.Spec{Host: "codex", Event: c.event, Matcher: c.matcher}
		for _, input := range s.seen(spec, toolCall("codex", c.tool, `{"command":`+quoted(c.text)+`}`)) {
			got = append(got, pick.Text(input.Get("tool_name"))+" "+pick.Text(input.At(value.Path{"tool_input", "file_path"})))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s %s with %q: got %q, want %q", c.event, c.tool, c.matcher, got, c.want)
		}
	}
}

func TestAMatcherMeansWhatItDoesOnClaudeCode(t *testing.T) {
	s := newSite(t, nil)
	for _, c := range []struct{ host, tool, matcher, condition, want string }{
		{"gemini-cli", "run_shell_command", "Read, Bash", "", "Bash"},
		{"gemini-cli", "run_shell_command", "Bas", "", ""},
		{"gemini-cli", "run_shell_command", "bash", "", ""},
		{"gemini-cli", "run_shell_command", "as.", "", "Bash"},
		{"gemini-cli", "run_shell_command", "*", "", "Bash"},
		{"gemini-cli", "run_shell_command", "^(?!(Read|Edit)$).*", "", "Bash"},
		{"gemini-cli", "read_file", "^(?!(Read|Edit)$).*", "", ""},
		{"gemini-cli", "run_shell_command", "run_shell_command", "", "run_shell_command"},
		{"gemini-cli", "invoke_agent", "Task", "", "Agent"},
		{"gemini-cli", "run_shell_command", "Bash", "Bash(git push *)", "Bash"},
		{"gemini-cli", "run_shell_command", "Bash", "Bash(git pull *)", ""},
		{"gemini-cli", "read_file", "", "Read(*.ts)", "Read"},
		{"gemini-cli", "read_file", "", "Read(*.go)", ""},

		{"codex", "mcp__my_db__ping", "mcp__my-db__ping", "", "mcp__my-db__ping"},
		{"codex", "mcp__my_db__ping", "mcp__my_db__ping", "", "mcp__my_db__ping"},
		{"codex", "mcp__my_db__drop_all", "mcp__my-db__.*", "", "mcp__my-db__drop_all"},
		{"codex", "mcp__my_db__drop_all", "mcp__.*__(drop-.*|cut)", "", "mcp__my_db__drop-all"},
		{"codex", "mcp__my_db__ping", "", "mcp__my-db__ping", "mcp__my-db__ping"},
		{"codex", "mcp__my_db__ping", "mcp__my-db__drop", "", ""},
		{"qwen-code", "mcp__my_db__ping", "mcp__my-db__ping", "", ""},
		{"gemini-cli", "mcp_my_db_drop_all", "mcp__my_db__.*", "", "mcp__my_db__drop_all"},
		{"copilot-cli", "my-db-ping", "mcp__my-db__ping", "", "mcp__my-db__ping"},
		{"copilot-cli", "my-db-ping", "mcp__.*__ping", "", "mcp__my-db__ping"},
		{"copilot-cli", "sql", "mcp__.*", "", ""},
		{"opencode", "my_db_drop_all", "mcp__my_db__drop_all", "", "mcp__my_db__drop_all"},
		{"opencode", "db_drop", "", "", "mcp__db__drop"},
		{"opencode", "apply_patch", "mcp__.*", "", ""},
		{"hermes", "mcp__my_db__ping", "mcp__my-db__ping", "", "mcp__my-db__ping"},
		{"cursor", "MCP:ping", "mcp__my-db__ping", "", "mcp__my-db__ping"},
		{"cursor", "MCP:drop", "mcp__my-db__ping", "", ""},
	} {
		got := ""
		spec := line.Spec{Host: c.host, Event: pre, Matcher: c.matcher, If: c.condition}
		for _, input := range s.seen(spec, toolCall(c.host, c.tool, `{"command":"ls && git push","file_path":"src/a.ts"}`)) {
			got += pick.Text(input.Get("tool_name"))
		}
		if got != c.want {
			t.Errorf("%s %s with %q and %q: the hook saw %q, want %q", c.host, c.tool, c.matcher, c.condition, got, c.want)
		}
	}
}

func TestTheOtherFieldsOfAnInput(t *testing.T) {
	s := newSite(t, nil)
	for _, c := range []struct {
		spec             line.Spec
		input, key, want string
	}{
		{line.Spec{Host: "gemini-cli", Event: pre, Matcher: "mcp__.*"},
			`{"tool_name":"mcp_a_b_c","mcp_context":{"server_name":"a.b","tool_name":"c"}}`, "tool_name", `"mcp__a_b__c"`},
		{line.Spec{Host: "opencode", Event: pre}, toolCall("opencode", "bash", `{"workdir":"src"}`), "cwd", `"/P/src"`},
		{line.Spec{Host: "cursor", Event: pre}, toolCall("cursor", "MCP:x", `"{\"a\":1}"`), "tool_input", `{"a":1}`},
		{line.Spec{Host: "codex", Event: pre}, "\xef\xbb\xbf" + `{"tool_name":"Bash","agent_type":"a"}`, "agent_type", `"a"`},
		{line.Spec{Host: "copilot-cli", Event: post}, `{"tool_name":"Bash","tool_result":{"text_result_for_llm":"x"}}`,
			"tool_response", `{"stdout":"x","stderr":"","interrupted":false}`},
		{line.Spec{Host: "gemini-cli", Event: post},
			`{"tool_name":"read_file","tool_input":{"file_path":"a"},"tool_response":{"llmContent":"x"}}`,
			"tool_response", `{"type":"text","file":{"filePath":"/P/a","content":"x"}}`},
		{line.Spec{Host: "hermes", Event: prompt}, `{"extra":{"user_message":"hi"}}`, "prompt", `"hi"`},
		{line.Spec{Host: "qwen-code", Event: prompt}, `{"prompt":""}`, "prompt", ""},
		{line.Spec{Host: "copilot-cli", Event: prompt}, `{"prompt":"hi","agent_id":"a"}`, "prompt", ""},
		{line.Spec{Host: "copilot-cli", Event: "Stop"}, `{"agent_id":"a"}`, "stop_hook_active", ""},
		{line.Spec{Host: "qwen-code", Event: prompt, If: "Bash"}, `{"prompt":"hi"}`, "prompt", ""},
		{line.Spec{Host: "copilot-cli", Event: "SessionStart", Matcher: "startup"}, `{"source":"new"}`,
			"source", `"startup"`},
		{line.Spec{Host: "copilot-cli", Event: "SessionStart", Matcher: "resume"}, `{"source":"new"}`, "source", ""},
		{line.Spec{Host: "cursor", Event: "SessionStart", Matcher: "compact"}, `{}`, "source", ""},
		{line.Spec{Host: "cursor", Event: "Stop"}, `{"loop_count":0}`, "stop_hook_active", "false"},
		{line.Spec{Host: "antigravity-cli", Event: "Stop"}, `{"executionNum":1}`, "stop_hook_active", "true"},
		{line.Spec{Host: "gemini-cli", Event: "Stop", Matcher: "x"}, `{"stop_hook_active":true}`, "stop_hook_active", "true"},
	} {
		got := ""
		for _, input := range s.seen(c.spec, c.input) {
			got += string(value.JSON(input.Get(c.key)))
		}
		wantJSON(t, c.spec.Host+" "+c.input, got, c.want)
	}
}
