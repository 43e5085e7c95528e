package markdown_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/base/markdown"
)

func TestUnclosed(t *testing.T) {
	for text, want := range map[string]int{
		"":                           0,
		"a\n```go\nb\n```\n":         0,
		"a\n```go\nb\n":              2,
		"````\n```\n````\n":          0,
		"```\n~~~\n```\n~~~\n":       4,
		"```inline``` code\n":        0,
		"1. ```sh\n   a\n   ```\n":   0,
		"```\r\na\r\n```\r\n```\r\n": 4,
	} {
		if got := markdown.Unclosed(text); got != want {
			t.Errorf("%q: got line %d, want %d", text, got, want)
		}
	}
}
