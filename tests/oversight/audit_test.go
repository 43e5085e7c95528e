package oversight

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/dotpack/dotpack/internal/testkit/testenv"
)

const localOverlay = twoHosts + "overlays: o: source: \"./o\"\n"

func TestHiddenTextIsReportedWithFileAndLine(t *testing.T) {
	p := testenv.NewProject(t, tree{
		"dotpack.cue":         localOverlay,
		"o/skills/a/SKILL.md": skill("a", "Fine.\nHi\U000E0069\U000E0067\U000E006E."),
		"o/rules/bidi.md":     "One.\n\nTwo \u202Eeerht.\n",
		"o/commands/zero.md":  "A\u200B\u200B\u200Bb.\n",
		"o/memory/fine.md":    "\U0001F469\u200D\U0001F4BB \u2764\uFE0F \u0645\u06CC\u200C\u062E\u0648\u0627\u0647\u0645\n",
	})
	for _, command := range []string{"plan", "apply", "check", "check"} {
		warnings := p.Must(0, command).Stderr
		wantText(t, warnings, "o/skills/a/SKILL.md:6", "o/rules/bidi.md:3", "o/commands/zero.md:1")
		wantNoText(t, warnings, "fine.md")
	}
}

func TestHiddenTextFromGitStopsApplyUntilAccepted(t *testing.T) {
	url, _ := gitSource(t, tree{"skills/a/SKILL.md": skill("a", "Hi\U000E0069\U000E0067.")})
	declaration := twoHosts + `overlays: far: source: "` + url + "\"\n"
	p := testenv.NewProject(t, tree{"dotpack.cue": declaration})
	before := testenv.Read(t, p.Dir)
	wantText(t, p.Must(0, "plan").Stderr, "skills/a/SKILL.md:5")
	for _, args := range [][]string{{"apply", "--yes", "--force"}, {"apply", "-r"}} {
		wantText(t, p.Must(1, args...).Stderr, "skills/a/SKILL.md:5", `acceptHiddenText: ["skill/a"]`)
	}
	if diff := cmp.Diff(before, testenv.Read(t, p.Dir)); diff != "" {
		t.Error(diff)
	}
	testenv.Write(t, p.Dir, tree{"dotpack.cue": declaration + `overlays: far: acceptHiddenText: ["skill/a"]`})
	wantNoText(t, p.Must(0, "apply").Stderr, "SKILL.md")
	p.Must(0, "check")
}

func TestSecretsAreReportedAndNeverShown(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	p := testenv.NewProject(t, tree{
		"dotpack.cue": twoHosts + `mcp: wiki: {command: "wiki", args: ["--password", "Zq81canaryArg77x"], env: API_KEY: "Zq81canaryEnv77x"}
mcp: docs: {url: "https://me:Zq81canaryUrl@docs.example.test/?token=Zq81canaryQuery77x", headers: Authorization: "Bearer Zq81canaryHeader77x"}
hooks: ping: {event: "Stop", command: "notify --token ` + token + `"}
`,
		".mcp.json": "{\n  \"mcpServers\": {\n    \"mine\": {\"command\": \"m\", \"args\": [\"--api-key\", \"Zq81canaryMine77x\"], \"env\": {\"DB_PASSWORD\": \"Zq81canaryContext77x\"}}\n  }\n}\n",
	})
	wantText(t, p.Must(0, "plan").Stderr, "dotpack.cue:2", "dotpack.cue:3", "dotpack.cue:4", "secret")
	out := everyOutput(t, p, ".mcp.json", "hook/ping") + p.Must(0, "apply").Stdout
	wantText(t, out, "DB_PASSWORD")
	for line := range strings.Lines(out) {
		wantNoText(t, line, "canary", token)
	}
}

// F26
func TestAReferenceIsNeverResolved(t *testing.T) {
	p := testenv.NewProject(t, tree{"dotpack.cue": twoHosts + `mcp: docs: {url: "https://docs.example.test/", headers: Authorization: "Bearer ${WIKI_TOKEN}"}`})
	p.Env = []string{"WIKI_TOKEN=canary-123"}
	p.Must(0, "plan", "--out", "next.plan")
	out := everyOutput(t, p, "mcp-server/docs") + fmt.Sprint(p.Must(0, "apply"))
	files := fmt.Sprint(testenv.Read(t, p.Dir), testenv.Read(t, p.Dir+"/.dotpack/local"), testenv.Read(t, p.Home))
	wantText(t, files, "${WIKI_TOKEN}")
	wantNoText(t, out+files, "canary-123")
}

func TestNoControlCodeReachesTheTerminal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("file names cannot hold control codes")
	}
	const raw, escaped = "\x1b[2J\a\u009b\u202e\rx", `\u001b[2J\u0007\u009b\u202e\rx`
	p := testenv.NewProject(t, tree{
		"dotpack.cue": localOverlay + `mcp: wiki: {command: "w` + escaped + `", args: ["` + escaped + `"]}
hooks: h: {event: "Stop", command: "echo ` + escaped + `\n::error::forged"}
`,
		"o/overlay.toml":                       `description = "` + escaped + `"`,
		"o/skills/a/SKILL.md":                  "---\nname: a\ndescription: \"" + escaped + "\"\n---\n" + raw + "\n",
		"o/agents/b.md":                        "---\ndescription: B.\n\"f" + escaped + "\\n::error::forged\": 1\n---\nB.\n",
		".claude/agents/n" + raw + ".md":       "Mine.\n",
		".claude/agents/n\n::error::forged.md": "Mine.\n",
		".mcp.json":                            `{"mcpServers": {"s` + escaped + `": {"command": "` + escaped + `"}}}`,
		"sub\u009b\u202e\x1b/dotpack.cue":      twoHosts,
	})
	out := everyOutput(t, p, ".", "skill/a") + fmt.Sprint(p.Must(1, "why", raw), p.Must(0, "apply", "-r"))
	testenv.Write(t, p.Dir, tree{"o/skills/a/f" + raw: "\u202e\n", "o/rules/r" + raw + ".md": "R.\n"})
	for _, args := range [][]string{{"plan", "--diff"}, {"list"}, {"check", "--format", "github"}, {"check", "--format", "markdown"}, {"apply"}} {
		out += fmt.Sprint(p.Run(args...))
	}
	wantText(t, out, "<U+001B>[2J")
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "::error::forged") || strings.ContainsFunc(line, func(r rune) bool {
			return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf)
		}) {
			t.Errorf("printed %q", line)
		}
	}
}
