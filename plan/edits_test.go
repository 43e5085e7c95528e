package plan_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
	"github.com/dotpack/dotpack/plan"
	"github.com/dotpack/dotpack/state"
)

const markers = "<<<<<<< HEAD\nleft\n=======\nright\n>>>>>>> topic"

func TestAnExampleOfAConflictDoesNotHideAnEdit(t *testing.T) {
	fenced := "Resolve this:\n```\n" + markers + "\n```"
	for name, want := range map[string]state.Want{
		"a file":          file("a", "AGENTS.md", fenced+"\n"),
		"a file unfenced": file("a", "AGENTS.md", "Resolve this:\n"+markers+"\n"),
		"a section":       section("a", fenced),
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, nil)
			p.expect("create a", want)
			p.replace("AGENTS.md", "Resolve", "Never resolve")
			p.expect("conflict a (edited by hand)", want)
		})
	}
}

func TestUnmanagedTextOutlivesItsNeighbour(t *testing.T) {
	isB := func(c *state.Claim) bool { return c.Resource.Name() == "b" }
	start := func(t *testing.T) project {
		p := newProject(t, nil)
		p.expect("create a, create b, create c", section("a", "A"), section("b", "B"), section("c", "C"))
		p.replace("AGENTS.md", "\nB\n", "\nmine\n")
		return p
	}
	wants := []state.Want{section("a", "A"), section("c", "C")}
	t.Run("deleted and forced", func(t *testing.T) {
		p := start(t)
		p.replace("AGENTS.md", "\nA\n\n", "\n")
		p.apply(plan.Input{Wants: wants, Unmanaged: isB, Force: true})
		p.holds(testenv.Tree{"AGENTS.md": block("A\n\nmine\n\nC\n")})
	})
	t.Run("in a merge conflict", func(t *testing.T) {
		p := start(t)
		p.replace("AGENTS.md", "\nC\n", "\n"+strings.Replace(markers, "left", "C", 1)+"\n")
		p.apply(plan.Input{Wants: wants, Unmanaged: isB})
		p.holds(testenv.Tree{"AGENTS.md": block("A\n\nmine\n\nC\n")})
	})
}

func TestAnEmptyMapDoesNotTakeTheFieldsOfOthers(t *testing.T) {
	p := newProject(t, nil)
	p.expect("create x", entry("x", "c.json", `{"k":1}`))
	p.replace("c.json", `"k": 1`, `"k": 1, "env": {"MINE": "m"}`)
	p.expect("conflict x (edited by hand)", entry("x", "c.json", `{"k":1,"env":{}}`))
}

func TestAnAdoptedIgnoredFileFollowsAPull(t *testing.T) {
	ignored := func(wants ...state.Want) plan.Input { return plan.Input{Wants: wants, Ignored: true} }
	author, clone := newProject(t, testenv.Tree{"a": "1"}), newProject(t, nil)
	pull := func() {
		record := state.Root{}.ClaimsPath("rule/a", false)
		clone.write(testenv.Tree{record: testenv.Read(t, author.dir)[record]})
	}
	author.expectWith("adopt a", ignored(file("a", "a", "1")))
	pull()
	clone.expectWith("create a", ignored(file("a", "a", "1")))
	author.expectWith("update a", ignored(file("a", "a", "2")))
	pull()
	clone.expectWith("update a", ignored(file("a", "a", "2")))
	// As a pull that undeclares it would.
	if err := os.RemoveAll(filepath.Join(author.dir, ".dotpack/ledger")); err != nil {
		t.Fatal(err)
	}
	author.expectWith("", ignored())
	author.holds(testenv.Tree{"a": "2"})
}

func TestNoLineThatSomeoneAddsToTheBlockIsLostOrRepeated(t *testing.T) {
	texts := rapid.SampledFrom([]string{"- x", "- x\n- y", "- y", "x", "x\n\ny", "y\n\n- x"})
	sections := rapid.Custom(func(r *rapid.T) (wants []state.Want) {
		for _, name := range []string{"a", "b", "c"} {
			if rapid.Bool().Draw(r, "wanted") {
				wants = append(wants, section(name, texts.Draw(r, "text")))
			}
		}
		return append(wants, section("d", "d"))
	})
	rapid.Check(t, func(r *rapid.T) {
		p := newProject(t, nil)
		p.apply(plan.Input{Wants: sections.Draw(r, "first")})
		lines := strings.Split(p.tree()["AGENTS.md"], "\n")
		line := rapid.SampledFrom([]string{"mine1", "- mine2", "\nmine3\n"})
		mine := rapid.SliceOfNDistinct(line, 1, 3, rapid.ID).Draw(r, "mine")
		for _, line := range mine {
			at := rapid.IntRange(1, len(lines)-2).Draw(r, "at")
			lines = slices.Insert(lines, at, line)
		}
		p.write(testenv.Tree{"AGENTS.md": strings.Join(lines, "\n")})
		for _, in := range []plan.Input{{Wants: sections.Draw(r, "next")}, {Destroy: true}} {
			result, err := p.compute(in)
			if err != nil {
				r.Fatal(err)
			}
			for _, write := range result.Writes {
				p.carryOutWrite(write)
			}
			for _, line := range mine {
				if text := p.tree()["AGENTS.md"]; strings.Count(text, strings.TrimSpace(line)) != 1 {
					r.Fatalf("after %s, %q is not once in\n%s", summary(result), line, text)
				}
			}
		}
	})
}
