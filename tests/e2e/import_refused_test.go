package e2e

import (
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestImportSaysWhichCopiesAHostDoesNotLoad(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		".claude/agents/fine.md":     withFields("name: fine\ndescription: d"),
		".claude/agents/nameless.md": withFields("description: d"),
		".mcp.json":                  "// mine\n" + `{"mcpServers": {"db": {"command": "db"}}}`,
	})
	warnings := p.Must(0, "import").Stderr
	contains(t, warnings,
		"claude-code does not load agent/nameless, since it has no name",
		"claude-code does not load mcp-server/db, since its file has a comment")
	lacks(t, warnings, "agent/fine")
	p.Must(0, "check")
}

func TestAnImportedHookDoesNotServeAHostThatIgnoresItsFile(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for settings, isServed := range map[string]bool{stopHook: true, hooksOfTwoTypes: false} {
		p := withOnlyGit(t, tree{
			"dotpack.cue":           hostsField("claude-code", "copilot-cli") + `bridge: "off"` + "\n",
			".claude/settings.json": settings,
		})
		p.Must(0, "import")
		except := `except: "hook/stop-bell": ["copilot-cli"]`
		same(t, strings.Contains(p.read("dotpack.cue"), except), !isServed)

		p.write(tree{"dotpack.cue": strings.Replace(p.read("dotpack.cue"), except, "", 1)})
		p.Must(0, "apply")
		same(t, p.has(".github/hooks"), !isServed)
		report := examine(t, p, "copilot-cli")
		wantLines(t, findingLines(report, "installed", "trust"))
		same(t, len(report.Hosts[0].Loads), 1)
	}
}
