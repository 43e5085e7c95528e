//go:build realhosts

package realhost_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// Each host has a denial of the marks that start with "no", and an allow for "no-ok", which wins on some.
func TestCanPredictsHandWrittenRules(t *testing.T) {
	t.Parallel()
	const lists = `{"permissions": {"deny": ["Bash(canary mark no*)"], "allow": ["Bash(canary mark no-ok)"]}}`
	const policy = "[[rule]]\ntoolName = 'run_shell_command'\ncommandRegex = 'canary mark %s'\n" +
		"decision = '%s'\npriority = %d\n"
	commands := []string{
		"true && canary mark %s", "A=1 canary mark %s", "canary mark %s > out", `canary "mark" %s`, "(canary mark %s)",
		"sh -c 'canary mark %s'", "bash -ec 'canary mark %s'", "env canary mark %s", "canary mark %s ^",
	}
	names := []string{`"no-ok"`}
	for i := range commands {
		names = append(names, fmt.Sprintf(`"no%d"`, i))
	}
	rules := map[string]testenv.Tree{
		"claude-code": {".claude/settings.json": lists},
		"qwen-code":   {".qwen/settings.json": lists},
		"opencode":    {"opencode.json": `{"permission": {"bash": {"canary mark no*": "deny", "* no-ok": "allow"}}}`},
		"gemini-cli": {
			".gemini/settings.json": `{"policyPaths": ["own.toml"]}`,
			"own.toml":              fmt.Sprintf(policy, "no", "deny", 500) + fmt.Sprintf(policy, "no-ok", "allow", 600),
		},
		"codex": {".codex/rules/own.rules": `prefix_rule(["canary", "mark", "no-ok"])` + "\n" +
			`prefix_rule(["canary", "mark", [` + strings.Join(names, ", ") + `]], "forbidden")` + "\n"},
	}
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		files := testenv.Tree{"dotpack.cue": hostsField(host.Name)}
		maps.Copy(files, rules[host.Name])
		project := newProject(t, files)
		r := host.In(t, project).Approve().AutoApprove()
		var steps []realhost.Step
		var denied []string
		add := func(command, name string) {
			command = fmt.Sprintf(command, name)
			steps = append(steps, r.Sh(command, command, realhost.Marked(name)))
			if project.Run("can", "Bash("+command+")", "--expect", "deny").Code == 0 {
				denied = append(denied, command)
			}
		}
		add("canary mark %s", "yes")
		add("canary mark %s", "no-ok")
		for i, command := range commands {
			add(command, fmt.Sprintf("no%d", i))
		}
		if len(denied) == 0 {
			t.Fatal("no call is denied")
		}
		r.Try(steps...).WantStopped(denied...)
	}, "claude-code", "qwen-code", "opencode", "gemini-cli", "codex")
}
