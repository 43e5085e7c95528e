package report

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode"

	"github.com/dotpack/dotpack/diag"
)

func TestWhatARunnerOrATerminalWouldObeyIsSpelledOut(t *testing.T) {
	for given, want := range map[string]string{
		"::error::x":                   ":<U+003A>error::x",
		"a\n \t\u00a0\u3000::notice::": "a\n \t\u00a0\u3000:<U+003A>notice::",
		"\u200d:\u200c:stop::":         "\u200d:\u200c<U+003A>stop::",
		"a\r::error::x":                "a<U+000D>::error::x",
		"a ##[error]x ###[group]":      "a ##<U+005B>error]x ###<U+005B>group]",
		"##vso[task.complete]":         "##vso<U+005B>task.complete]",
		"\x1b[31mred\x1b]0;title\a":    "<U+001B>[31mred<U+001B>]0;title<U+0007>",
	} {
		if got := escape(given, false); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
	for _, ordinary := range []string{"std::vector\n: x\n", "## [Heading](x)\r\n", "+\ufeffé\t👩\u200d💻\n", "+::: tip\n"} {
		if got := escape(ordinary, false); got != ordinary {
			t.Errorf("%q became %q", ordinary, got)
		}
	}
	const colored, want = "\x1b[1;31m  ::a\x1b[0m\x1b[2J", "\x1b[1;31m  :<U+003A>a\x1b[0m<U+001B>[2J"
	if got := escape(colored, true); got != want {
		t.Errorf("with colours: got %q, want %q", got, want)
	}
}

func FuzzNothingPrintedIsACommand(f *testing.F) {
	seeds := []string{"x\n::notice::x\n", " ::a::", "x\r::a::", "##[error]x", "\x1b[2J\x9b", "x\u2028\u0085::a::"}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, given string) {
		var out strings.Builder
		p := &Printer{Out: &out, Err: &out}
		problem := diag.Problem{Position: diag.Position{File: given}, Message: given, Mend: given, Excerpt: given}
		p.line("%s", given)
		p.Notice(given)
		p.table([][]string{{given}, {given, given}})
		p.Warn(problem)
		p.Error(errors.New(given))
		p.Markdown(p.CheckFindings(nil, problem))
		if err := p.JSON(given); err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(out.String()) {
			isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' }
			isCommand := strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[")
			if isCommand || strings.ContainsFunc(line, isControl) {
				t.Errorf("printed %q", line)
			}
		}
	})
}

func TestJSONKeepsItsMeaning(t *testing.T) {
	const given = "##[error] ##vso[x]\n::a:: \x1b"
	var out strings.Builder
	var got string
	err := errors.Join((&Printer{Out: &out}).JSON(given), json.Unmarshal([]byte(out.String()), &got))
	if err != nil || got != given {
		t.Errorf("%q came back as %q, %v", out.String(), got, err)
	}
}
