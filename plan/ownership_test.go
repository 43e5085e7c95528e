package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// forms gives, for the forms that have one place, a want with some content and a file that has it already.
var forms = map[string]struct {
	want   func(content string) state.Want
	path   string
	onDisk func(content string) string
}{
	"file": {
		func(c string) state.Want { return file("x", "d/x.md", c) },
		"d/x.md", func(c string) string { return c },
	},
	"entry": {
		func(c string) state.Want { return entry("x", "d/c.json", `{"a":"`+c+`"}`) },
		"d/c.json", func(c string) string { return `{"servers": {"x": {"a": "` + c + `"}}} // mine` },
	},
}

func TestTheTableOfOwnership(t *testing.T) {
	for name, form := range forms {
		v1, v2 := form.want("v1"), form.want("v2")
		having := func(content string) testenv.Tree { return testenv.Tree{form.path: form.onDisk(content)} }

		t.Run(name+" created", func(t *testing.T) {
			p := newProject(t, nil)
			p.expect("create x", v1)
			p.expect("update x", v2)
			p.replace(form.path, "v2", "v1")
			p.expect("conflict x (edited by hand)", v2)
			p.expect("conflict x (edited by hand)")
			p.expect("record x", v1)
			if err := os.Remove(filepath.Join(p.dir, form.path)); err != nil {
				t.Fatal(err)
			}
			p.expect("create x", v1)
			p.expect("delete x")
			p.holds(testenv.Tree{})
		})
		t.Run(name+" adopted", func(t *testing.T) {
			p := newProject(t, having("v1"))
			p.expect("adopt x", v1)
			p.expect("record x")
			p.holds(having("v1"))
		})
		t.Run(name+" replaced", func(t *testing.T) {
			p := newProject(t, having("theirs"))
			p.expect("conflict x (exists and is not ours)", v1)
			p.holds(having("theirs"))
			p.expectWith("update x", plan.Input{Wants: []state.Want{v1}, Force: true})
			p.expect("update x", v2)
			p.expect("delete x")
			p.holds(having("theirs"))
		})
		t.Run(name+" replaced in another checkout", func(t *testing.T) {
			p := newProject(t, having("theirs"))
			p.expectWith("update x", plan.Input{Wants: []state.Want{v1}, Force: true})
			if err := os.RemoveAll(filepath.Join(p.dir, ".dotpack/local")); err != nil {
				t.Fatal(err)
			}
			p.expect("record x")
			p.holds(having("v1"))
		})
		t.Run(name+" imported", func(t *testing.T) {
			importing := v1
			importing.Origin = state.Imported
			p := newProject(t, having("its own form"))
			p.expect("adopt x", importing)
			p.expect("", v1)
			p.expect("update x", v2)
			p.expectWith("record x", plan.Input{Destroy: true})
			p.holds(having("v2"))
			p.expect("adopt x", importing)
			p.expect("delete x")
		})
		t.Run(name+" held and unmanaged", func(t *testing.T) {
			all := func(*state.Claim) bool { return true }
			p := newProject(t, nil)
			p.expect("create x", v1)
			p.expectWith("", plan.Input{Held: all})
			p.replace(form.path, "v1", "edited")
			p.expectWith("conflict x (edited by hand)", plan.Input{Held: all})
			before := p.tree()
			p.expectWith("record x", plan.Input{Wants: []state.Want{v2}, Unmanaged: all})
			p.holds(before)
		})
	}
}

func TestTheLatestOriginalIsRestored(t *testing.T) {
	forced := plan.Input{Wants: []state.Want{file("x", "x", "ours")}, Force: true}
	p := newProject(t, testenv.Tree{"x": "first"})
	p.apply(forced)
	p.apply(plan.Input{Unmanaged: func(*state.Claim) bool { return true }})
	p.write(testenv.Tree{"x*": "second"})
	p.apply(forced)
	p.expect("delete x")
	p.holds(testenv.Tree{"x*": "second"})
}

func TestAConflictHoldsBackOneResourceForOneHost(t *testing.T) {
	other := file("x", "two/SKILL.md", "ours")
	other.Hosts = []string{"two"}
	p := newProject(t, testenv.Tree{"one/SKILL.md": "theirs"})
	p.expect("create x, create y, conflict x (exists and is not ours)",
		file("x", "one/SKILL.md", "ours"), file("x", "one/run.sh", "ours"), other, file("y", "y", "ours"))
	p.holds(testenv.Tree{"one/SKILL.md": "theirs", "two/SKILL.md": "ours", "y": "ours"})
}

