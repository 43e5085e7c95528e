package core_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

// targetPlaces says where each folder of real files belongs. A file's own extension replaces the "*".
var targetPlaces = map[string]string{
	"agents-md":       "AGENTS.md",
	"claude-settings": ".claude/settings.json",
	"codex-config":    ".codex/config.toml",
	"gemini-settings": ".gemini/settings.json",
	"mcp-json":        ".mcp.json",
	"opencode":        "opencode*",
}

var variants = map[string]func(string) string{
	"as found": func(s string) string { return s },
	"CRLF":     func(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\n", "\r\n") },
	"BOM":      func(s string) string { return "\ufeff" + s },
}

var mergedSource = testenv.Tree{
	"dotpack.cue": mainHosts + `overlays: team: source: "./team"
mcp: "probe-local": {command: "probe-mcp", args: ["--stdio"], env: PROBE_TOKEN: "${PROBE_TOKEN}"}
mcp: "probe-remote": url: "https://docs.example.test/mcp"
hooks: guard: {event: "PreToolUse", matcher: "Bash", command: "./probe-guard.sh", timeout: 15}
hooks: start: {event: "SessionStart", command: "./probe-start.sh"}
`,
	"team/memory/note.md": "A note.\n",
	"team/rules/tabs.md":  "Use tabs.\n",
}

// TestRealTargets puts one real file of each sort in a project, and the projects side by side in one repository.
func TestRealTargets(t *testing.T) {
	t.Parallel()
	for name, vary := range variants {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			projects := realProjects(t, vary)
			p := testenv.NewProject(t, nil)
			files, refusals := 0, 0
			for i, targets := range projects {
				c := checkout{filepath.Join(p.Dir, fmt.Sprint(i)), p.Home}
				testenv.Write(t, c.dir, mergedSource)
				testenv.Write(t, c.dir, targets)
				files += len(targets)
				if _, err := c.apply(); err != nil {
					refusals++
					t.Errorf("project %d: %v", i, err)
					continue
				}
				must(t, c.settled())
				for path, before := range targets {
					if after := read(t, c.dir, path); after == before || !isSubsequence(before, after) {
						t.Errorf("project %d: %s did not just grow:\n%s", i, path, after)
					}
				}
			}
			t.Logf("%d files, %d refusals", files, refusals)
			clone := cloneOf(t, p)
			for i, targets := range projects {
				c := checkout{filepath.Join(clone.Dir, fmt.Sprint(i)), clone.Home}
				must(t, c.settled())
				must(t, c.destroy())
				maps.Copy(targets, mergedSource)
				sameTree(t, fmt.Sprint("project ", i, " after destroy"), targets, testenv.Read(t, c.dir))
			}
		})
	}
}

func realProjects(t *testing.T, vary func(string) string) []testenv.Tree {
	var projects []testenv.Tree
	for folder, place := range targetPlaces {
		files, err := filepath.Glob(filepath.Join(testenv.Shared(t, "corpus/targets/"+folder), "*"))
		must(t, err)
		for i, file := range files {
			if i == len(projects) {
				projects = append(projects, testenv.Tree{})
			}
			projects[i][strings.Replace(place, "*", filepath.Ext(file), 1)] = vary(read(t, file))
		}
	}
	return projects
}

func isSubsequence(part, whole string) bool {
	for i := 0; i < len(whole) && part != ""; i++ {
		if whole[i] == part[0] {
			part = part[1:]
		}
	}
	return part == ""
}
