package oversight

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// wantPatchApplies gives the plan's diff to git in a copy of the repository, and compares that with an apply.
func wantPatchApplies(t *testing.T, p *testenv.Project, dir string) {
	t.Helper()
	twin := testenv.NewProject(t, testenv.Read(t, p.Dir))
	patch := p.Must(0, "-C", dir, "plan", "--diff").Stdout
	testenv.Write(t, twin.Home, tree{"plan.patch": patch})
	if result := twin.Exec("git", "-C", dir, "apply", "--whitespace=nowarn", filepath.Join(twin.Home, "plan.patch")); result.Code != 0 {
		t.Fatalf("git apply: %s\n%s", result.Stderr, patch)
	}
	p.Must(0, "-C", dir, "apply")
	ledger := filepath.ToSlash(filepath.Join(dir, ".dotpack"))
	if diff := cmp.Diff(testenv.Read(t, p.Dir, ledger), testenv.Read(t, twin.Dir, ledger)); diff != "" {
		t.Fatalf("%s\n%s", diff, patch)
	}
}

func TestDiffAppliesWithGit(t *testing.T) {
	numbers := func(changed ...int) string {
		lines := make([]string, 40)
		for i := range lines {
			lines[i] = fmt.Sprint("line ", i)
		}
		for _, i := range changed {
			lines[i] += "\nchanged"
		}
		return strings.Join(lines, "\n")
	}
	for _, dir := range []string{".", "services/api"} {
		p := testenv.NewProject(t, nil)
		root := filepath.Join(p.Dir, dir)
		testenv.Write(t, root, tree{
			"dotpack.cue":        localOverlay + `mcp: wiki: command: "wiki"`,
			"AGENTS.md":          "\ufeffMine.\r\nNo final newline",
			".mcp.json":          "\ufeff{\r\n  \"mcpServers\": {}\r\n}",
			".codex/config.toml": "# mine\r\nmodel = \"x\"\r\n",
			"o/rules/r.md":       "Use tabs.\n", "o/skills/a/SKILL.md": skill("a", "A."), "o/skills/a/run.sh*": "#!/bin/sh\n",
			"o/skills/a/empty": "", "o/skills/a/with space é.txt": "x", "o/skills/a/long.txt": numbers(), "o/skills/a/mode.sh": "x\n",
			"o/skills/a/ends": "a\nb", "o/skills/a/emptied": "a\n", "o/skills/a/both.sh": "a\r\n",
		})
		wantPatchApplies(t, p, dir)
		testenv.Write(t, root, tree{
			"o/skills/a/long.txt": numbers(0, 7, 15, 22, 39), "o/skills/a/mode.sh*": "x\n", "o/skills/a/ends": "a\nb\n",
			"o/skills/a/emptied": "", "o/skills/a/empty": "full\n", "o/skills/a/both.sh*": "b\r\n", "o/rules/r.md": "Use spaces.\n",
			"o/skills/a/with space é.txt": "y",
		})
		if err := os.Remove(filepath.Join(root, "o/skills/a/run.sh")); err != nil {
			t.Fatal(err)
		}
		wantPatchApplies(t, p, dir)
		testenv.Write(t, root, tree{"dotpack.cue": twoHosts})
		wantPatchApplies(t, p, dir)
	}
}

func TestALongPlanStaysReadable(t *testing.T) {
	files := tree{"dotpack.cue": `hosts: ["claude-code", "gemini-cli", "opencode", "qwen-code"]` + "\noverlays: o: source: \"./o\"\n"}
	for i := range 120 {
		files[fmt.Sprintf("o/agents/agent-%03d.md", i)] = fmt.Sprintf("---\ndescription: A.\nextra%d: 1\ncommon: 1\n---\nWork hard and well \u202e.\n", i)
	}
	p := testenv.NewProject(t, files)
	result := p.Must(0, "plan")
	wantText(t, result.Stdout, "+ agent/agent-119 {.claude,.gemini,.opencode,.qwen}/agents/agent-119.md", "Plan: 120 to add")
	wantText(t, result.Stderr, "from 120 agents: field common (120)", "and 110 more like these")
	if out, warnings := strings.Count(result.Stdout, "\n"), strings.Count(result.Stderr, "\n"); out > 125 || warnings > 25 {
		t.Errorf("%d lines of plan and %d of warnings:\n%s", out, warnings, result.Stderr)
	}
	verbose := p.Must(0, "plan", "-v")
	wantText(t, verbose.Stdout+verbose.Stderr, "+ .qwen/agents/agent-119.md", "field extra119 (agent/agent-119)", "o/agents/agent-119.md:6")
}
