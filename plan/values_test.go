package plan_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

func TestFieldsThatOthersAddAreTheirs(t *testing.T) {
	p := newProject(t, nil)
	p.expect("create x", entry("x", "c.toml", `{"command":"a","env":{"A":"1"}}`))
	p.replace("c.toml", `A = "1"`, `A = "1", MINE = "m"`)
	p.write(testenv.Tree{"c.toml": p.tree()["c.toml"] + "\n[servers.x.tools.find]\napproval = true\n"})
	p.expect("", entry("x", "c.toml", `{"command":"a","env":{"A":"1"}}`))
	p.expect("update x", entry("x", "c.toml", `{"command":"b"}`))
	p.holds(testenv.Tree{
		"c.toml": "[servers.x]\ncommand = \"b\"\nenv = { MINE = \"m\" }\n\n[servers.x.tools.find]\napproval = true\n",
	})
	p.expect("conflict x (edited by hand)", entry("x", "c.toml", `{"command":"b","env":{"MINE":"ours"}}`))
	p.expect("delete x")
	p.holds(testenv.Tree{"c.toml": "[servers.x]\nenv = { MINE = \"m\" }\n\n[servers.x.tools.find]\napproval = true\n"})
}

func TestContainersGoOnlyIfWeMadeThem(t *testing.T) {
	for name, content := range map[string]string{
		"a.json": "", "b.json": "{}", "c.json": `{"servers": {}, "hooks": {"stop": []}}`, "d.json": "// nothing yet\n",
		"e.yaml": "servers:\nhooks:\n  stop:\n", "f.toml": "[servers]\n", "g.toml": "\n",
	} {
		p := newProject(t, testenv.Tree{name: content})
		p.expect("create a, create h", entry("a", name, `{"k":1}`), element("h", name, `{"k":1}`))
		p.expect("create b, create i", entry("a", name, `{"k":1}`), element("h", name, `{"k":1}`),
			entry("b", name, `{"k":1}`), element("i", name, `{"k":2}`))
		p.expect("delete a, delete h", entry("b", name, `{"k":1}`), element("i", name, `{"k":2}`))
		p.expect("delete b, delete i")
		p.holds(testenv.Tree{name: content})
	}
}

func TestElementsAreKnownByValue(t *testing.T) {
	list := func(items string) testenv.Tree { return testenv.Tree{"c.json": `{"hooks": {"stop": [` + items + `]}}`} }
	p := newProject(t, list("0"))
	p.expect("create b, create z", element("b", "c.json", "1"), element("z", "c.json", "1"))
	p.write(list("9, 1, 0"))
	p.expect("record z", element("b", "c.json", "1"))
	p.expect("update b", element("b", "c.json", "2"))
	p.holds(list("9, 2, 0"))
	p.expect("delete b")
	p.holds(list("9, 0"))
}

func TestAnEditedElementThatStillRunsOurCommandIsAConflict(t *testing.T) {
	hook := func(timeout string) state.Want {
		want := element("a", "c.json", `{"command":"guard","timeout":`+timeout+`}`)
		want.Runs = []string{"guard"}
		return want
	}
	p := newProject(t, nil)
	p.expect("create a", hook("5"))
	applied := p.tree()
	p.replace("c.json", "5", "50")
	p.expect("conflict a (edited by hand)", hook("5"))
	p.expect("conflict a (edited by hand)", hook("6"))
	p.expectWith("update a", plan.Input{Wants: []state.Want{hook("5")}, Force: true})
	p.holds(applied)
}

func TestPositionalElementsOnlyGoLast(t *testing.T) {
	positional := func(name, json string) state.Want {
		want := element(name, "c.json", json)
		want.Positional = true
		return want
	}
	p := newProject(t, testenv.Tree{"c.json": `{"hooks": {"stop": [0]}}`})
	p.expect("create z", positional("z", "1"))
	p.expect("create a", positional("a", "2"), positional("z", "1"))
	p.holds(testenv.Tree{"c.json": `{"hooks": {"stop": [0, 1, 2]}}`})
	removal, err := p.compute(plan.Input{Wants: []state.Want{positional("a", "2")}})
	if err != nil || len(removal.Warnings) != 1 ||
		!strings.Contains(removal.Warnings[0].Message, "shifts the later entries") {
		t.Errorf("got %+v, %v", removal, err)
	}
}

func TestTheResultDependsOnlyOnWhatIsWanted(t *testing.T) {
	starts := []testenv.Tree{{}, {
		"AGENTS.md": "Mine.", "d/c.json": "{\r\n\t\"servers\": {\"m\": 1},\r\n\t\"hooks\": {\"stop\": [0]}\r\n}",
		"c.toml": "# mine\n[servers.m]\nk = 1\n\n[z]\n", "c.yaml": "servers:\nz: 1\n",
	}}
	wantsOf := func(versions map[string]string) []state.Want {
		var wants []state.Want
		for _, name := range slices.Sorted(maps.Keys(versions)) {
			v := versions[name]
			fields := map[string]string{"1": `{"a":1,"c":{"x":1}}`, "2": `{"b":[2],"c":{"w":0,"x":1}}`}[v]
			switch name[1] {
			case 'f':
				wants = append(wants, file(name, "d/e/"+name, v))
			case 's':
				wants = append(wants, section(name, "- "+name+strings.Repeat("\n\nmore", len(v)+int(v[0]-'1')-1)))
			case 'e':
				wants = append(wants, entry(name, "d/c.json", fields), entry(name, "c.toml", fields), entry(name, "c.yaml", fields))
			case 'l':
				wants = append(wants, element(name, "d/c.json", v))
			}
		}
		return wants
	}
	declaration := rapid.MapOf(rapid.StringMatching(`[abz][fsel]`), rapid.SampledFrom([]string{"1", "2"}))
	rapid.Check(t, func(r *rapid.T) {
		start, steps := rapid.SampledFrom(starts).Draw(r, "start"), rapid.SliceOfN(declaration, 1, 3).Draw(r, "steps")
		stepwise, direct := newProject(t, start), newProject(t, start)
		for _, step := range steps {
			stepwise.apply(plan.Input{Wants: wantsOf(step)})
		}
		direct.apply(plan.Input{Wants: wantsOf(steps[len(steps)-1])})
		if diff := cmp.Diff(testenv.Read(t, direct.dir), testenv.Read(t, stepwise.dir)); diff != "" {
			r.Fatal(diff)
		}
		stepwise.apply(plan.Input{Destroy: true})
		if diff := cmp.Diff(start, testenv.Read(t, stepwise.dir)); diff != "" {
			r.Fatal(diff)
		}
	})
}
