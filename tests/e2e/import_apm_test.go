package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

type toolsResult struct {
	Tools []struct {
		Commands []string
		Left     []struct{ Message string }
	}
}

func apmSkill(name string) string { return "---\nname: " + name + "\ndescription: Helps\n---\nHelp.\n" }

func TestTheCommandsForAPMInstallWhatItsLockHas(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	const hook = `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo %s"}]}]}}`
	upstream := newProject(t, tree{
		"web/.apm/skills/lint/SKILL.md": apmSkill("lint"), "web/.apm/skills/unwanted/SKILL.md": apmSkill("unwanted"),
		"web/.apm/prompts/ship.prompt.md": "Ship.\n",
		"gated/skills/gate/SKILL.md":      apmSkill("gate"),
		"gated/hooks/hooks.json":          strings.Replace(hook, "%s", "denied", 1),
		"it's/skills/free/SKILL.md":       apmSkill("free"),
		"it's/hooks/hooks.json":           strings.Replace(hook, "%s", "allowed", 1),
	})
	upstream.git("init", "-q")
	upstream.commit()
	entry := "- {repo_url: 'file://" + upstream.Dir + "', resolved_commit: '" +
		strings.TrimSpace(upstream.git("rev-parse", "HEAD")) + "', "
	upstream.write(tree{"web/.apm/skills/lint/SKILL.md": apmSkill("lint") + "Later.\n"})
	upstream.commit()
	p := newProject(t, tree{
		"apm.yml": "name: shop\ntargets: [claude, codex]\n",
		"apm.lock.yaml": "dependencies:\n" +
			entry + "virtual_path: web, skill_subset: [group/lint], deployed_files: [.claude/commands/ship.md]}\n" +
			entry + "virtual_path: gated, exec_status: denied, deployed_files: [.claude/skills/gate/SKILL.md]}\n" +
			entry + "virtual_path: \"it's\", target_subset: [claude]}\n" +
			"- {repo_url: _local/near, source: local, local_path: ../near, anchored_local_path: packs/near}\n",
		"packs/near/SKILL.md": apmSkill("near"), ".apm/skills/own/SKILL.md": apmSkill("own"),
	})
	before := p.tree()
	commands := decode[toolsResult](t, p.Must(0, "import", "--from", "apm", "--format", "json").Stdout).Tools[0].Commands
	same(t, p.tree(), before)
	for _, command := range commands {
		words := p.mustExec("sh", "-c", `printf '%s\n' `+strings.TrimPrefix(command, "dotpack "))
		p.Must(0, strings.Split(strings.TrimSpace(words), "\n")...)
	}
	p.Must(0, "apply", "--yes")
	for name, isThere := range map[string]bool{
		".claude/skills/lint": true, ".agents/skills/lint": true, ".claude/skills/unwanted": false,
		".claude/commands/ship.md": true, ".claude/skills/gate": true, ".claude/skills/free": true,
		".agents/skills/free": false, ".claude/skills/near": true, ".claude/skills/own": true,
	} {
		if p.has(name) != isThere {
			t.Errorf("%s exists: %v", name, !isThere)
		}
	}
	same(t, p.read(".claude/skills/lint/SKILL.md"), apmSkill("lint"))
	contains(t, p.read(".claude/settings.json"), "allowed")
	same(t, strings.Contains(p.read(".claude/settings.json"), "denied"), false)
}

func TestALockOfAPMStaysTextInItsCommands(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"apm.lock.yaml": `dependencies:
- {repo_url: acme/kit, resolved_ref: "v1; echo x"}
- {repo_url: group/sub/kit, host: git.example.test, port: 8443, resolved_tag: v2}
- {repo_url: "https://me:hunter2@git.example.test/kit"}
- {repo_url: "--force:x"}
- {repo_url: acme/option, virtual_path: --apply}
- {repo_url: acme/lines, resolved_ref: "a\nb"}
- {repo_url: acme/file, virtual_path: prompts/a.prompt.md}
- {repo_url: acme/stored, source: registry}
- {repo_url: acme/elsewhere, target_subset: [unheard]}
- {repo_url: acme/hooks, exec_status: gated_pending_approval}
`})
	use := decode[toolsResult](t, p.Must(0, "import", "--from", "apm", "--format", "json").Stdout).Tools[0]
	same(t, use.Commands[:2], []string{
		"dotpack add github:acme/kit --ref 'v1; echo x'",
		"dotpack add https://git.example.test:8443/group/sub/kit --ref v2",
	})
	same(t, []int{len(use.Commands), len(use.Left)}, []int{3, 7})
	output := p.says(0, "acme/stored comes from a registry", "import", "--from", "apm")
	same(t, strings.Contains(output, "hunter2"), false)

	p.write(tree{"apm.lock.yaml": "dependencies: [", ".claude/commands/go.md": "Go.\n"})
	contains(t, p.says(0, "Imported 1 resource", "import"), "apm.lock.yaml:")
}
