package capture

import (
	"testing"

	"github.com/dotpack/dotpack/internal/source/overlay"
)

// expectCarried wants, for each edit of a file in which kit:build became build, the source that it gives.
func expectCarried(t *testing.T, source, installed string, wants map[string]string) {
	t.Helper()
	rewrites := []overlay.Rewrite{{Source: "kit:build", Installed: "build", IsName: true, IsWord: true}}
	for edited, want := range wants {
		if got := withSourceReferences(source, carryText(installed, edited, source), rewrites); got != want {
			t.Errorf("the edit %q gives %q", edited, got)
		}
	}
}

func TestAnEditKeepsTheSourcesReferences(t *testing.T) {
	const source = "Use kit:build, then rest.\nWe build it.\nEnd.\n"
	const installed = "Use build, then rest.\nWe build it.\nEnd.\n"
	expectCarried(t, source, installed, map[string]string{
		"Use build.\nWe build it.\nEnd.\n":                      "Use kit:build.\nWe build it.\nEnd.\n",
		"We build it.\nEnd.\nUse build, then rest.\n":           "We build it.\nEnd.\nUse kit:build, then rest.\n",
		"Use build, then rest.\nWe build it.\nEnd the build.\n": "Use kit:build, then rest.\nWe build it.\nEnd the build.\n",
		"We build it.\nEnd, and rebuild.\n":                     "We build it.\nEnd, and rebuild.\n",
	})
}

func TestAWordIsANameOnlyWhereOneWas(t *testing.T) {
	const source, installed = "First call kit:build to build.\nRest.\n", "First call build to build.\nRest.\n"
	expectCarried(t, source, installed, map[string]string{
		"Rest.\nThen build the docs.\n":                       "Rest.\nThen build the docs.\n",
		"We build.\nRest.\n  First call build to build.\n":    "We build.\nRest.\n  First call kit:build to build.\n",
		"See ./build/a, build.md and [b](build) to.\nRest.\n": "See ./build/a, build.md and [b](build) to.\nRest.\n",
		"First call (build) to build.\nRest.\n":               "First call (kit:build) to build.\nRest.\n",
	})
}

func TestANameInAPathIsNoName(t *testing.T) {
	rewrites := []overlay.Rewrite{
		{Source: "kit:build", Installed: "k-build", IsName: true}, {Source: "../build", Installed: "../k-build"},
	}
	const paths = "out/k-build k-build/a k-build.md ~/k-build ${X}/k-build " +
		"[a](#k-build) a:k-build ../k-build.md ../k-builder"
	for added, want := range map[string]string{
		"[y](../k-build/SKILL.md), ../k-build.":   "[y](../build/SKILL.md), ../build.",
		"k-build, `/k-build` and @agent-k-build.": "kit:build, `/kit:build` and @agent-kit:build.",
		paths: paths,
	} {
		if got := withSourceReferences("kit:build\n", "kit:build\n"+added, rewrites); got != "kit:build\n"+want {
			t.Errorf("adding %q gives %q", added, got)
		}
	}
}
