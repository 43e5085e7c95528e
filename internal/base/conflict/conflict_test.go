package conflict_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/base/conflict"
)

const hunk = "<<<<<<< HEAD\r\nours\n||||||| base\nold\n=======\ntheirs\n>>>>>>> topic\n"

func TestSplit(t *testing.T) {
	sides, ok := conflict.Split([]byte("a\n=======\n" + hunk + "z\n"))
	const ours, theirs = "a\n=======\nours\nz\n", "a\n=======\ntheirs\nz\n"
	if !ok || string(sides.Ours) != ours || string(sides.Theirs) != theirs || sides.Line != 3 {
		t.Errorf("got %q, %q, line %d, %v", sides.Ours, sides.Theirs, sides.Line, ok)
	}
	for _, text := range []string{"plain\n", "<<<<<<< never closed\n=======\n", "say <<<<<<< inline\n"} {
		if _, ok := conflict.Split([]byte(text)); ok {
			t.Errorf("%q is no conflict", text)
		}
	}
}

func TestAnExampleInAFenceIsNoConflict(t *testing.T) {
	for _, example := range []string{
		"````\n```\n" + hunk + "````\n",
		"1. Look:\n   ```\n" + hunk + "   ```\n",
		"<!--\n```\n" + hunk + "```\n-->\n",
	} {
		if line := conflict.InMarkdown([]byte(example)); line != 0 {
			t.Errorf("%q: found one at line %d", example, line)
		}
	}
	if line := conflict.InMarkdown([]byte("```\ncode\n```\n" + hunk)); line != 4 {
		t.Errorf("got line %d, want 4", line)
	}
}
