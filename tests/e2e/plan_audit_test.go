package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

func TestHiddenTextIsReportedWithFileAndLine(t *testing.T) {
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue":         localOverlay,
		"o/skills/a/SKILL.md": skillWithBody("a", "Fine.\nHi\U000E0069\U000E0067\U000E006E."),
		"o/rules/bidi.md":     "One.\n\nTwo \u202Eeerht.\n",
		"o/commands/zero.md":  "A\u200B\u200B\u200Bb.\n",
		"o/memory/fine.md":    "\U0001F469\u200D\U0001F4BB \u2764\uFE0F \u0645\u06CC\u200C\u062E\u0648\u0627\u0647\u0645\n",
	})
	for _, command := range []string{"plan", "apply", "check", "check"} {
		warnings := p.Must(0, command).Stderr
		containsWords(t, warnings, "o/skills/a/SKILL.md:6", "o/rules/bidi.md:3", "o/commands/zero.md:1")
		lacks(t, warnings, "fine.md")
	}
}

func TestHiddenTextFromGitStopsApplyUntilAccepted(t *testing.T) {
	t.Parallel()
	url, _ := gitSource(t, tree{"skills/a/SKILL.md": skillWithBody("a", "Hi\U000E0069\U000E0067.")})
	declaration := twoHosts + `overlays: far: source: "` + url + "\"\n"
	p := newProject(t, tree{"dotpack.cue": declaration})
	before := p.tree()
	containsWords(t, p.Must(0, "plan").Stderr, "skills/a/SKILL.md:5")
	for _, args := range [][]string{{"apply", "--yes", "--force"}, {"apply", "-r"}} {
		containsWords(t, p.Must(1, args...).Stderr, "skills/a/SKILL.md:5", `acceptHiddenText: ["skill/a"]`)
	}
	same(t, p.tree(), before)
	p.write(tree{"dotpack.cue": declaration + `overlays: far: acceptHiddenText: ["skill/a"]`})
	lacks(t, p.Must(0, "apply").Stderr, "SKILL.md")
	p.Must(0, "check")
}

func TestAFewZeroWidthSpacesFromGitAreOnlyAWarning(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for length, code := range map[int]int{2: 0, 24: 1} {
		url, _ := gitSource(t, tree{"skills/a/SKILL.md": skillWithBody("a", "Hi"+strings.Repeat("\u200B", length)+".")})
		p := newProject(t, tree{"dotpack.cue": twoHosts + `overlays: far: source: "` + url + `"`})
		containsWords(t, p.Must(code, "apply").Stderr, "skills/a/SKILL.md:5", "zero-width")
		_, isInstalled := p.tree()[".claude/skills/a/SKILL.md"]
		same(t, isInstalled, code == 0)
	}
}

func TestSecretsAreReportedAndNeverShown(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	p := newProject(t, tree{
		"dotpack.cue": twoHosts +
			`mcp: wiki: {command: "wiki", args: ["--password", "Zq81canaryArg77x"], env: API_KEY: "Zq81canaryEnv77x"}
mcp: docs: {url: "https://me:Zq81canaryUrl@docs.example.test/?token=Zq81canaryQuery77x", ` +
			`headers: Authorization: "Bearer Zq81canaryHeader77x"}
hooks: ping: {event: "Stop", command: "notify --token ` + token + `"}
`,
		".mcp.json": "{\n  \"mcpServers\": {\n" +
			"    \"mine\": {\"command\": \"m\", \"args\": [\"--api-key\", \"Zq81canaryMine77x\"], " +
			"\"env\": {\"DB_PASSWORD\": \"Zq81canaryContext77x\"}}\n  }\n}\n",
	})
	containsWords(t, p.Must(0, "plan").Stderr, "dotpack.cue:2", "dotpack.cue:3", "dotpack.cue:4", "secret")
	out := everyOutput(t, p, ".mcp.json", "hook/ping") + p.Must(0, "apply").Stdout
	containsWords(t, out, "DB_PASSWORD")
	for line := range strings.Lines(out) {
		lacks(t, line, "canary", token)
	}
}

// The value of a variable that a source names reaches no file, ledger, saved plan or output.
func TestAReferenceIsNeverResolved(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	p := newProject(t, tree{
		"dotpack.cue": twoHosts +
			`mcp: docs: {url: "https://docs.example.test/", headers: Authorization: "Bearer ${WIKI_TOKEN}"}`,
	})
	p.Env = []string{"WIKI_TOKEN=canary-123"}
	p.Must(0, "plan", "--out", "next.plan")
	out := everyOutput(t, p, "mcp-server/docs") + fmt.Sprint(p.Must(0, "apply"))
	files := fmt.Sprint(p.tree(), testenv.Read(t, p.Dir+"/.dotpack/local"), p.home().tree())
	containsWords(t, files, "${WIKI_TOKEN}")
	lacks(t, out+files, "canary-123")
}
