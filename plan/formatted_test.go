package plan_test

import (
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestAFormattedFileIsStillOurs(t *testing.T) {
	for _, c := range []struct{ name, written, formatted, edited string }{
		{
			"a.md", "---\nd: \"it's \\\"x\\\"\"\n---\nBody\n",
			"---\nd: 'it''s \"x\"'\n---\n\nBody\n", "---\nd: 'its \"x\"'\n---\n\nBody\n",
		},
		{"b.md", "---\nd: x\n---\nBody\n", "---\r\nd: x\r\n---\r\n\r\nBody\r\n", "---\nd: x\n---\n\nBody.\n"},
		{"c.json", "{\n  \"a\": [\n    1\n  ]\n}\n", "{\n  \"a\": [1]\n}\n", "{\n  \"a\": [1] // mine\n}\n"},
	} {
		p := newProject(t, nil)
		p.expect("create a", file("a", c.name, c.written))
		p.write(testenv.Tree{c.name: c.edited})
		p.expect("conflict a (edited by hand)", file("a", c.name, c.written))
		p.write(testenv.Tree{c.name: c.formatted})
		p.expect("", file("a", c.name, c.written))
		p.expect("delete a")
	}
}
