package plan_test

import (
	"testing"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/internal/disk"
	"github.com/dotpack/dotpack/internal/run/revert"
	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

const ignoreFile = ".cursorignore"

func ignoreLine(name string) state.Want {
	return keyed(state.FormElement, name, ignoreFile, `"`+name+`/"`, backends.LinesKey)
}

func ignoreBlock(lines string) string { return "# dotpack:begin\n" + lines + "# dotpack:end\n" }

func TestLinesGoIntoAFileWithAnyNameAndTheLedgerAloneTakesThemOut(t *testing.T) {
	for _, original := range []testenv.Tree{{}, {ignoreFile: "# mine\nbuild/\n"}, {ignoreFile: "build/\r\nout/"}} {
		p := newJournaledProject(t, original)
		p.expect("create a, create b", ignoreLine("a"), ignoreLine("b"))
		applied := p.tree()
		p.replace(ignoreFile, "a/", "mine/")
		p.expect("create a", ignoreLine("a"), ignoreLine("b"))
		p.write(applied)
		p.expectWith("delete a, delete b", plan.Input{Destroy: true})
		p.holds(original)
	}
}

func TestRevertTakesLinesOutOfAFileThatWasEditedSince(t *testing.T) {
	p := newJournaledProject(t, testenv.Tree{ignoreFile: "build/\n"})
	p.expect("create a", ignoreLine("a"))
	p.expect("create b", ignoreLine("a"), ignoreLine("b"))
	p.holds(testenv.Tree{ignoreFile: "build/\n\n" + ignoreBlock("a/\nb/\n")})
	p.replace(ignoreFile, "build/", "build/\nout/")
	undo, err := revert.Plan(disk.OS{}, p.root(), "")
	if err != nil || summary(undo) != "delete b" {
		t.Fatalf("the revert is %+v: %v", undo, err)
	}
	p.carryOut(undo)
	p.holds(testenv.Tree{ignoreFile: "build/\nout/\n\n" + ignoreBlock("a/\n")})
	p.expect("", ignoreLine("a"))
}

func TestLinesCanBeOrdered(t *testing.T) {
	p := newJournaledProject(t, testenv.Tree{ignoreFile: "build/\n"})
	wants := []state.Want{ignoreLine("a"), ignoreLine("b")}
	wants[0].Order, wants[1].Order = 2, 1
	p.expect("create a, create b", wants...)
	p.replace(ignoreFile, "b/\na/\n", "a/\nmine/\nb/\n")
	p.expect("update a", wants...)
	p.holds(testenv.Tree{ignoreFile: "build/\n\n" + ignoreBlock("mine/\nb/\na/\n")})
}

func TestAMergeConflictAmongOurLinesIsRepaired(t *testing.T) {
	p := newJournaledProject(t, nil)
	p.expect("create a, create b", ignoreLine("a"), ignoreLine("b"))
	p.replace(ignoreFile, "a/\nb/\n", "<<<<<<< HEAD\na/\n=======\nb/\n>>>>>>> other\n")
	p.expect("create b", ignoreLine("a"), ignoreLine("b"))
	p.holds(testenv.Tree{ignoreFile: ignoreBlock("a/\nb/\n")})
}

func TestOnlyAnElementOfTheLinesChoosesTheLineFormat(t *testing.T) {
	p := newJournaledProject(t, nil)
	for _, want := range []state.Want{
		keyed(state.FormElement, "a", ignoreFile, `"a/"`, "patterns"),
		keyed(state.FormElement, "a", ignoreFile, `"a/"`, backends.LinesKey, "more"),
		keyed(state.FormEntry, "a", ignoreFile, `["a/"]`, backends.LinesKey),
	} {
		p.refuses([]state.Want{want}, `dotpack knows no format for files that end in ".cursorignore"`)
	}
	p.expect("create a", keyed(state.FormElement, "a", "a.yaml", `"x"`, backends.LinesKey))
	p.holds(testenv.Tree{"a.yaml": "lines:\n  - x\n"})
}
