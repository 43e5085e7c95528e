package text

import "testing"

func TestWidthIsWhatATerminalDraws(t *testing.T) {
	for glyph, want := range map[string]int{
		"a": 1, "é": 1, "e\u0301": 1, "…": 1, "ｱ": 1, "❤": 1,
		"漢": 2, "Ａ": 2, "한": 2, "\u1112\u1161\u11ab": 2, "か\u3099": 2,
		"🚀": 2, "❤\ufe0f": 2, "1\ufe0f\u20e3": 2, "👍🏽": 2, "👩\u200d💻": 2, "🇯🇵": 2,
	} {
		if got := Width(glyph + glyph + "x"); got != 2*want+1 {
			t.Errorf("%q twice and a letter fill %d columns, want %d", glyph, got, 2*want+1)
		}
		if head, rest := CutWidth(glyph+glyph, 2*want-1); head != glyph || rest != glyph {
			t.Errorf("%q twice was cut into %q and %q", glyph, head, rest)
		}
	}
	if got := Width("漢\u200d漢"); got != 4 {
		t.Errorf("a joiner between two letters that are no emoji gives %d columns", got)
	}
}
