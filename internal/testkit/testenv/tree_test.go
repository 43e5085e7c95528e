package testenv

import "testing"

func TestOnlyATreeThatASystemCannotHoldIsSkipped(t *testing.T) {
	for _, c := range []struct {
		tree           Tree
		macOS, windows bool
	}{
		{tree: Tree{"a/B.md": "", "a/c.md": "", "b.md": "", "a/": "", "x@y": ""}},
		{tree: Tree{"run*": ""}, windows: true},
		{tree: Tree{"link@": "a"}, windows: true},
		{tree: Tree{"a:b": ""}, windows: true},
		{tree: Tree{"caf\xe9": ""}, macOS: true, windows: true},
		{tree: Tree{"a/x": "", "A/y": ""}, macOS: true, windows: true},
	} {
		for system, want := range map[string]bool{"linux": false, "darwin": c.macOS, "windows": c.windows} {
			if lack := c.tree.lackOn(system); (lack != "") != want {
				t.Errorf("%q on %s lacks %q", c.tree, system, lack)
			}
		}
	}
}
