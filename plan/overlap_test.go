package plan_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/state"
)

const userSettings = "{\n  // mine\n  \"model\": \"big\"\n}\n"

func setting(name, json, key string) state.Want {
	return keyed(state.FormEntry, name, "a.json", json, strings.Split(key, ".")...)
}

func listItem(name, json, key string) state.Want {
	return keyed(state.FormElement, name, "a.json", json, strings.Split(key, ".")...)
}

func TestAClaimInsideAnothersLeafIsRefusedAndOneBesideItIsNot(t *testing.T) {
	for name, c := range map[string]struct {
		outer, inside, beside state.Want
		says                  string
	}{
		"an element of a list that is owned whole": {
			setting("a", `["x"]`, "rules.deny"), listItem("b", `"y"`, "rules.deny"), listItem("b", `"y"`, "rules.ask"),
			"both set rules.deny",
		},
		"an element of a list in an entry": {
			setting("a", `{"deny": ["x"]}`, "rules"), listItem("b", `"y"`, "rules.deny"), listItem("b", `"y"`, "rules.ask"),
			"both set rules.deny",
		},
		"a field of an entry, even with the same value": {
			setting("a", `{"env": {"A": "1"}}`, "db"), setting("b", `"1"`, "db.env.A"), setting("b", `"1"`, "db.env.B"),
			"both set db.env.A",
		},
		"a map with a field of an entry": {
			setting("a", `{"env": {"A": "1"}}`, "db"),
			setting("b", `{"A": "2"}`, "db.env"), setting("b", `{"A": "2"}`, "db.more"),
			"both set db.env",
		},
		"a key below a string": {
			setting("a", `"ask"`, "rules.bash"), setting("b", `"deny"`, "rules.bash.rm"),
			setting("b", `"deny"`, "rules.bashful.rm"),
			"both set rules.bash: one as a whole, and the other at rules.bash.rm",
		},
		"a key below an empty map": {
			setting("a", `{}`, "rules"), setting("b", `1`, "rules.n"), setting("b", `1`, "other.n"),
			"both set rules: one as a whole, and the other at rules.n",
		},
		"a key below a list": {
			listItem("a", `"x"`, "rules"), setting("b", `1`, "rules.n"), listItem("b", `"y"`, "rules"),
			"both set rules: one as a whole, and the other at rules.n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			original := testenv.Tree{"a.json": userSettings}
			p := newJournaledProject(t, original)
			p.refuses([]state.Want{c.outer, c.inside}, "a.json", "rule/a (for one)", "rule/b (for one)", c.says)
			p.refuses([]state.Want{c.inside, c.outer}, "rule/a", "rule/b", c.says)
			p.expect("create a, create b", c.outer, c.beside)
			p.expect("", c.outer, c.beside)
			p.expect("delete a, delete b")
			p.holds(original)

			p.expect("create a", c.outer)
			p.refuses([]state.Want{c.outer, c.inside}, c.says)
			p.expect("create b", c.outer, c.beside)
			p.expect("delete a", c.beside)
			p.expect("delete b")
			p.holds(original)
		})
	}
}

func TestAnOverlapIsFoundInsideAThirdClaim(t *testing.T) {
	newProject(t, nil).refuses([]state.Want{
		setting("a", `{"url": "u"}`, "db"), listItem("b", `"x"`, "db.tools"), listItem("c", `"y"`, "db.tools"),
		setting("d", `1`, "db.tools.n"),
	}, "rule/b (for one) and rule/d (for one) both set db.tools")
}

func TestAClaimInsideAnotherEntryIsEditedAndForcedOnItsOwn(t *testing.T) {
	p := newJournaledProject(t, testenv.Tree{"a.json": userSettings})
	wants := []state.Want{setting("a", `{"url": "u"}`, "db"), setting("b", `30`, "db.timeout")}
	p.expect("create a, create b", wants...)
	applied := p.tree()
	p.replace("a.json", "30", "60")
	p.expect("conflict b (edited by hand)", wants...)
	p.force("update b", wants...)
	p.holds(applied)
}
