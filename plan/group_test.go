package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// matcherGroup spells a group. A handler is its command, or with a "!" after it the same with a timeout.
func matcherGroup(matcher, commands string) string {
	var handlers []string
	for command := range strings.FieldsSeq(commands) {
		handlers = append(handlers, strings.Replace(`{"command":"`+command+`"}`, `!"`, `","timeout":9`, 1))
	}
	return fmt.Sprintf(`{"matcher":%q,"hooks":[%s]}`, matcher, strings.Join(handlers, ","))
}

// hookForms are the two ways in which hosts hold groups: in a list for each event, or under the hook's name.
var hookForms = map[state.Form]func(group string) state.Want{
	state.FormElement: func(group string) state.Want { return element("g", "c.json", group) },
	state.FormEntry: func(group string) state.Want {
		return keyed(state.FormEntry, "g", "c.json", `{"stop":[`+group+`]}`, "hooks")
	},
}

func groupsFile(groups ...string) testenv.Tree {
	return testenv.Tree{"c.json": `{"hooks":{"stop":[` + strings.Join(groups, ",") + `]}}`}
}

func eachHookForm(t *testing.T, test func(t *testing.T, hook func(matcher, commands string) state.Want)) {
	for form, wrap := range hookForms {
		t.Run(string(form), func(t *testing.T) {
			test(t, func(matcher, commands string) state.Want {
				want := wrap(matcherGroup(matcher, commands))
				want.Resource, want.Runs = "hook/g", strings.Fields(commands)
				return want
			})
		})
	}
}

func TestHandlersAddedToOurGroupAreTheirs(t *testing.T) {
	eachHookForm(t, func(t *testing.T, hook func(matcher, commands string) state.Want) {
		for _, c := range []struct{ ours, mixed, changed, updated, theirs string }{
			{"a", "a X", "b", "b X", "X"},
			{"a", "X a", "b c", "X b c", "X"},
			{"a b", "X a Y b Z", "c d", "X c Y d Z", "X Y Z"},
			{"a b", "a b X", "b", "b X", "X"},
			{"a", "a X Y", "a X", "a X Y", "Y"},
			{"a b c d e f g h i", "a b c d X e f g h i", "a", "a X", "X"},
			{"a b", "Q R S T a b U V W X Y", "c", "Q R S T c U V W X Y", "Q R S T U V W X Y"},
		} {
			for _, updates := range []bool{false, true} {
				p := newProject(t, nil)
				p.expect("create g", hook("Bash", c.ours))
				p.write(groupsFile(matcherGroup("Bash", c.mixed)))
				p.expectWith("", plan.Input{Wants: []state.Want{hook("Bash", c.ours)}, Force: true})
				theirs := strings.Join(strings.FieldsFunc(c.mixed, func(r rune) bool { return r < 'A' || r > 'Z' }), " ")
				if updates {
					p.expect("update g", hook("Bash", c.changed))
					p.holds(groupsFile(matcherGroup("Bash", c.updated)))
					theirs = c.theirs
				}
				p.expect("delete g")
				p.holds(groupsFile(matcherGroup("Bash", theirs)))
			}
		}
	})
}

func TestAddedHandlersStayWithTheirMatcher(t *testing.T) {
	eachHookForm(t, func(t *testing.T, hook func(matcher, commands string) state.Want) {
		p := newProject(t, nil)
		p.expect("create g", hook("Bash", "a"))
		p.write(groupsFile(matcherGroup("Bash", "a X")))
		p.expect("update g", hook("Edit", "a"))
		p.holds(groupsFile(matcherGroup("Bash", "X"), matcherGroup("Edit", "a")))
	})
}

func TestAnEditBesideAnAddedHandlerIsAConflict(t *testing.T) {
	eachHookForm(t, func(t *testing.T, hook func(matcher, commands string) state.Want) {
		for edited, forced := range map[string]testenv.Tree{
			matcherGroup("Bash", "X a! b"): groupsFile(matcherGroup("Bash", "X a b")),
			matcherGroup("Read", "a b X"):  groupsFile(matcherGroup("Read", "X"), matcherGroup("Bash", "a b")),
			matcherGroup("Bash", "a b2"):   groupsFile(matcherGroup("Bash", "a b")),
		} {
			p := newProject(t, nil)
			p.expect("create g", hook("Bash", "a b"))
			p.write(groupsFile(edited))
			p.expect("conflict g (edited by hand)", hook("Bash", "a b"))
			p.expectWith("update g", plan.Input{Wants: []state.Want{hook("Bash", "a b")}, Force: true})
			p.holds(forced)
		}
	})
}

func TestTwoOfOurGroupsMayBeJoined(t *testing.T) {
	a, b := element("a", "c.json", matcherGroup("Bash", "a")), element("b", "c.json", matcherGroup("Bash", "b"))
	p := newProject(t, testenv.Tree{"c.json": `{"hooks":{"stop":[]}}`})
	p.expect("create a, create b", a, b)
	p.write(groupsFile(matcherGroup("Bash", "b a")))
	p.expect("", a, b)
	p.expect("delete a, delete b")
	p.holds(groupsFile())
}

func TestAGroupThatWasThereFirstIsNotOurs(t *testing.T) {
	theirs := matcherGroup("Bash", "a X")
	p := newProject(t, groupsFile(theirs))
	p.expect("create g", element("g", "c.json", matcherGroup("Bash", "a")))
	p.expect("delete g")
	p.holds(groupsFile(theirs))
}

func TestShiftingTheirHandlerIsWarnedOf(t *testing.T) {
	for mixed, warnings := range map[string]int{"a X": 1, "X a": 0} {
		want := element("g", "c.json", matcherGroup("Bash", "a"))
		want.Positional = true
		p := newProject(t, nil)
		p.expect("create g", want)
		p.write(groupsFile(matcherGroup("Bash", mixed)))
		if removal, err := p.compute(plan.Input{}); err != nil || len(removal.Warnings) != warnings {
			t.Errorf("%s: got %+v, %v", mixed, removal, err)
		}
	}
}

func TestAMergeNeverDropsAnAddedHandler(t *testing.T) {
	eachHookForm(t, func(t *testing.T, hook func(matcher, commands string) state.Want) {
		p := newProject(t, nil)
		p.expect("create g", hook("Bash", "a"))
		sides := func(ours, theirs string) testenv.Tree {
			return testenv.Tree{"c.json": "<<<<<<< a\n" + groupsFile(matcherGroup("Bash", ours))["c.json"] + "\n=======\n" +
				groupsFile(matcherGroup("Bash", theirs))["c.json"] + "\n>>>>>>> b\n"}
		}
		p.write(sides("a", "a X"))
		if _, err := p.compute(plan.Input{Wants: []state.Want{hook("Bash", "a")}}); err == nil {
			t.Error("a conflict over someone else's handler was settled")
		}
		p.write(sides("X a", "a X"))
		p.expect("update g", hook("Bash", "a"))
	})
}
