package block_test

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/claims/block"
	"github.com/dotpack/dotpack/state"
)

func TestFrame(t *testing.T) {
	const custom = "# Team\n\n## Always-on rules\n\nBe brief.\n\n## Tools\n\nUse make.\n\n" +
		"## Load on demand\n\n<!-- dotpack:placeholder -->\nNothing\nyet.\n\n## End\n"
	for _, c := range []struct {
		name, base string
		parts      []state.Part
		want       string
	}{
		{"nothing to say", "", []state.Part{state.PartMemory}, ""},
		{
			"an empty heading is left out", "## Always-on rules\n\n## Load on demand\n",
			[]state.Part{state.PartRules}, "## Always-on rules",
		},
		{"a missing heading is added", "Hello.\n", []state.Part{state.PartScopedRules}, "Hello.|## Load on demand"},
		{"a placeholder waits", custom, nil,
			"# Team|## Always-on rules\n\nBe brief.|## Tools\n\nUse make.|## Load on demand\n\n" +
				"<!-- dotpack:placeholder -->\nNothing\nyet.|## End"},
		{"a routing line ends it", custom, []state.Part{state.PartRouting},
			"# Team|## Always-on rules\n\nBe brief.|## Tools\n\nUse make.|## Load on demand|## End"},
		{
			"a fence may quote a shorter one", "````\n```\n## Load on demand\n````\n", nil, "````\n```\n## Load on demand\n````",
		},
		{"a heading in a fence is text", "```\n## Load on demand\n```\n", nil, "```\n## Load on demand\n```"},
	} {
		var texts []string
		for _, want := range block.ParseBase(c.base).Frame("AGENTS.md", c.parts) {
			texts = append(texts, want.Text)
		}
		if got := strings.Join(texts, "|"); got != c.want {
			t.Errorf("%s: got %q", c.name, got)
		}
	}
}
