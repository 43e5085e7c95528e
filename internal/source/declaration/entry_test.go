package declaration_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/source/declaration"
	"github.com/dotpack/dotpack/value"
)

func TestEditEntry(t *testing.T) {
	fields := func(document string) value.Map {
		v, err := value.FromJSON([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		return v.(value.Map)
	}
	for _, c := range []struct{ cue, before, after, want string }{
		{`mcp: w: command: "a" // c`, `{"command": "a"}`, `{"command": "b"}`, `mcp: w: command: "b" // c`},
		{"mcp: w: command: \"a\"\r\n", `{}`, `{"args": ["x"]}`, "mcp: w: command: \"a\"\r\nmcp: w: args: [\"x\"]\r\n"},
		{
			`mcp: w: {command: "a", env: A: "1"}`, `{"env": {"A": "1"}}`, `{"env": {"B": "2"}}`,
			`mcp: w: {command: "a", env: B: "2"}`,
		},
		{`mcp: w: {command: "a", args: ["x", "y"]}`, `{"args": ["x", "y"]}`, `{}`, `mcp: w: {command: "a"}`},
		{`mcp: w: {command: "a"}`, `{"command": "a"}`, `{"url": "https://x.test"}`, `mcp: w: {url: "https://x.test"}`},
		{
			"mcp: w: {command: \"a\", args: [\n\t\"x\", // c\n]}", `{"args": ["x"]}`, `{"args": ["y", "z"]}`,
			"mcp: w: {command: \"a\", args: [\n\t\"y\", // c\n\t\"z\",\n]}",
		},
		{`_a: "a", mcp: w: command: "\(_a)"`, `{"command": "a"}`, `{"command": "b"}`, "CUE computes mcp.w.command"},
		{`for n in ["w"] {mcp: (n): command: "a"}`, `{"command": "a"}`, `{"command": "b"}`, "CUE computes mcp.w.command"},
	} {
		got, err := declaration.EditEntry("dotpack.cue", []byte(c.cue),
			value.Path{"mcp", "w"}, fields(c.before), fields(c.after))
		if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.cue, got, err, c.want)
		}
	}
}
