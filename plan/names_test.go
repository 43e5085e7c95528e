package plan_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

func TestANameInAnotherCaseIsAWarningOnlyIfTheOldOneStays(t *testing.T) {
	testenv.CaseCounts(t)
	for name, c := range map[string]struct {
		to       string
		mine     testenv.Tree
		warnings int
	}{
		"a renamed file":                  {"notes/A.md", nil, 0},
		"a renamed folder":                {"Notes/a.md", nil, 0},
		"a folder with the user's file":   {"Notes/a.md", testenv.Tree{"notes/mine.md": ""}, 1},
		"a file beside one of the user's": {"notes/B.md", testenv.Tree{"notes/b.md": ""}, 1},
	} {
		p := newProject(t, nil)
		p.expect("create a", file("a", "notes/a.md", "Text.\n"))
		p.write(c.mine)
		result, err := p.compute(plan.Input{Wants: []state.Want{file("a", c.to, "Text.\n")}})
		if err != nil {
			t.Fatal(err)
		}
		if len(result.Warnings) != c.warnings {
			t.Errorf("%s: the warnings are %v, want %d", name, result.Warnings, c.warnings)
		}
	}
}
