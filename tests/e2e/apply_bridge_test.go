package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const bridgedHosts = `hosts: ["claude-code", "codex", "gemini-cli", "copilot-cli", "cursor", "antigravity-cli", "pi"]
`

func bridgedProject(t *testing.T, mode string) project {
	t.Helper()
	return newProject(t, tree{
		"dotpack.cue":       bridgedHosts + mode + `hooks: guard: {event: "PreToolUse", matcher: "Write", command: "./g.sh"}`,
		".codex/hooks.json": `{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "./own.sh"}]}]}}`,
	})
}

func TestSwitchingTheBridgeOnAndOffLeavesNothing(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := bridgedProject(t, "")
	before := p.tree()
	contains(t, p.Must(0, "apply", "--yes").Output(), "hook/guard may fail to block", `bridge: "auto"`)
	unbridged := p.tree()

	p.edit("dotpack.cue", "hooks:", "bridge: \"auto\"\nhooks:")
	shown := p.Must(0, "apply", "--yes").Output()
	contains(t, shown, "runs: ./g.sh", "approve each new or changed hook")
	lacks(t, shown, "may fail to block", "/dev/null", "twice")
	codex := p.read(".codex/hooks.json")
	contains(t, codex, "dotpack bridge 1 codex PreToolUse", "dotpack bridge 1 codex SessionStart")
	if strings.Index(codex, "./own.sh") > strings.Index(codex, "dotpack bridge") {
		t.Errorf("the user's hook has moved, which voids its approval:\n%s", codex)
	}
	p.Must(0, "check")
	lacks(t, p.Run("doctor").Output(), "twice", "dotpack is not on PATH")

	p.edit("dotpack.cue", "bridge: \"auto\"\n", "")
	p.Must(0, "apply", "--yes")
	same(t, p.tree(), unbridged)

	p.edit("dotpack.cue", "hooks:", "bridge: \"required\"\nhooks:")
	p.Must(0, "apply", "--yes")
	p.Must(0, "destroy", "--yes")
	p.edit("dotpack.cue", "bridge: \"required\"\n", "")
	same(t, p.tree(), before)
}

func TestCaptureReadsThroughTheBridgesLine(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := bridgedProject(t, "bridge: \"auto\"\n")
	p.Must(0, "apply", "--yes")
	const file = ".gemini/settings.json"
	p.edit(file, "605000", "20000", "^(write_file)$", "^(run_shell_command)$")
	p.says(2, "hook/guard", "check")
	p.Must(0, "capture", "--yes")
	contains(t, p.read("dotpack.cue"), `"Bash"`, "timeout: 20", `"./g.sh"`)
	p.Must(0, "apply", "--yes")
	same(t, strings.Count(p.read(file), `"command": `), 2) // the hook and the notice

	declared := p.read("dotpack.cue")
	p.edit(".github/hooks/guard.json", "eval './g.sh'", "eval './other.sh'")
	contains(t, p.Run("capture", "--yes").Output(), "inside the call of `dotpack bridge`")
	same(t, p.read("dotpack.cue"), declared)
}

func TestListShowsWhatAnUnmanagedLineRuns(t *testing.T) {
	t.Parallel()
	p := bridgedProject(t, "bridge: \"auto\"\n")
	p.Must(0, "apply", "--yes")
	other := newProject(t, tree{"dotpack.cue": bridgedHosts, ".gemini/settings.json": p.read(".gemini/settings.json")})
	listed := other.Must(0, "list", "--unmanaged", "--format", "json").Stdout
	contains(t, listed, `"command": "./g.sh"`, `"command": "dotpack bridge"`)

	other.edit(".gemini/settings.json", "eval './g.sh'", "eval './other.sh'")
	contains(t, other.Must(0, "list", "--unmanaged", "--format", "json").Stdout, "./other.sh")
}

func TestAHooksConditionAndModeAreChecked(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue":         bridgedHosts + `hooks: h: {event: "PreToolUse", if: "Bash(git push", command: "c"}`,
		"o/hooks/h.hook.json": "{\"event\": \"PreToolUse\", \"command\": \"c\",\n\"if\": \"Bash(x\",\n\"bridge\": \"on\"}",
	})
	contains(t, p.Must(1, "plan").Output(), "dotpack.cue:2", "if is not a permission rule")
	p.write(tree{"dotpack.cue": bridgedHosts + `overlays: o: source: "./o"`})
	contains(t, p.Must(1, "plan").Output(), "h.hook.json:2", "if is not a permission rule", "h.hook.json:3", `"required"`)
}

func TestTheLivePromptIsNeverBridged(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": `hosts: ["codex"], prompts: live: true`})
	lacks(t, p.Must(0, "apply", "--yes").Output(), "may fail to block")
	contains(t, p.read(".codex/hooks.json"), "dotpack prompt --live")
	p.edit("dotpack.cue", "prompts:", `bridge: "required", prompts:`)
	p.Must(0, "check")
}

func TestAPersonalHostThatRunsABridgedHookTwiceIsNamed(t *testing.T) {
	t.Parallel()
	const hook = `bridge: "auto", hooks: guard: {event: "PreToolUse", command: "./g.sh"}`
	p := newProject(t, tree{
		"dotpack.cue": `hosts: ["claude-code"], ` + hook, "dotpack.local.cue": `hosts: ["copilot-cli", "codex"]`,
	})
	shown := p.Must(0, "plan").Output()
	contains(t, shown, "copilot-cli also runs the project's copy of hook/guard")
	lacks(t, shown, "codex also runs")
	p.edit("dotpack.cue", `"claude-code"`, `"claude-code", "copilot-cli"`)
	lacks(t, p.Must(0, "plan").Output(), "also runs")
}
