package shell

import (
	"strings"
	"testing"
)

func TestReplaceMakesOneWord(t *testing.T) {
	for command, want := range map[string]string{
		`$D/a ${D} "$D" '$D'`:   `"${R}"/a "${R}" "${R}" ''"${R}"''`,
		`$DX $D_ \$D "it's" $D`: `$DX $D_ \$D "it's" "${R}"`,
		`"$(cat $D) $D"`:        `"$(cat "${R}") ${R}"`,
		"\"`cat $D` (a) $D\"":   "\"`cat \"${R}\"` (a) ${R}\"",
		`a) $D \`:               `a) "${R}" \`,
	} {
		if got := Replace(command, Variable{Name: "D", Expansion: "${R}", Textual: true}); got != want {
			t.Errorf("%s became %s, want %s", command, got, want)
		}
	}
}

func TestJoin(t *testing.T) {
	if got := Join("a/b", "", "it's", "$x"); got != `a/b '' 'it'\''s' '$x'` {
		t.Errorf("got %s", got)
	}
}

func TestQuoting(t *testing.T) {
	for _, c := range [][2]string{
		{Quote("café"), `'café'`},
		{Word("café"), `café`},
		{Word("a b"), `'a b'`},
		{QuoteExpanding("a/b", "D"), `a/b`},
		{QuoteExpanding(`\${D}/${E} "$D"`, "D"), `"\\${D}/\${E} \"\$D\""`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func TestUnquoteTakesOnlyOneQuotedWord(t *testing.T) {
	for _, text := range []string{"", "a b", "it's", "''"} {
		if got, ok := Unquote(Quote(text)); got != text || !ok {
			t.Errorf("%q came back as %q, %v", text, got, ok)
		}
	}
	for _, word := range []string{"a", "'", "'a", "'a' 'b'"} {
		if got, ok := Unquote(word); ok {
			t.Errorf("%s read as %q", word, got)
		}
	}
}

func TestReferences(t *testing.T) {
	for _, c := range []struct {
		syntax     Syntax
		text, want string
	}{
		{Standard(), "${A}/${b_1:-x y}${C:-}", "<A>/<b_1 :-x y><C :->"},
		{Standard(), "$A ${1} ${} ${A.b} ${A-x} ${A", "$A ${1} ${} ${A.b} ${A-x} ${A"},
		{Standard(), `${A:-${B}} \${C}`, `<A :-${B>} \<C>`},
		{Standard("B"), "${A:-${B}} ${BB}", "${A:-<B>} ${BB}"},
		{Script("A"), `$A/ $AB \$A ${A=${B}} ${A:?no} ${A#x} ${A:-`, `<A>/ $AB \$A <A =${B}> <A :?no> ${A#x} ${A:-`},
		{Script("A"), "$A", "<A>"},
		{Syntax{Open: "{env:", Close: "}"}, "${A} {env:B} {env:C:-x}", "${A} <B> {env:C:-x}"},
		{Syntax{Bare: true, Names: IsUpperName}, "$A $Ab $1 ${B} $$C $", "<A> $Ab $1 ${B} $<C> $"},
		{Syntax{}, "$A ${A}", "$A ${A}"},
	} {
		got := c.syntax.Replace(c.text, func(r Reference) string {
			if c.text[r.Start:r.End] != r.Text {
				t.Errorf("%s: %+v is misplaced", c.text, r)
			}
			return "<" + strings.TrimSpace(r.Name+" "+r.Default) + ">"
		})
		if got != c.want || c.syntax.In(c.text) != (c.text != c.want) {
			t.Errorf("%s became %s, want %s", c.text, got, c.want)
		}
	}
}

func TestWholeIsOneReferenceAndNothingElse(t *testing.T) {
	for text, want := range map[string]string{"${A:-x}": "A", "${A} ": "", " ${A}": "", "${A}${B}": "", "": ""} {
		if got, ok := Standard().Whole(text); got.Name != want || ok != (want != "") {
			t.Errorf("%q: got %+v, %v", text, got, ok)
		}
	}
}

func TestOnlyTheStartOfAPathIsLeftToExpand(t *testing.T) {
	for path, want := range map[string]string{
		"a/b.md": "a/b.md", "~/a b.md": "~/'a b.md'", "$AGENTS_HOME/a": "$AGENTS_HOME/a", "$(id)/a": "'$(id)/a'",
	} {
		if got := Path(path); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