func TestPlainFilesYield(t *testing.T) {
	plain := func(name, content string) state.Want {
		want := file(name, name, content)
		want.Plain = true
		return want
	}
	p := newProject(t, testenv.Tree{"a": "theirs"})
	p.expect("create b, skip a (exists)", plain("a", "1"), plain("b", "1"))
	p.write(testenv.Tree{"b": "edited"})
	p.expect("skip b (edited)", plain("b", "1"))
	p.expect("conflict b (edited by hand)", plain("b", "2"))
	p.expect("record b, skip b (edited)")
	p.holds(testenv.Tree{"a": "theirs", "b": "edited"})
}

func TestLineEndingsAreNoDriftAndALostModeIs(t *testing.T) {
	script := file("x", "run.sh", "a\nb\n")
	p := newProject(t, nil)
	p.expect("create x", script)
	p.write(testenv.Tree{"run.sh": "a\r\nb\r\n"})
	p.expect("", script)
	script.File.Executable = true
	p.expect("update x", script)
	p.holds(testenv.Tree{"run.sh*": "a\nb\n"})
	p.expect("", script)
	if err := os.Chmod(filepath.Join(p.dir, "run.sh"), 0o644); err != nil {
		t.Fatal(err)
	}
	p.expect("update x", script)
}

func TestLinkedFoldersShareOneFile(t *testing.T) {
	linked := file("x", "link/x", "1")
	linked.Hosts = []string{"two"}
	original := testenv.Tree{"link@": "real", "real/keep": ""}
	p := newProject(t, original)
	p.expect("create x", file("x", "real/x", "1"), linked)
	p.expect("record x", linked)
	p.expect("delete x")
	p.holds(original)
}

func TestAFileAndAFolderTakeEachOthersPlace(t *testing.T) {
	p := newProject(t, nil)
	p.expect("create x", file("x", "s/a", "1"))
	p.expect("delete x, create x", file("x", "s/a/b", "1"))
	p.expect("create x, delete x", file("x", "s/a", "1"))
	p.expect("delete x")
	p.holds(testenv.Tree{})
}

func TestIgnoredFilesFollowAPull(t *testing.T) {
	ignored := func(wants ...state.Want) plan.Input { return plan.Input{Wants: wants, Ignored: true} }
	upstream, p := newProject(t, nil), newProject(t, nil)
	pull := func() {
		if err := os.RemoveAll(filepath.Join(p.dir, ".dotpack/ledger")); err != nil {
			t.Fatal(err)
		}
		testenv.Write(t, p.dir+"/.dotpack/ledger", testenv.Read(t, upstream.dir+"/.dotpack/ledger"))
	}
	first := ignored(file("a", "d/a", "1"), file("b", "e/b", "1"))
	upstream.apply(first)
	pull()
	first.AllowAbsent = true
	p.expectWith("", first)
	first.AllowAbsent = false
	p.expectWith("create a, create b", first)
	upstream.apply(ignored(file("a", "d/a", "2")))
	pull()
	p.expectWith("update a, delete b", ignored(file("a", "d/a", "2")))
	p.holds(upstream.tree())
}

func TestWhatCannotBePlannedIsAnError(t *testing.T) {
	refused := func(says string, tree testenv.Tree, wants ...state.Want) {
		t.Helper()
		newProject(t, tree).refuses(wants, says)
	}
	refused("rule/a (for one) and rule/b (for one) need different content", nil, file("a", "x", "1"), file("b", "x", "2"))
	refused("d: differs only by case from D", nil, file("a", "D/x", "1"), file("b", "d/y", "2"))
	refused("c.json:1:", testenv.Tree{"c.json": "{oops"}, entry("a", "c.json", "1"))
	refused("c.json: servers is a list, and dotpack needs a map",
		testenv.Tree{"c.json": `{"servers":[]}`}, entry("a", "c.json", "1"))
	refused("hooks.stop is a string, and dotpack needs a list",
		testenv.Tree{"c.json": `{"hooks":{"stop":""}}`}, element("a", "c.json", "1"))
	refused("servers is a map with non-string keys",
		testenv.Tree{"c.yaml": "servers:\n  1: x\n"}, entry("a", "c.yaml", "1"))
	refused("is no place for rule/a", nil, file("a", ".dotpack/ledger/x.claims", "1"))
	refused("leads out of the project", testenv.Tree{"out@": ".."}, file("a", "out/x", "1"))
}

func TestNamesThatOtherSystemsRefuseAreWarnedOf(t *testing.T) {
	p := newProject(t, testenv.Tree{"agents.md": "mine"})
	result, err := p.compute(plan.Input{
		Wants: []state.Want{file("a", "d/aux.md", ""), file("b", "d/a:b", ""), section("c", "text")},
	})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, warning := range result.Warnings {
		got = append(got, warning.File)
	}
	if strings.Join(got, " ") != "AGENTS.md d/a:b d/aux.md" {
		t.Errorf("warned of %v", got)
	}
}
