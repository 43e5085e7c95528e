package backends_test

import (
	"testing"

	"github.com/dotpack/dotpack/backends"
	"github.com/dotpack/dotpack/value"
)

func TestAChangedBlockScalarStaysOne(t *testing.T) {
	format, _ := backends.For(".yaml")
	for _, c := range []struct{ before, text, after string }{
		{"a: | # c\n    x\n    y\n\n# end\n", "x\n\n  \"z\"\n", "a: | # c\n    x\n\n      \"z\"\n\n# end\n"},
		{"a: |\r\n  x\r\n", "y\nz", "a: |-\r\n  y\r\n  z\r\n"},
		{"a: >-\n  x\n  y\n", "x z", "a: >-\n  x z\n"},
		{"a: |\n  x\n", " y\n", "a: \" y\\n\"\n"},
		{"a: |\n  x", "y\n", "a: \"y\\n\""},
	} {
		got, err := format.Patch([]byte(c.before), value.Map{{Key: "a", Value: value.String(c.text)}})
		if err != nil || string(got) != c.after {
			t.Errorf("%q: got %q, %v; want %q", c.before, got, err, c.after)
		}
	}
}
