package bridge_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/adapters"
	_ "github.com/dotpack/dotpack/adapters/all"
	"github.com/dotpack/dotpack/internal/base/shell"
	"github.com/dotpack/dotpack/internal/guard/bridge"
	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/value"
)

const (
	pre    = "PreToolUse"
	post   = "PostToolUse"
	prompt = "UserPromptSubmit"

	// record is a hook that appends its input to the file seen. It uses only what the shell has built in.
	record = `read -r input; printf '%s\n' "$input" >>"$HOME/seen"`
)

// site is a project in a home. In inputs and answers, /P stands for the project.
type site struct {
	t             *testing.T
	home, project string
	dir           string // where the bridge starts
	env           []string
}

func newSite(t *testing.T, files testenv.Tree) *site {
	t.Helper()
	testenv.Unix(t) // the inputs hold POSIX paths; tests/windows has the bridge there
	home := testenv.Dir(t)
	s := &site{t: t, home: home, project: filepath.Join(home, "shop")}
	s.dir, s.env = s.project, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	testenv.Write(t, s.project, testenv.Tree{"src/a.txt": "old\n"})
	testenv.Write(t, s.project, files)
	return s
}

func (s *site) run(spec line.Spec, input string) string {
	s.t.Helper()
	stdin := strings.NewReader(strings.ReplaceAll(input, "/P", s.project))
	process := bridge.Process{Stdin: stdin, Env: s.env, Dir: s.dir}
	answer, err := bridge.Run(s.t.Context(), adapters.Default(), spec.Words(), process)
	if err != nil {
		s.t.Fatal(err)
	}
	return strings.TrimSpace(strings.ReplaceAll(string(answer), s.project, "/P"))
}

// seen runs the hook record, and returns each input that it got.
func (s *site) seen(spec line.Spec, input string) []value.Map {
	s.t.Helper()
	file := filepath.Join(s.home, "seen")
	testenv.Write(s.t, s.home, testenv.Tree{"seen": ""})
	spec.Run = record
	s.run(spec, input)
	data, err := os.ReadFile(file)
	if err != nil {
		s.t.Fatal(err)
	}
	var inputs []value.Map
	for text := range strings.Lines(strings.ReplaceAll(string(data), s.project, "/P")) {
		inputs = append(inputs, parse(s.t, text).(value.Map))
	}
	return inputs
}

func parse(t *testing.T, text string) value.Value {
	t.Helper()
	if text == "" {
		return nil
	}
	v, err := value.FromJSON([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func wantJSON(t *testing.T, name, got, want string) {
	t.Helper()
	if !value.Equal(parse(t, got), parse(t, want)) {
		t.Errorf("%s:\n got %s\nwant %s", name, got, want)
	}
}

// toolCall returns a host's input for a tool call in the project.
func toolCall(host, tool, arguments string) string {
	switch host {
	case "antigravity-cli":
		return `{"conversationId":"s","workspacePaths":["/P"],"toolCall":{"name":"` + tool + `","args":` + arguments + `}}`
	case "cursor":
		return `{"conversation_id":"s","cwd":"","workspace_roots":["/P"],"tool_name":"` + tool + `","tool_input":` +
			arguments + `}`
	}
	return `{"session_id":"s","cwd":"/P","tool_name":"` + tool + `","tool_input":` + arguments + `}`
}

// shellCall returns a host's input for a command.
func shellCall(host, command string) string {
	h, _ := adapters.Default().Host(host)
	tool, _ := h.BridgedTools().Native("Bash")
	arguments := `{"command":` + quoted(command) + `}`
	switch host {
	case "antigravity-cli":
		arguments = `{"CommandLine":` + quoted(command) + `}`
	case "cline":
		arguments = `{"commands":[` + quoted(command) + `]}`
	}
	return toolCall(host, cmp.Or(tool, "Bash"), arguments)
}

func quoted(text string) string { return string(value.JSON(value.String(text))) }

// says returns a hook that prints a text.
func says(text string) string { return "printf %s " + shell.Quote(text) }

func patchOf(lines ...string) string {
	return "*** Begin Patch\n" + strings.Join(lines, "\n") + "\n*** End Patch"
}
