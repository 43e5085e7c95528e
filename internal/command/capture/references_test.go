package capture

import (
	"testing"

	"github.com/dotpack/dotpack/internal/source/overlay"
)

func TestAnEditKeepsTheSourcesReferences(t *testing.T) {
	rewrites := []overlay.Rewrite{{Source: "kit:build", Installed: "build", IsWord: true}}
	const source = "Use kit:build, then rest.\nWe build it.\nEnd.\n"
	const installed = "Use build, then rest.\nWe build it.\nEnd.\n"
	for edited, want := range map[string]string{
		"Use build.\nWe build it.\nEnd.\n":                      "Use kit:build.\nWe build it.\nEnd.\n",
		"We build it.\nEnd.\nUse build, then rest.\n":           "We build it.\nEnd.\nUse kit:build, then rest.\n",
		"Use build, then rest.\nWe build it.\nEnd the build.\n": "Use kit:build, then rest.\nWe build it.\nEnd the build.\n",
		"We build it.\nEnd, and rebuild.\n":                     "We build it.\nEnd, and rebuild.\n",
	} {
		if got := withSourceReferences(source, carryText(installed, edited, source), rewrites); got != want {
			t.Errorf("the edit %q gives %q", edited, got)
		}
	}
}
