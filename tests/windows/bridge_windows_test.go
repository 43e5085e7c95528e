package windows

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/dotpack/dotpack/internal/guard/line"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/value"
)

// guard refuses a call that names rm, and leaves what it was given in the file seen.
const guard = `read -r input
echo "$input" >seen
case $input in *'rm -rf'*) echo 'no rm here' >&2; exit 2; esac
`

// cmdHost is a host that gives its hooks to cmd.
type cmdHost struct {
	name, file, field string
	call              string // its input for a shell command, from the project and the command
}

var cmdHosts = []cmdHost{
	{
		"qwen-code", ".qwen/settings.json", "command",
		`{"session_id":"s","cwd":%q,"tool_name":"run_shell_command","tool_input":{"command":%q}}`,
	},
	{
		"codex", ".codex/hooks.json", "commandWindows",
		`{"session_id":"s","cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`,
	},
	{
		"antigravity-cli", ".agents/hooks.json", "command",
		`{"conversationId":"s","workspacePaths":[%q],"toolCall":{"name":"run_command","args":{"CommandLine":%q}}}`,
	},
}

// hooked is a project with the line that apply wrote for one host.
type hooked struct {
	*testenv.Project
	t    *testing.T
	host cmdHost
	line string
	sh   string
}

// onEachHost applies a declaration, and takes the one line before a tool call from the host's file.
func onEachHost(t *testing.T, declaration string, test func(*testing.T, hooked)) {
	sh := testenv.Program(t, "sh.exe")
	for _, host := range cmdHosts {
		t.Run(host.name, func(t *testing.T) {
			p := testenv.NewFolder(t, testenv.Tree{
				"dotpack.cue": fmt.Sprintf("hosts: [%q]\n%s\n", host.name, declaration), "guard.sh": guard,
			})
			p.Must(0, "apply", "--yes")
			settings, err := value.FromJSON([]byte(testenv.ReadFile(t, p.Dir, host.file)))
			if err != nil {
				t.Fatal(err)
			}
			lines := slices.DeleteFunc(texts(settings, host.field), func(text string) bool {
				spec, _ := line.Find(text)
				return spec.Event != "PreToolUse" || spec.Indirect
			})
			if len(lines) != 1 {
				t.Fatalf("%s has the lines %q, want one", host.file, lines)
			}
			test(t, hooked{p, t, host, lines[0], sh})
		})
	}
}

// texts returns the text of each field with that name, at any depth.
func texts(v value.Value, field string) (found []string) {
	switch v := v.(type) {
	case value.List:
		for _, item := range v {
			found = append(found, texts(item, field)...)
		}
	case value.Map:
		for _, member := range v {
			if text, isText := member.Value.(value.String); isText && member.Key == field {
				found = append(found, string(text))
			}
			found = append(found, texts(member.Value, field)...)
		}
	}
	return found
}

// ask starts the line as a host does before it runs a shell command.
func (h hooked) ask(command string) testenv.Result {
	h.t.Helper()
	cmd := exec.CommandContext(h.t.Context(), os.Getenv("ComSpec"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + h.line + `"`}
	cmd.Stdin = strings.NewReader(fmt.Sprintf(h.host.call+"\n", h.Dir, command))
	return h.Start(cmd)
}

// withoutDotpack leaves only sh on PATH.
func (h hooked) withoutDotpack() {
	h.Env = []string{"PATH=" + filepath.Dir(h.sh)}
}

func (h hooked) wantDenial(command, reason string) {
	h.t.Helper()
	got := h.ask(command)
	if got.Code != 0 || !json.Valid([]byte(got.Stdout)) || !strings.Contains(got.Stdout, `"deny"`) ||
		!strings.Contains(got.Stdout, reason) {
		h.t.Errorf("%s: got %+v, want a denial with %q from\n%s", command, got, reason, h.line)
	}
}

func (h hooked) wantExit(command string, code int, stderr string) {
	h.t.Helper()
	got := h.ask(command)
	if got.Code != code || strings.Trim(got.Stdout, "{}\r\n") != "" || strings.TrimSpace(got.Stderr) != stderr {
		h.t.Errorf("%s: got %+v, want only exit code %d and %q from\n%s", command, got, code, stderr, h.line)
	}
}

const hook = `hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "sh guard.sh", bridge: %q}`

func TestABridgedHookBlocksFromCmd(t *testing.T) {
	onEachHost(t, fmt.Sprintf(hook, "auto"), func(t *testing.T, h hooked) {
		h.wantDenial("rm -rf build", "no rm here")
		h.wantExit("ls", 0, "")
		if seen := testenv.ReadFile(t, h.Dir, "seen"); !strings.Contains(seen, `"tool_name":"Bash"`) ||
			!strings.Contains(seen, `"command":"ls"`) {
			t.Errorf("the hook did not get the canonical input: %s", seen)
		}
	})
}

func TestWithoutDotpackCmdRunsTheHookItself(t *testing.T) {
	onEachHost(t, fmt.Sprintf(hook, "auto"), func(t *testing.T, h hooked) {
		h.withoutDotpack()
		h.wantExit("rm -rf build", 2, "no rm here")
		h.wantExit("ls", 0, "")
	})
}

func TestWithoutDotpackCmdRefusesWhereTheBridgeIsRequired(t *testing.T) {
	onEachHost(t, fmt.Sprintf(hook, "required"), func(_ *testing.T, h hooked) {
		h.wantExit("ls", 0, "")
		h.withoutDotpack()
		h.wantExit("ls", 2, line.Refusal)
	})
}

func TestADenialHoldsFromCmd(t *testing.T) {
	declaration := "bridge: \"auto\"\n" + `permissions: deny: ["Bash(git push *)", "Read(./.env)"]`
	onEachHost(t, declaration, func(t *testing.T, h hooked) {
		h.wantDenial("sh -c 'git push origin main'", "git push")
		for _, spelling := range spellings(t, h.Dir) {
			h.wantDenial("cat '"+spelling+`\.env'`, ".env")
		}
		h.wantExit("git status", 0, "")
		h.withoutDotpack()
		h.wantExit("git push origin main", 0, "")
	})
}
