//go:build linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// Each input is made by one function of a count, so that the same form must work when it is small.
func TestWhatExpandsIsRefusedWhenItGrowsTooFar(t *testing.T) {
	t.Parallel()
	testenv.Slow(t)
	long := strings.Repeat("x", 100_000)
	braces := func(n int) string { return strings.Repeat("{s,s}", n/100) }
	declared := func(format string) func(int) string {
		return func(n int) string { return limitsDeclaration + fmt.Sprintf(format, braces(n)) }
	}
	computed := func(format string) func(int) string {
		return func(n int) string {
			return "import \"list\"\n" + limitsDeclaration + fmt.Sprintf("let n = list.Range(0, %d, 1)\n", n) + format
		}
	}
	page := func(fields string) string { return "---\ndescription: d\n" + fields + "\n---\nText.\n" }
	for name, c := range map[string]struct {
		file        string
		content     func(n int) string
		place, says string
	}{
		"a spec's aliases of a text": {"overlay/agents/a/spec.yaml", func(n int) string {
			return "system: &s " + long + "\ncontext_profile:\n  prompt_fragments: [" + strings.Repeat("*s,", n) + "]\n"
		}, "spec.yaml:3:", "aliases expand"},
		"frontmatter's aliases of a key": {"overlay/agents/a.md", func(n int) string {
			return page("a: &a\n  ? " + long + "\n  : 1\nb: [" + strings.Repeat("*a,", n) + "]")
		}, "a.md:6", "aliases expand"},
		"include": {
			"dotpack.cue", declared(`overlays: main: include: ["skill/%s*"]`), "dotpack.cue:4:", "alternatives",
		},
		"exclude": {
			"dotpack.cue", declared(`overlays: main: exclude: ["skill/%sx"]`), "dotpack.cue:4:", "alternatives",
		},
		"except": {
			"dotpack.cue", declared(`overlays: main: except: "skill/%sx": ["claude-code"]`), "dotpack.cue:4:", "alternatives",
		},
		"paths": {
			"dotpack.cue", declared(`overlays: main: paths: skill: ["skills/%s*"]`), "dotpack.cue:4:", "alternatives",
		},
		"acceptHiddenText": {
			"dotpack.cue", declared(`overlays: main: acceptHiddenText: ["%sx"]`), "dotpack.cue:4:", "alternatives",
		},
		"unmanaged": {"dotpack.cue", declared(`unmanaged: ["skill/%sx"]`), "dotpack.cue:4:", "alternatives"},
		"a rule's glob": {"overlay/rules/r.md", func(n int) string {
			return page(`globs: "{` + strings.Repeat("a,", n) + "a}" + strings.Repeat("x", n) + `"`)
		}, "r.md:3", "a glob is longer"},
		"fields": {"overlay/agents/a.md", func(n int) string { return page(numbered(n, "k%d: 1\n")) }, "a.md:1", "fields"},
		"tools": {
			"overlay/agents/a.md", func(n int) string { return page("tools: " + numbered(n, "t%d,")) }, "a.md:3", "items",
		},
		"a matcher": {"overlay/hooks/h.hook.json", func(n int) string {
			return `{"event": "PreToolUse", "command": "x", "matcher": "` + numbered(n, "t%d|") + `Bash"}`
		}, "h.hook.json:1", "a matcher is longer"},
		"a group's fields in each hook": {"overlay/hooks/h.hook.json", func(n int) string {
			return `{"Stop": [{"note": "` + long + `", "hooks": [` + numbered(n, `{"command": "c%d"},`) + "]}]}"
		}, "h.hook.json:1", "hooks share"},
		"a manifest's rules": {"overlay/overlay.toml", func(n int) string {
			return "rules = [" + strings.Repeat(`"long.md",`, n) + "]"
		}, "overlay.toml:1", "more than 32 times"},
		"a deep key in a manifest": {
			"overlay/overlay.toml", func(n int) string { return strings.Repeat("a.", n) + "a = 1" }, "overlay.toml:1", "deep",
		},
		"a million keys in a key": {
			"overlay/overlay.toml", func(n int) string { return strings.Repeat("a.", n*n/25) + "a = 1" }, "overlay.toml",
			"limit of 1 MiB",
		},
		"a text that CUE repeats": {
			"dotpack.cue", computed(`let s = "` + long + `"` + "\nmcp: a: {command: \"x\", args: [for i in n {s}]}"),
			"dotpack.cue:", "limit of 4 MiB",
		},
		"one source in many overlays": {
			"dotpack.cue", computed(`overlays: {for i in n {"o\(i)": {source: "./overlay", prefix: "p\(i)"}}}`), "dotpack.cue:",
			"same source",
		},
		"one spec in many agents": {
			"dotpack.cue", computed(`agents: {for i in n {"a\(i)": spec: "./long.yaml"}}`), "dotpack.cue:", "limit of 32 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := func(n int) tree {
				return tree{c.file: c.content(n), "overlay/long.md": "- **A**: " + long, "long.yaml": "system: " + long}
			}
			p := limitsProject(t, files(3), nil)
			if result := capped(p, "plan"); result.Code != 0 || strings.Contains(result.Stderr, c.says) {
				t.Errorf("the small one: exit %d\n%.2000s", result.Code, result.Stderr)
			}
			p.write(files(5000))
			result := capped(p, "plan")
			// A manifest that cannot be read holds its overlay back, and stops no other.
			if result.Code != 1 && !strings.Contains(result.Stderr, "stays as it was") ||
				!strings.Contains(result.Stderr, c.place) ||
				!strings.Contains(result.Stderr, c.says) || !strings.Contains(result.Stderr, "fix:") {
				t.Errorf("exit %d, want a refusal with %q and %q:\n%.2000s", result.Code, c.place, c.says, result.Stderr)
			}
		})
	}
}
