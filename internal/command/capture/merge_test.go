package capture

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCarryText(t *testing.T) {
	for _, c := range [][4]string{
		{"see a/b now\nend\n", "see a/b soon\nend\n", "see ${D}/b now\nend\n", "see ${D}/b soon\nend\n"},
		{"see a/b\nend\n", "end\n", "see ${D}/b\nend\n", "end\n"},
		{"one\n", "zero\none\ntwo\n", "1\n", "zero\n1\ntwo\n"},
	} {
		if got := carryText(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}

// Whatever the edit, rendering the source that took it gives the edited text.
func TestACarriedEditRendersAsEdited(t *testing.T) {
	draw := func(t *rapid.T, words ...string) string {
		return strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), "")
	}
	render := strings.NewReplacer("VAR", "path").Replace
	rapid.Check(t, func(t *rapid.T) {
		source := ""
		for i, word := range rapid.SliceOf(rapid.SampledFrom([]string{"a", "VAR", "\n"})).Draw(t, "source") {
			source += strings.Repeat("x", i) + " " + word + " "
		}
		edited := render(source)
		at := rapid.IntRange(0, len(edited)).Draw(t, "at")
		edited = edited[:at] + draw(t, "b", " ", "\n") + edited[rapid.IntRange(at, len(edited)).Draw(t, "to"):]
		if got := render(carryText(render(source), edited, source)); got != edited {
			t.Fatalf("got %q, want %q", got, edited)
		}
	})
}

func TestDivide(t *testing.T) {
	for edited, want := range map[string][]string{
		"A1\n\nB1":      {"A1", "B1"},
		"A1\nA2\n\nB1":  {"A1\nA2", "B1"},
		"A1\n\nB1\nB2":  {"A1", "B1\nB2"},
		"x\ny":          nil,
		"a\nmore\n\nB1": {"a\nmore", "B1"},
	} {
		if got, _ := divide([]string{"a\n", "b"}, edited); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", edited, got, want)
		}
	}
}
