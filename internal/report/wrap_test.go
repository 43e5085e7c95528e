package report

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/diag"
	"github.com/dotpack/dotpack/internal/base/text"
)

func printed(columns int, show func(*Printer)) string {
	var out strings.Builder
	show(&Printer{Out: &out, Err: &out, WidthOut: columns, WidthErr: columns})
	return out.String()
}

func wantPrinted(t *testing.T, show func(*Printer), byWidth map[int]string) {
	t.Helper()
	for columns, want := range byWidth {
		if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), printed(columns, show)); diff != "" {
			t.Errorf("in %d columns (-want +got):\n%s", columns, diff)
		}
	}
}

func TestATableNarrowsAndThenStacks(t *testing.T) {
	rows := [][]string{{"ID", "STATE", "HOSTS"}, {"rule/审查", "pending", "one, two, three"}, {"rule/e\u0301", "", "one"}}
	wantPrinted(t, func(p *Printer) { p.table(rows) }, map[int]string{0: `
ID         STATE    HOSTS
rule/审查  pending  one, two, three
rule/e` + "\u0301" + `              one
`, 30: `
ID         STATE    HOSTS
rule/审查  pending  one, two,
                    three
rule/e` + "\u0301" + `              one
`, 24: `
ID
rule/审查
  state  pending
  hosts  one, two, three
rule/e` + "\u0301" + `
  hosts  one
`})
}

func TestTheCaretStaysUnderItsCharacter(t *testing.T) {
	const before = `a: "审查审查审查", `
	problem := diag.Problem{Position: diag.Position{Column: len(before) + 1}, Message: "bad", Excerpt: before + "b: 1"}
	wantPrinted(t, func(p *Printer) { p.Error(problem) }, map[int]string{80: `
error: bad
    a: "审查审查审查", b: 1
                       ^
`, 22: `
error: bad
    a: "审查审查审查"
    , b: 1
      ^
`})
}

func TestACommandInAFixStaysOnOneLine(t *testing.T) {
	const notice = "to go on from here, run `dotpack apply --force`, and commit"
	wantPrinted(t, func(p *Printer) { p.Notice(notice) }, map[int]string{
		0:  notice + "\n",
		40: "to go on from here, run\n  `dotpack apply --force`, and commit\n",
	})
}

func TestABreakStartsNoCommandOfARunner(t *testing.T) {
	got := printed(20, func(p *Printer) { p.line("a long enough line ::error::x") })
	if want := "a long enough line\n  :<U+003A>error::x\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzWrappingFitsAndLosesNothing(f *testing.F) {
	for _, seed := range []string{
		"", "rm -rf /tmp/a/long/path/that/does/not/fit / and more", strings.Repeat("漢👩\u200d💻e\u0301", 30),
		"run `dotpack apply --scope user --force` or `x", spaces(70) + "a" + spaces(70) + "b" + spaces(70), "a\tb\tc\td\te",
	} {
		f.Add(seed, uint8(0), uint8(4))
		f.Add(seed, uint8(21), uint8(90))
	}
	f.Fuzz(func(t *testing.T, given string, extra, hang uint8) {
		line, columns := expandTabs(oneLine(given)), MinWidth+int(extra)
		indent := "\n" + spaces(min(int(hang), columns-MinWidth/2))
		loose, exact := wrap(line, columns, int(hang)), wrapExactly(line, columns, int(hang))
		for _, shown := range strings.Split(loose+"\n"+exact, "\n") {
			if text.Width(shown) > columns {
				t.Errorf("%q is wider than %d columns", shown, columns)
			}
		}
		if joined := strings.ReplaceAll(exact, indent+continued, ""); joined != line {
			t.Errorf("%q became %q", line, exact)
		}
		bare := strings.NewReplacer(" ", "", "\n", "").Replace
		if bare(loose) != bare(line) || strings.Count(loose, indent) != strings.Count(loose, "\n") {
			t.Errorf("%q became %q", line, loose)
		}
	})
}
