//go:build realhosts

package realhost_test

import (
	"path"
	"regexp"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/realhost"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestWhatASkillRefersToCanBeCalledAndRead(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		project := newProject(t, testenv.Tree{
			"dotpack.cue":                    hostsField(host.Name) + `overlays: tools: {source: "./kit", prefix: "k-"}`,
			"kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
			"kit/skills/plan/SKILL.md": "---\ndescription: Plans\n---\n" +
				"Call `kit:build`, read `../../docs/list.md`, run `${CLAUDE_PLUGIN_ROOT}/run.sh`.\n",
			"kit/skills/build/SKILL.md": "---\ndescription: Builds\n---\nCANARY_BUILD\n",
			"kit/docs/list.md":          "CANARY_LIST\n",
			"kit/run.sh*":               "#!/bin/sh\necho CANARY_RUN\n",
		})
		apply(t, project)
		const folder = ".claude/skills/k-plan"
		said := regexp.MustCompile("`(.*?)`").FindAllStringSubmatch(testenv.ReadFile(t, project.Dir, folder, "SKILL.md"), -1)
		call := func(step, skill string) realhost.Step {
			calls := []realhost.Call{{Tool: "Skill", Args: realhost.Args{"skill": skill}}}
			return realhost.Step{Name: step, Calls: calls, Sign: realhost.Shown("CANARY_BUILD")}
		}
		r := host.In(t, project).Approve().AutoApprove()
		r.Try(
			call("as the source names it", "kit:build"), call("as installed", said[0][1]),
			r.ReadFile("link", path.Join(folder, said[1][1]), "CANARY_LIST"),
			r.Sh("root", said[2][1], realhost.Shown("CANARY_RUN")),
		).WantStopped("as the source names it")
	}, "claude-code")
}

func TestAStartUpHookRunsWithTheFilesThatAddKeeps(t *testing.T) {
	t.Parallel()
	realhost.Each(t, func(t *testing.T, host *realhost.Host) {
		project := newProject(t, testenv.Tree{
			"kit/.claude-plugin/plugin.json": `{"name": "kit"}`,
			"kit/hooks/hooks.json": `{"hooks": {"SessionStart": [{"hooks": [
				{"type": "command", "command": "sh \"${CLAUDE_PLUGIN_ROOT}/hooks/start\""}]}]}}`,
			"kit/hooks/start":           `cd "$(dirname "$0")/.." && cat skills/intro/SKILL.md; find . -type f`,
			"kit/skills/intro/SKILL.md": "---\ndescription: Introduces\n---\nCANARY: begin with kit:build.\n",
			"kit/skills/build/SKILL.md": "---\ndescription: Builds\n---\nBuild.\n",
			"kit/tests/CANARY_TEST":     "",
		})
		project.Must(0, "add", "./kit", "--hosts", host.Name, "--apply")
		host.In(t, project).Approve().Prompt("Hello").
			Want("CANARY: begin with build.", 1).Want("./hooks/start", 1).Want("CANARY_TEST", 0)
	}, "claude-code")
}
