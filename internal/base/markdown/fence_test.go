package markdown_test

import (
	"strings"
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
		"    ```\n":                  0,
		"<!--\n```\n-->\n":           0,
		"- ```\n  a\n```\n":          3,
		"```inline``` code\n":        0,
		"1. ```sh\n   a\n   ```\n":   0,
		"```\r\na\r\n```\r\n```\r\n": 4,
	} {
		if got := markdown.Unclosed(text); got != want {
			t.Errorf("%q: got line %d, want %d", text, got, want)
		}
	}
}

func TestOnlyCommonMarkMindsIndentsAndComments(t *testing.T) {
	for text, want := range map[string][2]string{ // a letter for each line, as meant and by CommonMark: code or prose
		"- a\n  ```\n  b\n  ```\nc\n": {"pcccp", "pcccp"},
		"- a\n  ```\nb\n  ```\nc\n":   {"pcccp", "pcpcc"},
		"- a\n  ```\n  b\n```\nc\n":   {"pcccp", "pcccc"},
		"```\nb\n    ```\nc\n":        {"cccp", "cccc"},
		"<!--\n```\nb\n```\n-->\n":    {"pcccp", "ppppp"},
	} {
		var got [2]string
		for i, fence := range []markdown.Fence{{}, {CommonMark: true}} {
			for line := range strings.Lines(text) {
				got[i] += map[bool]string{true: "c", false: "p"}[fence.Quotes(line)]
			}
		}
		if got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestProseHasNoCodeAndNoComments(t *testing.T) {
	for text, want := range map[string]string{
		"a\n````md\n```\nx\n```\n````\nb\n": "a b",
		"a <!-- x --> b\n":                  "a b",
		"<!--\n\n    x\n    -->\na\n":       "a",
		"a ` x ` `` `x` `` b\n":             "a b",
		"a `<!--` b `-->`\n":                "a b",
		"a ` b\n":                           "a ` b",
		"a\n\n    x\n\tx\nb\n":              "a b",
		"# a\n    x\n":                      "# a",
		"a\n    b\n":                        "a b",
		"- a\n\n    b\n":                    "- a b",
		"> ```\n> x\n> ```\n> a\n":          "> a",
		"> ```\n> x\n\n> a\n":               "> a",
	} {
		if got := strings.Join(strings.Fields(markdown.Prose(text)), " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestTrimBlankLinesKeepsTheFirstIndent(t *testing.T) {
	if got := markdown.TrimBlankLines("\n \n    code\n\nb \n\n"); got != "    code\n\nb" {
		t.Errorf("got %q", got)
	}
}

func TestCodeHoldsBackticks(t *testing.T) {
	for line, want := range map[string]string{"a": "`a`", "`a`": "`` `a` ``", "a``b": "``` a``b ```"} {
		if got := markdown.Code(line); got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}
