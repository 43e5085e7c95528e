package shell

import "testing"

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
