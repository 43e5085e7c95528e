package text

import "testing"

func TestCountKnowsThePlurals(t *testing.T) {
	for noun, want := range map[string]string{
		"file": "2 files", "memory": "2 memories", "git overlay": "2 git overlays", "breach": "2 breaches",
	} {
		if one, two := Count(1, noun), Count(2, noun); one != "1 "+noun || two != want {
			t.Errorf("got %q and %q, want %q", one, two, want)
		}
	}
}
