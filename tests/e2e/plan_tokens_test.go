package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/command/inventory"
	"github.com/dotpack/dotpack/internal/engine/pipeline"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// plannedTokens returns each host's standing cost before and after, as a command gives it.
func (p project) plannedTokens(command string) (before, after map[string]int) {
	p.t.Helper()
	before, after = map[string]int{}, map[string]int{}
	out := p.Run(command, "--format", "json").Stdout
	for _, size := range decode[struct{ AlwaysOn []pipeline.Size }](p.t, out).AlwaysOn {
		before[size.Host], after[size.Host] = size.TokensBefore, size.TokensAfter
	}
	return before, after
}

func (p project) listed(flags ...string) inventory.Inventory {
	p.t.Helper()
	return decode[inventory.Inventory](p.t, p.Must(0, append([]string{"list", "--format", "json"}, flags...)...).Stdout)
}

func describedAs(description, fields string) string {
	return "---\ndescription: " + description + "\n" + fields + "---\nA body that loads only on use.\n"
}

func TestEachPlanStartsAtTheCostWhereTheLastEnded(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": onEveryHost(), "pack/notes.txt": "Notes.\n"})
	_, last := p.plannedTokens("plan")
	const longer = "Use it whenever a change is ready, and before anyone else reads it."
	for _, step := range []struct {
		files tree
		sign  int // of the difference on Claude Code
	}{
		{tree{"pack/skills/lint/SKILL.md": describedAs("Lints.", "name: lint\n")}, +1},
		{tree{"pack/skills/lint/SKILL.md": describedAs(longer, "name: lint\n")}, +1},
		{tree{"pack/skills/lint/a/SKILL.md": describedAs("Inner.", ""), "pack/skills/lint/run.sh": "true\n"}, 0},
		{tree{"pack/agents/scout.md": describedAs(longer, ""), "pack/commands/ship.md": "Ship it.\n"}, +1},
		{tree{"pack/agents/scout.md": describedAs("Looks.", ""), "pack/commands/ship.md": "Ship.\n"}, -1},
		{tree{"pack/rules/go.md": describedAs(longer, "paths: [\"*.go\"]\n"), "pack/memory/team.md": longer}, +1},
		{tree{"pack/rules/go.md": describedAs("Go.", "alwaysApply: false\n")}, -1},
		{tree{"pack/skills/lint/SKILL.md": describedAs(longer, "name: lint\ndisable-model-invocation: true\n")}, -1},
		{tree{"dotpack.cue": onEveryHost() + "overlays: pack: enabled: false\n"}, -1},
	} {
		p.write(step.files)
		before, after := p.plannedTokens("apply")
		same(t, before, last)
		if difference := after["claude-code"] - before["claude-code"]; min(max(difference, -1), 1) != step.sign {
			t.Fatalf("%v changes the cost by %d", step.files, difference)
		}
		checkedBefore, checkedAfter := p.plannedTokens("check")
		for _, settled := range []map[string]int{checkedBefore, checkedAfter, p.listed().StandingTokens} {
			same(t, settled, after)
		}
		last = after
	}
	same(t, last["claude-code"]+last["codex"]+last["cursor"], 0)
}

func TestTheCostOfManyHostsIsOneShortLine(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": onEveryHost(), "pack/agents/scout.md": describedAs("Looks.", "")})
	lineOf := func(args ...string) string {
		_, rest, _ := strings.Cut(p.Must(0, args...).Stdout, "Standing cost in tokens (estimated): ")
		line, _, _ := strings.Cut(rest, "\n")
		return line
	}
	wantLines(t, []string{lineOf("plan"), lineOf("list")}, "0 -> 0 to … hosts (-v lists them)", "0 to … hosts (-v")
	contains(t, lineOf("plan", "-v"), everyHost()...)
}

func TestListCountsWhatIsDisabledAndUnmanagedApart(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{"dotpack.cue": localOverlay, "o/skills/lint/SKILL.md": namedSkill("lint")})
	p.Must(0, "apply")
	all := p.listed()
	same(t, all.Resources["skill/lint"].Tokens, all.StandingTokens)
	skill := all.StandingTokens["codex"]
	if skill == 0 {
		t.Fatal("a skill costs nothing")
	}

	p.write(tree{".claude/skills/mint/SKILL.md": namedSkill("mint"), "dotpack.local.cue": `disable: ["skill/lint"]`})
	all = p.listed("--unmanaged")
	same(t, all.StandingTokens, map[string]int{"claude-code": 0, "codex": skill})
	same(t, all.UnmanagedTokens, map[string]int{"claude-code": skill, "codex": 0})

	p.write(tree{"dotpack.cue": localOverlay + `unmanaged: ["skill/lint"]`})
	p.remove("dotpack.local.cue")
	all = p.listed("--unmanaged")
	same(t, []int{all.StandingTokens["codex"], all.UnmanagedTokens["codex"]}, []int{0, skill})
}
