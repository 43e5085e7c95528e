package e2e

import (
	"runtime"
	"testing"
)

func TestAnAddedHookGetsItsWordsFromAnyFolder(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("it runs the hook with sh")
	}
	for _, mode := range []string{"auto", "off"} {
		p := newProject(t, tree{
			"dotpack.cue":       `hosts: ["codex"]`,
			"tools/my guard.sh": "#!/bin/sh\nprintf '[%s]' \"$@\" >&2; cat \"$1\" >&2; exit 2\n",
			"tools/rules.txt":   "the rules",
			"other/keep":        "",
		})
		p.chmod(0o755, "tools/my guard.sh")
		p.at("tools").says(0, "added hook/guard", "hook", "add", "guard", "--event", "PreToolUse", "--bridge", mode,
			"--apply", "--", "./my guard.sh", "rules.txt", "it's $(echo run); *", "", "${WHO} `id`", "${UNSET:-$(id)}")
		lacks(t, p.read("dotpack.cue"), p.Dir)

		type group struct{ Hooks []struct{ Command string } }
		installed := decode[struct{ Hooks map[string][]group }](t, p.read(".codex/hooks.json"))
		const call = `{"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {}}`
		out := p.at("other").Exec("env", "WHO=a b", "sh", "-c", `echo "$1" | sh -c "$2"`, "sh",
			call, installed.Hooks["PreToolUse"][0].Hooks[0].Command).Output()
		contains(t, out, "/tools/rules.txt][it's $(echo run); *][][a b `id`][$(id)]the rules")
	}
}
