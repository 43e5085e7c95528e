package plan_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
	"github.com/dotpack/dotpack/value"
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
		"a field of an entry, with another value": {
			setting("a", `{"env": {"A": "1"}}`, "db"), setting("b", `"2"`, "db.env.A"), setting("b", `"1"`, "db.env.A"),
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

func server(json string) state.Want {
	want := setting("a", json, "servers.db")
	want.Resource = "mcp-server/a"
	return want
}

// Each state is followed by each other. The harness checks that a second plan is empty.
func TestNestedClaimsComeAndGoInAnyOrder(t *testing.T) {
	off, tool := setting("b", `false`, "servers.db.enabled"), listItem("c", `"x"`, "servers.db.tools")
	states := map[string][]state.Want{
		`{"enabled": false}`:                           {off},
		`{"tools": ["x"]}`:                             {tool},
		`{"url": "u"}`:                                 {server(`{"url": "u"}`)},
		`{"url": "u", "enabled": false}`:               {server(`{"url": "u"}`), off},
		`{"url": "v", "enabled": false}`:               {server(`{"url": "v", "enabled": false}`), off},
		`{"url": "w", "enabled": false}`:               {server(`{"url": "w", "enabled": false}`)},
		`{"url": "u", "enabled": true}`:                {server(`{"url": "u", "enabled": true}`)},
		`{"url": "u", "enabled": true, "tools":["x"]}`: {server(`{"url": "u", "enabled": true}`), tool},
	}
	for first := range states {
		for second := range states {
			original := testenv.Tree{"a.json": "{\n  \"model\": \"big\"\n}\n"}
			p := newProject(t, original)
			for _, json := range []string{first, second} {
				summary := p.apply(plan.Input{Wants: states[json]})
				got, _ := value.FromJSON([]byte(p.tree()["a.json"]))
				if want := server(json); !value.Equal(got.(value.Map).At(want.Key), want.Value) {
					t.Fatalf("from %s to %s: %s gives %s", first, second, summary, value.JSON(got))
				}
			}
			p.apply(plan.Input{})
			p.holds(original)
		}
	}
}

func TestAClaimInsideAnEntryFollowsItsFieldsWhicheverCameFirst(t *testing.T) {
	db, off := server(`{"url": "u", "env": {"A": "1"}}`), setting("b", `false`, "servers.db.enabled")
	atOnce, inTurn := newProject(t, nil), newProject(t, nil)
	atOnce.expect("create a, create b", db, off)
	inTurn.expect("create a", db)
	inTurn.expect("create b", db, off)
	inTurn.holds(atOnce.tree())
}

func TestAListPassesFromAnEntryToItsElements(t *testing.T) {
	p := newProject(t, testenv.Tree{"a.json": userSettings})
	p.expect("create a", setting("a", `["x", "y"]`, "deny"))
	p.expect("delete a, create b", listItem("b", `"x"`, "deny"))
	p.expect("delete b")
	p.holds(testenv.Tree{"a.json": userSettings})
}

func TestNestedClaimsTakeNothingOfTheUsers(t *testing.T) {
	off, on := setting("b", `false`, "servers.db.enabled"), server(`{"url": "u", "enabled": true}`)
	t.Run("a field beside the inner claim", func(t *testing.T) {
		original := testenv.Tree{"a.json": `{"servers": {"db": {"url": "mine"}}}`}
		p := newJournaledProject(t, original)
		p.expect("create b", off)
		p.expect("conflict a (exists and is not ours)", server(`{"url": "u"}`), off)
		p.force("update a", server(`{"url": "u"}`), off)
		p.expect("delete b", server(`{"url": "u"}`))
		p.expect("delete a")
		p.holds(original)
	})
	t.Run("an adopted inner claim", func(t *testing.T) {
		original := testenv.Tree{"a.json": `{"servers": {"db": {"enabled": false}}}`}
		p := newProject(t, original)
		p.expect("adopt b", off)
		p.apply(plan.Input{Wants: []state.Want{on}})
		p.holds(original)
	})
	t.Run("an edited inner claim", func(t *testing.T) {
		p := newProject(t, nil)
		p.expect("create b", off)
		p.replace("a.json", "false", "0")
		p.expect("conflict a (exists and is not ours), conflict b (edited by hand)", on)
	})
	t.Run("an edited outer claim", func(t *testing.T) {
		p := newProject(t, nil)
		p.expect("create a", on)
		p.replace("a.json", "true", "0")
		p.expect("conflict a (edited by hand), conflict b (exists and is not ours)", off)
	})
}
