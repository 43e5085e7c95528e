package plan_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

// relink puts a link in the place of a file or a folder.
func (p project) relink(name, target string) {
	p.t.Helper()
	if err := os.RemoveAll(filepath.Join(p.dir, name)); err != nil {
		p.t.Fatal(err)
	}
	p.write(testenv.Tree{name + "@": target})
}

func TestALinkInOurPlaceDoesNotMakeItsTargetOurs(t *testing.T) {
	for _, ignored := range []bool{false, true} {
		p := newProject(t, testenv.Tree{"source/a": "same"})
		p.expectWith("create a", plan.Input{Wants: []state.Want{file("a", "out/a", "same")}, Ignored: ignored})
		p.relink("out", "source")
		p.expectWith("record a", plan.Input{Force: true, Ignored: ignored})
		p.holds(testenv.Tree{"source/a": "same", "out@": "source"})
	}
}

func TestJoiningFoldersKeepsTheOriginOfTheRealFile(t *testing.T) {
	wants := []state.Want{file("a", "copy/a", "same"), file("a", "mine/a", "same")}
	p := newProject(t, testenv.Tree{"mine/a": "same"})
	p.expect("create a, adopt a", wants...)
	p.relink("copy", "mine")
	p.expect("record a", wants...)
	p.expect("record a")
	p.holds(testenv.Tree{"mine/a": "same", "copy@": "mine"})
}

func TestAFileIsUnmanagedByItsRealPathToo(t *testing.T) {
	wants := []state.Want{file("a", "link/a", "ours")}
	p := newProject(t, testenv.Tree{"real/": "", "link@": "real"})
	p.expect("create a", wants...)
	p.replace("real/a", "ours", "mine")
	p.expectWith("record a", plan.Input{
		Wants: wants, Force: true, Unmanaged: func(c *state.Claim) bool { return c.Path == "real/a" },
	})
	p.holds(testenv.Tree{"real/a": "mine", "link@": "real"})
}

func TestTheBlockIsTextWhateverItsFileIsCalled(t *testing.T) {
	original := testenv.Tree{"AGENTS.md@": "notes.yaml", "notes.yaml": "Build: run make\n"}
	p := newProject(t, original)
	p.expect("create a", section("a", "A"))
	p.holds(testenv.Tree{"AGENTS.md@": "notes.yaml", "notes.yaml": "Build: run make\n\n" + block("A\n")})
	p.expect("delete a")
	p.holds(original)
}

func TestAFileThatStaysIsNotReplacedByAFolder(t *testing.T) {
	for name, c := range map[string]struct {
		mine      testenv.Tree
		old, next string
	}{
		"an adopted file":      {testenv.Tree{"x": "1"}, "x", "x/y"},
		"a folder with a file": {testenv.Tree{"x/mine": "m"}, "x/y", "x"},
	} {
		p := newProject(t, c.mine)
		p.apply(plan.Input{Wants: []state.Want{file("a", c.old, "1")}})
		if result, err := p.compute(plan.Input{Wants: []state.Want{file("a", c.next, "1")}}); err == nil {
			t.Errorf("%s: the plan is %q, which cannot be carried out", name, summary(result))
		}
	}
}
