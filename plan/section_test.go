package plan_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

func TestAnEditedSectionHoldsBackOnlyItself(t *testing.T) {
	for name, c := range map[string]struct{ old, edited, text string }{
		"a changed line":  {"B2", "mine", "B1\nmine"},
		"an added line":   {"B2\n", "B2\nmine\n", "B1\nB2\nmine"},
		"a new paragraph": {"B2\n", "B2\n\nmine\n", "B1\nB2\n\nmine"},
		"a line above":    {"B1", "mine\nB1", "mine\nB1\nB2"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, nil)
			p.apply(plan.Input{Wants: []state.Want{section("a", "A"), section("b", "B1\nB2"), section("c", "C")}})
			p.replace("AGENTS.md", c.old, c.edited)
			p.expect("update a, delete c, create d, conflict b (edited by hand)",
				section("a", "new"), section("b", "B1\nB2"), section("d", "D"))
			p.holds(testenv.Tree{"AGENTS.md": block("new\n\n" + c.text + "\n\nD\n")})
			p.expect("record b", section("a", "new"), section("b", c.text), section("d", "D"))
		})
	}
}

func TestDestroyKeepsAnEditedSection(t *testing.T) {
	p := newProject(t, testenv.Tree{"AGENTS.md": "Mine.\n"})
	p.expect("create a, create b", section("a", "A"), section("b", "B"))
	p.replace("AGENTS.md", "\nB\n", "\nedited\n")
	p.expect("delete a, conflict b (edited by hand)")
	p.holds(testenv.Tree{"AGENTS.md": "Mine.\n\n" + block("edited\n")})
	p.expectWith("delete b", plan.Input{Force: true})
	p.holds(testenv.Tree{"AGENTS.md": "Mine.\n"})
}

func TestRepairingAMergeKeepsAHandEditOutsideTheConflict(t *testing.T) {
	p := newProject(t, nil)
	p.apply(plan.Input{Wants: []state.Want{section("a", "A"), section("b", "B"), section("x", "X"), section("y", "Y")}})
	p.write(testenv.Tree{"AGENTS.md": block("edited\n\nB\n\n<<<<<<< ours\nX\n=======\nY\n>>>>>>> theirs\n")})
	p.expect("update b, conflict a (edited by hand)",
		section("a", "A"), section("b", "B"), section("x", "X"), section("y", "Y"))
	p.holds(testenv.Tree{"AGENTS.md": block("edited\n\nB\n\nX\n\nY\n")})
}

func TestADeletedSectionComesBack(t *testing.T) {
	p := newProject(t, nil)
	p.expect("create a, create b", section("a", "- A"), section("b", "- B"))
	p.replace("AGENTS.md", "- A\n", "")
	p.expect("create a", section("a", "- A"), section("b", "- B"))
	p.holds(testenv.Tree{"AGENTS.md": block("- A\n- B\n")})
}

func TestSectionsFollowTheirRank(t *testing.T) {
	late := section("a", "A")
	late.Rank.Priority = 900
	p := newProject(t, nil)
	p.expect("create a, create b", section("a", "A"), section("b", "B"))
	p.expect("update a", late, section("b", "B"))
	p.holds(testenv.Tree{"AGENTS.md": block("B\n\nA\n")})
}

func TestTextBetweenMarkersThatWeNeverWroteIsKept(t *testing.T) {
	original := testenv.Tree{"AGENTS.md": block("someone's\n")}
	p := newProject(t, original)
	p.expect("conflict a (exists and is not ours)", section("a", "A"))
	p.holds(original)
}

func TestAnUnmanagedSectionStaysAsItIs(t *testing.T) {
	isA := func(c *state.Claim) bool { return c.Resource.Name() == "a" }
	p := newProject(t, nil)
	p.expect("create a, create b", section("a", "A"), section("b", "B"))
	p.replace("AGENTS.md", "\nA\n", "\nmine\n")
	p.expectWith("update b", plan.Input{Wants: []state.Want{section("b", "new")}, Unmanaged: isA})
	p.holds(testenv.Tree{"AGENTS.md": block("mine\n\nnew\n")})
}

func TestWhatACleanMergeLeavesIsNoHandEdit(t *testing.T) {
	const heading = "## Always-on rules\n"
	wants := []state.Want{section("a", "A1\nA2"), section("b", "B"), section("c", "C")}
	for merged, want := range map[string]string{
		"A1\nA2\n\nB\n\nA1\nA2\n\nC\n":             "update a",
		"A1\nA2\n\nB\nB\n\nC\n\nC\n":               "update a",
		heading + "\nA1\nA2\n\nB\n\nC\n":           "update a",
		"C\n\nA1\nA2\n\nB\n\n" + heading + "\nB\n": "update c",
		"C\n\nA1\nA2\n":                            "create b, update c",
	} {
		p := newProject(t, nil)
		p.apply(plan.Input{Wants: wants})
		fresh := p.tree()
		p.write(testenv.Tree{"AGENTS.md": block(merged)})
		p.expect(want, wants...)
		p.holds(fresh)

		p.write(testenv.Tree{"AGENTS.md": block(merged)})
		p.apply(plan.Input{Destroy: true})
		p.holds(testenv.Tree{})
	}
	for _, edited := range []string{
		"A1\nA2\n\nB\n\nA1\n\nC\n", "A1\nA2\n\nB\n\nB\nmine\n\nC\n", "A1\nA2\n\nB\n\n## Mine\n\nC\n",
	} {
		p := newProject(t, nil)
		p.apply(plan.Input{Wants: wants})
		p.write(testenv.Tree{"AGENTS.md": block(edited)})
		p.expect("conflict b (edited by hand)", wants...)
	}
}

func TestAFormattersSpellingOfAListIsKept(t *testing.T) {
	a, b := section("a", "1. one"), section("b", "1. two\n\n* For *.go and __init__.py, `a_b`")
	p := newProject(t, nil)
	p.expect("create a, create b", a, b)
	const formatted = "1. one\n\n2. two\n\n- For \\*.go and **init**.py, `a_b`\n"
	p.write(testenv.Tree{"AGENTS.md": block(formatted)})
	p.expect("record b", a, b)
	p.expect("create c", a, b, section("c", "C"))
	p.holds(testenv.Tree{"AGENTS.md": block(formatted + "\nC\n")})
	p.expect("update b, delete c", a, section("b", "new"))
	p.holds(testenv.Tree{"AGENTS.md": block("1. one\n\nnew\n")})
}

func TestAnEditThatLooksLikeFormattingIsAnEdit(t *testing.T) {
	for text, edited := range map[string]string{
		"- run `a_b _c`": "- run `a_b *c`", "- a_b": "- a*b", "- rm *.go": "- rm .go",
		"```\n- x\n```": "```\n+ x\n```", "- a\n- b": "- a\n  - b",
	} {
		p := newProject(t, nil)
		p.expect("create a", section("a", text))
		p.write(testenv.Tree{"AGENTS.md": block(edited + "\n")})
		p.expect("conflict a (edited by hand)", section("a", text))
	}
}

func TestABlockWithoutEmptyLinesKeepsThatLayout(t *testing.T) {
	tight := func(text string) testenv.Tree {
		return testenv.Tree{"AGENTS.md": "<!-- dotpack:begin -->\n" + text + "<!-- dotpack:end -->\n"}
	}
	p := newProject(t, nil)
	p.expect("create a", section("a", "A"))
	p.write(tight("A\n"))
	p.expect("", section("a", "A"))
	p.expect("update a", section("a", "B"))
	p.holds(tight("B\n"))
}
