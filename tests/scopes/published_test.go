package scopes_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestHermesConfigsOnlyGainBytes(t *testing.T) {
	t.Parallel()
	const config = ".hermes/config.yaml"
	configs := testenv.Read(t, testenv.Shared(t, "corpus/targets/hermes-config"))
	if len(configs) == 0 {
		t.Fatal("there are no configs")
	}
	for name, original := range configs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := atHome(t, testenv.Tree{config: original, ".agents/dotpack.cue": `hosts: ["hermes"]
mcp: "canary-server": {command: "canary-mcp", env: TOKEN: "${CANARY_TOKEN}"}
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "canary-guard", timeout: 5}
`})
			before := snapshot(t, p.Home)
			p.Must(0, "apply", user)
			applied := snapshot(t, p.Home)[config]
			wantIn(t, config, applied, "canary-server:", "${CANARY_TOKEN}", "pre_tool_call:", "canary-guard", "terminal")
			if !isSubsequence(original, applied) {
				t.Errorf("apply did more than insert:\n%s", applied)
			}
			p.Must(0, "check", user)
			p.Must(0, "destroy", user)
			wantSame(t, "destroy", before, snapshot(t, p.Home))
		})
	}
}

func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}

func TestFlatOverlaysRouteToFilesThatExist(t *testing.T) {
	t.Parallel()
	p := atHome(t, testenv.Tree{
		"packs/go/overlay.toml": `requires = ["refs"]
routing = ["Go code: read ~/.agents/kb/GO.md", "Flags: read ${AGENTS_OVERLAY_DIR}/kb/FLAGS.md"]`,
		"packs/go/kb/GO.md": "Go.\n", "packs/go/kb/FLAGS.md": "Flags.\n", "packs/go/setup": "exit 1\n",
		"packs/refs/overlay.toml": `routing = ["New repository: read ~/.agents/refs/START.md"]`, "packs/refs/refs/START.md": "Start.\n",
		".agents/dotpack.cue": `hosts: ["claude-code", "codex"]
overlays: go: {source: "~/packs/go", files: "flat", setup: false}
`,
	})
	before := snapshot(t, p.Home)
	if warnings := p.Must(0, "apply", user, "--yes").Stderr; strings.Contains(warnings, "warning") {
		t.Errorf("apply warned:\n%s", warnings)
	}
	home := snapshot(t, p.Home)
	for _, memory := range []string{".agents/AGENTS.md", ".claude/CLAUDE.md", ".codex/AGENTS.md"} {
		routes := regexp.MustCompile(`read ~/(\S+)`).FindAllStringSubmatch(home[memory], -1)
		if len(routes) != 3 {
			t.Errorf("%s has %d routes:\n%s", memory, len(routes), home[memory])
		}
		for _, route := range routes {
			if home[filepath.ToSlash(route[1])] == "" {
				t.Errorf("%s points at %s, which is not there", memory, route[1])
			}
		}
	}
	p.Must(0, "destroy", user)
	wantSame(t, "destroy", before, snapshot(t, p.Home))
}
