package plan_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testenv"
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
			p.expect("update a, delete c, create d, conflict b (edited by hand)", section("a", "new"), section("b", "B1\nB2"), section("d", "D"))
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
	p.expect("update b, conflict a (edited by hand)", section("a", "A"), section("b", "B"), section("x", "X"), section("y", "Y"))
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
